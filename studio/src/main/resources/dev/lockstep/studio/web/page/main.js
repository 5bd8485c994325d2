// Loads the parts of the page, which meet in app.js, and opens the first file.

import "./arrays.js";
import "./assist.js";
import "./guide.js";
import "./heat.js";
import "./output.js";
import "./problems.js";
import "./schedule.js";
import "./state.js";
import "./trail.js";
import { byId } from "./dom.js";
import { browse, open, save } from "./files.js";
import { post } from "./server.js";
import { commands } from "./transport.js";

const KEYS = {
  "Ctrl+s": save,
  "Ctrl+o": browse,
  F7: commands.step,
  "Shift+F7": commands["step-back"],
  F8: commands.run,
  "Shift+F8": commands["run-back"],
};

document.addEventListener("keydown", (event) => {
  const command =
    KEYS[(event.ctrlKey || event.metaKey ? "Ctrl+" : "") + (event.shiftKey ? "Shift+" : "") + event.key];
  if (!command) return;
  event.preventDefault();
  command();
});

// Until the user chooses, the style sheet follows the system.
const { dataset } = document.documentElement;
dataset.theme = localStorage.theme ?? "";
byId("theme").onclick = () => {
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = dataset.theme = isDark ? "light" : "dark";
};

post("start").then(({ file, options }) => (file ? open({ path: file, example: false }, options) : browse()));
