// A published game: puts the page together, and opens the story.

import { fill, isField, make, once, part } from "../page/story/dom.js";
import { Book, hasEnded } from "./book.js";
import { ask } from "./client.js";
import { aboutLanguage, applyTheme, browserCode, edition, languages, likelyLanguage } from "./edition.js";
import { applySettings, reportProblem, showMenu } from "./menu.js";
import { announce, button, isWorking, working } from "./notices.js";
import { Session } from "./session.js";
import { drawSaga, showMap, showSaga, showStatus } from "./sheets.js";
import { readText } from "./shelf.js";

const chosenLanguage = languages.find((code) => code === readText("language"));
const session = new Session(chosenLanguage ?? likelyLanguage(), showAll);
const book = new Book({ move, report: () => reportProblem(session) });

/**
 * What is pressed while the engine works was meant for a page that is about to change, and is dropped.
 * @param {import("./client.js").Move} chosen
 */
async function move(chosen) {
  if (isWorking() && chosen.move !== "type") return;
  await session.move(chosen);
  if (session.state?.wants_menu) showMenu(session);
}

/** @param {boolean} isFirstPage */
function showAll(isFirstPage) {
  const { state, words } = session;
  if (!state) return;
  document.documentElement.lang = browserCode(session.language);
  document.documentElement.dir = aboutLanguage(session.language).direction;
  part("lines").ariaLabel = words.story ?? null;
  showHead(state);
  showEnd(state);
  book.show(state, session.lines(), words, session.opening);
  if (isFirstPage) part("scroller").scrollTo({ top: 0, behavior: "instant" });
  // From here on, the page glides to new lines.
  part("scroller").classList.add("is-open");
}

/** @param {import("./client.js").State} state */
function showHead({ moment, pace, has_saga, has_map, can_undo }) {
  const showsTime = pace.has_hours && !(pace.has_seasons && moment.time === "00:00");
  const date = [pace.has_seasons && moment.date, showsTime && moment.time];
  part("date").textContent = date.filter(Boolean).join(" · ");

  /** @type {(name: string, click: () => unknown) => HTMLButtonElement} */
  const tool = (name, click) => make("button", { type: "button", "data-key": name, click }, session.words[name]);
  const undo = tool("undo", () => can_undo && move({ move: "undo" }));
  undo.ariaDisabled = String(!can_undo);
  fill(part("tools"), [
    moment.pages.length > 0 && tool("status", () => showStatus(session)),
    has_saga && tool("saga", () => showSaga(session)),
    has_map && tool("map", () => showMap(session)),
    undo,
    tool("menu", () => showMenu(session)),
  ]);
}

/** @param {import("./client.js").State} state */
async function showEnd(state) {
  const { words } = session;
  if (!hasEnded(state)) return fill(part("end"), []);
  const again = button(
    words.new_game,
    once(() => session.load()),
    "primary",
  );
  fill(part("end"), [make("p", { class: "over" }, words.the_end), again]);
  if (state.has_saga) again.before(make("h2", {}, words.saga), await drawSaga(session));
}

document.addEventListener("keydown", (event) => {
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  if (isChord || event.repeat || isField(event.target) || document.querySelector("dialog[open]")) return;
  if (/^[\dyn]$/i.test(event.key)) book.question.pressKey(event.key.toLowerCase());
});

applyTheme();
applySettings();
fill(part("author"), [edition.author]);
part("scroller").focus();
try {
  const { engine, packed, files } = edition;
  await working("…", async () => {
    await ask({ call: "unpack", engine, packed, files });
    await session.begin();
  });
} catch (error) {
  // The labels are the engine's too, so this one cannot be translated.
  announce("start", `The game cannot start in this browser. (${error instanceof Error ? error.message : error})`);
}
