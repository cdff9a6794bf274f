// What the browser keeps for this game. Storage may be full or forbidden, so nothing here throws.

import { edition } from "./edition.js";

/**
 * @typedef {{
 *   save: string, history?: unknown, version?: string,
 *   lines?: import("./client.js").StoryLine[], music?: unknown,
 *   date?: string, time?: number, name?: string,
 * }} Kept a place in the game, with the last lines that were read there
 */

// Many games can share a host, and untitled ones are told apart only by their address.
const PREFIX = `thorp ${JSON.stringify(edition.shelf ?? [location.pathname, edition.title])} `;

/** @param {string} name */
export function readText(name) {
  try {
    return localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} text
 * @returns whether it was kept
 */
export function writeText(name, text) {
  try {
    localStorage.setItem(PREFIX + name, text);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} start */
export function namesStarting(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length)).sort();
  } catch {
    return [];
  }
}

/**
 * Whatever cannot be read is taken for a save by itself, so that the engine says what is wrong with it.
 * @param {string} text
 * @returns {Kept}
 */
export function keptIn(text) {
  try {
    const kept = JSON.parse(text);
    if (typeof kept.save !== "string") return { save: text };
    const isLine = (/** @type {{event?: unknown} | null} */ line) => typeof line?.event === "string";
    return { ...kept, lines: Array.isArray(kept.lines) ? kept.lines.filter(isLine) : [] };
  } catch {
    return { save: text };
  }
}

/**
 * @param {string} name
 * @param {() => void} notice is called when another tab writes it
 */
export function watchShelf(name, notice) {
  addEventListener("storage", ({ key }) => key === PREFIX + name && notice());
}
