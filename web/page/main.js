// Puts the page together: the bar at the top, the story, the views and the keys.

import { act, diagnosticsOf, follow, restart, view } from "./api.js";
import { counted, fill, make, part } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { focusSearch, openPanel, PANELS, showPanels } from "./panels.js";
import { pressAnswerKey, showQuestion } from "./question.js";
import { problem } from "./reasons.js";
import { holdLastLines, listenForCommands, showActions, showLines, showPlace } from "./story.js";

/** @param {import("./api.js").State} state */
function showState(state) {
  document.title = `${state.title} · Thorp`;
  part("title").textContent = state.title;
  part("season").textContent = `${state.season}, year ${state.year}`;
  part("hour").textContent = `day ${state.day} · ${state.time}`;
  part("waits").toggleAttribute("disabled", state.question !== null || state.is_over);
  part("undo").toggleAttribute("disabled", !state.can_undo);
  const show = make("button", { type: "button", "data-key": "show", click: () => openPanel("Problems") }, "Show");
  const fault = `The saved files have ${counted(state.errors, "error")}. You are playing the last version that worked.`;
  fill(part("banner"), state.errors > 0 ? [fault, show] : []);
  const mayAct = !state.question && !state.is_over;
  showPlace(mayAct ? state.place : null);
  showActions(mayAct ? state.actions : [], state.pages);
  showQuestion(state.question, state.lines.findLast((line) => line.event !== "note")?.serial);
  showLines(state.lines);
  showPanels(state);
}

/** @param {import("./api.js").Diagnostic[]} diagnostics */
function showRefusal(diagnostics) {
  fill(part("refusal"), diagnostics.slice(0, 3).map(problem));
}

async function download() {
  try {
    const href = URL.createObjectURL(new Blob([await view({ view: "save" })], { type: "application/toml" }));
    make("a", { href, download: "save.toml" }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    showRefusal(diagnosticsOf(error));
  }
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
}

/** @param {string} id */
const opener = (id) => () => /** @type {HTMLDialogElement} */ (part(id)).showModal();
/** @param {string} selector */
const clicker = (selector) => () => /** @type {HTMLElement} */ (document.querySelector(selector)).click();

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
for (const button of part("waits").querySelectorAll("button")) {
  button.addEventListener("click", () => act({ action: "wait", span: button.dataset.wait ?? "" }));
}
part("undo").addEventListener("click", () => act({ action: "undo" }));
part("restart").addEventListener("click", opener("restarting"));
part("start-again").addEventListener("click", restart);
part("save").addEventListener("click", download);
part("theme").addEventListener("click", switchTheme);
part("help").addEventListener("click", opener("shortcuts"));

holdLastLines();
listenForCommands();
listenForKeys([
  { keys: "0123456789", shown: "1–9", does: "Choose a response", press: pressAnswerKey },
  { keys: "yn", shown: "Y N", does: "Answer yes or no", press: pressAnswerKey },
  { keys: "u", does: "Undo", press: clicker("#undo") },
  { keys: "c", does: "Type a command", press: () => part("line").focus() },
  { keys: "h", does: "Wait for the next hour", press: clicker("[data-wait=hour]") },
  { keys: "j", does: "Wait for the next day", press: clicker("[data-wait=day]") },
  { keys: "w", does: "Wait for the next season", press: clicker("[data-wait=season]") },
  { keys: "", shown: "Esc", does: "Leave a field", press: () => {} },
  { keys: "t", does: "Light or dark", press: switchTheme },
  { keys: "?", does: "This list", press: opener("shortcuts") },
  ...PANELS.map(({ name, key }) => ({ keys: key, does: name, press: () => openPanel(name) })),
  { keys: "/", does: "Search the view", press: focusSearch },
]);

follow({
  state: showState,
  refusal: showRefusal,
  silence: () => fill(part("banner"), ["The workbench has stopped. Run thorp serve again, and this page will follow."]),
});
