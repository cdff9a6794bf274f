// An answer goes to the question that was seen, and undo takes back all of a step.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open } from "./workbench.js";

const browser = await launch();
after(() => browser.close());

const START = "code: begin\n@start\ntrigger ask\n\n";
const MENUS = `var tally = 1
${START}scene: ask
Response 1: Take <tally>.
  tally += 1
  goto ask
Response 12: Leave <tally>.
  text: Left.
`;
const NAMES = `${START}scene: ask\nfirst = ChooseName("First?", "A")\nsecond = ChooseName("Second?", "B")\ntext: <first> <second>.\n`;

test("a double click answers once, however slow it is", async (t) => {
  const { page, sees } = await open(t, browser, { "a.osl": MENUS });
  await page.locator(".choice").first().dblclick();
  await sees(".choice", "Take 2.");
  await page.locator(".choice").first().click();
  await sees(".choice", "Take 3.");
  await page.locator(".choice").first().hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.locator(".choice").last().click();
  await sees("#lines p", "Left.");
  assert.deepEqual(await page.locator(".echo").allTextContents(), ["Take 1.", "Take 2.", "Leave 3."]);
});

test("a tab that has fallen behind cannot answer, by button or by command", async (t) => {
  const { page, openTab, sees, type } = await open(t, browser, { "a.osl": MENUS });
  await sees(".choice", "Take 1.");
  const version = await page.evaluate(async () => {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: '"version"' };
    return (await fetch("api", request)).text();
  });
  await page.route("**/api", (route) =>
    route.request().postData() === '"version"' ? route.fulfill({ body: version }) : route.continue(),
  );
  const other = await openTab();
  await other.locator(".choice").first().click();
  await other.getByText("Take 2.").waitFor();
  await page.locator(".choice").first().click();
  await sees("#refusal", "no longer waits");
  await type("1");
  await sees(".message", "A question is waiting");
  await sees(".choice", "Take 2.");
});

test("a digit that waits for another is answered before the undo that follows it", async (t) => {
  const { page, sees, loses, type } = await open(t, browser, { "a.osl": MENUS });
  await page.locator(".choice").first().click();
  await sees(".choice", "Take 2.");
  await page.keyboard.type("1u");
  await page.waitForTimeout(900);
  await type("= tally * 111");
  await sees("#lines p", "222");
  await loses(".echo", "Take 2.");
});

test("Enter twice gives one name, and a command is never a name", async (t) => {
  const { page, sees, type } = await open(t, browser, { "a.osl": NAMES });
  await sees("#prompt", "First?");
  await type("= 6 * 7");
  await sees("#lines p", "42");
  await type("look");
  await sees(".message", "A question is waiting");
  await page.getByLabel("First?").fill("Ada");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await sees("#prompt", "Second?");
  await page.keyboard.type("Bo\n");
  await sees("#lines p", "Ada Bo.");
});

test("undo brings back the player, and the story before a long step, and stops at its limit", async (t) => {
  const { page, sees, loses, type } = await open(t, browser, {
    "a.osl": `${START}scene: ask\ntext: A door.\nResponse 1: Open.\n{\n  tally = 0\n  while [tally < 500] {\n    tally += 1\n    sagaText: Step <tally>.\n  }\n}\n`,
    "world.toml": `[location.hall]\n[location.yard]\n[person.player]\nat = "@hall"\n[person.orm]\nat = "@yard"\n`,
  });
  await page.locator(".choice").click();
  await sees("#lines p", "Step 500.");
  await type("as orm");
  await sees("#place strong", "yard");
  await page.locator("#undo").click();
  await sees("#place strong", "hall");
  await page.locator("#undo").click();
  await loses("#lines p", "Step");
  await sees("#lines p", "A door.");

  for (let step = 1; step <= 101; step++) await type(`do tally = ${step}`);
  await page.keyboard.press("Escape");
  await page.keyboard.type("u".repeat(100));
  await page.locator("#undo:disabled").waitFor();
  assert.deepEqual(await page.locator(".echo").allTextContents(), ["do tally = 1"]);
});
