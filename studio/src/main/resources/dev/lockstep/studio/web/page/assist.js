// Hover, completion and go to definition, from the same tables as the language server.

import { app } from "./app.js";
import { byId, element } from "./dom.js";
import { reveal, source } from "./editor.js";
import { post } from "./server.js";

const HOVER_DELAY = 350;
const tip = byId("tip");
let timer;

const request = (name, { line, ch }) =>
  post(name, { file: app.file, text: source.getValue(), line: line + 1, column: ch });

function hideTip() {
  clearTimeout(timer);
  timer = null;
  tip.hidden = true;
}

async function showTip({ clientX, clientY }) {
  const position = source.coordsChar({ left: clientX, top: clientY }, "window");
  const asked = timer;
  const { meaning } =
    position.outside || position.ch >= source.getLine(position.line).length
      ? {}
      : await request("word", position);
  if (!meaning || timer !== asked) return;
  tip.textContent = meaning;
  Object.assign(tip.style, { left: `${clientX}px`, top: `${clientY + 16}px` });
  tip.hidden = false;
}

async function completions() {
  const caret = source.getCursor();
  const { start, terms } = await request("complete", caret);
  const from = { line: caret.line, ch: start };
  const typed = source.getRange(from, caret);
  const offer = ({ name, meaning }) => ({
    text: name,
    render: (item) => item.append(element("b", {}, name), element("span.muted", {}, meaning)),
  });
  return { list: terms.filter(({ name }) => name.startsWith(typed)).map(offer), from, to: caret };
}

async function goToDefinition() {
  const { definition } = await request("word", source.getCursor());
  if (definition) reveal(definition);
}

const wrapper = source.getWrapperElement();
wrapper.addEventListener("mouseleave", hideTip);
wrapper.addEventListener("keydown", hideTip);
wrapper.addEventListener("mousemove", (event) => {
  hideTip();
  if (app.file) timer = setTimeout(() => showTip(event), HOVER_DELAY);
});

source.addKeyMap({
  "Ctrl-Space": () => source.showHint({ hint: completions, completeSingle: false }),
  "Ctrl-B": goToDefinition,
});
