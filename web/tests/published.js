// Exports a game with the real `thorp export`, and opens its page in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { project, scratchFolder, thorpIn } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

/** @type {Record<string, string>} */
const MEDIA_TYPES = { ".html": "text/html", ".svg": "image/svg+xml", ".wav": "audio/wav" };

/**
 * The test fails if the page throws, or asks anything of an address outside its own folder.
 * @param {import("./support.js").Scope} test
 * @param {import("playwright-core").Browser} browser
 * @param {string | Record<string, string | Uint8Array>} game the name of an example, or files
 * @param {{isServed?: boolean, out?: string, before?: () => void} & import("playwright-core").BrowserContextOptions} [options]
 */
export async function publish(test, browser, game, { isServed, out = "game.html", before, ...device } = {}) {
  const scratch = scratchFolder(test);
  /** @type {(file: string, content: string | Uint8Array) => void} */
  const write = (file, content) => {
    mkdirSync(dirname(join(scratch, "game", file)), { recursive: true });
    writeFileSync(join(scratch, "game", file), content);
  };
  if (typeof game === "string") cpSync(join(project, "scripts", game), join(scratch, "game"), { recursive: true });
  else for (const [file, content] of Object.entries(game)) write(file, content);
  const exportTo = (name = out) => {
    const { status, stderr } = thorpIn(scratch, ["export", "game", "--out", join("site", name)]);
    assert.equal(status, 0, stderr);
  };
  exportTo();

  const site = isServed ? await serve(test, join(scratch, "site")) : pathToFileURL(join(scratch, "site/")).href;
  const context = await browser.newContext({
    viewport: { width: 390, height: 844 },
    reducedMotion: "reduce",
    ...device,
  });
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));
  if (before) await context.addInitScript(before);
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("requestfinished", (request) => isOwn(request.url()) || faults.push(request.url()));
  context.on("requestfailed", (request) => {
    if (!isOwn(request.url()) && request.failure()?.errorText !== "csp") faults.push(request.url());
  });
  const isOwn = (/** @type {string} */ address) => address.startsWith(site) || /^(blob|data):/.test(address);
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });

  async function openTab(name = out) {
    const page = await context.newPage();
    await page.goto(`${site}${extname(name) ? name : `${name}/index.html`}#seed=1`);
    await idle(page);
    return page;
  }
  return {
    page: await openTab(),
    openTab,
    write,
    exportTo,
    scratch,
    /** @type {(command: string[], input?: string) => ReturnType<typeof thorpIn>} */
    thorp: (command, input) => thorpIn(scratch, command, input),
  };
}

/**
 * A static server, for as long as the test lasts.
 * @param {import("./support.js").Scope} test
 * @param {string} folder
 */
async function serve(test, folder) {
  const server = createServer(({ url = "" }, response) => {
    const file = join(folder, decodeURIComponent(url));
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": MEDIA_TYPES[extname(file)] }).end(readFileSync(file));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://127.0.0.1:${port}/`;
}

/** @param {Page} page */
export const idle = (page) => page.locator("body:not([aria-busy]) #tools button").first().waitFor();

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export async function press(page, name) {
  await page.getByRole("button", { name }).first().click();
  await idle(page);
}

/**
 * @param {Page} page
 * @param {string | RegExp} text
 */
export const sees = (page, text, within = "body") => page.locator(within).getByText(text).first().waitFor();

/** @param {Page} page */
export const story = (page) => page.locator("#lines > p").allTextContents();

/**
 * The text of the file that a button of the menu gives.
 * @param {Page} page
 * @param {string} name
 */
export async function downloaded(page, name, menu = "Menu") {
  await press(page, menu);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  await page.keyboard.press("Escape");
  return readFileSync(await download.path(), "utf8");
}

/**
 * Does what a line of `thorp play` does, with a button where there is one.
 * @param {Page} page
 * @param {string} line
 */
export async function play(page, line) {
  await page.evaluate((line) => {
    const keys = { "wait season": "wait_a_season", yes: "y", no: "n" };
    const key = CSS.escape(Object.entries(keys).find(([typed]) => typed === line)?.[1] ?? line);
    const button = document.querySelector(`#question [value="${key}"], #between button[data-key="${key}"]`);
    if (button instanceof HTMLElement) return button.click();
    const field = document.querySelector("#book input");
    if (!(field instanceof HTMLInputElement)) throw new Error(`the page has no way to do "${line}"`);
    field.value = line;
    field.form?.requestSubmit();
  }, line);
  await page.waitForFunction(() => !document.body.ariaBusy);
}

/**
 * The typed lines of one of an example's transcripts.
 * @param {string} path within scripts/
 */
export function typedIn(path) {
  const lines = readFileSync(join(project, "scripts", path), "utf8").split("\n");
  return lines.filter((line) => line.startsWith(">")).map((line) => line.slice(1).trim());
}
