// The tube: a panel that stays at the top, and below it a log with an element for each turn.
// Only the log is a live region, so that a screen reader says things once and in their order.

import { button, element, make } from "./elements.js";

/** @import { Line } from "./engine.js" */

const TURN_LIMIT = 1000;
const PAUSE_MS = 1000;

const [log, panelView] = ["log", "panel"].map(element);

/**
 * What a pause has kept from the screen so far.
 * @type {Line[]}
 */
const waiting = [];
let pauseTimer = 0;
let turnView = log;
/** @type {string[]} */
let panelSoFar = [];
let lastSaid = "";

/** @param {string[]} lines The last is set in the border. */
function showPanel(lines) {
  panelView.replaceChildren(...lines.map((text) => make("p", {}, text)));
  panelView.hidden = lines.length === 0;
}

/** @param {Line} line */
function lineView([kind, text]) {
  const view = make("p", { className: kind }, text);
  // The player has just typed it.
  if (kind === "command") view.setAttribute("aria-live", "off");
  return view;
}

/** Shows what is waiting, up to a pause unless the player has moved on. */
function show(isHurried = false) {
  clearTimeout(pauseTimer);
  for (let line; (line = waiting.shift()); ) {
    const [kind, text] = line;
    if (kind === "panel") {
      panelSoFar.push(text);
    } else if (kind === "status") {
      const room = panelSoFar.join("\n");
      if (room && room !== lastSaid) turnView.append(lineView(["panel", room]));
      showPanel([...panelSoFar, text]);
      [panelSoFar, lastSaid] = [[], room];
    } else if (kind !== "pause") {
      turnView.append(lineView(line));
    } else if (!isHurried) {
      pauseTimer = window.setTimeout(show, PAUSE_MS);
      break;
    }
  }
  scrollToTurn();
}

/** A reply that is longer than the screen is shown from its start. */
function scrollToTurn() {
  const top = parseFloat(getComputedStyle(log).paddingTop);
  log.scrollTop = turnView === log ? log.scrollHeight : turnView.offsetTop - top;
  offerMore();
}

function offerMore() {
  button("more").hidden = log.scrollHeight - log.scrollTop - log.clientHeight < 4;
}

/** @param {number} direction */
export function turnPage(direction) {
  const row = parseFloat(getComputedStyle(log).lineHeight);
  log.scrollBy(0, direction * row * Math.max(1, Math.floor(log.clientHeight / row) - 1));
}

/** @param {Line[]} lines */
export function showTurn(lines) {
  show(true);
  if (log.childElementCount >= TURN_LIMIT) log.firstChild?.remove();
  turnView = log.appendChild(make("div", {}));
  lastSaid = "";
  waiting.push(...lines);
  show();
}

/**
 * Replaces all that is shown, without a word from a screen reader.
 * @param {Line[]} lines
 * @param {string[]} panel
 */
export function showPast(lines, panel) {
  show(true);
  const past = make("div", {}, ...lines.map(lineView));
  past.setAttribute("aria-live", "off");
  log.replaceChildren(past);
  showPanel(panel);
}

/**
 * Ends the turn with a button.
 * @param {string} label
 * @param {() => void} onclick
 */
export function offer(label, onclick) {
  turnView.append(make("p", { className: "note" }, make("button", { onclick }, label)));
  scrollToTurn();
}

/** iOS leaves the page its full height behind the keyboard, and slides it up. */
function fitToView() {
  const view = window.visualViewport;
  if (!view || view.scale > 1.01) return;
  document.body.style.setProperty("--height", `${view.height}px`);
  document.body.style.setProperty("--top", `${view.offsetTop}px`);
}

export function watchScreen() {
  log.onscroll = offerMore;
  new ResizeObserver(scrollToTurn).observe(log);
  window.visualViewport?.addEventListener("resize", fitToView);
  window.visualViewport?.addEventListener("scroll", fitToView);
}
