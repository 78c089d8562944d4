// The traces' view: a run's cases under filters, and one trace with its evidence.
import { get } from "./api.js";
import { button, byId, counted, empty, failure, loading, make, pagedList } from "./dom.js";
import { citeButtons, EvidencePanel } from "./evidence.js";

const VERDICTS = { true: "Yes", false: "No", null: "no verdict" };

export class TracesView {
  constructor(about) {
    this.panel = new EvidencePanel(byId("trace-evidence"));
    this.form = byId("filters");
    byId("trace").replaceChildren(empty(about.run ? `Choose a trace of the run “${about.run}”.` : "No run is open. Start kgtrace web with --run RUN."));
    this.form.hidden = !about.run;
    if (!about.run) return;
    const load = pagedList(byId("trace-list"), (offset, isNewest) => this.listed(offset, isNewest), "No trace passes these filters.");
    this.form.addEventListener("input", () => load());
    this.form.addEventListener("submit", (event) => event.preventDefault());
    load();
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
      const tags = [row.hinted && "hinted", !row.kept && "not kept", ...new Set(row.problems)].filter(Boolean);
      const item = button(
        { class: "item", onclick: () => this.open(row, item) },
        make("span", {}, row.target.replaceAll("-", " "), tags.map((tag) => make("span", { class: "tag" }, tag))),
        make("small", {}, `${row.patient_id} · visit ${row.visit_id} · ${VERDICTS[row.verdict]}`),
      );
      return item;
    });
    return { items, total: found.total };
  }

  async open(row, item) {
    this.newest = row;
    for (const other of byId("trace-list").querySelectorAll(".item")) other.ariaCurrent = other === item ? "true" : null;
    byId("trace-evidence").hidden = true;
    byId("trace").replaceChildren(loading("Opening the trace"));
    try {
      const trace = await get("trace", { patient_id: row.patient_id, visit_id: row.visit_id, target: row.target });
      if (row === this.newest) this.show(trace);
    } catch (error) {
      if (row === this.newest) byId("trace").replaceChildren(failure(error, () => this.open(row, item)));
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
