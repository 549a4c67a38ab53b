// The page is the engine's console: a screen, a keyboard and somewhere to keep saves. It knows
// nothing of the game. Export drops each line that starts with a comment, so none may have code.

/** @typedef {"text" | "panel" | "status" | "command" | "note" | "pause"} Kind */
/** @typedef {[kind: Kind, text: string]} Line */
/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {{block: string, place: string, time: number}} Save */
/** @typedef {{build: string, memory: string, lines: Line[], panel: string[], history: string[]}} Session */

// The numbers of entry.rs.
const [START, SUBMIT, EXAMINE] = [0, 1, 2];
const [DONE, NOT_THIS_GAMES, DAMAGED] = [0, 1, 2];
// How much is kept: turns on the page, then lines and commands for the next visit.
const [TURN_LIMIT, LINE_LIMIT, HISTORY_LIMIT] = [1000, 300, 100];
// More than any save, so that no more of a wrong file is read.
const UPLOAD_LIMIT = 1 << 16;
const PAUSE_MS = 1000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${id}`);
}

/** @param {string} id */
const element = (id) => find(id, HTMLElement);
/** @param {string} id */
const button = (id) => find(id, HTMLButtonElement);

/**
 * A string among the contents is always text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} contents
 */
function make(tag, properties, ...contents) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...contents.filter(Boolean));
  return made;
}

/** @param {Bytes} bytes */
const toBase64 = (bytes) => btoa(String.fromCharCode(...bytes));
/** @param {string} text */
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

/** @param {string} id */
function inflate(id) {
  const packed = new Blob([fromBase64(element(id).textContent)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

const { fingerprint, build = "", variables, slots } = element("module").dataset;
const [log, panelView, outcome] = ["log", "panel", "outcome"].map(element);
const [input, fileInput] = ["command", "file"].map((id) => find(id, HTMLInputElement));
const dialog = find("saves", HTMLDialogElement);

// Storage

/**
 * What the browser keeps for this game, or null if it has nothing that can be read.
 * @param {number | "session"} name
 */
function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`rushlight.${fingerprint}.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Gives the reason if that failed, in which case the old value is still there.
 * @param {number | "session"} name
 * @param {Save | Session} value
 */
function keep(name, value) {
  try {
    localStorage.setItem(`rushlight.${fingerprint}.${name}`, JSON.stringify(value));
    return "";
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    return `This browser's storage is ${isFull ? "full" : "blocked"}`;
  }
}

/**
 * Uploads that the browser would not keep, which last until the page closes.
 * @type {Map<number, Save>}
 */
const unkept = new Map();

/**
 * @param {number} slot
 * @returns {Save | undefined}
 */
function savedIn(slot) {
  const save = unkept.get(slot) ?? recall(slot);
  const isBase64 = /^([\w+/]{4})*[\w+/]{2}[\w+/=]{2}$/;
  return typeof save?.block === "string" && isBase64.test(save.block) ? save : undefined;
}

/**
 * Named as `rushlight play` names the file of that slot.
 * @param {number} slot
 * @param {Bytes} block
 */
