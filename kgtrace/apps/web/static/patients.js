// The patients' view: the list, and one patient's risks, timeline and evidence.
import { addressOf } from "./address.js";
import { get, post } from "./api.js";
import { Chat } from "./chat.js";
import { button, byId, capitalised, counted, empty, failure, loading, make, pagedList } from "./dom.js";
import { EvidencePanel } from "./evidence.js";

const keyOf = ({ system, code }) => `${system} ${code}`;
// A square root keeps a risk of 2% visible beside one of 90%.
const along = (share) => `${100 * Math.sqrt(share.value)}%`;
const times = (ratio) => (ratio > 0.9 && ratio < 1.1 ? "about the same as" : `${Number(ratio.toPrecision(2))} times that of`);

export class PatientsView {
  constructor(about) {
    this.about = about;
    this.panel = new EvidencePanel(byId("evidence"), (citation) => this.light(citation));
    this.chat = new Chat(about, this.panel, (patient) => this.go(patient));
    byId("restore").addEventListener("click", () => {
      byId("timeline").querySelectorAll("input").forEach((box) => (box.checked = true));
      byId("timeline").focus();
      this.loadRisks();
    });
    if (about.cohort) {
      const load = pagedList(byId("patient-list"), (offset, isNewest) => this.listed(offset, isNewest), "No patient matches.");
      byId("search").addEventListener("input", () => load());
      load();
    } else {
      byId("search").disabled = true;
      byId("patient-list").replaceChildren(empty("No cohort is open."));
    }
  }

  go(patient) {
    location.hash = addressOf("patients", [patient]);
  }

  visit(id, target = null) {
    if (id === this.about.typed && !this.chat.threads.has(id)) {
      this.lost = true;
      return location.replace(addressOf("patients"));
    }
    if (id !== this.id) return this.open(id, target);
    if (target === this.chosen) return;
    this.chosen = target;
    this.loadRisks();
  }

  async listed(offset, isNewest) {
    const { total, patients } = await get("patients", { search: byId("search").value, offset });
    if (isNewest()) byId("patient-count").textContent = counted(total, "patient");
    const items = patients.map(({ id, visits, note }) =>
      button(
        { class: "item", "data-id": id, "aria-current": id === this.id && "true", onclick: () => this.go(id) },
        make("span", {}, id),
        make("small", {}, [counted(visits, "visit"), note].filter(Boolean).join(" · ")),
      ),
    );
    return { items, total };
  }

  async open(id, chosen = null) {
    const lost = this.lost ? [make("p", { class: "note" }, "A patient who was typed in is not kept when the page is loaded again.")] : [];
    Object.assign(this, { id, chosen, target: null, newest: null, lost: false });
    for (const item of byId("patient-list").querySelectorAll(".item")) item.ariaCurrent = item.dataset.id === id ? "true" : null;
    byId("patient-page").hidden = byId("evidence").hidden = true;
    this.panel.set = null;
    this.chat.open(id);
    const state = byId("patient-state");
    if (id === null) return state.replaceChildren(...lost, empty(this.about.cohort ? "Choose a patient, or ask about the graph." : "Ask about the graph, or type in a patient."));
    if (id === this.about.typed) return state.replaceChildren(empty("This patient was typed in, and exists only in the conversation."));
    state.replaceChildren(loading(`Opening ${id}`));
    try {
      const timeline = await get("timeline", { patient: id });
      if (id !== this.id) return;
      this.showTimeline(timeline);
      byId("risks").replaceChildren(loading("Working out the risks"));
      byId("risk-notes").replaceChildren();
      state.replaceChildren(...lost);
      byId("patient-page").hidden = false;
      byId("timeline").scrollTo(byId("timeline").scrollWidth, 0);
      await this.loadRisks();
    } catch (error) {
      if (id === this.id) state.replaceChildren(failure(error, () => this.open(id, chosen)));
    }
  }

