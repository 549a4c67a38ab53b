// The dialog of numbered saves.

import { button, element, facts, find, make } from "./elements.js";
import { DAMAGED, EXAMINE, NOT_THIS_GAMES, connect } from "./engine.js";
import { submit } from "./game.js";
import { input } from "./keyboard.js";
import { download, keepSave, savedIn } from "./storage.js";

/** @import { Bytes } from "./engine.js" */

// More than any save, so that no more of a wrong file is read.
const UPLOAD_LIMIT = 1 << 16;
const UNCHANGED = "Nothing was changed.";

const dialog = find("saves", HTMLDialogElement);
const fileInput = find("file", HTMLInputElement);
const slots = Array.from({ length: Number(facts.slots) }, (_, index) => index + 1);
let chosen = 1;

/** @param {number} slot */
function slotView(slot) {
  const save = savedIn(slot);
  const onchange = () => choose(slot);
  const radio = make("input", { type: "radio", name: "slot", checked: slot === chosen, onchange });
  const row = make("label", {}, radio, `${slot} `, make("span", {}, save?.place ?? "Empty"));
  if (save) {
    const time = new Date(save.time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    row.append(" ", make("small", {}, time));
  } else {
    row.className = "empty";
  }
  return row;
}

function listSaves(message = "") {
  element("slots").replaceChildren(...slots.map(slotView));
  choose(chosen, message);
}

/** @param {number} slot */
function choose(slot, message = "") {
  chosen = slot;
  button("restore").disabled = button("download").disabled = !savedIn(slot);
  element("outcome").textContent = message;
}

/** It opens at the newest save. */
function openSaves() {
  const timeOf = (/** @type {number} */ slot) => savedIn(slot)?.time ?? 0;
  chosen = slots.reduce((newest, slot) => (timeOf(slot) > timeOf(newest) ? slot : newest));
  listSaves();
  dialog.showModal();
  element("slots").querySelectorAll("input")[chosen - 1].focus();
}

/** @param {string} newcomer */
function mayFill(newcomer) {
  return !savedIn(chosen) || confirm(`Replace the save in slot ${chosen} with ${newcomer}?`);
}

/**
 * The buttons only type for the player, so the game has the last word.
 * @param {string} verb
 */
function typeSlotCommand(verb) {
  dialog.close();
  submit(`${verb} ${chosen}`);
  input.focus();
}

/**
 * What keeps a file from being one of this game's saves, if anything does.
 * @param {Bytes} file
 */
async function faultOf(file) {
  let isWhole = false;
  const judge = await connect({
    save: () => false,
    restore(_, block) {
      block.set(file.subarray(0, block.length));
      isWhole = file.length === block.length;
    },
  });
  const { answer } = judge.ask(EXAMINE);
  if (answer === NOT_THIS_GAMES) return "is not a save of this game";
  return answer === DAMAGED || !isWhole ? "is damaged" : "";
}

/** @param {File} file */
async function upload(file) {
  const block = new Uint8Array(await file.slice(0, UPLOAD_LIMIT).arrayBuffer());
  const fault = await faultOf(block);
  if (fault) return `${file.name} ${fault}. ${UNCHANGED}`;
  if (!mayFill(file.name)) return UNCHANGED;
  const failure = keepSave(chosen, block, file.name, true);
  const limit = failure && ` ${failure}, so it lasts only until the page closes.`;
  return `${file.name} is in slot ${chosen}. Choose Restore to play it.${limit}`;
}

export function listenToSaves() {
  button("open").onclick = openSaves;
  // Some published games answer a bare SAVE with advice.
  button("save").onclick = () => mayFill("this game") && typeSlotCommand("SAVE GAME");
  button("restore").onclick = () => typeSlotCommand("RESTORE");
  button("download").onclick = () => {
    const save = savedIn(chosen);
    if (save) download(chosen, save.block);
  };
  button("upload").onclick = () => fileInput.click();
  fileInput.onchange = async () => {
    const file = fileInput.files?.[0];
    if (file) listSaves(await upload(file).catch(() => `${file.name} cannot be read. ${UNCHANGED}`));
    fileInput.value = "";
  };
}
