// The deck and the queue.

import { act } from "./api.js";
import { explain, fold, grouped, listPanel, titled } from "./lists.js";
import { obstacle, quoted, tree } from "./reasons.js";
import { make, once, segments, span } from "./story/dom.js";

/**
 * @typedef {keyof typeof STANDINGS} Standing
 * @typedef {{key: string, name: string, kind: string, standing: Standing, can_play: boolean, odds: number, why: import("./api.js").Reason}} Card
 * @typedef {{order: number, key: string, name: string, due: string, with: string[]}} Trigger
 */

const STANDINGS = { in: "In the deck", out: "Out of the deck", called: "Played only when called for" };

/** @param {{key: string, name: string}} script */
function playButton({ key, name }) {
  const click = once(() => act({ action: "start", script: key }));
  return make("button", { type: "button", "data-key": `play ${key}`, "aria-label": `Play ${name}`, click }, "Play");
}

/** @param {Card} card */
function cardRow(card) {
  const { key, name, kind, standing, odds, why } = card;
  const where = why.place ? `${why.place.file.split("/").at(-1)}:${why.place.line}` : "";
  const detail = standing === "out" ? quoted(obstacle(why) ?? where) : [`${kind} · ${where}`];
  const percent = odds.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2 });
  const summary = [span(`dot ${standing}`), titled(name, ...detail), standing === "in" && span("odds", percent)];
  return fold(
    `card ${key}`,
    summary,
    async () => [tree(why.children ?? [], why.place)],
    card.can_play && playButton(card),
  );
}

export function deckPanel() {
  /** @type {string | undefined} */
  let standing;
  const controls = segments("Scripts to list", ["All", "In", "Out", "Other"], (position) => {
    standing = Object.keys(STANDINGS)[position - 1];
    panel.refresh();
  });
  const panel = listPanel({
    query: () => ({ view: "deck", standing }),
    search: "Name, file or @tag",
    empty: "There is no such script now.",
    controls,
    draw: (/** @type {Card[]} */ cards, { counts }) => {
      controls.querySelectorAll(".count").forEach((label, position) => {
        label.textContent = counts?.[position - 1]?.toLocaleString("en") ?? "";
      });
      return grouped(
        cards,
        (card) => card.standing,
        (card) => [STANDINGS[card.standing]],
        cardRow,
      );
    },
  });
  return panel;
}

/** @param {Trigger} trigger */
function triggerRow({ order, key, name, due, with: carried }) {
  return fold(`trigger ${order}`, [span("dot queued"), titled(name, [due, ...carried].join(" · "))], explain(key));
}

export const queuePanel = () =>
  listPanel({
    query: () => ({ view: "queue" }),
    search: "Search the queue",
    empty: "Nothing is queued. A script that is triggered waits here.",
    draw: (/** @type {Trigger[]} */ triggers) => triggers.map(triggerRow),
  });
