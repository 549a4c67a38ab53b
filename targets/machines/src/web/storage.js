// What outlasts the page: numbered saves and the session in local storage, and downloads.

import { facts, make } from "./elements.js";
import { fromBase64 } from "./loader.js";

/** @import { Bytes } from "./engine.js" */
/** @typedef {{block: Bytes, place: string, time: number}} Save */

/**
 * Uploads that the browser would not keep, which last until the page closes.
 * @type {Map<number, Save>}
 */
const unkept = new Map();

/** @param {Bytes} bytes */
export const toBase64 = (bytes) => btoa(String.fromCharCode(...bytes));

/** @param {number | "session"} name */
const keyFor = (name) => `rushlight.${facts.fingerprint}.${name}`;

/**
 * It throws if storage is blocked or the value is not JSON, and gives null if there is none.
 * @param {number | "session"} name
 */
export const recall = (name) => JSON.parse(localStorage.getItem(keyFor(name)) ?? "null");

/**
 * Gives the reason if that failed, in which case the old value is still there.
 * @param {number | "session"} name
 * @param {object} value
 */
export function keep(name, value) {
  try {
    localStorage.setItem(keyFor(name), JSON.stringify(value));
    return "";
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    return `This browser's storage is ${isFull ? "full" : "blocked"}`;
  }
}

/**
 * As `keep`.
 * @param {number} slot
 * @param {Bytes} block
 * @param {string} place How the list of saves describes it.
 * @param {boolean} holdsAnyway Whether to fall back on the page's own memory.
 */
export function keepSave(slot, block, place, holdsAnyway = false) {
  const time = Date.now();
  const failure = keep(slot, { block: toBase64(block), place, time });
  if (!failure) unkept.delete(slot);
  else if (holdsAnyway) unkept.set(slot, { block, place, time });
  return failure;
}

/**
 * @param {number} slot
 * @returns {Save | undefined}
 */
export function savedIn(slot) {
  if (unkept.has(slot)) return unkept.get(slot);
  try {
    const save = recall(slot);
    return { ...save, block: fromBase64(save.block) };
  } catch {
    return undefined;
  }
}

/**
 * Named as `rushlight play` names the file of that slot.
 * @param {number} slot
 * @param {Bytes} block
 */
export function download(slot, block) {
  const name = `${document.title.slice(0, 40) || "game"}${slot === 1 ? "" : `.${slot}`}.sav`;
  const href = URL.createObjectURL(new Blob([block], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
}
