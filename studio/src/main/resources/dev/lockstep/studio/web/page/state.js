// One space of the machine as a table, with links to what the last step changed.

import { on, view } from "./app.js";
import { button, byId, element, showPager } from "./dom.js";
import { goTo, place } from "./place.js";
import { ask } from "./server.js";
import { valueTable } from "./table.js";

const host = byId("sheet");
let shownAt = "";

const redraw = view("state", async () => {
  const { cell, format } = place();
  const { table, changes } = await ask("state", { cell, format });
  host.replaceChildren(valueTable(table, format));
  byId("unit-name").textContent = table.unit;
  showPager(byId("sheet-pager"), table, (address) => goTo({ address }));
  const chips = changes.map((change) => button("button.chip", () => goTo(change.cell), change.name));
  byId("changes").replaceChildren(
    element("span.muted", {}, chips.length > 0 ? "Just changed:" : "Nothing here has just changed."),
    ...chips,
  );

  // The user's own scrolling stands until another address is asked for.
  if (shownAt !== cell.space + cell.address) {
    const row = table.rows.findLastIndex(({ entries }) => entries[0].cell.address <= cell.address);
    host.querySelectorAll("tbody tr")[row]?.scrollIntoView({ block: "nearest" });
    host.scrollLeft = 0;
  }
  shownAt = cell.space + cell.address;
});

on("placed", redraw);
