// Every kind of screen of a published game is accessible, and a game's text and files stay in their place.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { play, press, publish, sees, story, typedIn } from "./published.js";
import { launch } from "./support.js";

const browser = await launch();
after(() => browser.close());

/**
 * Looks at the page as it is now on a phone and on a desk, light and dark. SCREENSHOTS may name a folder for pictures.
 * @param {import("./published.js").Page} page
 * @param {string} title
 */
async function inspect(page, title) {
  await page.evaluate(axe.source);
  for (const viewport of [
    { width: 1280, height: 800 },
    { width: 390, height: 844 },
  ]) {
    await page.setViewportSize(viewport);
    for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
      await page.emulateMedia({ colorScheme });
      const name = `${title}-${viewport.width}-${colorScheme}`;
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
      const { violations } = /** @type {axe.AxeResults} */ (await page.evaluate("axe.run()"));
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${name}: ${id} ${nodes[0]?.html}`),
        [],
      );
      const spill = await page.locator("#scroller").evaluate((box) => box.scrollWidth - box.clientWidth);
      assert.equal(spill, 0, name);
    }
  }
}

test("axe finds nothing in the valley", async (t) => {
  const { page } = await publish(t, browser, "valley");
  await inspect(page, "opening");
  while ((await page.locator("#actions button").count()) === 0) {
    await play(page, (await page.locator("#question input").count()) > 0 ? "" : "1");
  }
  await inspect(page, "actions");
  await press(page, "Talk to somebody");
  await play(page, "1");
  await inspect(page, "speech");
  await press(page, "Undo");
  await press(page, "Undo");
  while ((await page.locator(".advice").count()) === 0) await press(page, "Let the season pass");
  assert((await page.locator(".advice .portrait").count()) > 0);
  await inspect(page, "advice");
  for (const sheet of ["Status", "Saga", "Map", "Menu"]) {
    await page.locator("#tools").getByText(sheet).click();
    await sees(page, sheet, "#sheet[open]");
    await inspect(page, sheet.toLowerCase());
    await page.keyboard.press("Escape");
  }
});

test("axe finds nothing in the inn, nor at an ending", async (t) => {
  const { page } = await publish(t, browser, "inn");
  const [first = "", ...rest] = typedIn("inn/tests/sold.play").filter((line) => line !== "saga");
  await play(page, first);
  await page.getByText("Things to do").click();
  await inspect(page, "place");
  for (const line of rest) await play(page, line);
  await sees(page, "THE END");
  await inspect(page, "ending");
});

test("axe finds nothing in a fault, a notice and a question with a field", async (t) => {
  const script =
    'scene: a\ntext: Oh.\nResponse 1: Divide.\nx = 1 / y\nResponse 2: Count.\nx = ChooseNumber("How many?", 1, 9)\n';
  const before = () => Object.defineProperty(window, "localStorage", { value: null });
  const { page } = await publish(t, browser, { "a.osl": script }, { before });
  await press(page, "Divide");
  await press(page, "Count");
  await sees(page, "Something went wrong");
  await inspect(page, "fault");
});

const MARKUP = "</script></title></style><img src=x onerror=\"document.title='run'\"><!--";
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.document.title='run'">
<script>top.document.title='run'</script><image href="http://127.0.0.1:9/beacon.png"/></svg>`;

for (const out of ["game.html", "folder"]) {
  test(`markup stays text and a picture runs no script, in ${out}`, async (t) => {
    const files = {
      "thorp.toml": `[game]\ntitle = ${JSON.stringify(MARKUP)}\nauthor = ${JSON.stringify(MARKUP)}\n`,
      "world.toml": `[vars]\nmarkup = ${JSON.stringify(MARKUP)}\n`,
      "a.osl":
        'scene: a\n"a #1"\ntext: <markup>\nname = ChooseName(markup, "")\nsagaText: <name>\nResponse 1: <name>\n',
      "assets/a #1.svg": SVG,
      "assets/theme.css": `@import "http://127.0.0.1:9/a.css"; /* ${MARKUP} */
:root { --accent: rgb(1, 2, 3) } body { background: url("a #1.svg") } h1 { background: url(http://127.0.0.1:9/b.png) }`,
    };
    const { page } = await publish(t, browser, files, { out });
    await play(page, MARKUP);
    assert.deepEqual(await story(page), [MARKUP, `${MARKUP} ${MARKUP}`, MARKUP]);
    assert.deepEqual(await page.locator("h1, #author, .label").allTextContents(), [MARKUP, MARKUP, MARKUP]);
    await press(page, "Saga");
    await sees(page, MARKUP, "#sheet");
    assert.equal(await page.title(), MARKUP);
    const widths = await page
      .locator("img")
      .evaluateAll((all) => all.map((img) => img instanceof HTMLImageElement && img.naturalWidth));
    assert.deepEqual(widths, [9]);
    assert.equal(await page.locator("kbd").evaluate((kbd) => getComputedStyle(kbd).color), "rgb(1, 2, 3)");
    assert.match(
      await page.evaluate(() => getComputedStyle(document.body).backgroundImage),
      /data:image|assets\/a%20%231/,
    );
  });
}