function download(slot, block) {
  const name = `${document.title.slice(0, 40) || "game"}${slot === 1 ? "" : `.${slot}`}.sav`;
  const href = URL.createObjectURL(new Blob([block], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
}

// The engine

/**
 * @param {WebAssembly.Module} module
 * @param {{save: (slot: number, block: Bytes, printed: Line[]) => boolean, restore: (slot: number, block: Bytes) => void}} store
 */
async function connect(module, store) {
  /** @type {Line[]} */
  let printed = [];
  /** @type {Kind} */
  let kind = "text";
  let [line, request, command] = ["", START, ""];
  /** @type {(at: number, length: number) => Bytes} */
  const bytes = (at, length) => new Uint8Array(memory.buffer, at, length);
  const newLine = () => {
    printed.push([kind, line.trimEnd()]);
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
  const { exports } = await WebAssembly.instantiate(module, { host });
  const { memory, run } = /** @type {{memory: WebAssembly.Memory, run: () => number}} */ (exports);
  return {
    variables: bytes(0, Number(variables)),
    /** @param {number} wanted */
    ask(wanted, text = "") {
      [printed, request, command] = [[], wanted, text];
      const answer = run();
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
  const plain = text.normalize("NFKD").replace(/[\u2018\u2019]/g, "'").replace(/[\u201c\u201d]/g, '"');
  return plain.replace(/[\u2010-\u2014]/g, "-").replace(/\s/g, " ").replace(/[^ -~]/g, "").trim();
}

// The screen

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
  log.scrollTop = turnView === log ? log.scrollHeight : turnView.offsetTop;
  offerMore();
}

function offerMore() {
  button("more").hidden = log.scrollHeight - log.scrollTop - log.clientHeight < 4;
}

/** @param {number} direction */
function turnPage(direction) {
  const row = parseFloat(getComputedStyle(log).lineHeight);
  log.scrollBy(0, direction * row * Math.max(1, Math.floor(log.clientHeight / row) - 1));
}

/** @param {Line[]} lines */
function showTurn(lines) {
  show(true);
  if (log.childElementCount >= TURN_LIMIT) log.firstChild?.remove();
  turnView = log.appendChild(make("div", {}));
  lastSaid = "";
  waiting.push(...lines);
  show();
}

/** iOS leaves the page its full height behind the keyboard, and slides it up. */
function fitToView() {
  const view = window.visualViewport;
  if (!view || view.scale > 1.01) return;
  document.body.style.setProperty("--height", `${view.height}px`);
  document.body.style.setProperty("--top", `${view.offsetTop}px`);
}

// The game

/** @type {Session} */
let session = { build, memory: "", lines: [], panel: [], history: [] };
/** @type {(() => void) | undefined} */
let rescue;
let hasWarned = false;
/** @type {WebAssembly.Module} */
let module;
/** @type {Awaited<ReturnType<typeof connect>>} */
let engine;

/** @type {Parameters<typeof connect>[1]} */
const numberedSaves = {
  save(slot, block, printed) {
    const place = session.panel[0]?.trim() ?? "";
    const failure = keep(slot, { block: toBase64(block), place, time: Date.now() });
    if (failure) {
      printed.push(["note", `${failure}.`]);
      rescue = () => download(slot, block);
    } else {
      unkept.delete(slot);
    }
    return !failure;
  },
  restore(slot, block) {
    const saved = fromBase64(savedIn(slot)?.block ?? "");
    if (saved.length === block.length) block.set(saved);
  },
};

/**
 * Plays a turn, and keeps the session for the next visit.
 * @param {number} request
 */
function play(request, command = "") {
  const lines = engine.ask(request, typable(command)).printed;
  if (request === SUBMIT) lines.unshift(["command", `> ${command}`]);
  /** @type {string[]} */
  let panel = [];
  for (const line of lines) {
    const [kind, text] = line;
    if (kind === "panel") panel.push(text);
    if (kind === "status") [session.panel, panel] = [[...panel, text], []];
    else if (kind !== "pause") session.lines.push(line);
  }
  session.lines = session.lines.slice(-LINE_LIMIT);
  session.memory = toBase64(engine.variables);
  // Merely opening the page replaces nothing.
  const failure = request === SUBMIT && keep("session", session);
  if (failure && !hasWarned) lines.push(["note", `${failure}, so a reload will lose your place.`]);
  hasWarned ||= Boolean(failure);
  showTurn(lines);
  if (rescue) {
    const offer = make("button", { onclick: rescue }, "Download this save instead");
    turnView.append(make("p", { className: "note" }, offer));
    rescue = undefined;
    scrollToTurn();
  }
}

/** The engine's variables mean nothing to another build of the game, whose saves still serve. */
function resume() {
  try {
    /** @type {Session} */
    const kept = recall("session");
    const memory = fromBase64(kept.memory);
    if (kept.build !== build || memory.length !== engine.variables.length) return false;
    const past = make("div", {}, ...kept.lines.map(lineView));
    past.setAttribute("aria-live", "off");
    showPanel(kept.panel);
    session = { ...kept, history: [...kept.history] };
    log.append(past);
    engine.variables.set(memory);
    showTurn([["note", "You are back where you left off."]]);
    return true;
  } catch {
    return false;
  }
}

function restart() {
  if (!confirm("Start again from the beginning? Your numbered saves are kept.")) return;
  show(true);
  log.replaceChildren();
  showPanel([]);
  session = { ...session, lines: [], panel: [] };
  engine.variables.fill(0);
  play(START);
  keep("session", session);
  input.focus();
}

// The keyboard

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
  if (command && command !== session.history.at(-1)) {
    session.history = [...session.history, command].slice(-HISTORY_LIMIT);
  }
  [input.value, stepsBack] = ["", 0];
  play(SUBMIT, command);
}

/** @type {Record<string, () => void>} */
const keys = {
  ArrowUp: () => goBack(1),
  ArrowDown: () => goBack(-1),
  PageUp: () => turnPage(-1),
  PageDown: () => turnPage(1),
};

function listenToKeys() {
  element("prompt").onsubmit = enter;
  input.onkeydown = (event) => {
    if (event.isComposing || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  };
  for (const [id, key] of Object.entries({ earlier: "ArrowUp", later: "ArrowDown", more: "PageDown" })) {
    button(id).onclick = keys[key];
    // The input keeps the focus, and so a phone keeps its keyboard.
    button(id).onmousedown = (event) => event.preventDefault();
  }
  // A letter goes to the input from anywhere on the page.
  document.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (/^\S$/.test(key) && !ctrlKey && !metaKey && !dialog.open) input.focus();
  };
  element("tube").onclick = ({ target }) => {
    if (getSelection()?.isCollapsed && !(target instanceof HTMLButtonElement)) input.focus();
  };
}

// The saves

let chosen = 1;

function listSaves(message = "") {
  const rows = Array.from({ length: Number(slots) }, (_, index) => {
    const slot = index + 1;
    const save = savedIn(slot);
    const onchange = () => choose(slot);
    const radio = make("input", { type: "radio", name: "slot", checked: slot === chosen, onchange });
    const time = save && new Date(save.time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const place = make("span", {}, save ? save.place || "Saved game" : "Empty");
    return make("label", { className: save ? "" : "empty" }, radio, `${slot} `, place, make("small", {}, time ?? ""));
  });
  element("slots").replaceChildren(...rows);
  choose(chosen, message);
}

/** @param {number} slot */
function choose(slot, message = "") {
  chosen = slot;
  button("restore").disabled = button("download").disabled = !savedIn(slot);
  outcome.textContent = message;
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
  play(SUBMIT, `${verb} ${chosen}`);
  input.focus();
}

/** @param {File} file */
async function upload(file) {
  const uploaded = new Uint8Array(await file.slice(0, UPLOAD_LIMIT).arrayBuffer());
  let isWhole = false;
  const judge = await connect(module, {
    save: () => false,
    restore(_, block) {
      block.set(uploaded.subarray(0, block.length));
      isWhole = uploaded.length === block.length;
    },
  });
  const { answer } = judge.ask(EXAMINE);
  if (answer === NOT_THIS_GAMES) return `${file.name} is not a save of this game. Nothing was changed.`;
  if (answer === DAMAGED || (answer === DONE && !isWhole)) return `${file.name} is damaged. Nothing was changed.`;
  const save = { block: toBase64(uploaded), place: file.name, time: Date.now() };
  if (savedIn(chosen)?.block !== save.block && !mayFill(file.name)) return "Nothing was changed.";
  const failure = keep(chosen, save);
  if (failure) unkept.set(chosen, save);
  else unkept.delete(chosen);
  const limit = failure && ` ${failure}, so it lasts only until the page closes.`;
  return `${file.name} is in slot ${chosen}. Choose Restore to play it.${limit}`;
}

function listenToButtons() {
  button("restart").onclick = restart;
  button("open").onclick = () => {
    listSaves();
    dialog.showModal();
    element("slots").querySelectorAll("input")[chosen - 1].focus();
  };
  button("save").onclick = () => mayFill("this game") && typeSlotCommand("SAVE");
  button("restore").onclick = () => typeSlotCommand("RESTORE");
  button("download").onclick = () => download(chosen, fromBase64(savedIn(chosen)?.block ?? ""));
  button("upload").onclick = () => fileInput.click();
  fileInput.onchange = async () => {
    const file = fileInput.files?.[0];
    if (file) listSaves(await upload(file).catch(() => `${file.name} could not be read.`));
    fileInput.value = "";
  };
}

try {
  const typeface = new FontFace("Rushlight", await inflate("typeface"));
  // A browser that refuses a page's own type has its monospace.
  await typeface.load().then((loaded) => document.fonts.add(loaded), () => {});
  module = await WebAssembly.compile(await inflate("module"));
  engine = await connect(module, numberedSaves);
  log.replaceChildren();
  log.onscroll = offerMore;
  new ResizeObserver(scrollToTurn).observe(log);
  window.visualViewport?.addEventListener("resize", fitToView);
  window.visualViewport?.addEventListener("scroll", fitToView);
  listenToKeys();
  listenToButtons();
  if (!resume()) play(START);
  input.focus();
} catch (error) {
  showTurn([["note", `The game cannot start. It needs a browser from 2023 or later, with WebAssembly. (${error})`]]);
}

export {};