  showTimeline({ id, about, visits, codes }) {
    byId("patient-name").textContent = `Patient ${id}`;
    byId("patient-about").textContent = capitalised(about);
    const heads = visits.map((visit, at) =>
      make("th", { scope: "col", title: `Visit ${visit.id} ${visit.when}` }, visit.when ? [visit.when.slice(0, 4), make("small", {}, visit.when.slice(5))] : String(at + 1)),
    );
    const rows = codes.map((code) =>
      make(
        "tr",
        { "data-code": keyOf(code) },
        make("th", { scope: "row" }, make("label", {}, make("input", { type: "checkbox", checked: "", onchange: () => this.loadRisks() }), make("span", {}, code.title ?? "Untitled", " ", make("code", {}, code.dotted)))),
        code.value
          ? make("td", { class: "value", colspan: Math.max(visits.length, 1) }, code.value)
          : visits.map((_, at) => make("td", {}, code.at.includes(at) && make("span", { class: "dot", role: "img", "aria-label": "coded" }))),
      ),
    );
    byId("timeline").replaceChildren(make("table", {}, make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "Code"), heads)), make("tbody", {}, rows)));
  }

  async loadRisks() {
    const left = [...byId("timeline").querySelectorAll("tr:has(input:not(:checked))")];
    const asked = (this.newest = { patient: this.id, target: this.chosen, without: left.map((row) => row.dataset.code.split(" ")) });
    byId("restore").hidden = !left.length;
    try {
      const found = await post("risks", asked);
      if (asked === this.newest) this.showRisks(found, left.length);
    } catch (error) {
      if (asked === this.newest) byId("risks").replaceChildren(failure(error, () => this.loadRisks()));
    }
  }

  showRisks({ risks, notes, target, focus, lines, citations }, leftOut) {
    const name = risks.find(({ key }) => key === target)?.name;
    this.target = target;
    this.chat.select(name);
    const isRanked = risks.some(({ risk }) => risk);
    byId("risks-title").textContent = isRanked ? "Risks" : "Diseases, from A to Z: not ranked";
    byId("risks-legend").hidden = !isRanked;
    const hadFocus = byId("risks").contains(document.activeElement);
    const groups = [[isRanked ? "As a new onset" : "Not coded", false], [isRanked ? "Already coded: again" : "Already coded", true]].flatMap(([title, already]) => {
      const rows = risks.filter((row) => row.already === already).map((row) => this.riskRow(row));
      return rows.length ? [make("h4", {}, title), ...rows] : [];
    });
    byId("risks").replaceChildren(...(groups.length ? groups : [empty("The graph has none of the targets.")]));
    if (hadFocus) byId("risks").querySelector("[aria-pressed=true]")?.focus();
    const changed = leftOut ? [`${capitalised(counted(leftOut, "code"))} left out. The chat still reads the whole record.`] : [];
    const said = [...changed, ...notes];
    byId("risk-notes").replaceChildren(...(said.length ? [make("p", { class: "note" }, said.join(" "))] : []));
    if (name) this.panel.show({ title: `Evidence for ${name}`, focus, lines, citations });
  }

  riskRow({ key, name, risk, was, reference: base }) {
    const [fill, tick] = [make("span", { class: "fill" }), make("span", { class: "tick" })];
    if (risk) fill.style.width = along(risk);
    if (base) tick.style.left = along(base);
    const choose = () => {
      this.chat.select(name, true);
      location.hash = addressOf("patients", [this.id, key]);
    };
    return button(
      { class: "risk", "data-target": key, "aria-pressed": String(key === this.target), onclick: choose },
      make("span", { class: "name" }, capitalised(name)),
      make("span", { class: "figure" }, was && was.shown !== risk?.shown && make("small", {}, `${was.shown} → `), risk?.shown),
      risk && make("span", { class: "bar" }, fill, base && tick),
      base && make("small", { class: "base" }, `${risk ? `${times(risk.value / base.value)} ` : ""}like people (${base.shown})`),
    );
  }

  light(citation) {
    const key = citation?.kind === "code" && citation.patient === this.id ? keyOf(citation) : null;
    for (const row of byId("timeline").querySelectorAll("tbody tr")) row.classList.toggle("lit", row.dataset.code === key);
  }
}
