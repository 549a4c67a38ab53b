// Drives the engine, and collects what it prints. The page is only its console, and knows nothing
// of the game.

import { facts } from "./elements.js";
import { inflate } from "./loader.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/**
 * A panel is its lines and then a status, which is the text set in its border.
 * @typedef {"text" | "panel" | "status" | "pause" | "command" | "note"} Kind
 */
/** @typedef {[kind: Kind, text: string]} Line */
/**
 * @typedef {object} Store
 * @property {(slot: number, block: Bytes, printed: Line[]) => boolean} save
 * @property {(slot: number, block: Bytes) => void} restore
 */

// The numbers of entry.rs.
export const [START, SUBMIT, EXAMINE] = [0, 1, 2];
export const [NOT_THIS_GAMES, DAMAGED] = [1, 2];
// Those of patience.rs, past which a turn is taken to have no end.
const [MOST_STEPS, STEPS_FOR_A_CHARACTER] = [1e7, 5];

/** @param {Store} store */
export async function connect(store) {
  /** @type {Line[]} */
  let printed = [];
  /** @type {Kind} */
  let kind = "text";
  let [line, request, command, steps] = ["", START, "", 0];
  /** @type {(at: number, length: number) => Bytes} */
  const bytes = (at, length) => new Uint8Array(memory.buffer, at, length);
  const newLine = () => {
    printed.push([kind, line.trimEnd()]);
    steps += STEPS_FOR_A_CHARACTER * (line.length + 1);
    line = "";
  };
  const finishLine = () => line && newLine();
  const beginPanel = () => {
    finishLine();
    kind = "panel";
  };

  /** @type {Record<string, (...values: number[]) => unknown>} */
  const host = {
    request: () => request,
    command: (at, length) => new TextEncoder().encodeInto(command, bytes(at, length)).written,
    noise: () => crypto.getRandomValues(new Uint16Array(1))[0],
    step() {
      const total = ++steps + STEPS_FOR_A_CHARACTER * line.length;
      if (total > MOST_STEPS) throw new RangeError("The rules run on without end.");
    },
    print: (character) => (line += String.fromCharCode(character)),
    space: () => (line += " "),
    new_line: newLine,
    begin_panel: beginPanel,
    begin_status: beginPanel,
    end_panel() {
      printed.push(["status", line]);
      [line, kind] = ["", "text"];
    },
    pause: () => printed.push(["pause", ""]),
    save(slot, at, length) {
      finishLine();
      return store.save(slot, bytes(at, length).slice(), printed);
    },
    restore(slot, at, length) {
      finishLine();
      store.restore(slot, bytes(at, length));
    },
  };
  const module = await inflate("module").arrayBuffer();
  const { exports } = (await WebAssembly.instantiate(module, { host })).instance;
  const { memory, run } = /** @type {{memory: WebAssembly.Memory, run: () => number}} */ (exports);
  return {
    variables: bytes(0, Number(facts.variables)),
    /** @param {number} wanted */
    ask(wanted, text = "") {
      [printed, request, command, steps] = [[], wanted, typable(text), 0];
      let answer = 0;
      try {
        answer = run();
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        [printed, line, kind] = [[["note", error.message]], "", "text"];
      }
      finishLine();
      return { answer, printed };
    },
  };
}

/**
 * The engine drops what a machine's keyboard lacks, so give it the nearest keys.
 * @param {string} text
 */
function typable(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201c\u201d]/g, '"')
    .replace(/[\u2010-\u2014]/g, "-")
    .replace(/\s/g, " ")
    .replace(/[^ -~]/g, "");
}
