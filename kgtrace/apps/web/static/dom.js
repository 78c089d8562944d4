// Elements are built from text nodes alone, so no title or reply can become markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null && child !== ""));
  return element;
}

export const button = (attributes, ...children) => make("button", { type: "button", ...attributes }, ...children);
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const empty = (text) => make("p", { class: "state" }, text);
export const loading = (text) => make("p", { class: "state loading", role: "status" }, text);

export function failure(error, retry) {
  return make("p", { class: "state error", role: "alert" }, error.message, retry && button({ onclick: retry }, "Try again"));
}

// One stop in the tab order for a whole list. The arrow keys move within it.
export function arrowKeys(list) {
  list.addEventListener("keydown", (event) => {
    const items = [...list.querySelectorAll(".item")];
    const at = items.indexOf(document.activeElement);
    const next = items[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 }[event.key]];
    if (at < 0 || !next) return;
    event.preventDefault();
    items[at].tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  });
}

// A list that is fetched a page at a time. A reply that a newer request has overtaken is dropped.
export function pagedList(list, fetchPage, emptyText) {
  let newest = 0;
  arrowKeys(list);
  async function load(offset = 0) {
    const mine = ++newest;
    // Until the reply comes, the rows are those of another search, and cannot be chosen.
    if (!offset) list.querySelectorAll("button").forEach((stale) => (stale.disabled = true));
    if (!list.querySelector(".item")) list.replaceChildren(loading("Loading"));
    try {
      const { items, total } = await fetchPage(offset, () => mine === newest);
      if (mine !== newest) return;
      items.forEach((item, place) => (item.tabIndex = offset + place ? -1 : 0));
      const kept = offset ? [...list.querySelectorAll(".item")] : [];
      const shown = kept.length + items.length;
      const more = shown < total ? [button({ class: "quiet more", onclick: () => load(shown) }, "Show more")] : [];
      list.replaceChildren(...(total ? [...kept, ...items, ...more] : [empty(emptyText)]));
      if (offset) items[0]?.focus();
    } catch (error) {
      if (mine === newest) list.replaceChildren(failure(error, () => load()));
    }
  }
  return load;
}
