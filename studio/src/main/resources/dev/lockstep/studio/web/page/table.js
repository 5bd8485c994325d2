import { emit } from "./app.js";
import { element } from "./dom.js";

function value(entry, format) {
  if (!entry) return element("td");
  const { cell, label, text, changed, expected, wrong } = entry;
  const title = label + (expected ? `, expected ${expected}` : "");
  const onclick = () => emit("picked", { cell, format });
  const shown = element(
    "button",
    { title, onclick, disabled: !text },
    text || "·",
    wrong && element("small", {}, `not ${expected}`),
  );
  const box = element("td", {}, shown);
  box.classList.toggle("changed", changed);
  box.classList.toggle("wrong", wrong);
  box.classList.toggle("zero", /^[0. ]*$/.test(text));
  return box;
}

/** Makes a table of values, each of which can be picked. `after` may add a last cell to a row. */
export function valueTable({ corner, heads, rows }, format, after = () => null) {
  const head = element(
    "tr",
    {},
    element("th", {}, corner),
    heads.map((name) => element("th", {}, name)),
  );
  const line = (row) =>
    element(
      "tr",
      {},
      element("th", {}, row.name),
      row.entries.map((entry) => value(entry, format)),
      after(row),
    );
  return element("table.values", {}, element("thead", {}, head), element("tbody", {}, rows.map(line)));
}
