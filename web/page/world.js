// The saga, the people, the map and the problems.

import { act, view } from "./api.js";
import { explain, fold, grouped, listPanel, loader, titled } from "./lists.js";
import { problem } from "./reasons.js";
import { make, segments, span } from "./story/dom.js";

/**
 * @typedef {{text: string, date: string}} SagaLine
 * @typedef {{
 *   id: string, name: string, job: string | null, at: {id: string, name: string} | null,
 *   going_to: string | null, is_player: boolean,
 * }} Person
 */

export const sagaPanel = () =>
  listPanel({
    query: () => ({ view: "saga" }),
    search: "Search the saga",
    empty: "Nothing has been written in the saga yet.",
    draw: (/** @type {SagaLine[]} */ lines) =>
      grouped(
        lines,
        ({ date }) => date,
        ({ date }) => [date],
        ({ text }) => make("p", { class: "chronicle", dir: "auto" }, text),
      ),
  });

/** @param {Person} person */
function placeHeading({ at }) {
  if (!at) return ["In no location"];
  const click = () => act({ action: "type", text: `teleport ${at.id}` });
  const button = { type: "button", "data-key": `go ${at.id}`, "aria-label": `Go there: ${at.name}`, click };
  return [at.name, make("button", button, "Go there")];
}

/** @param {Person} person */
function personRow({ id, name, job, going_to, is_player }) {
  const summary = [titled(name, going_to && `walking to ${going_to}`), span("faint", is_player ? "the player" : job)];
  return fold(`person ${id}`, summary, explain(id));
}

export const peoplePanel = () =>
  listPanel({
    query: () => ({ view: "people" }),
    search: "Name, job or location",
    empty: "Nobody lives in this world.",
    draw: (/** @type {Person[]} */ people) => grouped(people, ({ at }) => at?.id ?? "", placeHeading, personRow),
  });

export const problemsPanel = () =>
  listPanel({
    query: () => ({ view: "problems" }),
    search: "Search errors and warnings",
    empty: "Nothing is amiss.",
    draw: (/** @type {import("./api.js").Diagnostic[]} */ problems) => problems.map(problem),
  });

/** @returns {import("./lists.js").Panel} */
export function mapPanel() {
  let zones = false;
  const picture = make("img", { alt: "The map" });
  const box = make("div", { class: "rows map", tabindex: "0", role: "group", "aria-label": "Map" });
  const refresh = loader(box, async () => {
    /** @type {string | null} */
    const svg = await view({ view: "map", zones });
    if (svg === null) return [make("p", { class: "empty" }, "This world has no map.")];
    // As an image, an SVG runs nothing and fetches nothing.
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    return [picture];
  });
  const layers = segments("What the map shows", ["Explored", "All zones"], (position) => {
    zones = position === 1;
    refresh();
  });
  const zoom = segments("Size of the map", ["Fit", "Large"], (position) => {
    box.classList.toggle("large", position === 1);
    picture.scrollIntoView({ block: "center", inline: "center" });
  });
  return { parts: [make("div", { class: "controls" }, layers, zoom), box], refresh };
}
