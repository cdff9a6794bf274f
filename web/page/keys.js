// Single keys, which work wherever nothing is being typed.

import { fill, isField, make, part } from "./story/dom.js";

/** @typedef {{keys: string, shown?: string, does: string, press: (key: string) => unknown}} Shortcut */

/**
 * @param {Shortcut[]} shortcuts
 * @param {() => void} endNumber is called before any shortcut that is no digit
 */
export function listenForKeys(shortcuts, endNumber) {
  const rows = shortcuts.map(({ keys, shown, does }) => {
    const caps = (shown ?? keys.toUpperCase()).split(" ").map((cap) => make("kbd", {}, cap));
    return make("div", {}, make("dt", {}, ...caps), make("dd", {}, does));
  });
  fill(part("keys"), rows);

  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector("dialog[open]"))
      return;
    if (key === "escape") {
      fill(part("refusal"), []);
      part("scroller").focus();
    }
    const shortcut = shortcuts.find(({ keys }) => key.length === 1 && keys.includes(key));
    if (!shortcut || isField(event.target)) return;
    event.preventDefault();
    if (!/\d/.test(key)) endNumber();
    shortcut.press(key);
  });
}
