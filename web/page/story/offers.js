// What the player can do between scenes: actions, status pages, exits, and the verbs of things.

import { fill, make, once, span } from "./dom.js";

/**
 * @typedef {{name: string, label: string, locked?: string}} ActionOffer
 * @typedef {{name: string, label: string}} StatusPage
 * @typedef {{name: string, line: string, locked?: string, to?: string}} ExitOffer
 * @typedef {{id: string, name: string, verbs: {verb: string, line: string}[]}} ThingOffer
 * @typedef {{name: string, exits: ExitOffer[], things: ThingOffer[]}} Surroundings
 * @typedef {(line: string, label: string) => unknown} Act takes what a player would type, and what the button read
 */

/**
 * A locked offer can be pressed too, and the story then says why not.
 * @param {{line: string, locked?: string}} offer
 * @param {() => unknown} press
 * @param {...import("./dom.js").Child} children
 */
function chip({ line, locked }, press, ...children) {
  const look = locked === undefined ? undefined : "locked";
  const attributes = { type: "button", class: look, title: locked, "data-key": line, click: once(press) };
  return make("button", attributes, ...children);
}

/**
 * @param {HTMLElement} box
 * @param {Act} act
 * @param {(page: string) => unknown} read
 * @returns {(actions: ActionOffer[], pages: StatusPage[]) => void}
 */
export function actionKeeper(box, act, read) {
  return (actions, pages) => {
    const deeds = actions.map(({ name, label, locked }) => chip({ line: name, locked }, () => act(name, label), label));
    const readings = pages.map(({ name, label }) =>
      make("button", { type: "button", class: "reading", "data-key": name, click: once(() => read(name)) }, label),
    );
    fill(box, [...deeds, ...readings]);
  };
}

/**
 * @param {HTMLElement} box
 * @param {Act} act
 * @returns {(place: Surroundings | null, words: import("./lines.js").Words) => void}
 */
export function placeKeeper(box, act) {
  let isUnfolded = false;
  /** @param {ThingOffer} thing */
  const thingRow = ({ name, verbs }) => {
    const chips = verbs.map((offer) => chip(offer, () => act(offer.line, `${name}: ${offer.verb}`), offer.verb));
    const row = { class: "thing", role: "group", "aria-label": name };
    return make("div", row, span("name", name), make("div", { class: "chips" }, ...chips));
  };
  return (place, words) => {
    isUnfolded = box.querySelector("details")?.open ?? isUnfolded;
    if (!place) return fill(box, []);
    const exits = place.exits.map((exit) =>
      chip(exit, () => act(exit.line, exit.name), exit.name, " ", span("faint", exit.to)),
    );
    const things = place.things.filter(({ verbs }) => verbs.length > 0).map(thingRow);
    const summary = make("summary", { "data-key": "things" }, words.things);
    fill(box, [
      make("div", { class: "chips" }, make("strong", {}, place.name), ...exits),
      things.length > 0 && make("details", { open: isUnfolded ? "" : undefined }, summary, ...things),
    ]);
  };
}
