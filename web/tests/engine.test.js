// The WebAssembly engine does what the native one does.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parseArgs } from "node:util";
import { loadGame, ThorpError } from "../../bindings/web/node.js";
import { project, thorpIn } from "./support.js";

/** @typedef {import("../../bindings/web/index.js").Command} Command */

/** @param {string} text */
const eventsIn = (text) => text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));

/**
 * The commands that do what a case's `#$` line asks of `thorp run`.
 * @param {string} folder
 * @param {string} name
 * @param {string} line
 */
function caseOf(folder, name, line) {
  const args = [...line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((word) => word[1] ?? word[2] ?? word[3] ?? "");
  const one = /** @type {const} */ ({ type: "string" });
  const options = { script: one, world: one, advance: one, choose: one };
  const { values } = parseArgs({ args, options, strict: false });
  const ran = eventsIn(thorpIn(folder, ["run", name, "--json", "--seed", "1", ...args]).stdout);
  const script = values.script ?? ran.find(({ event }) => event === "script")?.name;
  const answers = values.choose ? String(values.choose).split(",") : [];
  const commands = [
    { command: "resume" },
    script && { command: "run", script },
    values.advance && { command: "advance", span: values.advance },
    ...answers.map((value) => ({ command: "answer", value })),
    { command: "save" },
  ];
  return { world: values.world?.toString(), commands: /** @type {Command[]} */ (commands.filter(Boolean)) };
}

/**
 * @param {import("../../bindings/web/index.js").GameFile[]} files
 * @param {Command[]} commands
 * @param {string} [save]
 * @returns {Promise<{event: string, text?: string}[]>}
 */
async function played(files, commands, save) {
  try {
    const play = (await loadGame(files)).open({ seed: 1, save });
    return commands.flatMap((command) => play.send(command));
  } catch (error) {
    if (!(error instanceof ThorpError)) throw error;
    return error.diagnostics.map((fault) => ({ event: fault.is_warning ? "warning" : "error", ...fault }));
  }
}

for (const cases of ["language", "catalogue", "population", "errors"]) {
  test(`the cases in tests/${cases} give the same events and the same save`, async () => {
    const folder = join(project, "tests", cases);
    const read = (/** @type {string} */ name) => readFileSync(join(folder, name));
    let count = 0;
    for (const name of readdirSync(folder).filter((name) => /\.(osl|dat)$/.test(name))) {
      for (const [, line = ""] of String(read(name)).matchAll(/^\s*#\$(.*)/gm)) {
        const { world, commands } = caseOf(folder, name, line);
        const paths = [name, ...(line.match(/(?<= )\S+\.(osl|dat)\b/g) ?? [])];
        const flags = ["--json", "--seed", "1", ...(world ? ["--world", world] : [])];
        const input = commands.map((command) => JSON.stringify(command)).join("\n");
        const native = thorpIn(folder, ["play", ...paths, ...flags], input).stdout;
        const files = paths.map((path) => ({ path, content: read(path) }));
        const events = await played(files, commands, world && String(read(world)));
        assert.deepEqual(events, eventsIn(native.replaceAll(`"file":"${world}"`, '"file":"save"')), `${name}${line}`);
        count += 1;
      }
    }
    assert(count > 0);
  });
}

/** @type {(open: string, middle: string, close: string, depth: number) => string} */
const nested = (open, middle, close, depth) => open.repeat(depth) + middle + close.repeat(depth);

/** @type {[key: string, most: number, script: (count: number) => string][]} */
const LIMITS = [
  ["nesting", 100, (n) => `x = ${nested("(1 + ", "1", ")", n)}`],
  ["nesting", 100, (n) => `x = ${nested("Abs(", "1", ")", n)}`],
  ["nesting", 100, (n) => nested("[true] {\n", "x = 1\n", "}\n", n)],
  ["nesting", 100, (n) => `text: ${nested("<a/", "b", ">", n)}`],
  ["call_depth", 1000, (n) => `Down(${n})\ncode: Down(n)\n[n > 1] Down(n - 1)`],
  ["call_depth", 1000, (n) => `x = Down(${n})\ndefine Down(n) = If(n > 1, Down(n - 1), 0)`],
  ["steps", 20_000_000, (n) => `x = 0\nwhile [x < ${n}] { x += 1 }`],
  ["events", 100_000, (n) => `foreach i in Range(1, ${n}) {\ntext: Moo.\n}`],
  ["scripts_in_a_row", 10_000, (n) => `goto again\ncode: again\nruns += 1\n[runs + 1 < ${n}] trigger again`],
  ["value_size", 19, (n) => `t = "é"\nforeach i in Range(1, ${n}) { t = "<t><t>" }`],
  ["value_depth", 100, (n) => `foreach i in Range(1, ${n}) {\nr = Record\nr.inner = deep\ndeep = r\n}`],
];

/** @param {string} content */
async function firstError(content) {
  const events = await played([{ path: "a.osl", content }], [{ command: "run", script: "a" }, { command: "save" }]);
  return events.find(({ event }) => event === "error")?.text;
}

for (const [key, most, script] of LIMITS) {
  test(`a game may come up to the limit ${key}, and no further: ${JSON.stringify(script(2))}`, async () => {
    assert.equal(await firstError(script(most)), undefined);
    assert.match((await firstError(script(most + 1))) ?? "", new RegExp(`limit \`${key}\``));
  });
}

test("calls that take JavaScript's stack are refused by name before it runs out", async () => {
  const calls = [
    "code: Down(n)\nreturn List(1) where n > 1 AND Down(n - 1)",
    'define Down(n) = If(n > 1, "<Down(n - 1)>", "")',
  ];
  for (const down of calls) {
    assert.equal(await firstError(`x = Down(90)\n${down}`), undefined);
    assert.match((await firstError(`x = Down(999)\n${down}`)) ?? "", /limit `call_depth`.*a browser/);
  }
});

test("a game that fills the memory is refused by name", async () => {
  const hoard = "while [true] {\ne = Create('k)\ne.all = Range(1, 900000)\n}";
  assert.match((await firstError(hoard)) ?? "", /limit `memory`/);
});

test("misuse is an error that says what is wrong", async () => {
  const game = await loadGame([]);
  // @ts-expect-error
  assert.throws(() => game.open({ sede: 1 }), /unknown field `sede`/);
  // @ts-expect-error
  await assert.rejects(loadGame([{ path: "a.osl", content: 7 }]), /a string or a Uint8Array/);
  const play = game.open();
  play.close();
  assert.throws(() => play.send({ command: "save" }), /has been closed/);
});
