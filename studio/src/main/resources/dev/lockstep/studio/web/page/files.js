// Opening and saving, and the dialog with the folder's files and the gallery.

import { app, emit, on } from "./app.js";
import { setOptions } from "./building.js";
import { button, byId, element } from "./dom.js";
import { load, source } from "./editor.js";
import { dismiss, notify } from "./notice.js";
import { CONFLICT, post } from "./server.js";

const dialog = byId("browser");

/** Stands for the file on disk as it was when it was read or saved. */
let version = null;
let savedGeneration = 0;

const isEdited = () => app.file !== null && !source.isClean(savedGeneration);

function showName() {
  const name = app.file.path + (isEdited() ? " •" : "");
  byId("file-name").textContent = name;
  document.title = `${name} - Lockstep studio`;
  byId("save").textContent = app.file.example ? "Save a copy" : "Save";
}

async function read(file, options) {
  const opened = await post("open", file);
  Object.assign(app, { file, build: null, position: null });
  version = opened.version;
  load(opened.text);
  savedGeneration = source.changeGeneration(true);
  setOptions(options ?? opened.options);
  dismiss();
  dialog.close();
  emit("opened");
}

/** Opens a file, and tells whether the user let it replace the one that was being edited. */
export async function open(file, options) {
  if (isEdited() && !confirm(`Drop the changes to ${app.file.path}?`)) return false;
  await read(file, options);
  return true;
}

async function write(path, expected) {
  const generation = source.changeGeneration(true);
  try {
    ({ version } = await post("save", { path, text: source.getValue(), version: expected }));
  } catch (error) {
    if (error.status !== CONFLICT) throw error;
    const reload = expected ? [["Load the file on disk", () => read(app.file, byId("options").value)]] : [];
    notify(`Not saved: ${error.message}`, ["Save under another name", saveAs], ...reload);
    return;
  }
  savedGeneration = generation;
  app.file = { path, example: false };
  emit("edited");
}

async function saveAs() {
  const path = prompt(
    "Save in the folder as",
    app.file.example ? app.file.path.split("/").pop() : app.file.path,
  );
  if (path) await write(path, null);
}

export const save = () => app.file && (app.file.example ? saveAs() : write(app.file.path, version));

export async function browse() {
  const { folder, files, examples } = await post("index");
  const entry = (example) => (path) =>
    element(
      "li",
      {},
      button("button.link", () => open({ path, example }), example ? path.replace("examples/", "") : path),
    );
  byId("folder").textContent = `In ${folder}`;
  byId("files").replaceChildren(
    ...(files.length > 0 ? files.map(entry(false)) : [element("li.muted", {}, "No programs yet.")]),
  );
  byId("examples").replaceChildren(...examples.map(entry(true)));
  dialog.showModal();
}

byId("open").onclick = browse;
byId("save").onclick = save;
byId("close").onclick = () => dialog.close();
on("opened edited", () => app.file && showName());
window.addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
