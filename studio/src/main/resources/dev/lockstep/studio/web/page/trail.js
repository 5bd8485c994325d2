// Where a value came from: a card for each step back, with the inputs that lead further.

import { app, on } from "./app.js";
import { button, byId, count, element, lineName } from "./dom.js";
import { highlight, isInCode, reveal } from "./editor.js";
import { goTo } from "./place.js";
import { ask } from "./server.js";
import { showTab } from "./tabs.js";
import { seek, watch } from "./transport.js";

const trail = byId("trail");

/** Adds the card of a cell as it is after some steps, in the place of those from `depth` on. */
async function follow({ cell, format }, step, depth) {
  byId("stop").disabled = false;
  const origin = await ask("origin", { cell, format, step }).finally(() => (byId("stop").disabled = true));
  trail.replaceChildren(...[...trail.querySelectorAll(".card")].slice(0, depth), card(origin, depth));
  trail.lastChild.scrollIntoView({ block: "nearest" });
  highlight("traced", origin.place);
}

function input({ role, value }, origin, depth) {
  const onclick = ({ currentTarget }) => {
    currentTarget.parentElement
      .querySelectorAll("button")
      .forEach((other) => other.classList.toggle("chosen", other === currentTarget));
    return follow(value, origin.step, depth + 1);
  };
  const elsewhere = value.unit !== origin.value.unit && value.unit;
  return button(
    "button.chip",
    onclick,
    element("span.muted", {}, `${role} `),
    value.name,
    elsewhere && ` of ${elsewhere}`,
    " = ",
    element("b", {}, value.text),
  );
}

async function visit({ step, value }) {
  await seek(step + 1);
  showTab("state");
  goTo(value.cell, value.format);
}

function card(origin, depth) {
  const { value, step, place, action, inputs } = origin;
  const head = element(
    "div.head",
    {},
    element("code", {}, `${value.name} = `, element("b", {}, value.text)),
    element("span.muted", {}, value.unit),
    button("button.link", () => watch(value), "Stop on change"),
    place && button("button.link", () => visit(origin), `Go to step ${count(step + 1)}`),
  );
  const writer = place
    ? [
        button("button.link", () => reveal(place), lineName(place, isInCode(place))),
        element("code", {}, place.text),
        element("span.muted", {}, action),
      ]
    : [element("span.muted", {}, action)];
  const sources = inputs.map((each) => input(each, origin, depth));
  return element(
    "li.card",
    {},
    head,
    element("div.writer", {}, writer),
    sources.length > 0 && element("div.inputs", {}, sources),
  );
}

function clear() {
  trail.replaceChildren(
    element(
      "li.muted",
      {},
      "Click a value to see the instruction that wrote it, and follow its inputs back.",
    ),
  );
  highlight("traced", null);
}

on("picked", (value) => app.position && follow(value, app.position.step, 0));
on("built", clear);
