// The traces' view: a run's cases under filters, and one trace with its evidence.
import { addressOf } from "./address.js";
import { get } from "./api.js";
import { button, byId, counted, empty, failure, loading, make, pagedList } from "./dom.js";
import { citeButtons, EvidencePanel } from "./evidence.js";

const VERDICTS = { true: "Yes", false: "No", null: "no verdict" };
const OUTCOMES = { true: "coded", false: "not coded", null: "not known" };
const namesOf = (row) => [row.patient_id, row.visit_id, row.target];

export class TracesView {
  constructor(about) {
    this.panel = new EvidencePanel(byId("trace-evidence"));
    this.form = byId("filters");
    this.hint = about.run ? `Choose a trace of the run “${about.run}”.` : "No run is open. Start kgtrace web with --run RUN.";
    this.form.hidden = !about.run;
    if (!about.run) return;
    this.load = pagedList(byId("trace-list"), (offset, isNewest) => this.listed(offset, isNewest), "No trace passes these filters.");
    this.form.addEventListener("input", () => {
      // The open trace may not pass the new filter. Typing leaves no entry in the history for each letter.
      const address = addressOf("traces", [], new FormData(this.form));
      if (this.opened) history.pushState(null, "", address);
      else history.replaceState(null, "", address);
      dispatchEvent(new Event("hashchange"));
    });
    this.form.addEventListener("submit", (event) => event.preventDefault());
  }

  visit(names, filters) {
    if (this.load && String(filters) !== this.filters) {
      this.filters = String(filters);
      for (const name of ["target", "problem"]) this.offer(name, filters.getAll(name));
      for (const field of this.form.elements) field.value = filters.get(field.name) ?? "";
      this.load();
    }
    this.opened = this.load && names.length === 3 ? JSON.stringify(names) : null;
    for (const item of byId("trace-list").querySelectorAll(".item")) item.ariaCurrent = item.dataset.names === this.opened ? "true" : null;
    byId("trace-evidence").hidden = true;
    if (this.opened) this.open(names);
    else byId("trace").replaceChildren(empty(this.hint));
  }

  offer(name, values) {
    const select = this.form.elements[name];
    const known = [...select.options].map(({ value }) => value);
    select.append(...values.filter((value) => !known.includes(value)).map((value) => make("option", { value }, value)));
  }

  async listed(offset, isNewest) {
    const found = await get("traces", { ...Object.fromEntries(new FormData(this.form)), offset });
    this.offer("target", found.targets);
    this.offer("problem", found.problems);
    if (isNewest()) byId("trace-count").textContent = `${found.total.toLocaleString("en")} of ${counted(found.of, "trace")}`;
    const items = found.traces.map((row) => {
      const isWrong = row.verdict !== null && row.label !== null && row.verdict !== row.label;
      const tags = [isWrong && "wrong", row.hinted && "hinted", !row.kept && !isWrong && "not kept", ...new Set(row.problems)].filter(Boolean);
      const names = JSON.stringify(namesOf(row));
      const go = () => (location.hash = addressOf("traces", namesOf(row), new FormData(this.form)));
      return button(
        { class: "item", "data-names": names, "aria-current": names === this.opened && "true", onclick: go },
        make("span", {}, row.target.replaceAll("-", " "), tags.map((tag) => make("span", { class: "tag" }, tag))),
        make("small", {}, `${row.patient_id} · visit ${row.visit_id}`),
        make("small", {}, `Verdict: ${VERDICTS[row.verdict]} · Outcome: ${OUTCOMES[row.label]}`),
      );
    });
    return { items, total: found.total };
  }

  async open(names) {
    const [[patient_id, visit_id, target], mine] = [names, this.opened];
    byId("trace").replaceChildren(loading("Opening the trace"));
    try {
      const trace = await get("trace", { patient_id, visit_id, target });
      if (mine === this.opened) this.show(trace);
    } catch (error) {
      if (mine === this.opened) byId("trace").replaceChildren(failure(error, () => this.open(names)));
    }
  }

  show(trace) {
    const set = { title: "Cited evidence", citations: trace.citations, focus: trace.focus };
    const steps = trace.steps.map((step) =>
      make(
        "li",
        {},
        make("span", { class: `direction ${step.direction}` }, step.direction),
        make("span", {}, step.author === "model" ? make("em", {}, `model: ${step.text}`) : step.text, " ", citeButtons(step.cites, (cite) => this.panel.choose(set, cite))),
      ),
    );
    const parts = [
      make("h2", {}, trace.question),
      make("p", { class: "muted" }, trace.case),
      trace.hinted && make("p", { class: "note" }, "Hinted: the model was told the outcome. This is no prediction."),
      make("dl", { class: "card facts" }, Object.entries(trace.facts).map(([name, value]) => make("div", {}, make("dt", {}, name), make("dd", {}, value)))),
      ...trace.problems.map(({ kind, detail }) => make("p", { class: "state error" }, `${kind}: ${detail}`)),
      steps.length > 0 && make("section", { class: "card" }, make("h3", {}, "Steps"), make("p", { class: "muted" }, trace.authorship), make("ol", { class: "steps" }, steps)),
    ];
    byId("trace").replaceChildren(...parts.filter(Boolean));
    this.panel.show(set);
  }
}
