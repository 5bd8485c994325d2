// The controls that move through the run.

import { app, coalesced, emit, on } from "./app.js";
import { button, byId, count, element, lineName } from "./dom.js";
import { breakpoints, isInCode } from "./editor.js";
import { ask, post } from "./server.js";

const END = Number.MAX_SAFE_INTEGER;

/** The step that the user wants, which outlasts an edit. A file opens at its end, with its results. */
let wanted = END;

const move = coalesced(async (motion) => {
  if (!app.build?.machine) return;
  const asked = wanted;
  byId("stop").disabled = false;
  try {
    app.position = await ask("move", {
      motion,
      step: wanted,
      breakpoints: breakpoints(),
      watches: app.watches,
    });
  } finally {
    byId("stop").disabled = true;
  }
  const { step, reached, ends } = app.position;
  if (wanted === asked) wanted = ends && step === reached && step > 0 ? END : step;
  emit("moved");
});

export function seek(step) {
  wanted = Math.max(0, Math.floor(step));
  return move("SEEK");
}

/** Counts from where the user is heading, so that quick presses are not lost. */
const stepBy = (steps) => app.position && seek((wanted === END ? app.position.reached : wanted) + steps);

export const commands = {
  "run-back": () => move("BACKWARDS"),
  "step-back": () => stepBy(-1),
  step: () => stepBy(1),
  run: () => move("FORWARDS"),
  stop: () => post("stop"),
};

/** Halts runs where a value changes. */
export function watch({ cell, format, name }) {
  app.watches = [
    ...app.watches.filter((old) => JSON.stringify(old.cell) !== JSON.stringify(cell)),
    { cell, format, name },
  ];
  showWatches();
}

function showWatches() {
  const drop = (old) => () => {
    app.watches = app.watches.filter((other) => other !== old);
    showWatches();
  };
  byId("watches").replaceChildren(
    ...app.watches.map((old) => button("button.chip", drop(old), `${old.name} ×`)),
  );
}

function show() {
  const { step, reached, ends, next, actor, note, fault } = app.position;
  Object.assign(byId("timeline"), { max: reached, value: step });
  byId("position").value = step;
  byId("length").textContent = `of ${count(reached)}${ends ? "" : " or more"}`;
  const fails = fault.length > 0 && step === reached;
  const ahead = next
    ? [
        `${fails ? "Fails" : "Next"}: ${actor ? `${actor.name}, ` : ""}${lineName(next, isInCode(next))} `,
        element("code", {}, next.text),
      ]
    : ["The program has ended."];
  byId("next").replaceChildren(element("strong", {}, note && `${note} `), ...ahead);
  byId("next").classList.toggle("bad", fails);
}

for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
byId("timeline").oninput = (event) => seek(event.target.valueAsNumber);
byId("position").onchange = (event) => seek(event.target.valueAsNumber || 0);

on("opened", () => {
  wanted = END;
  app.watches = [];
});
on("built", () => {
  const spaces = app.build.machine?.sheets.map(({ space }) => space);
  app.watches = app.watches.filter(({ cell }) => spaces?.includes(cell.space) ?? true);
  showWatches();
  return move("RETURN");
});
on("moved", show);
