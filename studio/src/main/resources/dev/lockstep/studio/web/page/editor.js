// The two panes of text: the source, and beside it a kernel's compiled code or an included file.

import { app, emit, on } from "./app.js";
import { byId, element } from "./dom.js";
import { modeOf } from "./modes.js";
import { post } from "./server.js";

const BREAKPOINTS = "breakpoints";
const SCROLL_MARGIN = 60;

function pane(id, options) {
  const gutters = [BREAKPOINTS, "CodeMirror-linenumbers"];
  const editor = CodeMirror(byId(id), { lineNumbers: true, gutters, ...options });
  editor.on("gutterClick", (_, line) => {
    const isSet = editor.lineInfo(line).gutterMarkers?.[BREAKPOINTS];
    editor.setGutterMarker(
      line,
      BREAKPOINTS,
      isSet ? null : element("div.breakpoint", { title: "Breakpoint" }),
    );
  });
  return editor;
}

export const source = pane("source", {});
const side = pane("side-text", { readOnly: true });

/** The documents that the side pane has shown, by their files. They keep their breakpoints. */
const sideDocuments = new Map();

/** For each class that marks lines, the documents and lines that have it. */
const marked = new Map();

const listing = () => app.build?.listing;

/** Tells whether a place is in the file whose lines the machine runs. */
export const isInCode = (place) => place.file === (listing()?.name ?? app.file.path);

function showBeside(file) {
  byId("side").hidden = !file;
  byId("side-name").textContent = file === listing()?.name ? "Compiled code" : file;
  document.body.classList.toggle("wide-code", Boolean(file));
  // In half the width, wrapped lines are harder to read than cut ones.
  source.setOption("lineWrapping", !file);
  if (file && side.getDoc() !== sideDocuments.get(file)) side.swapDoc(sideDocuments.get(file));
  source.refresh();
  side.refresh();
}

/** Returns the pane with a file, and brings an included one into view. Built-in files have none. */
async function paneOf(file) {
  if (file === app.file.path) return source;
  if (!sideDocuments.has(file)) {
    const opened = await post("open", { ...app.file, path: file }).catch(() => null);
    if (!opened) return null;
    if (!sideDocuments.has(file)) sideDocuments.set(file, CodeMirror.Doc(opened.text, modeOf(file)));
  }
  if (side.getDoc() !== sideDocuments.get(file)) showBeside(file);
  return side;
}

function unmark(name) {
  marked.get(name)?.forEach(([text, handle]) => text.removeLineClass(handle, "background", name));
  marked.set(name, []);
}

/** Gives a class to some lines of a pane, and scrolls to the first. Lines count from 1. */
function mark(editor, name, lines) {
  const present = lines.filter((line) => line >= 1 && line <= editor.lineCount());
  const text = editor.getDoc();
  editor.operation(() => {
    present.forEach((line) => marked.get(name).push([text, text.addLineClass(line - 1, "background", name)]));
    if (present.length > 0 && !editor.hasFocus())
      editor.scrollIntoView({ line: present[0] - 1, ch: 0 }, SCROLL_MARGIN);
  });
}

const originsOf = (line) => listing()?.origins[line - 1] ?? [];

const compiledFrom = (line) =>
  listing()?.origins.flatMap((origins, i) => (origins.includes(line) ? [i + 1] : [])) ?? [];

/** Gives a class to the line of a place alone, and to the kernel's lines that it came from. */
export async function highlight(name, place) {
  const editor = place && (await paneOf(place.file));
  unmark(name);
  if (!editor) return;
  mark(editor, name, [place.line]);
  if (editor === side) mark(source, name, originsOf(place.line));
}

/** Puts the caret at a place. */
export async function reveal(place) {
  const editor = await paneOf(place.file);
  editor?.focus();
  editor?.setCursor(Math.max(0, place.line - 1), place.start);
  editor?.scrollIntoView(null, SCROLL_MARGIN);
}

function breakpointsIn(text, file) {
  const found = [];
  text.eachLine((handle) => {
    if (handle.gutterMarkers?.[BREAKPOINTS]) found.push({ file, line: handle.lineNo() + 1 });
  });
  return found;
}

/** Returns the lines to halt at. One in a kernel stands for all that were compiled from it. */
export function breakpoints() {
  const own = breakpointsIn(source, app.file.path);
  const compiled = own
    .flatMap(({ line }) => compiledFrom(line))
    .map((line) => ({ file: listing().name, line }));
  return [...own, ...compiled, ...[...sideDocuments].flatMap(([file, text]) => breakpointsIn(text, file))];
}

export function load(text) {
  source.swapDoc(CodeMirror.Doc(text, modeOf(app.file.path)));
  sideDocuments.clear();
  showBeside(null);
}

/** Marks the line with the caret, and in the other pane those that belong to it. */
function link(editor, other, partners) {
  const update = () => {
    if (!editor.hasFocus() || !listing()) return;
    const line = editor.getCursor().line + 1;
    unmark("linked");
    mark(editor, "linked", [line]);
    mark(other, "linked", partners(line));
  };
  editor.on("cursorActivity", update);
  editor.on("focus", update);
}

new ResizeObserver(() => [source, side].forEach((editor) => editor.refresh())).observe(byId("editors"));

link(source, side, compiledFrom);
link(side, source, originsOf);

source.on("changes", () => emit("edited"));

on("built", () => {
  // While a kernel has errors its last code stays, so that the page does not jump at each key.
  byId("side").classList.toggle("stale", app.file.path.endsWith(".cl") && !listing());
  if (!listing()) return;
  const { name, text } = listing();
  if (sideDocuments.get(name)?.getValue() !== text)
    sideDocuments.set(name, CodeMirror.Doc(text, modeOf(name)));
  showBeside(name);
});

on("moved built", () => highlight("current", app.position?.next));
