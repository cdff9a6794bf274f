// Edits of the files, and a server that stops, sleeps or starts again.

import assert from "node:assert/strict";
import { cpSync, renameSync } from "node:fs";
import { after, test } from "node:test";
import { launch, open } from "./workbench.js";

const browser = await launch();
after(() => browser.close());

const TOLL = `var gold = 10
code: begin
@start
trigger road

scene: road
text: A road.
Response 1: Walk.
  goto toll

scene: toll
gold -= 3
text: A gate. You have <gold>.
Response 1: Knock.
  text: Knocked.
`;
const ASKING = TOLL.replace("Response 1: Knock.\n  text: Knocked.", 'sure = ChooseYesNo("Climb it?")');

test("a scene whose question is gone, or that is renamed, starts again with its costs unpaid", async (t) => {
  const { page, write, sees, loses, type, shoot } = await open(t, browser, { "a.osl": TOLL });
  await page.locator(".choice").click();
  await sees(".choice", "Knock.");
  write("a.osl", TOLL.replace("Knock.", "Knock twice."));
  await sees(".choice", "Knock twice.");
  write("a.osl", ASKING);
  await sees(".note", "the scene starts again");
  await sees("#prompt", "Climb it?");
  write("a.osl", ASKING.replaceAll("toll", "gate"));
  await sees(".note", "toll is now gate");
  await sees("#prompt", "Climb it?");
  await shoot("started-again");
  assert.deepEqual(await page.locator("#lines .prose").allTextContents(), ["A road.", "A gate. You have 7."]);
  assert.doesNotMatch(await page.locator("#lines").innerText(), /world in play/);

  write("a.osl", TOLL.slice(0, TOLL.indexOf("  goto")));
  await sees(".note", "gate is gone");
  await loses("#prompt", "Climb it?");
  await type("= gold * 111");
  await sees("#lines p", "1110");
});

test("a game with errors is shown them, and begins once they are mended", async (t) => {
  const { page, write, sees, loses, type, shoot } = await open(t, browser, { "a.osl": `${TOLL}goto nowhere\n` });
  await sees("#panel .problem", "nowhere");
  await type("look");
  await sees("#refusal", "until its errors are mended");
  await shoot("unready");
  write("a.osl", TOLL);
  await sees(".choice", "Walk.");
  await loses(".problem", /./);
  assert.equal(await page.locator("#banner").innerText(), "");
});

test("a folder that is replaced is still watched", async (t) => {
  const { folder, write, sees, loses } = await open(t, browser, { "a.osl": TOLL });
  await sees(".choice", "Walk.");
  renameSync(folder, `${folder}.old`);
  await sees("#banner", "1 error");
  cpSync(`${folder}.old`, folder, { recursive: true });
  await loses("#banner", "error");
  write("a.osl", TOLL.replace("Walk.", "Run."));
  await sees(".choice", "Run.");
});

test("the translation beside a game of one file is watched", async (t) => {
  const po = (/** @type {string} */ word) => `msgid "Walk."\nmsgstr "${word}"\n`;
  const options = { path: "game/a.osl", flags: ["--language", "es"] };
  const { write, sees } = await open(t, browser, { "a.osl": TOLL, "locale/es.po": po("Andar.") }, options);
  await sees(".choice", "Andar.");
  write("locale/es.po", po("Caminar."));
  await sees(".choice", "Caminar.");
});

test("a server that stops and starts again is followed, and the page says what is gone", async (t) => {
  const { page, write, stop, start, sees, loses, type, shoot } = await open(t, browser, { "a.osl": TOLL });
  await sees(".choice", "Walk.");
  await stop();
  await sees("#contact", "has stopped");
  await type("= 1");
  await sees("#refusal", "was not done");
  assert.equal(await page.getByLabel("Command").inputValue(), "= 1");
  await page.locator("#tab-Queue").click();
  await shoot("stopped");
  write("a.osl", TOLL.replace("text: A road.", "text: A lane.\ntext: It bends.\nsagaText: We left."));
  start();
  await sees("#banner", "earlier playthrough is gone");
  await loses(".problem", /./);
  assert.match(await page.locator("#lines").innerText(), /road\s+A lane.\s+It bends.\s+We left.saga$/);

  await stop();
  write("a.osl", TOLL.replace("Walk.", "Skip."));
  start();
  await sees(".choice", "Skip.");
});

test("a suspended server is reported, and a command waits for it", async (t) => {
  const { signal, sees, loses, type } = await open(t, browser, { "a.osl": TOLL });
  await sees(".choice", "Walk.");
  signal("SIGSTOP");
  await sees("#contact", "not answering");
  await type("= gold * 111");
  signal("SIGCONT");
  await sees("#lines p", "1110");
  await loses("#contact", "not answering");
});

test("a save that waits at a question says in which scene", async (t) => {
  const { page, write, stop, start, sees } = await open(t, browser, { "a.osl": TOLL });
  await page.locator(".choice").click();
  await sees(".choice", "Knock.");
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#save").click()]);
  await stop();
  start("--world", await download.path());
  await sees(".note", "The save waits at this question in toll");
  assert.deepEqual(await page.locator(".heading .name").allTextContents(), ["toll"]);
  write("a.osl", ASKING);
  await sees(".note", "does not hold the start of that scene");
});

test("a slip that fails in play, or a scene that is cut and pasted, does not cost the question", async (t) => {
  const { page, write, sees, loses } = await open(t, browser, { "a.osl": TOLL });
  await page.locator(".choice").click();
  await sees(".choice", "Knock.");
  for (const slip of [TOLL.replace("Knock.", "Ask <chief.name>."), ASKING.replace("sure =", "x = 1 / 0\nsure =")]) {
    write("a.osl", slip);
    await sees("#banner", "1 error");
    await sees(".choice", "Knock.");
    write("a.osl", TOLL);
    await loses("#banner", "error");
  }
  write("a.osl", "");
  await sees(".note", "toll is gone");
  write("a.osl", TOLL);
  await sees(".note", "toll is back");
  await sees(".choice", "Knock.");
  assert.deepEqual(await page.locator("#lines .prose").allTextContents(), ["A road.", "A gate. You have 7."]);
});

test("a half-typed name outlasts a reload", async (t) => {
  const naming = ASKING.replace('ChooseYesNo("Climb it?")', 'ChooseName("Who?", "Asa")');
  const { page, write, sees } = await open(t, browser, { "a.osl": naming });
  await page.locator(".choice").click();
  await page.getByLabel("Who?").fill("Gud");
  write("a.osl", `${naming}# A comment.\n`);
  await sees(".note", "Reloaded");
  await page.keyboard.type("run\n");
  await sees(".echo", "Who? Gudrun");
});
