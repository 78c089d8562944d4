// Draws citations as a graph: the record's codes on the left, and paths from them to the right.
import { button, capitalised, make } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const MEASURES = { "relative risk": "RR", "hazard ratio": "HR", "odds ratio": "OR" };
// Near 1, a second decimal shows on which side an interval ends.
const ratio = (value) => value.toFixed(value >= 10 ? 0 : value >= 1.15 ? 1 : 2);

export const isModelWritten = (edge) => edge?.effect?.origin === "model-written";

// A model-written effect is only a grade, so its value is not shown as if it had been measured.
function labelOf({ relation, effect }) {
  if (!effect) return relation.replaceAll("_", " ");
  if (effect.origin === "model-written") return "model-written";
  const interval = effect.high ? ` (${ratio(effect.low)} to ${ratio(effect.high)})` : "";
  return `${MEASURES[effect.measure] ?? effect.measure} ${ratio(effect.value)}${interval}`;
}

// An ICD category often has the name of an illness, which is another node.
const fieldsOf = (node, kind) => ({ label: node.name, note: node.id.startsWith("ICD10:") ? `ICD-10 ${node.id.slice(6)}` : node.type, kind });

// A box's `depth` is its distance from the right. A code stands for the node that it is linked to.
function layOut(citations, focus) {
  const boxes = new Map();
  const links = [];
  const place = (key, fields, depth) => {
    const box = boxes.get(key) ?? boxes.set(key, { key, cites: [], depth, ...fields }).get(key);
    box.depth = Math.max(box.depth, depth);
    return box;
  };
  const codes = citations.filter((citation) => citation.kind === "code");
  const paths = citations.filter((citation) => citation.kind === "path");
  const isFocus = (node) => focus.some((other) => other.id === node.id);
  const boxOf = (node, depth) => place(isFocus(node) ? "focus" : node.id, isFocus(node) ? fieldsOf(focus[0], "focus") : fieldsOf(node, "node"), depth);
  const deepest = Math.max(1, ...paths.map((path) => path.edges.length));
  for (const code of codes) place(code.id, { label: code.label, note: "in the record", kind: "code" }, deepest).cites.push(code.id);
  for (const path of paths) {
    const starts = codes.filter((code) => code.nodes.some((node) => node.id === path.nodes[0].id));
    const way = path.nodes.map((node, at) => (at === 0 && starts.length ? boxes.get(starts[0].id) : boxOf(node, at ? path.edges.length - at : deepest)));
    way.forEach((box) => box.cites.push(path.id));
    path.edges.forEach((edge, at) => links.push({ from: way[at], to: way[at + 1], edge, cite: path.id }));
    // Codes of one illness share its effect, and one label.
    for (const code of path.edges[0].effect ? starts.slice(1) : []) {
      boxes.get(code.id).cites.push(path.id);
      links.push({ from: boxes.get(code.id), to: way[1], edge: path.edges[0], cite: path.id, isRepeat: true });
    }
  }
  for (const citation of citations.filter(({ kind }) => kind === "absent" || kind === "risk")) {
    const known = citation.nodes.map((node) => boxes.get(isFocus(node) ? "focus" : node.id)).find(Boolean);
    const key = citation.nodes.some(isFocus) ? "focus" : (citation.nodes[0]?.id ?? citation.label);
    const box = known ?? place(key, { label: citation.label, note: "disease", kind: key === "focus" ? "focus" : "node" }, 0);
    box.cites.push(citation.id);
    if (citation.kind === "absent") box.note = "not coded";
  }
  const end = boxes.get("focus");
  for (const code of end && !end.depth ? codes : []) {
    if (!links.some((link) => link.from.key === code.id)) links.push({ from: boxes.get(code.id), to: end, cite: code.id });
  }
  // Every line runs to the right. The rounds are bounded, since two paths may run against each other.
  for (let round = 0; round < 3; round++) {
    for (const { from, to } of links) if (from !== to && from.depth <= to.depth) from.depth = to.depth + 1;
  }
  const placed = [...boxes.values()];
  const depths = [...new Set(placed.map(({ depth }) => depth))].sort((a, b) => b - a);
  const columns = depths.map((depth) => placed.filter((box) => box.depth === depth));
  // A line that passes a column gets a gap of its own there, or it would run behind a box and seem to end at it.
  for (const link of links) {
    const [start, end] = [link.from, link.to].map(({ depth }) => depths.indexOf(depth));
    const height = (columns[start].indexOf(link.from) + 0.5) / columns[start].length;
    link.gaps = columns.slice(start + 1, end).map((column) => {
      const gap = { element: make("div", { class: "gap" }) };
      column.splice(Math.round(height * column.length), 0, gap);
      return gap;
    });
  }
  return { boxes: placed, links, columns };
}

