// The npm package, as somebody else would install it. It runs the example of the embedding guide.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { compile } from "json-schema-to-typescript";
import { build, createServer, preview } from "vite";
import { launch, project, scratchFolder } from "./support.js";

const root = scratchFolder({ after });
/** @param {string[]} command */
const run = (...[program = "", ...words]) =>
  execFileSync(program, words, { cwd: root, encoding: "utf8", stdio: "pipe" });

const guide = readFileSync(join(project, "docs/embedding.md"), "utf8");
const example = /```js\n([^`]*)```/.exec(guide)?.[1] ?? "";
const PRINTED = "Riders are at the ford.\nYou wade in.\n";
writeFileSync(join(root, "package.json"), '{"type": "module"}');
writeFileSync(join(root, "main.js"), example);
writeFileSync(join(root, "index.html"), '<script type="module" src="/main.js"></script>');
const archive = run("npm", "pack", "--silent", join(project, "bindings/web")).trim();
run("npm", "install", "--offline", "--no-audit", archive);

test("it plays a scene in Node.js", () => assert.equal(run(process.execPath, "main.js"), PRINTED));

test("its types take the example, and refuse a command that there is not", () => {
  const check = () =>
    run(join(project, "web/node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "main.ts");
  writeFileSync(join(root, "main.ts"), example);
  check();
  writeFileSync(join(root, "main.ts"), `${example}\nplay.send({ command: "rnu", script: "ford" });`);
  assert.throws(check, { stdout: /"rnu"/ });
});

for (const isBuilt of [false, true]) {
  test(`it plays a scene in a page that Vite ${isBuilt ? "has built" : "serves"}`, async (t) => {
    const host = { host: "127.0.0.1" };
    const config = { root, logLevel: /** @type {const} */ ("error"), server: host, preview: host };
    if (isBuilt) await build(config);
    const server = isBuilt ? await preview(config) : await (await createServer(config)).listen();
    const browser = await launch();
    t.after(() => Promise.all([browser.close(), server.close()]));
    const page = await browser.newPage();
    let printed = "";
    page.on("console", (message) => {
      if (message.type() === "log") printed += `${message.text()}\n`;
    });
    const last = page.waitForEvent("console", (message) => message.text().includes("wade"));
    await page.goto(server.resolvedUrls?.local[0] ?? "");
    await last;
    assert.equal(printed, PRINTED);
  });
}

test("the types of commands and events are those of the protocol's schema", async () => {
  const schema = JSON.parse(readFileSync(join(project, "docs/protocol.schema.json"), "utf8"));
  // The generator would take the fields beside a `$ref` in place of those that it refers to.
  for (const variant of [...schema.$defs.Event.oneOf, ...schema.$defs.Command.oneOf].filter(({ $ref }) => $ref)) {
    const { properties, required } = schema.$defs[variant.$ref.split("/").at(-1)];
    Object.assign(variant.properties, properties);
    variant.required.push(...required);
    delete variant.$ref;
  }
  const bannerComment = "// Generated from docs/protocol.schema.json by `UPDATE_DOCS=1 npm test` in web/.";
  const types = await compile(schema, "Protocol", { bannerComment, additionalProperties: false });
  const path = join(project, "bindings/web/protocol.d.ts");
  if (process.env.UPDATE_DOCS) writeFileSync(path, types);
  assert.equal(readFileSync(path, "utf8"), types);
});
