// Holds the engine on a thread of its own, so that long work does not freeze the page.

import { Core, inflate, ThorpError } from "../../bindings/web/engine.js";

/** @type {() => Promise<Core>} */
let loadCore;
/** @type {Core} */
let core;
let reading = 0;

/** @param {string} base64 */
function bytesOf(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at += 1) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/** @param {Pick<import("./edition.js").Edition, "engine" | "packed" | "files">} edition */
async function unpack({ engine, packed, files }) {
  const compiled = await WebAssembly.compile(await inflate(bytesOf(engine)));
  const bytes = await inflate(bytesOf(packed));
  let end = 0;
  const contents = files.map(({ folder, path, length }) => {
    end += length;
    return { folder, path, content: bytes.subarray(end - length, end) };
  });
  loadCore = () => Core.load(compiled, contents);
  core = await loadCore();
}

/** @param {import("./client.js").Request} request */
async function carryOut(request) {
  if (request.call === "unpack") return unpack(request);
  if (request.call !== "read") return core.call({ ...request, reading });
  // A bookmark that cannot be opened leaves the reading as it was.
  const { handle, state } = core.call({ ...request, game: core.game });
  core.call({ call: "close", handle: reading });
  reading = handle;
  return state;
}

self.addEventListener("message", async ({ data }) => {
  try {
    self.postMessage({ value: await carryOut(data) });
  } catch (error) {
    const isLost = core?.isLost;
    if (isLost) {
      core = await loadCore();
      reading = 0;
    }
    self.postMessage({ errors: error instanceof ThorpError ? error.diagnostics : [{ text: String(error) }], isLost });
  }
});
