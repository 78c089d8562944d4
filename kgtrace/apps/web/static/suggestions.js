// The list over the question box. The arrow keys move in it, Enter or a click takes one, and Escape closes it.
import { post } from "./api.js";
import { byId, make } from "./dom.js";

export class Suggestions {
  constructor(selected) {
    Object.assign(this, { list: byId("suggestions"), box: byId("question"), offers: [], at: -1 });
    this.box.addEventListener("blur", () => this.show([]));
    this.box.addEventListener("input", async () => {
      const question = this.box.value;
      const offers = await post("suggestions", { question: question.slice(0, 300), disease: selected() }).catch(() => []);
      if (question === this.box.value && question.length <= 300 && document.activeElement === this.box) this.show(offers);
    });
  }

  show(offers, at = -1) {
    Object.assign(this, { offers, at });
    const option = (text, place) => {
      const take = (event) => {
        event.preventDefault();
        this.take(text);
      };
      return make("div", { role: "option", id: `suggestion-${place}`, "aria-selected": String(place === at), onmousedown: take }, text);
    };
    this.list.replaceChildren(...offers.map(option));
    this.list.hidden = !offers.length;
    this.box.setAttribute("aria-activedescendant", at < 0 ? "" : `suggestion-${at}`);
  }

  take(text) {
    this.box.value = text;
    this.show([]);
  }

  // Whether the key was for the list.
  handles({ key }) {
    const count = this.offers.length;
    if (count && key === "ArrowDown") this.show(this.offers, (this.at + 1) % count);
    else if (count && key === "ArrowUp") this.show(this.offers, (Math.max(this.at, 0) + count - 1) % count);
    else if (count && key === "Escape") this.show([]);
    else if (key === "Enter" && this.at >= 0) this.take(this.offers[this.at]);
    else return false;
    return true;
  }
}
