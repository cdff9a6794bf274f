// Puts the page together: the bar at the top, the story, the views and the keys.

import { act, diagnosticsOf, follow, restart, view } from "./api.js";
import { linesOf } from "./asides.js";
import { listenForCommands } from "./command.js";
import { listenForKeys } from "./keys.js";
import { focusSearch, openPanel, PANELS, showPanels } from "./panels.js";
import { problem, quoted } from "./reasons.js";
import { counted, fill, make, part, span } from "./story/dom.js";
import { lineKeeper } from "./story/lines.js";
import { actionKeeper, placeKeeper } from "./story/offers.js";
import { QuestionBox } from "./story/question.js";

/** @typedef {import("./api.js").State} State */

const CONTACT = {
  answering: "",
  silent:
    "The workbench is not answering. It is busy, or suspended in its terminal, where `fg` wakes it. " +
    "What you do meanwhile waits for it.",
  stopped:
    "The workbench has stopped, and its playthrough is gone. Run `thorp serve` again, and this page will follow.",
};

/** @type {import("./story/offers.js").Act} */
const doOffer = (text, label) => act({ action: "act", text, label });
const showLines = lineKeeper(part("lines"), part("scroller"));
const showActions = actionKeeper(part("actions"), doOffer, (name) => act({ action: "status", name }));
const showPlace = placeKeeper(part("place"), doOffer);
const questionBox = new QuestionBox(part("question"), (question, value) => act({ action: "answer", value, question }));

/** @type {State | undefined} */
let shown;
let isNewSession = false;

/** @param {State} state */
function showState(state) {
  isNewSession ||= shown !== undefined && shown.session !== state.session;
  // What was refused for the files' errors may be tried again.
  if (shown && shown.errors > 0 && state.errors === 0) showRefusal([]);
  shown = state;
  document.title = `${state.title} · Thorp`;
  part("title").textContent = state.title;
  part("season").textContent = state.has_begun ? state.date : "";
  part("hour").textContent = state.has_begun ? `day ${state.day} · ${state.time}` : "";
  part("waits").toggleAttribute("disabled", state.question !== null || state.is_over || !state.has_begun);
  part("undo").toggleAttribute("disabled", !state.can_undo);
  part("save").toggleAttribute("disabled", !state.has_begun);
  showBanner(state);
  showPlace(state.place, state.words);
  showActions(state.actions, state.pages);
  questionBox.show(state.question, state.question_number, state.words);
  showLines(linesOf(state));
  showPanels(state);
  // So that the keys that scroll have something to scroll.
  if (document.activeElement?.matches("body, nav:empty, :disabled")) part("scroller").focus({ preventScroll: true });
}

/** @param {State} state */
function showBanner(state) {
  /** @type {(label: string, click: () => unknown) => HTMLElement} */
  const button = (label, click) => make("button", { type: "button", "data-key": label, click }, label);
  if (state.errors > 0) {
    const outcome = state.has_begun
      ? "You are playing the last version that worked."
      : "The game begins once all is well.";
    const fault = `The saved files have ${counted(state.errors, "error")}. ${outcome}`;
    return fill(part("banner"), [fault, button("Show", () => openPanel("Problems"))]);
  }
  const dismiss = () => {
    isNewSession = false;
    showBanner(state);
  };
  const news = "The workbench was started again. The earlier playthrough is gone, and this is a new one.";
  fill(part("banner"), isNewSession ? [news, button("Close", dismiss)] : []);
}

/** @param {import("./api.js").Contact} contact */
function showContact(contact) {
  fill(part("contact"), [CONTACT[contact] && span("", ...quoted(CONTACT[contact]))]);
  if (contact === "answering") showRefusal([]);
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

const undo = () => act({ action: "undo" });
/** @param {string} id */
const opener = (id) => () => /** @type {HTMLDialogElement} */ (part(id)).showModal();
/** @param {string} selector */
const clicker = (selector) => () => /** @type {HTMLElement} */ (document.querySelector(selector)).click();

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
for (const button of part("waits").querySelectorAll("button")) {
  button.addEventListener("click", () => act({ action: "wait", span: button.dataset.wait ?? "" }));
}
part("undo").addEventListener("click", undo);
part("restart").addEventListener("click", opener("restarting"));
part("start-again").addEventListener("click", restart);
part("save").addEventListener("click", download);
part("theme").addEventListener("click", switchTheme);
part("help").addEventListener("click", opener("shortcuts"));

listenForCommands((text) => act({ action: "type", text, question: shown?.question_number ?? 0 }));
/** @type {import("./keys.js").Shortcut[]} */
const SHORTCUTS = [
  { keys: "0123456789", shown: "1–9", does: "Choose a response", press: (key) => questionBox.pressKey(key) },
  { keys: "yn", shown: "Y N", does: "Answer yes or no", press: (key) => questionBox.pressKey(key) },
  // The button may still be off, when the digit before has not been answered yet.
  { keys: "u", does: "Undo", press: undo },
  { keys: "c", does: "Type a command", press: () => part("line").focus() },
  { keys: "h", does: "Wait for the next hour", press: clicker("[data-wait=hour]") },
  { keys: "j", does: "Wait for the next day", press: clicker("[data-wait=day]") },
  { keys: "w", does: "Wait for the next season", press: clicker("[data-wait=season]") },
  { keys: "", shown: "Esc", does: "Leave a field", press: () => {} },
  { keys: "t", does: "Light or dark", press: switchTheme },
  { keys: "?", does: "This list", press: opener("shortcuts") },
  ...PANELS.map(({ name, key }) => ({ keys: key, does: name, press: () => openPanel(name) })),
  { keys: "/", does: "Search the view", press: focusSearch },
];
listenForKeys(SHORTCUTS, () => questionBox.settleKeys());

follow({ state: showState, refusal: showRefusal, contact: showContact });
