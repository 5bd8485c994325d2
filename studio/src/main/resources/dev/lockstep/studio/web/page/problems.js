import { app, on } from "./app.js";
import { button, byId, element, lineName } from "./dom.js";
import { reveal, source } from "./editor.js";

let underlines = [];

const isInSource = (place) => place.file === app.file.path && place.line > 0;

const ends = ({ line, start, end }) => [
  { line: line - 1, ch: start },
  { line: line - 1, ch: end },
];

const link = (place) => button("button.link", () => reveal(place), lineName(place, isInSource(place)));

function item({ error, place, message, notes, advice, edit }) {
  return element(
    error ? "li.error" : "li.warning",
    {},
    link(place),
    ` ${message}`,
    notes.map((note) => element("span.muted", {}, " · ", link(note.place), ` ${note.message}`)),
    advice && element("span.muted", {}, ` · ${advice} `),
    edit && button("button.fix", () => source.replaceRange(edit.text, ...ends(edit.place)), edit.title),
  );
}

function underline({ error, place, message }) {
  // An empty place is where something is missing.
  const visible = { ...place, start: Math.max(0, Math.min(place.start, place.end - 1)) };
  return source.markText(...ends(visible), {
    className: error ? "has-error" : "has-warning",
    attributes: { title: message },
  });
}

function show() {
  // A fault that the judge met is among the build's problems already.
  const built = app.build.problems;
  const faults = (app.position?.fault ?? []).filter(
    (fault) => !built.some(({ message }) => message === fault.message),
  );
  const problems = [...faults, ...built];
  byId("problems").replaceChildren(...problems.map(item));
  source.operation(() => {
    underlines.forEach((old) => old.clear());
    underlines = problems.filter(({ place }) => isInSource(place)).map(underline);
  });
}

on("built moved", show);

// The places of the fixes are those of the text before the edit.
on("edited", () =>
  byId("problems")
    .querySelectorAll(".fix")
    .forEach((fix) => (fix.disabled = true)),
);