function linkShapes(link, frame, choose) {
  const stops = [link.from, ...link.gaps, link.to].map(({ element }) => {
    const { left, right, top, height } = element.getBoundingClientRect();
    return { left: left - frame.left, right: right - frame.left, y: top + height / 2 - frame.top };
  });
  const curves = stops.slice(1).map((stop, at) => {
    const [before, bend] = [stops[at], Math.max(24, (stop.left - stops[at].right) / 2)];
    return `H${before.right}C${before.right + bend} ${before.y} ${stop.left - bend} ${stop.y} ${stop.left} ${stop.y}`;
  });
  const [x1, y1, x2, y2] = [stops[0].right, stops[0].y, stops[1].left, stops[1].y];
  const line = shape("path", { d: `M${x1} ${y1}${curves.join("")}`, "data-cites": link.cite });
  line.classList.add(link.edge ? "edge" : "weight");
  line.classList.toggle("written", isModelWritten(link.edge));
  if (link.edge?.forward != null) line.setAttribute(link.edge.forward ? "marker-end" : "marker-start", "url(#arrow)");
  if (!link.edge || link.isRepeat) return [line];
  const label = button({ class: "relation", "data-cites": link.cite, onclick: () => choose(link.cite) }, `${link.cite} ${labelOf(link.edge)}`);
  // Nearer the end at which the lines are apart.
  const share = link.fans ? 0.7 : 0.3;
  const eased = share * share * (3 - 2 * share);
  label.style.left = `${x1 + (x2 - x1) * (x2 - x1 > 200 ? share : 0.5)}px`;
  label.style.top = `${y1 + (y2 - y1) * eased}px`;
  return [line, label];
}

export function drawing(citations, focus, choose, redrawn) {
  const { boxes, links, columns } = layOut(citations, focus);
  for (const box of boxes) {
    const first = box.kind === "code" ? box.key : box.cites.find((cite) => !cite.startsWith("P")) ?? box.cites[0];
    box.element = button(
      { class: `box ${box.kind}`, "data-cites": box.cites.join(" "), onclick: () => choose(first) },
      make("span", {}, capitalised(box.label)),
      make("small", {}, box.kind === "code" ? `${box.key}, ${box.note}` : box.note),
    );
  }
  for (const link of links) link.fans = links.filter((other) => other.from === link.from).length > links.filter((other) => other.to === link.to).length;
  const lines = shape("svg", { "aria-hidden": "true" });
  const labels = make("div");
  const graph = make("div", { class: "graph" }, lines, columns.map((some) => make("div", { class: "column" }, some.map((box) => box.element))), labels);
  graph.style.minWidth = `${columns.length * 7 + (columns.length - 1) * 6}rem`;
  new ResizeObserver(() => {
    const arrow = shape("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse", orient: "auto-start-reverse" });
    arrow.append(shape("path", { d: "M0 0 8 4 0 8z" }));
    const drawn = links.map((link) => linkShapes(link, graph.getBoundingClientRect(), choose));
    lines.replaceChildren(...(graph.offsetWidth ? [arrow, ...drawn.map(([line]) => line)] : []));
    labels.replaceChildren(...drawn.map(([, label]) => label).filter(Boolean));
    redrawn();
  }).observe(graph);
  const measures = Object.entries(MEASURES).filter(([measure]) => links.some(({ edge }) => edge?.effect?.measure === measure && !isModelWritten(edge)));
  const notes = [
    measures.length > 0 && `${measures.map(([measure, short]) => `${short}: ${measure}`).join("; ")}. In brackets is the 95% interval.`,
    links.some((link) => isModelWritten(link.edge)) && "A dashed line is a model-written estimate, not measured.",
    links.some((link) => !link.edge) && "A dotted line is a code that counts without a strong graph path.",
  ].filter(Boolean);
  const legend = notes.length > 0 && make("p", { class: "muted" }, notes.join(" "));
  return make("div", {}, make("div", { class: "scrolls" }, graph), legend);
}
