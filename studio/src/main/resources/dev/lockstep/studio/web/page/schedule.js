// The program as a chart of units against time, with the reason for each nop, stall and hazard.

import { app, coalesced, on } from "./app.js";
import { optimize } from "./building.js";
import { button, byId, count, element, lineName, showPager } from "./dom.js";
import { highlight, isInCode } from "./editor.js";
import { ask } from "./server.js";

const LABELS = { NEEDED_NOP: "nop", SPARE_NOP: "spare", STALL: "stall", HAZARD: "hazard" };
const host = byId("chart");
let words = [];

const classOf = (word) => word.mark.toLowerCase();

/** Marks the columns of some lines, and scrolls to the first. */
function markColumns(name, lines) {
  const columns = words.flatMap((word, i) =>
    isInCode(word.place) && lines.includes(word.place.line) ? [i + 1] : [],
  );
  for (const row of host.querySelectorAll("tr"))
    [...row.cells].forEach((cell, i) => cell.classList.toggle(name, columns.includes(i)));
  host.querySelector(`thead .${name}`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

async function select(word) {
  if (!words.some(({ index }) => index === word.index)) await redraw(word.index);
  highlight("traced", word.place);
  markColumns("related", word.related);
  markColumns("traced", [word.place.line]);
}

function chart({ units, busy, size }) {
  const cell = (name, word, text) =>
    element(name, { onclick: () => select(word), title: `${word.place.text}\n${word.note}`.trim() }, text);
  const head = element(
    "tr",
    {},
    element("th", {}, "line"),
    words.map((word) => cell("th", word, word.place.line)),
  );
  const unitRow = (unit, i) =>
    element(
      "tr",
      {},
      element("th", {}, unit, element("small", {}, `${Math.round((100 * busy[i]) / size)}%`)),
      words.map((word) =>
        cell(word.work[i] ? `td.busy.unit${i % 6}` : `td.${classOf(word)}`, word, word.work[i]),
      ),
    );
  const marks = element(
    "tr.marks",
    {},
    element("th"),
    words.map((word) => cell(`td.${classOf(word)}`, word, LABELS[word.mark])),
  );
  const rows = units.flatMap((unit, i) => (busy[i] > 0 ? [unitRow(unit, i)] : []));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, rows, marks));
}

const reason = (word) =>
  element(
    "li",
    {},
    element(`span.mark.${classOf(word)}`, {}, LABELS[word.mark]),
    button("button.link", () => select(word), lineName(word.place, isInCode(word.place))),
    ` ${word.note}`,
  );

const nextLine = () => (app.position?.next && isInCode(app.position.next) ? app.position.next.line : 0);

const redraw = coalesced(async (first = -1) => {
  if (app.tab !== "schedule" || !app.build) return;
  host.parentElement.classList.toggle("stale", !app.build.scheduled);
  if (!app.build.scheduled) return;
  const page = await ask("chart", { first, line: nextLine() });
  ({ words } = page);
  byId("summary").textContent = page.summary;
  byId("optimize").hidden = !app.file.path.endsWith(".vsm");
  showPager(byId("chart-pager"), page, redraw);
  host.replaceChildren(chart(page));
  const none = element(
    "li.muted",
    {},
    `None of the ${count(page.size)} words is a nop, stalls or has a hazard.`,
  );
  byId("reasons").replaceChildren(...(page.notes.length > 0 ? page.notes.map(reason) : [none]));
  markColumns("current", [nextLine()]);
});

byId("optimize").onclick = async ({ currentTarget }) => {
  currentTarget.disabled = true;
  await optimize().finally(() => (currentTarget.disabled = false));
};

on("built tab", () => redraw());
on("moved", () =>
  nextLine() === 0 || words.some(({ place }) => place.line === nextLine())
    ? markColumns("current", [nextLine()])
    : redraw(),
);
