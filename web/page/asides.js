// What a writer sees in the story and a player does not: headings, cues, contests, tags, notes and faults.

import { problem, quoted } from "./reasons.js";
import { make, span } from "./story/dom.js";
import { drawLine } from "./story/lines.js";

/**
 * @typedef {import("./api.js").Line} Line
 * @typedef {import("./story/lines.js").Words} Words
 */

/** @param {import("./api.js").State} state */
export function linesOf({ session, lines, words }) {
  // A line that the saga records is shown once, with a mark.
  const isRecord = (/** @type {number} */ at) => {
    const [before, line] = [lines[at - 1], lines[at]];
    return line?.event === "saga" && before?.event === "text" && before.text === line.text;
  };
  return lines.flatMap((line, at) =>
    isRecord(at) ? [] : { key: `${session} ${line.serial}`, draw: () => draw(line, words, isRecord(at + 1)) },
  );
}

/**
 * @param {Line} line
 * @param {Words} words
 * @param {boolean} isInSaga
 * @returns {HTMLElement}
 */
function draw(line, words, isInSaga) {
  switch (line.event) {
    case "script":
      return make("h2", { class: "heading" }, span("kind", line.kind), span("name", line.name));
    case "note":
      return make("p", { class: "note" }, span("", ...quoted(line.text)));
    case "cue":
      return make("p", { class: "aside" }, span("kind", line.cue), String(line.value));
    case "contest": {
      const margin = Math.abs(line.margin).toLocaleString("en");
      const outcome = span(`kind ${line.won ? "yes" : "no"}`, line.won ? "won" : "lost");
      const account = `${line.who}: ${line.skill} against ${line.opposition}, by ${margin}`;
      return make("p", { class: "aside" }, outcome, account);
    }
    case "warning":
    case "error":
      return problem(line);
  }
  // The builder's tables and trees are laid out with spaces.
  if (line.event === "message" && /\S {2}|^[✓✗└├]/m.test(line.text)) return table(line.text);
  const element = drawLine(line, words);
  if (line.event === "text") element.append(...(line.tags ?? []).map((tag) => span("line-tag", `@${tag}`)));
  if (line.event === "over") element.append(span("faint", line.ending));
  if (isInSaga) element.append(span("recorded", "saga"));
  return element;
}

/** @param {string} text */
function table(text) {
  const rows = text.split("\n");
  const element = make("p", { class: "table" }, ...rows.map((row) => span("", row)));
  const rule = rows.find((row) => /^─+( +─+)+$/.test(row));
  if (rule) element.style.setProperty("--last-column", `${rule.lastIndexOf(" ") + 1}ch`);
  return element;
}
