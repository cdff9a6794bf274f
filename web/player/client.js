// Asks things of the engine's thread, which answers them in order.

import { edition } from "./edition.js";

/**
 * @typedef {{text: string, hint?: string, file?: string, line?: number}} Fault
 * @typedef {{move: "answer", line: string, question: number}
 *   | {move: "press" | "type", line: string}
 *   | {move: "wait_an_hour" | "wait_a_season" | "undo"}
 *   | {move: "speak", language: string}} Move
 * @typedef {{seed: number, language: string, save?: string, history?: unknown, has_lines?: boolean}} Bookmark
 * @typedef {"words" | "status" | "saga" | "map" | "report"} Query
 * @typedef {{call: "unpack"} & Pick<import("./edition.js").Edition, "engine" | "packed" | "files">
 *   | {call: "read", bookmark: Bookmark}
 *   | {call: "make", chosen: Move}
 *   | {call: "look_up", query: Query}} Request
 * @typedef {import("../page/story/lines.js").Line & {speaker?: string, face?: string} | {serial: number} & (
 *   | {event: "script", kind: string, picture?: string}
 *   | {event: "cue", cue: string, value: unknown}
 *   | {event: "error" | "warning"} & Fault
 * )} StoryLine with `face` as the name of the speaker's portrait
 * @typedef {{
 *   lines: StoryLine[], portraits: [string, string][], music: unknown,
 *   question: import("../page/story/question.js").Question | null, question_number: number | null,
 *   moment: {
 *     date: string, time: string, is_over: boolean, place: import("../page/story/offers.js").Surroundings | null,
 *     actions: import("../page/story/offers.js").ActionOffer[], pages: unknown[],
 *   },
 *   pace: {has_seasons: boolean, has_hours: boolean, waits_a_season: boolean},
 *   has_saga: boolean, has_map: boolean, can_undo: boolean, is_retold: boolean, wants_menu: boolean,
 *   save: string, history: unknown,
 * }} State
 */

export class Refusal extends Error {
  /**
   * @param {Fault[]} faults
   * @param {boolean} isLost whether the world in play has gone with it
   */
  constructor(faults, isLost) {
    super(faults[0]?.text);
    this.faults = faults;
    this.isLost = isLost;
  }
}

const thread = new Worker(URL.createObjectURL(new Blob([edition.worker], { type: "text/javascript" })));
/** @type {Promise<unknown>} */
let lastRequest = Promise.resolve();

/**
 * @template Reply
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
export function ask(request) {
  const send = () =>
    new Promise((resolve, reject) => {
      thread.onmessage = ({ data }) =>
        data.errors ? reject(new Refusal(data.errors, data.isLost)) : resolve(data.value);
      thread.onerror = ({ message }) => reject(new Refusal([{ text: message }], false));
      thread.postMessage(request);
    });
  const reply = lastRequest.then(send, send);
  lastRequest = reply;
  return reply;
}
