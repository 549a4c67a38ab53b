// The command line and its history.

import { button, element, find } from "./elements.js";
import { session, submit } from "./game.js";
import { turnPage } from "./screen.js";

export const input = find("command", HTMLInputElement);

/** How many commands back the input is, and what had been typed before it went there. */
let [stepsBack, draft] = [0, ""];

/** @param {number} steps */
function goBack(steps) {
  const { history } = session;
  if (stepsBack === 0) draft = input.value;
  stepsBack = Math.max(0, Math.min(history.length, stepsBack + steps));
  input.value = history[history.length - stepsBack] ?? draft;
}

/** @param {Event} event */
function enter(event) {
  event.preventDefault();
  const command = input.value.trim();
  if (!command && !button("more").hidden) return turnPage(1);
  [input.value, stepsBack] = ["", 0];
  submit(command);
}

/** @type {Record<string, () => void>} */
const keys = {
  ArrowUp: () => goBack(1),
  ArrowDown: () => goBack(-1),
  PageUp: () => turnPage(-1),
  PageDown: () => turnPage(1),
};

export function listenToKeys() {
  element("prompt").onsubmit = enter;
  input.onkeydown = (event) => {
    if (event.isComposing || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  };
  const buttons = { earlier: "ArrowUp", later: "ArrowDown", more: "PageDown" };
  for (const [id, key] of Object.entries(buttons)) {
    button(id).onclick = keys[key];
    // The input keeps the focus, and so a phone keeps its keyboard.
    button(id).onmousedown = (event) => event.preventDefault();
  }
  // A letter goes to the input from anywhere, unless a dialog has made it inert.
  document.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (/^\S$/.test(key) && !ctrlKey && !metaKey) input.focus();
  };
  element("tube").onclick = ({ target }) => {
    if (getSelection()?.isCollapsed && !(target instanceof HTMLButtonElement)) input.focus();
  };
}
