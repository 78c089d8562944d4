// The chat column. Each patient has a conversation and a half-typed question of their own, which last as long as the page.
import { post } from "./api.js";
import { button, byId, failure, loading, make } from "./dom.js";
import { linesOf } from "./evidence.js";
import { Suggestions } from "./suggestions.js";

const WITH_PATIENT = ["Summarise this patient", "What is this patient most at risk of?", "What has changed since the last visit?"];
const WITHOUT = ["How is diabetes connected to chronic kidney disease?", "New patient with hypertension and diabetes", "What can you do?"];

export class Chat {
  // `onPatient` is called when an answer has turned to another patient.
  constructor(about, panel, onPatient) {
    Object.assign(this, { about, panel, onPatient, threads: new Map() });
    this.suggestions = new Suggestions(() => this.thread.selected);
    byId("ask").addEventListener("submit", (event) => {
      event.preventDefault();
      this.ask(byId("question").value, true);
    });
    byId("question").addEventListener("keydown", (event) => {
      if (this.suggestions.handles(event)) return event.preventDefault();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      byId("ask").requestSubmit();
    });
  }

  threadOf(patient) {
    if (!this.threads.has(patient)) {
      const offered = (patient ? WITH_PATIENT : WITHOUT).map((text) => button({ class: "option", onclick: () => this.ask(text) }, text));
      const intro = make("p", { class: "muted" }, "Every number comes from a tool. Choose a citation to see its source.");
      this.threads.set(patient, { patient, element: make("div", {}, make("div", { class: "starters" }, intro, offered)) });
    }
    return this.threads.get(patient);
  }

  // The next question is about this risk, if the user chose it or nothing has been asked yet.
  select(disease, wasChosen = false) {
    if (wasChosen || !this.thread.hasAsked) this.thread.unsent = disease;
    this.thread.selected = disease;
    this.refresh(false);
  }

  open(patient) {
    if (this.thread) this.thread.draft = byId("question").value;
    this.thread = this.threadOf(patient);
    byId("question").value = this.thread.draft ?? "";
    this.suggestions.show([]);
    byId("messages").replaceChildren(this.thread.element);
    this.refresh();
  }

  refresh(scrolls = true) {
    const { patient, busy, unsent } = this.thread;
    byId("selected").hidden = !unsent;
    byId("selected").textContent = unsent ? `“Why?” now asks about ${unsent}.` : "";
    byId("chat-title").textContent = patient === null ? "Ask" : patient === this.about.typed ? "Ask about the patient as typed in" : `Ask about ${patient}`;
    byId("send").disabled = Boolean(busy);
    const last = [...this.thread.element.querySelectorAll(".question")].at(-1);
    if (last && scrolls) byId("messages").scrollTop = last.offsetTop - 8;
  }

  async ask(text, wasTyped = false) {
    const thread = this.thread;
    const question = text.trim();
    if (thread.busy) return;
    const limit = this.about.longest_question;
    if (!question || question.length > limit) {
      const why = question ? `That has ${question.length} characters, and the limit is ${limit}. Ask one short question.` : "Type a question first.";
      thread.element.querySelector(".refusal")?.remove();
      thread.element.append(make("p", { class: "state error refusal", role: "alert" }, why));
      byId("messages").scrollTop = byId("messages").scrollHeight;
      return;
    }
    if (wasTyped) byId("question").value = "";
    this.suggestions.show([]);
    byId("question").focus({ preventScroll: true });
    thread.element.querySelectorAll(".starters, .refusal, .options").forEach((old) => old.remove());
    const [said, reply] = [make("p", { class: "question" }, question), make("div", { class: "answer" }, loading("Working"))];
    thread.element.append(said, reply);
    const asked = { question, patient: thread.patient, disease: thread.unsent };
    Object.assign(thread, { busy: true, hasAsked: true, unsent: null });
    this.refresh();
    try {
      this.conversation ??= post("conversations", {});
      const answer = await post(`conversations/${(await this.conversation).id}`, asked);
      this.show(thread, reply, answer);
      if (answer.patient !== thread.patient) this.move(thread, [said, reply], answer);
    } catch (error) {
      if (error.status === 404 || !(await this.conversation?.catch(() => null))) this.conversation = null;
      thread.unsent ??= asked.disease;
      reply.replaceChildren(failure(error, () => this.ask(question)));
    }
    thread.busy = false;
    this.refresh();
  }

  show(thread, reply, answer) {
    const set = { title: `Evidence for “${answer.question}”`, citations: answer.citations };
    const tools = [...new Set(answer.tool_calls.map(({ tool }) => tool.replaceAll("_", " ")))].join(", ");
    const wording = answer.author === "model" ? `Worded by ${this.about.model}, and checked against: ` : "From the tools: ";
    const lines = linesOf(answer.lines, (cite) => this.panel.choose(set, cite));
    if (lines.length > 1 && (answer.patient || answer.tool_calls.length)) lines[0].classList.add("reading");
    reply.classList.add(answer.outcome);
    reply.replaceChildren(
      ...answer.notices.map((notice) => make("p", { class: "note" }, notice)),
      ...lines,
      make("div", { class: "options" }, answer.options.map((option) => button({ class: "option", onclick: () => this.ask(option) }, option))),
      ...(tools ? [make("p", { class: "muted by" }, wording + tools)] : []),
    );
    const isShown = thread === this.thread && answer.patient === thread.patient;
    if (isShown && answer.citations.some(({ kind }) => kind === "path")) this.panel.show(set);
  }

  // An answer about another patient goes to that patient's conversation. Each typed-in patient starts a new one.
  move(from, elements, { patient, tool_calls }) {
    if (patient === this.about.typed) this.threads.delete(patient);
    const to = this.threadOf(patient);
    to.hasAsked ||= tool_calls.length > 1;
    to.element.querySelector(".starters")?.remove();
    to.element.append(...elements);
    if (from === this.thread) this.onPatient(patient);
  }
}
