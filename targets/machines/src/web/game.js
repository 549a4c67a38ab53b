// The game in play. It is kept after every turn, so that a reload goes on from the same point.

import { facts } from "./elements.js";
import { START, SUBMIT, connect } from "./engine.js";
import { fromBase64 } from "./loader.js";
import { offer, showPast, showTurn } from "./screen.js";
import { download, keep, keepSave, recall, savedIn, toBase64 } from "./storage.js";

/** @import { Line } from "./engine.js" */
/** @typedef {{lines: Line[], panel: string[], history: string[]}} Session */

const [LINE_LIMIT, HISTORY_LIMIT] = [300, 100];

/** @type {Session} */
export const session = { lines: [], panel: [], history: [] };
/** @type {Awaited<ReturnType<typeof connect>>} */
let engine;
/**
 * Downloads a save that this turn could not keep.
 * @type {(() => void) | undefined}
 */
let rescue;
let hasWarned = false;

export async function begin() {
  engine = await connect({
    save(slot, block, printed) {
      const failure = keepSave(slot, block, session.panel[0]?.trim() || "Saved game");
      if (failure) {
        printed.push(["note", `${failure}.`]);
        rescue = () => download(slot, block);
      }
      return !failure;
    },
    restore(slot, block) {
      const saved = savedIn(slot)?.block;
      if (saved?.length === block.length) block.set(saved);
    },
  });
  if (!resume()) start();
}

function start() {
  [session.lines, session.panel] = [[], []];
  showPast([], []);
  engine.variables.fill(0);
  const { printed } = engine.ask(START);
  record(printed);
  showTurn(printed);
}

export function restart() {
  start();
  keepSession();
}

/** The engine's variables mean nothing to another build of the game, whose saves still serve. */
function resume() {
  try {
    const { build, memory, lines, panel, history } = recall("session");
    const variables = fromBase64(memory);
    if (build !== facts.build || variables.length !== engine.variables.length) return false;
    showPast(lines, panel);
    Object.assign(session, { lines, panel, history: [...history] });
    engine.variables.set(variables);
  } catch {
    return false;
  }
  showTurn([["note", "You are back where you left off."]]);
  return true;
}

/** @param {string} command */
export function submit(command) {
  if (command && command !== session.history.at(-1)) {
    session.history = [...session.history, command].slice(-HISTORY_LIMIT);
  }
  /** @type {Line[]} */
  const lines = [["command", `> ${command}`], ...engine.ask(SUBMIT, command).printed];
  record(lines);
  const failure = keepSession();
  if (failure && !hasWarned) lines.push(["note", `${failure}, so a reload will lose your place.`]);
  hasWarned = Boolean(failure);
  showTurn(lines);
  if (rescue) offer("Download this save instead", rescue);
  rescue = undefined;
}

/** @param {Line[]} lines */
function record(lines) {
  /** @type {string[]} */
  let panel = [];
  for (const [kind, text] of lines) {
    if (kind === "panel") panel.push(text);
    if (kind === "status") [session.panel, panel] = [[...panel, text], []];
    else if (kind !== "pause") session.lines.push([kind, text]);
  }
  session.lines = session.lines.slice(-LINE_LIMIT);
}

function keepSession() {
  return keep("session", { ...session, build: facts.build, memory: toBase64(engine.variables) });
}
