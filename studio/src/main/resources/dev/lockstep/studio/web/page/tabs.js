import { app, emit, on } from "./app.js";

const tabs = [...document.querySelectorAll("[data-tab]")];
let isNewFile = true;

export function showTab(name) {
  app.tab = name;
  tabs.forEach((tab) => (tab.ariaSelected = tab.dataset.tab === name));
  document
    .querySelectorAll("[data-for]")
    .forEach((part) => (part.hidden = !part.dataset.for.split(" ").includes(name)));
  emit("tab");
}

for (const tab of tabs) {
  tab.onclick = () => {
    isNewFile = false;
    showTab(tab.dataset.tab);
  };
}

on("opened", () => (isNewFile = true));

on("built", () => {
  const { machine, scheduled } = app.build;
  if (!machine) {
    if (scheduled && isNewFile) showTab("schedule");
    return;
  }
  const absent = { arrays: machine.arrays.length === 0, output: !machine.prints };
  tabs.forEach((tab) => (tab.hidden = absent[tab.dataset.tab] ?? false));
  if (isNewFile || absent[app.tab]) showTab(absent.arrays ? "state" : "arrays");
  isNewFile = false;
});

showTab(app.tab);
