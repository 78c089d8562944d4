// The evidence panel: a drawing of one set of citations, and the source of the one that is chosen.
import { button, capitalised, empty, make } from "./dom.js";
import { drawing, isModelWritten } from "./drawing.js";

export function citeButtons(cites, choose) {
  return cites.map((cite) => button({ class: "cite", "data-cite": cite, "aria-label": `Show the source of ${cite}`, onclick: () => choose(cite) }, cite));
}

export function linesOf(lines, choose) {
  const parts = [];
  for (const line of lines) {
    const content = [line.text, " ", ...citeButtons(line.cites, choose)];
    if (line.bullet && parts.at(-1)?.tagName !== "UL") parts.push(make("ul"));
    if (line.bullet) parts.at(-1).append(make("li", {}, content));
    else parts.push(make("p", {}, content));
  }
  return parts;
}

function sourceOf(citation) {
  const factors = citation.factors.map(({ name, odds_ratio }) => make("tr", {}, make("td", {}, capitalised(name)), make("td", {}, `× ${odds_ratio.toPrecision(3)}`)));
  return [
    make("p", {}, make("strong", {}, `${citation.id} `), citation.text, citation.edges.some(isModelWritten) && make("span", { class: "tag" }, "model-written")),
    make("p", { class: "muted" }, citation.source),
    factors.length > 0 && make("table", { class: "factors" }, make("tbody", {}, factors)),
  ].filter(Boolean);
}

export class EvidencePanel {
  // `onChoose` is told of each chosen citation, so that the timeline can light up its code.
  constructor(element, onChoose = () => {}) {
    Object.assign(this, { element, onChoose });
  }

  // `set` has a title, citations, perhaps the nodes in focus, and perhaps lines to show below the drawing.
  show(set) {
    this.set = set;
    this.chosen = null;
    this.onChoose(null);
    const choose = (cite) => this.choose(set, cite);
    const absent = set.citations.filter(({ kind }) => kind === "absent");
    const focus = set.focus ?? set.citations.find(({ kind }) => kind === "risk")?.nodes ?? (absent.length === 1 ? absent[0].nodes : []);
    this.source = make("div", { class: "source", role: "status" }, make("p", { class: "muted" }, "Choose a citation, a box or a relation to see its source."));
    const drawn = set.citations.length ? [drawing(set.citations, focus, choose, () => this.light()), this.source] : [empty("There is nothing to draw.")];
    this.element.replaceChildren(make("h3", {}, set.title), ...drawn, ...linesOf(set.lines ?? [], choose));
    this.element.hidden = false;
  }

  choose(set, cite) {
    if (this.set !== set) this.show(set);
    const citation = set.citations.find(({ id }) => id === cite);
    this.chosen = cite;
    this.source?.replaceChildren(...(citation ? sourceOf(citation) : [empty(`${cite} is not in the evidence.`)]));
    this.light();
    this.onChoose(citation);
    this.source?.scrollIntoView({ block: "nearest" });
  }

  light() {
    for (const part of this.element.querySelectorAll("[data-cites]")) {
      part.classList.toggle("lit", part.dataset.cites.split(" ").includes(this.chosen));
    }
  }
}
