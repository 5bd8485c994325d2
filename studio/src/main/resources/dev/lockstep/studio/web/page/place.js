// The cell and the number format that the table and the heat map show.

import { app, emit, on } from "./app.js";
import { byId, fillSelect } from "./dom.js";

const [space, format, address, unit] = ["space", "format", "address", "unit"].map(byId);

/** The place last shown in each space. */
const addresses = new Map();
let units = 1;
let lastActor;

const sheet = () => app.build.machine.sheets.find((each) => each.space === space.value);

export const place = () => ({
  cell: { space: space.value, unit: unit.valueAsNumber, address: addresses.get(space.value) ?? sheet().home },
  format: format.value,
});

function tidy() {
  const shown = sheet();
  // Going from a PE's memory to L1BM leads to the L1B of that PE.
  const scaled = Math.floor(((unit.valueAsNumber || 0) * shown.units) / units);
  units = shown.units;
  Object.assign(unit, { max: units - 1, value: Math.max(0, Math.min(units - 1, scaled)) });
  byId("unit-field").hidden = units === 1 || shown.unitsAcross;
  const at = Math.floor(place().cell.address * shown.scale);
  address.value = shown.scale > 1 ? `0x${at.toString(16)}` : at;
}

/** Shows a cell, or as much of one as is given. */
export function goTo(cell, formatName = format.value) {
  space.value = cell.space ?? space.value;
  format.value = formatName;
  if ("address" in cell) addresses.set(space.value, cell.address);
  if ("unit" in cell) [unit.value, units] = [cell.unit, sheet().units];
  tidy();
  emit("placed");
}

space.onchange = format.onchange = unit.onchange = () => goTo({});
address.onchange = () => {
  const typed = Math.floor(Number(address.value) / sheet().scale);
  goTo(typed >= 0 && typed < 2 ** 30 ? { address: typed } : {});
};

on("opened", () => {
  addresses.clear();
  unit.value = 0;
  space.replaceChildren();
  format.replaceChildren();
});
on("picked", (value) => app.tab === "arrays" && goTo(value.cell, value.format));

// Where units take turns, the view follows the one that runs.
on("moved", () => {
  const { actor } = app.position;
  if (actor && actor.unit !== lastActor && units > 1) unit.value = actor.unit;
  lastActor = actor?.unit;
});
on("built", () => {
  const { machine } = app.build;
  if (!machine) return;
  fillSelect(
    space,
    machine.sheets.map((each) => [each.space, each.title]),
  );
  fillSelect(
    format,
    machine.formats.map((name) => [name, name]),
  );
  tidy();
});
