// A published game plays as `thorp play` does, and its reports replay.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { downloaded, idle, play, press, publish, sees, story, typedIn } from "./published.js";
import { launch, project } from "./support.js";

const browser = await launch();
after(() => browser.close());

/** @param {Awaited<ReturnType<typeof publish>>} published */
async function reportReplays({ page, write, thorp }, menu = ["Report a problem", "Menu"]) {
  const report = await downloaded(page, menu[0] ?? "", menu[1]);
  write("tests/report.play", report);
  const { status, stdout, stderr } = thorp(["test", "game", "--runs", "0"]);
  assert.equal(status, 0, stdout + stderr);
  return report;
}

const GAMES = [
  { game: "valley", transcript: "freehold", isServed: false },
  { game: "inn", transcript: "returned", isServed: true },
  { game: "luggage", transcript: "coast", isServed: true, out: "folder" },
];
for (const { game, transcript, ...options } of GAMES) {
  test(`${game} comes to an ending, with the command's text and save`, async (t) => {
    const published = await publish(t, browser, game, options);
    const { page, thorp, scratch } = published;
    const path = `${game}/tests/${transcript}.play`;
    const seed = /# seed: (\d+)/.exec(readFileSync(join(project, "scripts", path), "utf8"))?.[1] ?? "1";
    await page.evaluate((seed) => location.assign(`#seed=${seed}`), seed);
    await press(page, "Menu");
    await press(page, "New game");
    // Older lines leave the page as the story grows.
    await page.evaluate(() => {
      const lines = /** @type {HTMLElement} */ (document.getElementById("lines"));
      const all = Object.assign(window, { read: [...lines.children] }).read;
      const note = (/** @type {MutationRecord} */ { addedNodes }) => all.push(.../** @type {any} */ (addedNodes));
      new MutationObserver((changes) => changes.forEach(note)).observe(lines, { childList: true });
    });
    const typed = typedIn(path).filter((line) => !/^(status|saga|actions)\b/.test(line));
    for (const line of typed) await play(page, line);
    await sees(page, "THE END", "#end");

    const shown = await page.evaluate(() => {
      const { read } = /** @type {{read: Element[]}} */ (/** @type {unknown} */ (window));
      return read.filter((line) => line.matches(".prose")).map((line) => line.textContent);
    });
    const { stdout } = thorp(["play", "game", "--seed", seed, "--save", "end.toml"], typed.join("\n"));
    const isQuestionOrHelp = /^ {2}|^THE END|^You can still|^Type "|\((yes or no|\d+ to \d+|an empty line.*)\)$/;
    const printed = stdout.split("\n").filter((line, at, all) => {
      const isPrompt = all[at + 1]?.startsWith("  1. ") && !shown.includes(line);
      return line && !isQuestionOrHelp.test(line) && !isPrompt;
    });
    assert.deepEqual(shown.join("\n").split("\n").filter(Boolean), printed);
    assert.equal(await downloaded(page, "Download a save"), readFileSync(join(scratch, "end.toml"), "utf8"));
    assert.match(await reportReplays(published), new RegExp(`# seed: ${seed}\n`));
  });
}

test("a short story is a page of text, and nothing else", async (t) => {
  const { page } = await publish(t, browser, {
    "a.osl": "scene: door\ntext: A door.\nResponse 1: Knock.\ntext: Nobody.\n",
  });
  assert.deepEqual(await page.getByRole("button").allTextContents(), ["Undo", "Menu", "1 Knock."]);
  await press(page, "Knock");
  assert.deepEqual(await story(page), ["A door.", "Knock.", "Nobody."]);
  assert.deepEqual(await page.getByRole("button").allTextContents(), ["Undo", "Menu", "New game"]);
  assert.equal(await page.locator("#date").textContent(), "");
});

test("a game that only has a deck opens at its first scene", async (t) => {
  const published = await publish(t, browser, { "a.osl": "scene: wolves\n[true]\ntext: Wolves.\n" });
  await sees(published.page, "Wolves.");
  await reportReplays(published);
});

const QUESTIONS = `code: muster
@start
band = ChooseName("Name the band.", "Wolves")
spears = ChooseNumber("How many?", 1, 9)
way = ChooseFrom("Which way?", List("ford", "moor"))
luck = d100
[ChooseYesNo("Tonight?")] text: <spears> <band> take the <way>, and roll <luck>.
text: Well?
Response 1: Enough.
`;

