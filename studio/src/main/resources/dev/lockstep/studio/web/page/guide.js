// Leads through a lesson.

import { app, on } from "./app.js";
import { button, byId, element } from "./dom.js";
import { open } from "./files.js";
import { LESSONS } from "./lessons.js";
import { goTo } from "./place.js";
import { showTab } from "./tabs.js";
import { seek } from "./transport.js";

let pages = [];
let number = 0;
let isWaitingForMachine = false;

function show(index) {
  number = index;
  const page = pages[number];
  byId("lesson").hidden = !page;
  if (!page) return;
  byId("lesson-count").textContent = `${number + 1} of ${pages.length}`;
  byId("lesson-text").textContent = page.text;
  byId("lesson-back").disabled = number === 0;
  byId("lesson-next").textContent = number === pages.length - 1 ? "Finish" : "Next";
  isWaitingForMachine = !app.position;
  if (isWaitingForMachine) return;
  showTab(page.tab);
  if (page.cell) goTo(page.cell, page.format);
  if ("step" in page) seek(page.step);
}

async function begin(lesson) {
  if (!(await open({ path: lesson.path, example: true }))) return;
  ({ pages } = lesson);
  show(0);
}

const card = (lesson) =>
  button(
    "button",
    () => begin(lesson),
    element("strong", {}, lesson.machine),
    element("span.muted", {}, lesson.about),
  );

byId("lessons").replaceChildren(...LESSONS.map(card));
byId("lesson-back").onclick = () => show(number - 1);
byId("lesson-next").onclick = () => show(number + 1);

on("opened", () => {
  pages = [];
  show(0);
});
on("moved", () => isWaitingForMachine && show(number));
