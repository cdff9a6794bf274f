// The story so far, and the ways to act below it.

import { act } from "./api.js";
import { emphasised, fill, make, part, span } from "./dom.js";
import { problem } from "./reasons.js";

/** @typedef {import("./api.js").Line} Line */

/** @type {Map<string, HTMLElement>} */
let shown = new Map();

/**
 * Lines that are there already stay, so that a screen reader speaks only the new ones.
 * @param {Line[]} lines
 */
export function showLines(lines) {
  // A line that the saga records is shown once, with a mark.
  const isRecord = (/** @type {number} */ at) => {
    const [before, line] = [lines[at - 1], lines[at]];
    return line?.event === "saga" && before?.event === "text" && before.text === line.text;
  };
  const before = shown;
  shown = new Map();
  lines.forEach((line, at) => {
    const key = JSON.stringify(line);
    if (!isRecord(at)) shown.set(key, before.get(key) ?? draw(line, isRecord(at + 1)));
  });
  for (const [key, element] of before) if (!shown.has(key)) element.remove();
  const fresh = [...shown.values()].filter((element) => !element.isConnected);
  part("lines").append(...fresh);
  if (fresh.length === 0 && before.size === shown.size) return;
  const scroller = part("scroller");
  const isContinued = fresh.length < shown.size;
  scroller.scrollTop = isContinued && fresh[0] ? fresh[0].offsetTop - 24 : scroller.scrollHeight;
}

/**
 * @param {Line} line
 * @param {boolean} isInSaga
 * @returns {HTMLElement}
 */
function draw(line, isInSaga) {
  switch (line.event) {
    case "script":
      return make("h2", { class: "heading" }, span("kind", line.kind), span("name", line.name));
    case "text":
      return make(
        "p",
        { class: "prose", dir: "auto" },
        line.speaker_name && span("speaker", `${line.speaker_name}: `),
        ...emphasised(line.text, line.parts),
        ...(line.tags ?? []).map((tag) => span("line-tag", `@${tag}`)),
        isInSaga && span("recorded", "saga"),
      );
    case "status": {
      const lines = line.lines.map((text, at) => make("p", { dir: "auto" }, ...emphasised(text, line.parts?.[at])));
      return make("section", { class: "status", "aria-label": line.label }, make("h3", {}, line.label), ...lines);
    }
    case "over":
      return make("p", { class: "over" }, "The end", span("faint", line.ending));
    case "saga":
      return make("p", { class: "aside" }, span("kind", "saga"), line.text);
    case "message":
      return make("p", { class: styleOf(line.text) }, line.text);
    case "echo":
    case "note":
      return make("p", { class: line.event }, line.text);
    case "cue":
      return make("p", { class: "aside" }, span("kind", line.cue), String(line.value));
    case "contest": {
      const margin = Math.abs(line.margin).toLocaleString("en");
      const outcome = span(`kind ${line.won ? "yes" : "no"}`, line.won ? "won" : "lost");
      return make(
        "p",
        { class: "aside" },
        outcome,
        `${line.who}: ${line.skill} against ${line.opposition}, by ${margin}`,
      );
    }
    default:
      return problem(line);
  }
}

/** @param {string} message */
function styleOf(message) {
  // The builder's tables and trees are laid out with spaces, and a location's description starts with its name.
  if (/\S {2}|^[✓✗└├]/m.test(message)) return "table";
  return /^[^.!?:\n]{1,50}\n/.test(message) ? "prose message located" : "prose message";
}

/** Keeps the last lines in sight when the dock or the window takes some of their room. */
export function holdLastLines() {
  const scroller = part("scroller");
  let height = scroller.clientHeight;
  new ResizeObserver(() => {
    if (scroller.scrollHeight - scroller.scrollTop - height < 8) scroller.scrollTop = scroller.scrollHeight;
    height = scroller.clientHeight;
  }).observe(scroller);
}

/**
 * A locked action can be pressed too, and the story then says why not.
 * @param {import("./api.js").State["actions"]} actions
 * @param {import("./api.js").State["pages"]} pages
 */
export function showActions(actions, pages) {
  const deeds = actions.map(({ name, label, locked }) => {
    const click = () => act({ action: "act", text: name });
    const look = locked === undefined ? undefined : "locked";
    return make("button", { type: "button", class: look, title: locked, "data-key": name, click }, label);
  });
  const readings = pages.map(({ name, label }) => {
    const click = () => act({ action: "status", name });
    return make("button", { type: "button", class: "reading", "data-key": name, click }, label);
  });
  fill(part("actions"), [...deeds, ...readings]);
}

/** @param {import("./api.js").Surroundings | null} place */
export function showPlace(place) {
  /** @type {(text: string, ...more: import("./dom.js").Child[]) => HTMLElement} */
  const chip = (text, ...more) =>
    make("button", { type: "button", "data-key": text, click: () => act({ action: "act", text }) }, text, ...more);
  if (!place) return fill(part("place"), []);
  const open = part("place").querySelector("details")?.open ? "" : undefined;
  const summary = make("summary", { "data-key": "deeds" }, "Things to do");
  const deeds = make("div", { class: "chips" }, ...place.deeds.map((deed) => chip(deed)));
  const exits = place.exits.map(({ name, to }) => chip(name, " ", span("faint", to)));
  fill(part("place"), [
    make("div", { class: "chips" }, make("strong", {}, place.name), ...exits),
    place.deeds.length > 0 && make("details", { open }, summary, deeds),
  ]);
}

export function listenForCommands() {
  const input = /** @type {HTMLInputElement} */ (part("line"));
  /** @type {string[]} */
  const history = [];
  let position = 0;
  part("command").addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim() === "") return;
    position = history.push(input.value);
    act({ action: "type", text: input.value });
    input.value = "";
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    position = Math.max(0, Math.min(history.length, position + (event.key === "ArrowUp" ? -1 : 1)));
    input.value = history[position] ?? "";
  });
}
