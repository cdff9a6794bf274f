// The only file that talks to the server. The types are those of src/tools/workbench.

/**
 * @typedef {{file: string, line: number, column: number, source: string}} Place
 * @typedef {{text: string, hint?: string, is_warning?: boolean, code?: string, related?: Diagnostic[]} & Partial<Place>} Diagnostic
 * @typedef {{text: string, holds?: boolean, place?: Place, children?: Reason[]}} Reason
 * @typedef {import("./story/lines.js").Line | {serial: number} & (
 *   | {event: "script", name: string, kind: string, picture?: string}
 *   | {event: "note", text: string}
 *   | {event: "cue", cue: string, value: unknown}
 *   | {event: "contest", who: string, skill: string, opposition: string, won: boolean, margin: number}
 *   | ({event: "warning"} & Diagnostic)
 *   | ({event: "error"} & Diagnostic)
 * )} Line
 * @typedef {{session: number, revision: number}} Version
 * @typedef {Version & {
 *   title: string, has_begun: boolean, date: string, day: number, time: string,
 *   lines: Line[], words: import("./story/lines.js").Words,
 *   question: import("./story/question.js").Question | null, question_number: number | null,
 *   place: import("./story/offers.js").Surroundings | null,
 *   actions: import("./story/offers.js").ActionOffer[], pages: import("./story/offers.js").StatusPage[],
 *   is_over: boolean, can_undo: boolean, errors: number, warnings: number,
 * }} State
 * @typedef {{action: "answer", value: string | number | boolean, question: number}
 *   | {action: "type", text: string, question?: number}
 *   | {action: "act", text: string, label: string}
 *   | {action: "wait", span: string}
 *   | {action: "start", script: string}
 *   | {action: "set", owner: string | null, name: string, to: {text: string} | {expression: string}, is_new?: boolean}
 *   | {action: "status", name: string}
 *   | {action: "undo"}} Action
 * @typedef {{wasHeard: boolean, refusal: Diagnostic[]}} Outcome
 * @typedef {"answering" | "silent" | "stopped"} Contact
 * @typedef {{
 *   state: (state: State) => void, refusal: (diagnostics: Diagnostic[]) => void, contact: (contact: Contact) => void,
 * }} Listener
 */

const POLL_MILLISECONDS = 300;
const PATIENCE_MILLISECONDS = 3000;
const UNHEARD = { text: "The workbench did not answer, so that was not done." };

class Refusal extends Error {
  /** @param {Diagnostic[]} diagnostics */
  constructor(diagnostics) {
    super(diagnostics[0]?.text);
    this.diagnostics = diagnostics;
  }
}

/** @type {Listener} */
let listener;
/** @type {Version | undefined} */
let shown;
/** @type {Contact} */
let contact = "answering";
/**
 * Changes and polls go one at a time, in the order in which they were asked for, so no state overtakes another.
 * @type {Promise<unknown>}
 */
let lastInLine = Promise.resolve();

/**
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const done = lastInLine.then(work);
  lastInLine = done.catch(() => {});
  return done;
}

/** @param {Contact} now */
function setContact(now) {
  if (now === contact) return;
  contact = now;
  listener.contact(now);
}

/**
 * @template T
 * @param {string | object} body
 * @returns {Promise<T>}
 */
async function call(body) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const patience = setTimeout(() => setContact("silent"), PATIENCE_MILLISECONDS);
  const response = await fetch("api", request).catch(() => undefined);
  clearTimeout(patience);
  setContact(response ? "answering" : "stopped");
  if (!response) {
    // Whatever a view failed to load is asked for again with the next state.
    shown = undefined;
    throw new Refusal([UNHEARD]);
  }
  if (response.ok) return response.json();
  throw new Refusal(response.status === 422 ? await response.json() : [{ text: await response.text() }]);
}

/** @param {State} state */
function show(state) {
  shown = state;
  listener.state(state);
}

/**
 * Leaves it to the caller to show a refusal.
 * @param {string | object} body
 * @returns {Promise<Outcome>}
 */
function change(body) {
  const session = shown?.session;
  return inTurn(async () => {
    // It was meant for a playthrough that is gone.
    if (!shown || shown.session !== session) return { wasHeard: false, refusal: [UNHEARD] };
    document.body.setAttribute("aria-busy", "true");
    try {
      listener.refusal([]);
      show(await call(body));
      return { wasHeard: true, refusal: [] };
    } catch (error) {
      const refusal = diagnosticsOf(error);
      return { wasHeard: !refusal.includes(UNHEARD), refusal };
    } finally {
      document.body.removeAttribute("aria-busy");
    }
  });
}

/** @param {Outcome} outcome */
function report(outcome) {
  listener.refusal(outcome.refusal);
  return outcome;
}

/** @param {Action} action */
export const tryTo = (action) => change({ act: action });

/** @param {Action} action */
export const act = (action) => tryTo(action).then(report);

export const restart = () => change("restart").then(report);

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

async function poll() {
  const { session, revision } = /** @type {Version} */ (await call("version"));
  if (session !== shown?.session || revision !== shown.revision) show(await call("state"));
}

/**
 * Shows the state now, and again whenever a saved file or another tab has changed it.
 * @param {Listener} page
 */
export async function follow(page) {
  listener = page;
  for (;;) {
    await inTurn(poll).catch((error) => {
      if (contact === "answering") page.refusal(diagnosticsOf(error));
    });
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}
