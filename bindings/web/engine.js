// Runs the WebAssembly engine. It reads no file and makes no request, so it works in any host.

/**
 * @typedef {import("./index.js").Diagnostic} Diagnostic
 * @typedef {import("./index.js").GameFile} GameFile
 * @typedef {{memory: WebAssembly.Memory, buffer: (length: number) => number, call: () => number}} Exports
 */

export class ThorpError extends Error {
  /** @param {Diagnostic[]} diagnostics */
  constructor(diagnostics) {
    const placed = (/** @type {Diagnostic} */ { file, line, text }) => (file ? `${file}:${line}: ${text}` : text);
    super(diagnostics.map(placed).join("\n"));
    this.name = "ThorpError";
    this.diagnostics = diagnostics;
  }
}

/** @param {Uint8Array<ArrayBuffer>} gzip */
export async function inflate(gzip) {
  const stream = new Blob([gzip]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** One game, with a memory of its own. */
export class Core {
  #exports;
  /** @type {ThorpError | undefined} */
  #loss;
  game = 0;
  /** @type {Diagnostic[]} */
  warnings = [];

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.#exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  }

  /**
   * @param {WebAssembly.Module} engine
   * @param {Iterable<GameFile>} files
   */
  static async load(engine, files) {
    const core = new Core(await WebAssembly.instantiate(engine));
    const entries = [];
    const contents = [];
    for (const { folder = "", path, content } of files) {
      const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
      if (!(bytes instanceof Uint8Array))
        throw new TypeError(`the content of ${path} must be a string or a Uint8Array`);
      entries.push({ folder, path, length: bytes.length });
      contents.push(bytes);
    }
    const { handle, warnings } = core.call({ call: "load", files: entries }, contents);
    core.game = handle;
    core.warnings = warnings;
    return core;
  }

  /** Whether the engine was stopped in the middle of its work, which leaves its memory unusable. */
  get isLost() {
    return this.#loss !== undefined;
  }

  /**
   * @param {object} request
   * @param {Uint8Array[]} [body]
   */
  call(request, body = []) {
    if (this.#loss) throw this.#loss;
    const pieces = [new TextEncoder().encode(`${JSON.stringify(request)}\n`), ...body];
    let reply;
    try {
      reply = this.#exchange(pieces);
    } catch (cause) {
      this.#loss = new ThorpError([lossOf(cause)]);
      throw this.#loss;
    }
    const { value, errors } = JSON.parse(reply);
    if (errors) throw new ThorpError(errors);
    return value;
  }

  /** @param {Uint8Array[]} pieces */
  #exchange(pieces) {
    const { memory, buffer, call } = this.#exports;
    const view = (/** @type {number} */ length) => {
      // Asking for room may replace `memory.buffer`, and an address above 2 GiB comes as negative.
      const address = buffer(length) >>> 0;
      return new Uint8Array(memory.buffer, address, length);
    };
    const request = view(pieces.reduce((length, piece) => length + piece.length, 0));
    let offset = 0;
    for (const piece of pieces) {
      request.set(piece, offset);
      offset += piece.length;
    }
    return new TextDecoder().decode(view(call()));
  }
}

/**
 * @param {unknown} cause
 * @returns {Diagnostic}
 */
function lossOf(cause) {
  const again = "load the game again, and open its last save";
  if (cause instanceof WebAssembly.RuntimeError) {
    return { text: `the engine ran out of memory, or met a bug in Thorp (${cause.message})`, hint: again };
  }
  return {
    text: "calls are nested more deeply than JavaScript's stack allows",
    hint: again,
    code: "limit",
  };
}
