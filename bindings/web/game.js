// The package's API. index.d.ts describes it.

import { Core, inflate } from "./engine.js";

/**
 * @param {() => Promise<Uint8Array<ArrayBuffer>>} readEngine
 * @returns {typeof import("./index.js").loadGame}
 */
export function loader(readEngine) {
  /** @type {WebAssembly.Module | undefined} */
  let engine;
  return async (files) => {
    engine ??= await WebAssembly.compile(await inflate(await readEngine()));
    const core = await Core.load(engine, files);
    return { warnings: core.warnings, open: (options) => open(core, options) };
  };
}

/**
 * @param {Core} core
 * @param {import("./index.js").Options} given
 * @returns {import("./index.js").Playthrough}
 */
function open(core, { save, ...options } = {}) {
  const { handle } = core.call({ call: "open", game: core.game, options, save });
  return {
    send(command) {
      const line = new TextEncoder().encode(JSON.stringify(command));
      return core.call({ call: "send", playthrough: handle }, [line]);
    },
    close() {
      if (!core.isLost) core.call({ call: "close", handle });
    },
  };
}
