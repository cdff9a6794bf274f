import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, open } from "./workbench.js";

const browser = await launch();
after(() => browser.close());

const FORD = `var cattle = 3
code: begin
@start
trigger ford

scene: ford
text: A river.
Response 1: Wade.
  text: Wet.
[cattle > 5] Response 12: Pay.
  text: Dry.

scene: naming
text: A calf.
calf = ChooseName("Call it?", "Daisy")
if [ChooseYesNo("Keep it?")] { cattle += ChooseNumber("How many?", 1, 4) }
text: <calf> makes <cattle>.
`;

test("the valley is played, walked and inspected by keyboard", async (t) => {
  const { page, sees, loses, shoot } = await open(t, browser, "valley");
  const press = (/** @type {string} */ key) => page.keyboard.press(key);
  await sees(".advice li", "I remember a war.");
  await shoot("opening");
  await press("2");
  await sees(".choice", "The great plough.");
  await press("u");
  await loses("#lines p", "the last cart broke");
  for (const response of ["We won a war", "The great plough", "Come to supper"]) {
    await sees(".choice", response);
    await press("1");
  }
  await sees("#prompt", "what is our clan called?");
  await press("Enter");
  await sees(".choice", "That is how it was.");
  await press("1");
  await page.getByRole("button", { name: /^down/ }).click();
  await sees(".echo", "down");
  await press("h");
  await sees("#hour", "10:00");
  await press("p");
  await page.locator("summary", { hasText: "smith" }).first().click();
  await sees(".tree", "village.toml");
  await page.getByText("Things to do").click();
  await shoot("people");

  await press("q");
  await sees(".fold", "scene_PearTree");
  await shoot("queue");
  await press("s");
  await sees(".chronicle", /\w/);
  await shoot("saga");
  await press("m");
  await page.waitForFunction(() => (document.querySelector("#panel")?.querySelector("img")?.naturalWidth ?? 0) > 1000);
  await press("t");
  await shoot("map");
  await press("v");
  await page.getByLabel("cattle", { exact: true }).fill("4");
  await press("Enter");
  await sees(".echo", "tenants.cattle = 4");
  await press("Escape");
  await shoot("variables");
  await press("u");
  await loses(".echo", "tenants.cattle = 4");
  await press("t");

  await press("d");
  await page.getByRole("button", { name: "Play scene_Goose" }).click();
  await sees(".advice li", "It weighs twelve pounds.");
  await page.getByRole("button", { name: /^Out/ }).click();
  await page.locator("summary", { hasText: "scene_Wolves" }).click();
  await sees(".tree", "its condition does not hold");
  await sees(".detail", "✗ Year > 1");
  await page.locator("summary", { hasText: "scene_Wolves" }).evaluate((row) => row.scrollIntoView({ block: "center" }));
  await shoot("workbench");
  await press("?");
  await sees("dialog[open]", "Choose a response");
  await shoot("shortcuts");
  await press("Escape");
  await page.setViewportSize({ width: 420, height: 800 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 420);
  await shoot("narrow");
});

test("a saved file is reloaded at the same question, or shows its errors", async (t) => {
  const { page, write, stop, sees, loses, shoot } = await open(t, browser, { "ford.osl": FORD });
  await sees(".choice", "Wade.");
  await page.keyboard.press("v");
  await page.getByLabel("cattle").fill("cattle * 3");
  await page.keyboard.press("Enter");
  await sees(".choice", "Pay.");
  await page.keyboard.press("Escape");
  write("ford.osl", FORD.replace("Pay.", "Take the ferry."));
  await sees(".choice", "Take the ferry.");

  write("ford.osl", FORD.replace("trigger ford", "trigger frod"));
  await sees("#panel .problem", "game/ford.osl:4:9");
  await sees("#banner", "1 error");
  await shoot("errors");
  await page.keyboard.type("12");
  await sees("#lines p", "Dry.");
  write("ford.osl", FORD);
  await loses("#banner", "error");

  await page.reload();
  await sees("#lines p", "Dry.");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Save", { exact: true }).click(),
  ]);
  assert.match(readFileSync(await download.path(), "utf8"), /cattle = 9/);
  await page.getByRole("button", { name: "Restart" }).click();
  await page.getByRole("button", { name: "Start again" }).click();
  await loses("#lines p", "Dry.");
  await stop();
  await sees("#contact", "has stopped");
});

