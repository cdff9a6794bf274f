// The only file that talks to the server. The types are those of src/tools/workbench.

/**
 * @typedef {{file: string, line: number, column: number, source: string}} Place
 * @typedef {{text: string, hint?: string, is_warning?: boolean, code?: string, related?: Diagnostic[]} & Partial<Place>} Diagnostic
 * @typedef {{text: string, holds?: boolean, place?: Place, children?: Reason[]}} Reason
 * @typedef {{text: string, emphasis?: boolean, strong?: boolean}} TextPart
 * @typedef {{serial: number} & (
 *   | {event: "script", name: string, kind: string, picture?: string}
 *   | {event: "text", text: string, speaker_name?: string, tags?: string[], parts?: TextPart[]}
 *   | {event: "message" | "saga" | "echo" | "note", text: string}
 *   | {event: "status", label: string, lines: string[], parts?: TextPart[][]}
 *   | {event: "over", ending: string}
 *   | {event: "cue", cue: string, value: unknown}
 *   | {event: "contest", who: string, skill: string, opposition: string, won: boolean, margin: number}
 *   | ({event: "warning" | "error"} & Diagnostic)
 * )} Line
 * @typedef {{number: number, label: string, locked?: string, parts?: TextPart[]}} Choice
 * @typedef {{name: string, text: string, recommends: number[], parts?: TextPart[]}} Advice
 * @typedef {{event: "menu", responses: Choice[], advice: Advice[]}
 *   | {event: "choose_yes_no", prompt: string}
 *   | {event: "choose_name", prompt: string, default: string}
 *   | {event: "choose_number", prompt: string, min: number, max: number}
 *   | {event: "choose_from", prompt: string, options: string[]}} Question
 * @typedef {{name: string, exits: {name: string, to: string}[], deeds: string[]}} Surroundings
 * @typedef {{
 *   revision: number, title: string, year: number, season: string, day: number, time: string,
 *   lines: Line[], question: Question | null, place: Surroundings | null,
 *   actions: {name: string, label: string, locked?: string}[], pages: {name: string, label: string}[],
 *   is_over: boolean, can_undo: boolean, errors: number, warnings: number,
 * }} State
 * @typedef {{action: "answer", value: string | number | boolean}
 *   | {action: "type" | "act", text: string}
 *   | {action: "wait", span: string}
 *   | {action: "start", script: string}
 *   | {action: "set", owner: string | null, name: string, to: {text: string} | {expression: string}}
 *   | {action: "status", name: string}
 *   | {action: "undo"}} Action
 * @typedef {{state: (state: State) => void, refusal: (diagnostics: Diagnostic[]) => void, silence: () => void}} Listener
 */

const POLL_MILLISECONDS = 300;

class Refusal extends Error {
  /** @param {Diagnostic[]} diagnostics */
  constructor(diagnostics) {
    super(diagnostics[0]?.text);
    this.diagnostics = diagnostics;
  }
}

/** @type {Listener} */
let listener;
/** @type {number | undefined} */
let shownRevision;
/** Changes go one at a time, in the order in which they were asked for. */
let lastChange = Promise.resolve(true);

/**
 * @template T
 * @param {string | object} body
 * @returns {Promise<T>}
 */
async function call(body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("api", { method: "POST", headers, body: JSON.stringify(body) });
  if (response.ok) return response.json();
  throw new Refusal(response.status === 422 ? await response.json() : [{ text: await response.text() }]);
}

/** @param {State} state */
function show(state) {
  shownRevision = state.revision;
  listener.state(state);
}

/**
 * @param {string | object} body
 * @returns {Promise<boolean>} whether it was carried out
 */
function change(body) {
  lastChange = lastChange.then(async () => {
    document.body.setAttribute("aria-busy", "true");
    try {
      listener.refusal([]);
      show(await call(body));
      return true;
    } catch (error) {
      listener.refusal(diagnosticsOf(error));
      return false;
    } finally {
      document.body.removeAttribute("aria-busy");
    }
  });
  return lastChange;
}

/** @param {Action} action */
export const act = (action) => change({ act: action });

export const restart = () => change("restart");

/**
 * @template T
 * @param {{view: string} & Record<string, unknown>} query
 * @returns {Promise<T>}
 */
export const view = (query) => call({ view: query });

/**
 * @param {unknown} error
 * @returns {Diagnostic[]}
 */
export const diagnosticsOf = (error) => (error instanceof Refusal ? error.diagnostics : [{ text: String(error) }]);

/**
 * Shows the state now, and again whenever a saved file or another tab has changed it.
 * @param {Listener} page
 */
export async function follow(page) {
  listener = page;
  for (;;) {
    try {
      await lastChange;
      if ((await call("revision")) !== shownRevision) {
        const state = /** @type {State} */ (await call("state"));
        if (state.revision > (shownRevision ?? -1)) show(state);
        else shownRevision = undefined;
      }
    } catch {
      shownRevision = undefined;
      page.silence();
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}
