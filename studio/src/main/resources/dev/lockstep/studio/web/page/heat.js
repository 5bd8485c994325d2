// One address across all units of the chip, as colours.

import { emit, on, view } from "./app.js";
import { byId, element } from "./dom.js";
import { goTo, place } from "./place.js";
import { ask } from "./server.js";

/** From the least value to the greatest. The legend's ramp is made from it too. */
const RAMP = [
  [40, 27, 87],
  [44, 113, 142],
  [76, 185, 110],
  [250, 230, 60],
];
const NOT_FINITE = "#d6336c";
const canvas = byId("map");
let map = { spots: [], columns: 1 };
let side = 1;

function colour(share) {
  const along = share * (RAMP.length - 1);
  const below = Math.min(RAMP.length - 2, Math.floor(along));
  return `rgb(${RAMP[below].map((low, i) => Math.round(low + (RAMP[below + 1][i] - low) * (along - below)))})`;
}

function paint() {
  const { spots, columns } = map;
  const rows = Math.ceil(spots.length / columns);
  const room = canvas.parentElement.getBoundingClientRect();
  side = Math.max(3, Math.floor(Math.min((room.width * 0.62) / columns, (room.height - 20) / rows)));
  Object.assign(canvas, { width: columns * side, height: rows * side });
  const finite = spots.filter(({ value }) => value !== undefined).sort((a, b) => a.value - b.value);
  const [least, greatest] = [finite[0], finite.at(-1)];
  const pen = canvas.getContext("2d");
  spots.forEach(({ value, text }, i) => {
    if (!text) return;
    pen.fillStyle =
      value === undefined
        ? NOT_FINITE
        : colour((value / 2 - least.value / 2) / (greatest.value / 2 - least.value / 2 || 1));
    // Wider gaps part the MABs and the L2Bs of the whole chip.
    const [x, y] = [i % columns, Math.floor(i / columns)];
    const gap = (along, group) => (side > 8 || along % group === group - 1 ? 1 : 0);
    pen.fillRect(x * side, y * side, side - gap(x, 4), side - gap(y, 8));
  });
  byId("range").replaceChildren(element("code", {}, least?.text), element("code", {}, greatest?.text));
}

const redraw = view("heat", async () => {
  map = await ask("heat", place());
  byId("map-title").textContent = map.title;
  byId("unit-name").textContent = "";
  byId("spot").textContent = "Point at a square for its value, and click it for its origin.";
  paint();
});

const spotAt = ({ offsetX, offsetY }) =>
  map.spots[Math.floor(offsetY / side) * map.columns + Math.floor(offsetX / side)];

canvas.onmousemove = (event) => {
  const spot = spotAt(event);
  if (spot?.text) byId("spot").replaceChildren(spot.label, element("br"), element("code", {}, spot.text));
};

canvas.onclick = (event) => {
  const spot = spotAt(event);
  if (!spot?.text) return;
  goTo(spot.cell);
  emit("picked", place());
};

byId("ramp").style.background = `linear-gradient(to right, ${RAMP.map((rgb) => `rgb(${rgb})`)})`;
on("placed", redraw);
