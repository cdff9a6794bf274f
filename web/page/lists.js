// What the views share: a list that is searched and lengthened on the server, and rows that unfold.

import { diagnosticsOf, view } from "./api.js";
import { problem, tree } from "./reasons.js";
import { fill, make, span } from "./story/dom.js";

/**
 * @typedef {import("./story/dom.js").Child} Child
 * @typedef {{summary: Child[], load: () => Promise<Child[]>, button?: HTMLElement | false}} FoldParts
 * @typedef {{parts: HTMLElement[], refresh: () => Promise<void>}} Panel
 */

const PAGE = 60;

/**
 * The rows that are unfolded. They are used again when their list is drawn again, so that nothing jumps or loses focus.
 * @type {Map<string, {row: HTMLElement, update: (parts: FoldParts) => void}>}
 */
const unfolded = new Map();

/**
 * Fills a box with what the latest of its requests gives.
 * @param {HTMLElement} box
 * @param {() => Promise<Child[]>} load
 */
export function loader(box, load) {
  let latest = 0;
  return async () => {
    const own = ++latest;
    const children = await load().catch((error) => diagnosticsOf(error).map(problem));
    if (own === latest) fill(box, children);
  };
}

/**
 * @template Row
 * @param {{
 *   query: () => {view: string}, search: string, empty: string, controls?: HTMLElement,
 *   draw: (rows: Row[], page: {counts?: number[]}) => Child[],
 * }} list
 * @returns {Panel}
 */
export function listPanel({ query, search, empty, controls, draw }) {
  let limit = PAGE;
  const box = make("div", { class: "rows", tabindex: "-1" });
  const input = make("input", { type: "search", "aria-label": search, placeholder: search, spellcheck: "false" });
  const refresh = loader(box, async () => {
    /** @type {{total: number, rows: Row[], counts?: number[]}} */
    const page = await view({ ...query(), search: input.value, limit });
    const rest = page.total - page.rows.length;
    const more = { type: "button", class: "more", "data-key": "more", click: () => refreshWith(limit + 3 * PAGE) };
    return [
      ...draw(page.rows, page),
      page.total === 0 && make("p", { class: "empty" }, input.value ? "Nothing fits that search." : empty),
      rest > 0 && make("button", more, `Show more of the other ${rest.toLocaleString("en")}`),
    ];
  });
  /** @param {number} rows */
  const refreshWith = (rows) => {
    limit = rows;
    return refresh();
  };
  let pause = 0;
  input.addEventListener("input", () => {
    clearTimeout(pause);
    pause = window.setTimeout(() => refreshWith(PAGE), 100);
  });
  return { parts: [make("div", { class: "controls" }, input, controls), box], refresh };
}

/**
 * A row that unfolds. What it holds is loaded only then.
 * @param {string} key
 * @param {Child[]} summary
 * @param {() => Promise<Child[]>} load
 * @param {HTMLElement | false} [button]
 */
export function fold(key, summary, load, button) {
  const open = unfolded.get(key);
  open?.update({ summary, load, button });
  if (open) return open.row;
  let latestLoad = load;
  const heading = make("summary", { "data-key": key }, ...summary);
  const body = make("div", { class: "body", tabindex: "-1" });
  const details = make("details", {}, heading, body);
  const row = make("div", { class: "fold" }, details, button);
  const refresh = loader(body, () => latestLoad());
  /** @param {FoldParts} parts */
  const update = (parts) => {
    latestLoad = parts.load;
    fill(heading, parts.summary);
    fill(row, [details, parts.button]);
    refresh();
  };
  details.addEventListener("toggle", () => {
    if (!details.open) return unfolded.delete(key);
    unfolded.set(key, { row, update });
    return refresh();
  });
  return row;
}

/** @param {string} subject */
export const explain = (subject) => async () => [tree(await view({ view: "why", subject }))];

/**
 * A row's name, over a fainter line.
 * @param {string} name
 * @param {...Child} detail
 */
export const titled = (name, ...detail) => span("titled", span("name", name), span("detail", ...detail));

/**
 * Rows, with a heading wherever their group changes.
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => string} groupOf
 * @param {(row: Row) => Child[]} heading
 * @param {(row: Row) => Child} draw
 */
export function grouped(rows, groupOf, heading, draw) {
  return rows.flatMap((row, at) => {
    const before = rows[at - 1];
    return [(!before || groupOf(before) !== groupOf(row)) && make("h3", {}, ...heading(row)), draw(row)];
  });
}
