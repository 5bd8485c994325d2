// The only way in which the page makes elements. Strings become text nodes, so users' text stays text.

export const byId = (id) => document.getElementById(id);

/** Makes an element from a name with classes, such as "td.wrong", its properties and its children. */
export function element(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const button = (name, onclick, ...children) => element(name, { onclick }, ...children);

/** Fills a select from [value, text] pairs, and keeps its choice if that is still there. */
export function fillSelect(select, choices) {
  const chosen = select.value;
  select.replaceChildren(...choices.map(([value, text]) => element("option", { value }, text)));
  if (choices.some(([value]) => String(value) === chosen)) select.value = chosen;
}

/** Offers the pages before and after the one that is shown, if there are any. */
export function showPager(host, { first, page, size }, go) {
  const turn = (text, to) =>
    element("button", { onclick: () => go(to), disabled: to < 0 || to >= size }, text);
  host.replaceChildren(...(size > page ? [turn("‹ Page", first - page), turn("Page ›", first + page)] : []));
}

export const count = (number) => number.toLocaleString("en");

/** Names a line, with its file unless that is the one with the code. */
export const lineName = (place, isHere) =>
  isHere ? `line ${place.line}` : place.file + (place.line ? `:${place.line}` : "");
