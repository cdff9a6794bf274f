// Changing variables and properties.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open } from "./workbench.js";

const browser = await launch();
after(() => browser.close());

const GAME = {
  "a.osl": `code: begin\n@start\ntrigger ask\n\nscene: ask\nResponse 1: Go.\n  text: Gone.\n[.omen = 3] Response 2: Pray.\n  text: Prayed.\n`,
  "world.toml": `[vars]
ourClan = "@elk"
motto = "Hold\\nfast"
tiny = 1e-7
tags = ["a\\"b", "<b>", 3, 4, 5, 6, ["deep down"]]
herds = { sheep = 2, "wild goats" = { kids = 1 } }
[clan.elk]
silver = 12
[location.pub]
[person.person-1]
spouse = "@person-3"
at = "@pub"
[person.person-3]
`,
};

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 * @param {string} text
 */
async function enter(page, name, text) {
  await page.getByLabel(name, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

/** @type {(page: import("playwright-core").Page, key: string, value: string) => Promise<unknown>} */
const shows = (page, key, value) =>
  page.waitForFunction(
    ([key, value]) =>
      /** @type {HTMLInputElement | null} */ (document.querySelector(`[data-key="${key}"]`))?.value === value,
    [key, value],
  );

test("a slip is refused beside its field, and Esc brings back what is stored", async (t) => {
  const { page, sees, loses, shoot } = await open(t, browser, GAME);
  await sees(".choice", "Go.");
  await page.keyboard.press("v");
  for (const [typed, said] of Object.entries({
    fifty: "`?fifty",
    ture: "mean true",
    "List(pub, pubb)": "mean pub",
    "12 +": ".",
  })) {
    await enter(page, "silver", typed);
    await sees(".variable output .problem", new RegExp(said));
    await shoot("refused-value");
    await page.keyboard.press("Escape");
    await shows(page, "elk.silver", "12");
    await loses(".variable .problem", /./);
  }
  assert(await page.locator("#undo").isDisabled());
});

test("values are shown whole, found by any part, and entered again unchanged", async (t) => {
  const { page, sees, loses, shoot } = await open(t, browser, GAME);
  await sees(".choice", "Go.");
  await page.keyboard.press("v");
  await shows(page, "null.motto", "Hold\nfast");
  await shows(page, "null.herds", 'Record(sheep: 2, "wild goats": Record(kids: 1))');
  await shoot("values");
  for (const name of ["tiny", "tags", "herds"]) {
    const shown = await page.getByLabel(name, { exact: true }).inputValue();
    // The space makes the page send it.
    await enter(page, name, `${shown} `);
    await shows(page, `null.${name}`, shown);
  }
  assert(await page.locator("#undo").isDisabled());
  await page.getByRole("searchbox").fill("deep down");
  await loses(".variable", "herds");
  await sees(".variable", "tags");
});

test("a property that is only read has a row, others can be added, and a text becomes a number", async (t) => {
  const { page, sees } = await open(t, browser, GAME);
  await sees(".choice", "Go.");
  await page.keyboard.press("v");
  await enter(page, "omen", '"3"');
  await sees(".echo", 'elk.omen = "3"');
  await page.locator(".variable", { hasText: "omen" }).getByRole("button", { name: "text" }).click();
  await page.keyboard.type("3\n");
  await sees(".choice", "Pray.");
  await page.getByLabel("New property").fill("luck");
  await page.keyboard.press("Tab");
  await page.keyboard.type("7\n");
  await shows(page, "elk.luck", "7");
  await page.getByLabel("New property").fill("Silver");
  await page.keyboard.press("Tab");
  await page.keyboard.type("1\n");
  await sees(".variable .problem", "is the number 12 already");
});

test("an entity's field keeps the focus, and takes only an entity where one is needed", async (t) => {
  const { page, sees } = await open(t, browser, GAME);
  await sees(".choice", "Go.");
  await page.keyboard.press("e");
  await page.locator("summary", { hasText: "person-1" }).click();
  await enter(page, "spouse", " person-3");
  await shows(page, "person-1.spouse", "person-3");
  await enter(page, "at", "5");
  await sees(".variable .problem", "needs an entity");
  await enter(page, "spouse", "4 + 4");
  await shows(page, "person-1.spouse", "8");
  await page.keyboard.type("1");
  await shows(page, "person-1.spouse", "81");
  assert.deepEqual(await page.locator(".echo").allTextContents(), ["person-1.spouse = 8"]);
});
