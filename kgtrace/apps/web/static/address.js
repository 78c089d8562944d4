// The part of the address after "#": a view, the names of what is open in it, and perhaps filters.

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function readAddress() {
  const [path, query = ""] = location.hash.slice(1).split("?");
  const [view, ...names] = path.split("/").map(decoded);
  return { view, names, filters: new URLSearchParams(query) };
}

export function addressOf(view, names = [], filters = []) {
  const query = String(new URLSearchParams([...filters].filter(([, value]) => value !== "")));
  return `#${[view, ...names.filter((name) => name != null)].map(encodeURIComponent).join("/")}${query && `?${query}`}`;
}
