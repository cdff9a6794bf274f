// What the page and the report look like, and where the focus goes.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, open } from "./workbench.js";

const browser = await launch();
after(() => browser.close());

const HOUSE = {
  "a.osl": `code: begin\n@start\nsagaText: We came.\ntrigger flood 2 years\n\nnews: flood\ntext: Water.\n
scene: ask\nResponse 1: Yes.\n  text: Done.\n\ncode: Twice(n)\nreturn n * 2\n`,
  "world.toml": `[location.hall]\nname = "Hall"\nexits = { north = "@yard" }\nprops = [{ type = "chair" }]
[location.yard]\nexits = { south = "@hall" }\n[person.player]\nat = "@hall"\n`,
  "locale/es.po": `msgid "Hall"\nmsgstr "Sala"\n\nmsgid "north"\nmsgstr "norte"\n\nmsgid "Sea"\nmsgstr "Mar"\n`,
};

test("the place, its exits, its things and the season are in the reader's language", async (t) => {
  const { page, sees, shoot } = await open(t, browser, HOUSE, { flags: ["--language", "es"] });
  await sees("#place strong", "sala");
  await sees("#place button", "norte");
  await sees("#season", /Mar.*año/);
  await page.getByText("Cosas que hacer").click();
  await sees(".thing", "silla");
  await shoot("spanish");
});

test("a thing has its verbs, stays unfolded past a scene, and an exit keeps the focus", async (t) => {
  const { page, sees } = await open(t, browser, HOUSE);
  await page.getByText("Things to do").click();
  await page.getByRole("button", { name: "Play ask" }).click();
  await page.locator(".choice").click();
  await page.getByRole("group", { name: "wooden chair" }).getByRole("button", { name: "sit" }).click();
  await sees(".message", "You sit on");
  await page.getByRole("button", { name: "stand", exact: true }).click();
  await sees(".echo", "wooden chair: stand");
  await page.getByRole("button", { name: /^north/ }).press("Enter");
  await sees("#place strong", "yard");
  await page.keyboard.press("Tab");
  await sees("button:focus", "south");
});

test("dates are searched, and a function with parameters is not offered for play", async (t) => {
  const { page, sees } = await open(t, browser, HOUSE);
  await sees(".fold", "Twice");
  assert.equal(await page.getByRole("button", { name: "Play Twice" }).count(), 0);
  for (const [tab, date, row] of [
    ["Queue", "year 3", "flood"],
    ["Saga", "year 1", "We came."],
  ]) {
    await page.locator(`#tab-${tab}`).click();
    await page.getByRole("searchbox").fill("year 9");
    await sees(".empty", "Nothing fits");
    await page.getByRole("searchbox").fill(`${date}`);
    await sees("#panel", `${row}`);
  }
});

test("help is not cut off, PageUp works at once, and errors stay clear of the tabs", async (t) => {
  const { page, write, sees, type, shoot } = await open(t, browser, HOUSE);
  await sees("#place strong", "Hall");
  await type("help");
  await sees(".table", "Builder's command");
  assert(
    await page
      .locator(".table")
      .last()
      .evaluate((table) => table.scrollWidth <= table.clientWidth),
  );
  await page.locator(".table").last().scrollIntoViewIfNeeded();
  await shoot("help");

  await page.reload();
  await sees(".table", "Builder's command");
  const bottom = await page.locator("#scroller").evaluate((scroller) => scroller.scrollTop);
  await page.keyboard.press("PageUp");
  await page.waitForFunction((bottom) => (document.getElementById("scroller")?.scrollTop ?? 0) < bottom, bottom);

  await page.setViewportSize({ width: 900, height: 700 });
  write("a.osl", "goto one\ngoto two\ngoto three\n");
  await sees("#banner", "3 errors");
  await type("restart");
  await sees("#refusal", "three");
  await shoot("small-window");
  const [dock, tabs] = await Promise.all(["#command", "#tabs"].map((id) => page.locator(id).boundingBox()));
  assert(dock && tabs && dock.y + dock.height <= tabs.y);
});

test("the report of thorp test fits a phone", async (t) => {
  const { page, folder, thorp } = await open(t, browser, "valley");
  const plots = ["--plot", ".cattle * -20000", "--plot", "0.01 * Year", "--plot", ".glod"];
  assert.equal(thorp("test", "valley", "--runs", "2", "--years", "3", "--report", "report.html", ...plots).status, 0);
  const report = await page.context().newPage();
  await report.setViewportSize({ width: 320, height: 800 });
  await report.goto(pathToFileURL(join(folder, "../report.html")).href);
  if (process.env.SCREENSHOTS)
    await report.screenshot({ path: join(process.env.SCREENSHOTS, "report.png"), fullPage: true });
  assert.equal(await report.evaluate(() => document.documentElement.scrollWidth), 320);
});

test("the question and every tab stay in sight when the window narrows", async (t) => {
  const { page, sees } = await open(t, browser, "valley");
  await sees(".advice li", /./);
  await page.setViewportSize({ width: 420, height: 800 });
  await page.waitForFunction(() => (document.getElementById("scroller")?.scrollTop ?? 0) > 0);
  const tab = await page.locator("#tab-Problems").boundingBox();
  assert(tab && tab.x + tab.width <= 420);
});

test("the graph marks the playing script, and a click says why another has not come", async (t) => {
  const { page, sees, shoot } = await open(t, browser, "valley");
  await page.getByRole("tab", { name: "Graph" }).click();
  assert.equal(await page.locator('.graph [aria-current="step"]').getAttribute("aria-label"), "quest_WhyWeLeft");
  await shoot("graph");
  await page.getByRole("button", { name: "ending_Freehold", exact: true }).click();
  await sees(".reasons", "scene_Landlady leads to ending_Freehold");
  await page.getByLabel("Find a script").fill("goose");
  await sees(".reasons", "scene_Goose is in the deck");
  await shoot("graph-why");
});
