// The exported page, as a player meets it. Run `cargo build` first.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { download, inFolder, inProject, open, playOnHost, press } from "./support.js";
import { reload, rushlight, textOf, type, upload } from "./support.js";

const DAWN = ["dawn", "--dice", "49"];
const lines = fs.readFileSync(inProject("games/dawn.walkthrough"), "utf8").trimEnd().split(/\r?\n/);
const [firstHalf, secondHalf] = [lines.slice(0, 40), lines.slice(40)];
rushlight("export", ...DAWN, "-o", "dawn.html");

test("the flagship is won with the host's transcript, across a reload", async (t) => {
  const page = await open(t, "dawn.html");
  await type(page, ...firstHalf);
  const status = await textOf(page, "#panel p");
  await reload(page);
  assert.equal(await textOf(page, "#panel p"), status);
  assert.match(await type(page, ...secondHalf), /You have won/);
  assert.equal(await textOf(page, "#log p:not(.note)"), playOnHost(lines, ...DAWN));
});

test("a save survives a reload and a restart, and restores in play", async (t) => {
  const page = await open(t, "dawn.html");
  assert.match(await type(page, ...firstHalf, "save 2"), /Saved/);
  const status = await textOf(page, "#panel p");
  await reload(page);
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Restart");
  assert.equal(await textOf(page), playOnHost([], ...DAWN));
  assert.match(await type(page, "restore"), /no good save/);
  assert.match(await type(page, "restore 2"), /Restored/);
  assert.equal(await textOf(page, "#panel p"), status);

  await press(page, "Saves");
  await page.getByRole("radio", { name: /^7/ }).check();
  await press(page, "Save");
  assert.match(await type(page), /Saved/);
  await press(page, "Saves");
  const file = await download(page, "Download");
  assert.equal(file, "Five to Dawn.7.sav");
  assert.match(playOnHost(["restore", ...secondHalf], ...DAWN, "--save", file), /You have won/);
});

test("play's save uploads, and no other file takes its place unasked", async (t) => {
  playOnHost([...firstHalf, "save"], ...DAWN, "--save", "half.sav");
  playOnHost(["save"], ...DAWN, "--save", "start.sav");
  playOnHost(["save"], "cloak", "--save", "cloak.sav");
  const [half, start, cloak] = ["half", "start", "cloak"].map((it) => fs.readFileSync(inFolder(`${it}.sav`)));
  const page = await open(t, "dawn.html");
  await press(page, "Saves");
  assert.match(await upload(page, "half.sav", half), /half.sav is in slot 1/);

  const flipped = Buffer.from(half.map((byte, index) => (index === 20 ? byte ^ 1 : byte)));
  for (const damaged of [flipped, half.subarray(0, -1), Buffer.concat([half, half])]) {
    assert.match(await upload(page, "bad.sav", damaged), /bad.sav is damaged/);
  }
  for (const wrong of [cloak, Buffer.alloc(0), Buffer.alloc(100_000, "text")]) {
    assert.match(await upload(page, "<b>.sav", wrong), /<b>.sav is not a save of this game/);
  }
  page.once("dialog", (dialog) => dialog.dismiss());
  assert.equal(await upload(page, "start.sav", start), "Nothing was changed.");
  await press(page, "Restore");
  assert.match(await type(page, ...secondHalf), /You have won/);
});

test("with storage full the game says that it is not saved, and offers the file", async (t) => {
  const page = await open(t, "dawn.html");
  await page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {
        continue;
      }
    }
  });
  assert.match(await type(page, "save"), /storage is full\.\nNot saved/);
  const file = await download(page, "Download this save instead");
  assert.match(playOnHost(["restore"], ...DAWN, "--save", file), /Restored/);

  await press(page, "Saves");
  assert.match(await upload(page, file, fs.readFileSync(inFolder(file))), /only until the page closes/);
  await press(page, "Restore");
  assert.match(await type(page), /Restored/);
});

test("with storage blocked the game plays, and says that it is not saved", async (t) => {
  const prepare = () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  };
  const page = await open(t, "dawn.html", { prepare });
  assert.match(await type(page, "look"), /a reload will lose your place/);
  assert.match(await type(page, "save"), /storage is blocked\.\nNot saved/);
});

