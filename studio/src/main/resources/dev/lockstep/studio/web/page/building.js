// Builds the text at every change, and shows the verdict.

import { app, coalesced, emit, on } from "./app.js";
import { byId } from "./dom.js";
import { source } from "./editor.js";
import { notify } from "./notice.js";
import { post } from "./server.js";

const TARGET = /--target[ =](\S+)/;
const options = byId("options");
const target = byId("target");
const verdict = byId("verdict");
let isBuilding = false;

const request = () => ({ file: app.file, text: source.getValue(), options: options.value });

const build = coalesced(async () => {
  const asked = request();
  isBuilding = true;
  verdict.classList.add("pending");
  const result = await post("build", asked).finally(() => (isBuilding = false));
  if (asked.file !== app.file) return;
  Object.assign(app, { build: result, position: null });
  verdict.className = result.tone.toLowerCase();
  verdict.textContent = result.verdict;
  byId("machine").textContent = result.machine?.name ?? "";
  document.body.classList.toggle("unbuilt", !result.machine);
  if (result.machine) document.body.classList.remove("blank");
  emit("built");
});

export function setOptions(text) {
  options.value = text;
  target.hidden = !app.file.path.endsWith(".cl");
  target.value = TARGET.exec(text)?.[1] ?? (text.includes("--testcase") ? "mncore2" : "cpu");
}

/** Replaces the text by what `opt` makes of it, unless the user has typed meanwhile. */
export async function optimize() {
  const asked = request();
  const { text } = await post("optimize", asked);
  if (asked.file !== app.file || asked.text !== source.getValue()) {
    notify("The text changed while opt ran, so its result is dropped.");
  } else if (text === asked.text) {
    notify("opt found nothing shorter.");
  } else {
    source.replaceRange(text, { line: 0, ch: 0 }, { line: source.lineCount(), ch: 0 });
  }
}

options.onchange = () => {
  setOptions(options.value);
  emit("edited");
};

target.onchange = () => {
  setOptions(`--target ${target.value} ${options.value.replace(TARGET, "").trim()}`.trim());
  emit("edited");
};

on("opened", () => document.body.classList.add("unbuilt", "blank"));
on("opened edited", () => app.file && build());

// The server keeps one build, which another tab may have taken. The tab in use gets it back.
on("replaced", () => !isBuilding && document.hasFocus() && build());