test("each kind of question is answered, and a bad answer is explained", async (t) => {
  const { page, sees, shoot } = await open(t, browser, { "ford.osl": FORD });
  await page.getByRole("button", { name: "Play naming" }).click();
  await sees("#prompt", "Call it?");
  await page.keyboard.type("Tuppy 2\n");
  await sees("#prompt", "Keep it?");
  await page.keyboard.press("y");
  await sees("#prompt", "How many?");
  await page.keyboard.type("9\n");
  await sees("#refusal", /1 to 4/);
  await shoot("refusal");
  await page.getByLabel("How many?").fill("2");
  await page.keyboard.press("Enter");
  await sees("#lines p", "Tuppy 2 makes 5.");
  await page.keyboard.type("c= cattle * 111\n");
  await sees("#lines p", /^555$/);
});

test("a game's text stays text in every view", async (t) => {
  const markup = "<b class=leak>&amp;";
  const { page, sees } = await open(t, browser, {
    "world.toml": `[vars]\nmotto = "${markup}"\n[location.hall]\nname = "${markup}"\n[person.player]\nname = "${markup}"\nat = "@hall"\n`,
    "a.osl": `code: begin\n@start\nsagaText: <motto>\ntrigger ask\n\nscene: ask\n[motto != ""]\nResponse 1: <motto>\n  text: Done.\n`,
  });
  await sees("#lines p", markup);
  await sees(".choice", markup);
  await page.locator("summary", { hasText: /^ask/ }).click();
  for (const [key, selector] of Object.entries({ d: ".tree", s: ".chronicle", p: "h3", e: ".name" })) {
    await page.keyboard.press(key);
    await sees(`#panel ${selector}`, markup);
    assert.equal(await page.locator(".leak").count(), 0);
  }
});

test("a large game is shown a page at a time, and searched", async (t) => {
  /** @type {(count: number, write: (n: number) => string) => string} */
  const many = (count, write) => Array.from({ length: count }, (_, n) => write(n)).join("\n");
  const { page, sees } = await open(t, browser, {
    "all.osl": many(1600, (n) => `scene: s${n}\n[Year > ${n % 2}]\ntext: ${n}.`),
    "world.toml": `[location.hall]\n${many(10000, (n) => `[person.p${n}]\nname = "N${n}"\nat = "@hall"`)}`,
  });
  await sees(".more", "1,540");
  await page.keyboard.type("/s1599");
  await page.getByRole("button", { name: "Play s1599" }).click();
  await sees("#lines p", "1599.");
  await page.keyboard.press("p");
  await page.getByRole("button", { name: "9,940" }).click();
  await sees(".more", "9,760");
  assert.equal(await page.locator(".fold").count(), 240);
});

const FERRY = `action: hail
label: Hail the ferry
say "Mabel" @weary: The last boat *went*.
Response: Swim **now**.
  goto drowned

action: pay
needs [false] "Your purse is empty."

status: purse
label: Your purse
text: No <"\\<b>">coins.

ending: drowned
text: The river is cold.
`;

test("actions, speech, status pages and an ending are shown", async (t) => {
  const { page, sees, loses, shoot } = await open(t, browser, {
    "ferry.osl": FERRY,
    "thorp.toml": "[prose]\nemphasis = true\n",
  });
  await page.getByRole("button", { name: "pay", exact: true }).click();
  await sees(".message", "Your purse is empty.");
  await page.getByRole("button", { name: "Hail the ferry" }).click();
  await sees(".speaker", "Mabel:");
  await sees(".prose em", "went");
  await sees(".choice strong", "now");
  await loses("#actions button", "Hail the ferry");
  await page.getByRole("button", { name: "Your purse" }).click();
  await sees(".status", "No <b>coins.");
  await shoot("conversation");
  await page.locator(".choice").click();
  await sees(".over", "drowned");
  assert(await page.locator("[data-wait=day]").isDisabled());
  await shoot("ending");
  await page.locator("#undo").click();
  await loses(".over", "drowned");
  await sees(".choice", "Swim");
});
