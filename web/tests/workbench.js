// Starts the real `thorp serve` on a scratch copy of a game, and opens its page in Chromium.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { binary, project } from "./support.js";

export { launch } from "./support.js";

/**
 * The test fails if the page throws, breaks its content security policy or asks anything of another address.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {string | Record<string, string>} game the name of an example, or files
 * @param {{path?: string, flags?: string[]}} [options] what to serve, if not the whole folder, and how
 */
export async function open(test, browser, game, options = {}) {
  const scratch = mkdtempSync(join(tmpdir(), "thorp-"));
  const name = typeof game === "string" ? game : "game";
  const folder = join(scratch, name);
  /** @type {(file: string, text: string) => void} */
  const write = (file, text) => {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  };
  if (typeof game === "string") cpSync(join(project, "scripts", game), folder, { recursive: true });
  else for (const [file, text] of Object.entries(game)) write(file, text);

  /** @type {(port: string, flags: string[]) => import("node:child_process").ChildProcessByStdio<null, import("node:stream").Readable, null>} */
  const serve = (port, flags) => {
    const command = ["serve", options.path ?? name, "--port", port, "--seed", "1", ...flags];
    return spawn(binary, command, { cwd: scratch, stdio: ["ignore", "pipe", "ignore"] });
  };
  let server = serve("0", options.flags ?? []);
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  /** @type {string[]} */
  const faults = [];
  test.after(async () => {
    await context.close();
    server.kill("SIGKILL");
    rmSync(scratch, { recursive: true });
    assert.deepEqual(faults, []);
  });
  const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  assert(url, "the server did not start");
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 60_000));

  async function openTab() {
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().replace("blob:", "").startsWith(url) || faults.push(request.url()));
    await page.goto(url);
    return page;
  }
  const page = await openTab();

  return {
    page,
    folder,
    write,
    openTab,
    /** Runs another command beside the game. @param {string[]} command */
    thorp: (...command) => spawnSync(binary, command, { cwd: scratch, encoding: "utf8" }),
    /** @param {NodeJS.Signals} signal */
    signal: (signal) => server.kill(signal),
    stop: async () => {
      server.kill();
      await once(server, "exit");
    },
    /** Starts it again at the same address. @param {string[]} flags */
    start: (...flags) => {
      server = serve(new URL(url).port, flags);
    },
    /** @type {(selector: string, text: string | RegExp) => Promise<void>} */
    sees: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    /** @type {(selector: string, text: string | RegExp) => Promise<void>} */
    loses: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor({ state: "detached" }),
    /** Sends a line from the command field. @param {string} line */
    type: async (line) => {
      await page.getByLabel("Command").fill(line);
      await page.keyboard.press("Enter");
    },
    /** Keeps a picture of the page, if SCREENSHOTS names a folder. @param {string} title */
    shoot: async (title) => {
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${title}.png`) });
    },
  };
}
