// Starts the page. Export joins these modules into one, so their top-level names must differ.
// It drops each line that starts with `import` or with a comment, so those have nothing else.

import { button } from "./elements.js";
import { begin, restart } from "./game.js";
import { input, listenToKeys } from "./keyboard.js";
import { giveUp, inflate } from "./loader.js";
import { listenToSaves } from "./saves.js";
import { watchScreen } from "./screen.js";

async function loadTypeface() {
  const typeface = new FontFace("Rushlight", await inflate("typeface").arrayBuffer());
  document.fonts.add(await typeface.load());
}

async function main() {
  // A browser that refuses a page's own type has its monospace.
  await loadTypeface().catch(console.warn);
  await begin();
  watchScreen();
  listenToKeys();
  listenToSaves();
  button("restart").onclick = () => {
    if (!confirm("Start again from the beginning? Your numbered saves are kept.")) return;
    restart();
    input.focus();
  };
  input.focus();
}

main().catch(giveUp);
