// Times the published valley in Chromium: its first text, and each answer of a whole game with its autosave.

import { statSync } from "node:fs";
import { join } from "node:path";
import { play, press, publish, typedIn } from "./tests/published.js";
import { launch } from "./tests/support.js";

/** @type {(() => unknown)[]} */
const cleanUps = [];
const browser = await launch();
const before = () => {
  const times = Object.assign(window, { times: /** @type {number[]} */ ([]) }).times;
  let start = 0;
  // The first time counts from the request for the page. Each ends once the page is laid out.
  const note = () => {
    if (document.body.ariaBusy) start = times.length > 0 ? performance.now() : 0;
    else times.push(document.body.scrollHeight && performance.now() - start);
  };
  new MutationObserver(note).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
};
const test = { after: (/** @type {() => unknown} */ cleanUp) => void cleanUps.push(cleanUp) };
const { page, scratch } = await publish(test, browser, "valley", { before });
const takeTimes = async () => /** @type {number[]} */ (await page.evaluate("times.splice(1)"));
await page.evaluate(() => location.assign("#seed=5"));
await press(page, "Menu");
await press(page, "New game");
await takeTimes();
console.log(`size with assets: ${statSync(join(scratch, "site/game.html")).size} bytes`);
console.log(`first text: ${Math.round(await page.evaluate("times[0]"))} ms`);

/** @type {Map<string, number[]>} */
const byYear = new Map();
for (const line of typedIn("valley/tests/freehold.play").filter((line) => !/^(status|saga|actions)/.test(line))) {
  const year = /year \d+/.exec((await page.locator("#date").textContent()) ?? "")?.[0] ?? "";
  await play(page, line);
  byYear.set(year, [...(byYear.get(year) ?? []), ...(await takeTimes())]);
}
for (const [year, times] of byYear) {
  times.sort((a, b) => a - b);
  const [median, worst] = [times[times.length >> 1], times.at(-1)].map((time) => time?.toFixed(0));
  console.log(`${year}: ${times.length} steps, median ${median} ms, worst ${worst} ms`);
}
for (const cleanUp of cleanUps) await cleanUp();
await browser.close();
