// The field for typed commands, with its history.

import { part } from "./story/dom.js";

/** @param {(text: string) => Promise<import("./api.js").Outcome>} send */
export function listenForCommands(send) {
  const input = /** @type {HTMLInputElement} */ (part("line"));
  /** @type {string[]} */
  const history = [];
  let position = 0;
  part("command").addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = input.value;
    if (text.trim() === "") return;
    position = history.push(text);
    input.value = "";
    const { wasHeard } = await send(text);
    if (!wasHeard && input.value === "") input.value = text;
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    position = Math.max(0, Math.min(history.length, position + (event.key === "ArrowUp" ? -1 : 1)));
    input.value = history[position] ?? "";
  });
}
