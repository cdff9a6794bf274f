// Starts the real `thorp serve` on a scratch copy of a game, and opens its page in Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";

import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const project = fileURLToPath(new URL("../..", import.meta.url));
const binary = join(process.env.CARGO_TARGET_DIR ?? join(project, "target"), "debug", "thorp");

export function launch() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert(executablePath, "put chromium on PATH, or its path in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * The test fails if the page throws, breaks its content security policy or asks anything of another address.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {string | Record<string, string>} game the name of an example, or files
 */
export async function open(test, browser, game) {
  const scratch = mkdtempSync(join(tmpdir(), "thorp-"));
  const name = typeof game === "string" ? game : "game";
  /** @type {(file: string, text: string) => void} */
  const write = (file, text) => writeFileSync(join(scratch, name, file), text);
  mkdirSync(join(scratch, name));
  if (typeof game === "string") cpSync(join(project, "scripts", game), join(scratch, name), { recursive: true });
  else for (const [file, text] of Object.entries(game)) write(file, text);

  const server = spawn(binary, ["serve", name, "--port", "0", "--seed", "1"], {
    cwd: scratch,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  /** @type {string[]} */
  const faults = [];
  test.after(async () => {
    await page.close();
    server.kill();
    rmSync(scratch, { recursive: true });
    assert.deepEqual(faults, []);
  });
  const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  assert(url, "the server did not start");
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().replace("blob:", "").startsWith(url) || faults.push(request.url()));
  await page.goto(url);

  return {
    page,
    write,
    stop: () => server.kill(),
    /** @type {(selector: string, text: string | RegExp) => Promise<void>} */
    sees: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor(),
    /** @type {(selector: string, text: string | RegExp) => Promise<void>} */
    loses: (selector, text) => page.locator(selector, { hasText: text }).first().waitFor({ state: "detached" }),
    /** Keeps a picture of the page, if SCREENSHOTS names a folder. @param {string} title */
    shoot: async (title) => {
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${title}.png`) });
    },
  };
}
