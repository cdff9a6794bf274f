// Explanations and errors.

import { make, span } from "./story/dom.js";

/**
 * @typedef {import("./api.js").Reason} Reason
 * @typedef {import("./api.js").Place} Place
 */

/**
 * @param {Reason[]} reasons
 * @param {Place} [outer] a place is left out where it is the same line as this
 * @returns {HTMLElement}
 */
export function tree(reasons, outer) {
  const items = reasons.map(({ text, holds, place, children }) => {
    const mark = make("span", {
      class: `mark ${holds ? "yes" : "no"}`,
      role: "img",
      "aria-label": holds ? "holds:" : "fails:",
    });
    const isNew = place && (place.file !== outer?.file || place.line !== outer.line);
    const where =
      isNew && make("span", { class: "where", title: place.file }, `${place.file.split("/").at(-1)}:${place.line}`);
    const line = make("p", {}, holds === undefined ? span("mark") : mark, span("text", ...quoted(text), " ", where));
    return make("li", {}, line, children && tree(children, place ?? outer));
  });
  return make("ul", { class: "tree" }, ...items);
}

/**
 * The first thing that fails, for a row with room for one line.
 * @param {Reason} reason
 * @returns {string | undefined}
 */
export function obstacle({ children }) {
  const failed = children?.find(({ holds }) => holds === false);
  return failed && `✗ ${deepest(failed).text}`;
}

/**
 * Goes down for as long as one part alone is to blame.
 * @param {Reason} reason
 * @returns {Reason}
 */
function deepest(reason) {
  const [failed, other] = reason.children?.filter(({ holds }) => holds === false) ?? [];
  return failed && !other ? deepest(failed) : reason;
}

/** @param {import("./api.js").Diagnostic} diagnostic */
export function problem({ text, hint, is_warning, code, file, line, column, source, related }) {
  const notes = (related ?? []).map((note) => `${note.text}, at ${note.file}:${note.line}`);
  return make(
    "article",
    { class: is_warning ? "problem warning" : "problem" },
    make("p", {}, span("kind", is_warning ? (code ?? "warning") : "error"), ...quoted(text)),
    source !== undefined && make("pre", {}, span("where", `${file}:${line}:${column}`), source.trim()),
    ...[hint, ...notes].map((note) => note && make("p", { class: "hint" }, ...quoted(note))),
  );
}

/**
 * Sets what a message has in backquotes as code.
 * @param {string} text
 */
export const quoted = (text) => text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? make("code", {}, piece) : piece));