test("a title and a text stay text, and each load has fresh dice", async (t) => {
  const markup = "</title></script><!-- <img src=x> &amp; 'a' $&";
  const rolls = `number die 0 to 99\nevery turn:\n${'  roll die\n  "[die]"\n'.repeat(20)}`;
  fs.writeFileSync(inFolder("odd.story"), `title "${markup}"\nroom hall "${markup}"\n  "${markup}"\n${rolls}`);
  rushlight("export", "odd.story", "-o", "odd.html");
  const page = await open(t, "odd.html");
  assert.equal(await page.title(), markup);
  assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), markup);
  assert.equal(await textOf(page), playOnHost([], "odd.story"));
  assert.ok((await textOf(page, "#panel p")).includes(markup));
  assert.notEqual(await type(page, "wait"), await type(await open(t, "odd.html"), "wait"));
  assert.ok((await type(page, markup)).includes(markup));
  assert.equal(await page.locator("img").count(), 0);
});

test("on a phone the room stays in view, is said once, and history needs no arrow keys", async (t) => {
  const title = "Marée d'été & co";
  fs.copyFileSync(inProject("tests/dat/lowtide.dat"), inFolder(`${title}.dat`));
  rushlight("export", `${title}.dat`, "--dice", "49", "-o", "tide.html");
  const page = await open(t, "tide.html", { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
  assert.equal(await page.title(), title);
  const walk = fs.readFileSync(inProject("tests/dat/lowtide.walkthrough"), "utf8").split(/\r?\n/).slice(0, 8);
  await type(page, ...walk);
  assert.equal(await textOf(page), playOnHost(walk, `${title}.dat`, "--dice", "49"));
  const said = await page.getByRole("log").locator(".panel").last().textContent();
  assert.equal(await textOf(page, "#panel p"), `${said}\n\n`);

  const input = page.getByRole("textbox", { name: "Your command" });
  await type(page, "first", "second");
  await page.keyboard.insertText("unsent");
  for (const [name, expected] of [["Earlier", "second"], ["Earlier", "first"], ["Later", "second"], ["Later", "unsent"]]) {
    await page.getByRole("button", { name }).tap();
    assert.equal(await input.inputValue(), expected);
  }
  assert.equal(await page.evaluate(() => document.activeElement?.id), "command");

  // What a keyboard leaves.
  await page.setViewportSize({ width: 360, height: 330 });
  await page.waitForFunction(() => (document.getElementById("command")?.getBoundingClientRect().bottom ?? NaN) <= 330);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a reply that is longer than the screen is shown from its start", async (t) => {
  const page = await open(t, "dawn.html", { viewport: { width: 360, height: 330 } });
  const [first, more] = [page.locator("#log p").first(), page.locator("#more")];
  const top = (await page.getByRole("log").boundingBox())?.y ?? NaN;
  assert.ok(((await first.boundingBox())?.y ?? NaN) >= top);
  assert.ok(await more.isVisible());
  await type(page, "");
  assert.ok(((await first.boundingBox())?.y ?? NaN) < top);
  assert.equal(await page.locator(".command").count(), 0);
});

test("on a desk the screen has 64 columns of our own type", async (t) => {
  const page = await open(t, "dawn.html", { viewport: { width: 1280, height: 800 } });
  assert.deepEqual(await page.evaluate(() => [...document.fonts].map((font) => font.status)), ["loaded"]);
  const rows = async (/** @type {number} */ columns) => {
    await type(page, "x".repeat(columns - "> ".length - 2) + " x");
    return page.locator(".command").last().evaluate((it) => Math.round(it.clientHeight / parseFloat(getComputedStyle(it).lineHeight)));
  };
  assert.deepEqual([await rows(64), await rows(65)], [1, 2]);
});

test("a turn with no end is stopped, and play goes on", async (t) => {
  const story = 'room hall "Hall"\n  thing note "note"\ninstead of wait:\n  for each thing: now it is note\n';
  fs.writeFileSync(inFolder("loop.story"), story);
  rushlight("export", "loop.story", "-o", "loop.html");
  const page = await open(t, "loop.html");
  await type(page, "wait");
  await type(page, "take note");
  assert.match(await page.getByRole("log").innerText(), /without end[^]*Taken/);
});
