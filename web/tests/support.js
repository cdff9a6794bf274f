// The project's folder, its binary, and a browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {{after: (cleanUp: () => unknown) => void}} Scope a test, or a file of them */

export const project = fileURLToPath(new URL("../..", import.meta.url));
export const binary = join(process.env.CARGO_TARGET_DIR ?? join(project, "target"), "debug", "thorp");

export function launch() {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert(executablePath, "put chromium on PATH, or its path in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * @param {string} cwd
 * @param {string[]} command
 * @param {string} [input]
 */
export const thorpIn = (cwd, command, input) =>
  spawnSync(binary, command, { cwd, input, encoding: "utf8", maxBuffer: 1 << 28 });

/** @param {Scope} test */
export function scratchFolder(test) {
  const folder = mkdtempSync(join(tmpdir(), "thorp-"));
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}
