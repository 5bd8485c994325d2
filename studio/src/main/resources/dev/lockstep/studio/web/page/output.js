// What the whole run prints.

import { app, coalesced, on } from "./app.js";
import { byId } from "./dom.js";
import { ask } from "./server.js";

const redraw = coalesced(async () => {
  if (app.tab !== "output" || !app.build?.machine?.prints) return;
  const lines = await ask("output");
  byId("output").textContent = lines.join("\n") || "The program prints nothing.";
});

on("built tab", () => redraw());
