import { readAddress } from "./address.js";
import { get } from "./api.js";
import { byId, failure, loading } from "./dom.js";
import { PatientsView } from "./patients.js";
import { TracesView } from "./traces.js";

async function start() {
  byId("fatal").replaceChildren(loading("Loading"));
  const about = await get("about");
  byId("fatal").replaceChildren();
  if (about.notice) byId("notice").append(` ${about.notice}`);
  byId("tab-patients").hidden = byId("skip").hidden = !about.chat;
  const patients = about.chat && new PatientsView(about);
  const traces = new TracesView(about);

  function route() {
    const { view: name, names, filters } = readAddress();
    const view = name === "traces" || !patients ? "traces" : "patients";
    for (const each of ["patients", "traces"]) {
      byId(each).hidden = each !== view;
      byId(`tab-${each}`).ariaCurrent = each === view ? "page" : null;
    }
    // A tab leads back to what was open in it.
    if (name === view) byId(`tab-${view}`).href = location.hash;
    if (view === "patients") patients.visit(names[0] || about.patient, names[1]);
    else traces.visit(names, filters);
  }

  byId("skip").addEventListener("click", () => {
    if (byId("patients").hidden) byId("tab-patients").click();
    setTimeout(() => byId("question").focus());
  });
  new IntersectionObserver(([ask]) => byId("skip").classList.toggle("near", ask.isIntersecting)).observe(byId("ask"));
  addEventListener("hashchange", route);
  route();
}

start().catch((error) => byId("fatal").replaceChildren(failure(error, () => location.reload())));
