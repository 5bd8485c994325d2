// Tensors by their indices, with the place of each row and the wrong elements marked.

import { app, on, view } from "./app.js";
import { byId, count, element, fillSelect, showPager } from "./dom.js";
import { ask } from "./server.js";
import { valueTable } from "./table.js";

const choice = byId("array");
const host = byId("array-table");
let first = 0;

const chosen = () => app.build.machine.arrays[choice.value];

const placeOf = ({ entries }) => element("td.muted", {}, entries[0]?.label.replace(/^.*?\] /, ""));

const redraw = view("arrays", async () => {
  const array = chosen();
  byId("first-wrong").hidden = !array?.wrong;
  if (!array) return;
  const table = await ask("array", { array: Number(choice.value), first });
  byId("first-wrong").textContent = `${count(array.wrong)} wrong in the end`;
  host.replaceChildren(valueTable(table, array.format, placeOf));
  showPager(byId("array-pager"), table, show);
});

function show(position) {
  first = position;
  return redraw();
}

choice.onchange = () => show(0);

byId("first-wrong").onclick = async () => {
  await show(chosen().firstWrong);
  host.querySelector(".wrong")?.scrollIntoView({ block: "center" });
};

on("opened", () => {
  first = 0;
  choice.replaceChildren();
});
on(
  "built",
  () =>
    app.build.machine &&
    fillSelect(
      choice,
      app.build.machine.arrays.map(({ title }, i) => [i, title]),
    ),
);
