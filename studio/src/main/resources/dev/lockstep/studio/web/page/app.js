// What the parts of the page share. They tell each other of changes by events:
//   opened    another file is in the editor
//   edited    its text or its options have changed
//   built     app.build is new
//   moved     app.position is new
//   picked    the user chose a value: { cell, format }
//   placed    the table and the heat map are to show another cell
//   replaced  the server has dropped app.build for another tab's
//   tab       app.tab is new

export const app = {
  /** { path, example }, as the server names files. */
  file: null,
  build: null,
  /** Null while the build cannot run. */
  position: null,
  tab: "state",
  watches: [],
};

const events = new EventTarget();

export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

/** Listens to the events whose names are given with blanks between them. */
export function on(names, listener) {
  for (const name of names.split(" ")) events.addEventListener(name, (event) => listener(event.detail));
}

/** Wraps slow work so that it runs once at a time, and of the calls that come meanwhile only the last. */
export function coalesced(work) {
  let running = false;
  let waiting = null;
  return async function call(...parameters) {
    if (running) {
      waiting = parameters;
      return;
    }
    running = true;
    try {
      await work(...parameters);
    } finally {
      running = false;
      const next = waiting;
      waiting = null;
      if (next) await call(...next);
    }
  };
}

/** Keeps a tab's view up to date while it is in front, and returns the function that redraws it. */
export function view(tab, draw) {
  const redraw = coalesced(() => app.tab === tab && app.position && draw());
  on("moved tab", () => redraw());
  return redraw;
}
