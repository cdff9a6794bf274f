// The story so far. Nothing in this folder knows where a story comes from, so any page can show one with it.

import { emphasised, make, portrait, span } from "./dom.js";

/**
 * @typedef {import("./dom.js").TextPart} TextPart
 * @typedef {{serial: number} & (
 *   | {event: "text", text: string, speaker_name?: string, portrait?: string, tags?: string[], parts?: TextPart[]}
 *   | {event: "message" | "saga" | "echo", text: string}
 *   | {event: "status", label: string, lines: string[], parts?: TextPart[][]}
 *   | {event: "over", ending: string}
 * )} Line what a player reads
 * @typedef {Record<string, string>} Words the page's labels in the reader's language, from the phrasebook
 */

/**
 * Keeps a box filled with lines. Those that are there already stay, so that a screen reader speaks only the new ones.
 * @param {HTMLElement} box
 * @param {HTMLElement} scroller
 * @returns {(lines: {key: string, draw: () => HTMLElement}[]) => void}
 */
export function lineKeeper(box, scroller) {
  /** @type {Map<string, HTMLElement>} */
  let shown = new Map();
  holdLastLines(scroller);
  return (lines) => {
    const before = shown;
    shown = new Map(lines.map(({ key, draw }) => [key, before.get(key) ?? draw()]));
    for (const [key, element] of before) if (!shown.has(key)) element.remove();
    const elements = [...shown.values()];
    const lastKept = elements.findLastIndex((element) => element.isConnected);
    const isSame = before.size === shown.size && elements.every((element) => element.isConnected);
    let next = box.firstElementChild;
    for (const element of elements) {
      if (element === next) next = next.nextElementSibling;
      else box.insertBefore(element, next);
    }
    if (isSame) return;
    const firstNew = lastKept >= 0 && elements[lastKept + 1];
    scroller.scrollTop = firstNew ? firstNew.offsetTop - 24 : scroller.scrollHeight;
  };
}

/**
 * @param {Line} line
 * @param {Words} words
 * @returns {HTMLElement}
 */
export function drawLine(line, words) {
  switch (line.event) {
    case "text": {
      const speaker = line.speaker_name && span("speaker", `${line.speaker_name}: `);
      const said = [portrait(line.portrait), speaker, ...emphasised(line.text, line.parts)];
      return make(
        "p",
        { class: speaker ? "prose speech" : "prose", dir: "auto", "data-tags": line.tags?.join(" ") },
        ...said,
      );
    }
    case "status": {
      const lines = line.lines.map((text, at) => make("p", { dir: "auto" }, ...emphasised(text, line.parts?.[at])));
      return make("section", { class: "status", "aria-label": line.label }, make("h2", {}, line.label), ...lines);
    }
    case "over":
      return make("p", { class: "over" }, words.the_end);
    case "saga":
      return make("p", { class: "aside" }, span("kind", words.saga), line.text);
    case "echo":
      return make("p", { class: "echo", dir: "auto" }, line.text);
    case "message": {
      // A location's description starts with its name.
      const isLocation = /^[^.!?:\n]{1,50}\n/.test(line.text);
      return make("p", { class: `prose message${isLocation ? " located" : ""}`, dir: "auto" }, line.text);
    }
  }
}

/**
 * Keeps the last lines in sight when something takes some of their room.
 * @param {HTMLElement} scroller
 */
function holdLastLines(scroller) {
  let { clientHeight, scrollHeight, clientWidth: width } = scroller;
  const observer = new ResizeObserver(() => {
    const hasResized = scroller.clientHeight !== clientHeight || scroller.clientWidth !== width;
    if (hasResized && scrollHeight - scroller.scrollTop - clientHeight < 8) scroller.scrollTop = scroller.scrollHeight;
    ({ clientHeight, scrollHeight, clientWidth: width } = scroller);
  });
  for (const element of [scroller, ...scroller.children]) observer.observe(element);
}