test("the keyboard alone answers every kind of question, and a name may be a word of the shell", async (t) => {
  const published = await publish(t, browser, { "a.osl": QUESTIONS });
  const { page } = published;
  for (const keys of ["Quit\n", "12\n", "Backspace Backspace", "3\n", "2"]) {
    if (keys.includes(" ")) for (const key of keys.split(" ")) await page.keyboard.press(key);
    else await page.keyboard.type(keys);
    await idle(page);
  }
  await sees(page, "from 1 to 9");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await sees(page, "3 Quit take the moor");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await sees(page, "Saves", "#sheet");
  await page.keyboard.press("Escape");
  assert.match(await reportReplays(published), /^> !choose Quit$/m);
});

test("a report replays through undo, a reload, a loaded file and an update", async (t) => {
  const published = await publish(t, browser, { "a.osl": QUESTIONS });
  const { page, write, exportTo } = published;
  for (const line of ["", "3"]) await play(page, line);
  await press(page, "Undo");
  await play(page, "4");
  await page.reload();
  await idle(page);
  await play(page, "1");
  assert.match(await reportReplays(published), /# seed: 1\n.*> undo\n.*> !reopen\n/s);

  write("a.osl", QUESTIONS.replace("take the", "march over the"));
  exportTo();
  await page.reload();
  await idle(page);
  await play(page, "yes");
  await sees(page, "4 Wolves march over the ford");
  assert.match(await reportReplays(published), /^#\|format = /m);
});

test("another language tells the story so far again", async (t) => {
  const published = await publish(t, browser, "starter");
  const { page } = published;
  await play(page, "1");
  const english = await story(page);
  await press(page, "Menu");
  await page.getByLabel("Language").selectOption("es");
  await sees(page, "Nueva partida");
  await press(page, "Cerrar");
  const spanish = await story(page);
  assert.equal(spanish.length, english.length);
  assert.notEqual(spanish[0], english[0]);
  assert.equal(await page.locator("html").getAttribute("lang"), "es");
  assert.match(await reportReplays(published, ["Informar de un problema", "Menú"]), /# language: es\n/);
});

test("a game in Arabic is laid out from the right", async (t) => {
  const files = { "thorp.toml": '[game]\nlanguage = "ar"\n', "a.osl": "text: باب.\nResponse 1: اطرق.\n" };
  const { page } = await publish(t, browser, files);
  const [number, label] = [await page.locator("kbd").boundingBox(), await page.locator(".label").boundingBox()];
  assert(number && label && number.x > label.x);
});

test("music and sounds are found with or without their ending, and follow the volume", async (t) => {
  const files = {
    "a.osl": 'music: "Drone"\ntext: Hm.\nResponse 1: Knock.\nsound: "knock.wav"\nmusic: ""\ntext: Ow.\n',
    "assets/drone.wav": "drone",
    "assets/knock.wav": "knock",
  };
  const before = () => {
    HTMLMediaElement.prototype.play = async function () {
      document.title = `${this.src.split("/").at(-1)} ${this.volume} ${this.loop}`;
    };
  };
  const { page } = await publish(t, browser, files, { out: "folder", before });
  assert.equal(await page.title(), "drone.wav 0.7 true");
  await press(page, "Menu");
  await page.getByLabel("Volume").fill("0.2");
  await press(page, "Close");
  await press(page, "Knock");
  assert.equal(await page.title(), "knock.wav 0.2 false");
});

test("a run that is refused leaves the page alive, and the game goes on", async (t) => {
  const script = `code: pit
@start
text: A pit.
Response 1: Loop.
while [true] { x += 1 }
Response 2: Fall.
x = Down(90000)
Response 3: Leave.
text: Wise.

define Down(n) = If(n > 1, "<Down(n - 1)>", "")
`;
  const limits = "[limits]\ncall_depth = 100000\nsteps = 300000000\n";
  const { page } = await publish(t, browser, { "a.osl": script, "thorp.toml": limits });
  await page.getByRole("button", { name: "Loop" }).click();
  // The page draws this while the engine is still at work.
  await sees(page, "Working…");
  await page.locator(".fault", { hasText: "limit `steps`" }).waitFor();
  await press(page, "Fall");
  await page.locator(".fault", { hasText: "limit `call_depth`" }).waitFor();
  await press(page, "Leave");
  await sees(page, "Wise.");
});

test("an engine that is stopped outright is started again at the last step", async (t) => {
  const { page } = await publish(t, browser, { "a.osl": QUESTIONS });
  await play(page, "Elks");
  // No game is known to do this, so the next reply is made to fail as it is read.
  await page.workers()[0]?.evaluate(() => {
    const { decode } = TextDecoder.prototype;
    TextDecoder.prototype.decode = () => {
      TextDecoder.prototype.decode = decode;
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await play(page, "5");
  await sees(page, "Something went wrong", "#notices");
  for (const line of ["2", "1", "yes"]) await play(page, line);
  await sees(page, "2 Elks take the ford");
});
