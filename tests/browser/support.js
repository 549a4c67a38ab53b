// Runs the program in a folder of its own, and opens its pages in headless Chromium.
// RUSHLIGHT and CHROMIUM name those two programs, if the usual ones will not do.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/** @param {string} name */
export const inProject = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rushlight-"));
/** @param {string} name */
export const inFolder = (name) => path.join(folder, name);

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = folders.flatMap((it) => names.map((name) => path.join(it, name))).find(fs.existsSync);
  return process.env.CHROMIUM ?? onPath ?? assert.fail("put chromium on PATH, or name it in CHROMIUM");
}

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
});

/** @param {string[]} words */
export function rushlight(...words) {
  const program = path.resolve(process.env.RUSHLIGHT ?? inProject("target/debug/rushlight"));
  const env = { ...process.env, RUSHLIGHT_SAVES: "saves" };
  return execFileSync(program, words, { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

/**
 * The host's transcript.
 * @param {string[]} commands
 * @param {string[]} words The game and its options.
 */
export function playOnHost(commands, ...words) {
  fs.writeFileSync(inFolder("script.txt"), commands.join("\n"));
  return rushlight("play", ...words, "--script", "script.txt");
}

/**
 * Opens a page as a file, in a browser that has never seen it. The test fails if the page meets an
 * error, breaks its own security policy or asks for anything but itself.
 * @param {import("node:test").TestContext} test
 * @param {string} file
 * @param {import("playwright-core").BrowserContextOptions & {prepare?: () => void}} options
 */
export async function open(test, file, { prepare, ...options } = {}) {
  const url = pathToFileURL(inFolder(file)).href;
  const page = await browser.newPage(options);
  /** @type {string[]} */
  const faults = [];
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  await page.waitForSelector("#log p", { state: "attached" });
  return page;
}

/** @param {Page} page */
export async function reload(page) {
  await page.reload();
  await page.waitForSelector("#log p", { state: "attached" });
}

/**
 * Types each command where the focus is, and gives the last turn's text.
 * @param {Page} page
 * @param {string[]} commands
 */
export async function type(page, ...commands) {
  for (const command of commands) {
    await page.keyboard.insertText(command);
    await page.keyboard.press("Enter");
  }
  return textOf(page, "#log > :last-child p");
}

/** @param {Page} page */
export async function textOf(page, selector = "#log p") {
  return (await page.locator(selector).allTextContents()).map((line) => `${line}\n`).join("");
}

/**
 * @param {Page} page
 * @param {string} name
 */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/**
 * With the saves open, uploads a file to the chosen slot and gives the message.
 * @param {Page} page
 * @param {string} name
 * @param {Buffer} buffer
 */
export async function upload(page, name, buffer) {
  await page.locator("#outcome").evaluate((outcome) => outcome.replaceChildren());
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Upload")]);
  await chooser.setFiles({ name, buffer, mimeType: "application/octet-stream" });
  return page.locator("#outcome:not(:empty)").innerText();
}

/**
 * Presses a button that downloads a file, and gives that file's name in the folder.
 * @param {Page} page
 * @param {string} name
 */
export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  await file.saveAs(inFolder(file.suggestedFilename()));
  return file.suggestedFilename();
}
