import { button, byId, element } from "./dom.js";
import { Outdated } from "./server.js";

const bar = byId("notice");

export const dismiss = () => (bar.hidden = true);

/** Shows a message under the header, with [label, action] pairs as its buttons. */
export function notify(message, ...choices) {
  const choose = (action) => () => {
    dismiss();
    return action?.();
  };
  const buttons = [...choices, ["Dismiss"]].map(([label, action]) => button("button", choose(action), label));
  bar.replaceChildren(element("p", {}, message), ...buttons);
  bar.hidden = false;
}

window.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (!(event.reason instanceof Outdated)) notify(event.reason.message);
});
