// The pages that are laid over the story: status, the saga and the map.

import { fill, make, part } from "../page/story/dom.js";
import { drawLine } from "../page/story/lines.js";
import { button, faultDetails } from "./notices.js";

/** @typedef {import("./session.js").Session} Session */

const sheet = /** @type {HTMLDialogElement} */ (part("sheet"));
// Only the backdrop is the dialog itself.
sheet.addEventListener("mousedown", ({ target }) => target === sheet && sheet.close());

export const closeSheet = () => sheet.close();

/**
 * @param {Session} session
 * @param {string} name of its label among the words
 * @param {...import("../page/story/dom.js").Child} children
 */
export function showSheet({ words }, name, ...children) {
  const title = make("h2", { id: "sheet-title" }, words[name]);
  const close = button(words.close, closeSheet);
  close.dataset.key = "close";
  sheet.dataset.page = name;
  const scrolled = sheet.open ? (sheet.lastElementChild?.scrollTop ?? 0) : 0;
  const leaf = make("div", { class: "leaf", tabindex: "0", role: "group", "aria-label": words[name] }, ...children);
  fill(sheet, [make("div", { class: "sheet-head" }, title, close), leaf]);
  if (!sheet.open) sheet.showModal();
  leaf.scrollTop = scrolled;
}

/** @param {Session} session */
export async function showStatus(session) {
  /** @type {import("./client.js").StoryLine[] | undefined} */
  const events = await session.lookUp("status");
  const pages = events?.map((event) => {
    if (event.event === "error") return faultDetails([event], session.words.fault);
    return event.event === "status" && drawLine(event, session.words);
  });
  if (pages) showSheet(session, "status", ...pages);
}

/** @param {Session} session */
export async function drawSaga(session) {
  /** @type {[string, string][]} */
  const lines = (await session.lookUp("saga")) ?? [];
  const entries = lines.flatMap(([date, text], at) => [
    date !== lines[at - 1]?.[0] && make("dt", {}, date),
    make("dd", { dir: "auto" }, text),
  ]);
  return make("dl", { class: "annals" }, ...entries);
}

/** @param {Session} session */
export const showSaga = async (session) => showSheet(session, "saga", await drawSaga(session));

/** @param {Session} session */
export async function showMap(session) {
  /** @type {string | undefined} */
  const svg = await session.lookUp("map");
  if (!svg) return;
  const names = [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("#names title")];
  const alt = `${session.words.map}: ${names.map((name) => name.textContent).join(", ")}`;
  const picture = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
  const zoom = button(session.words.zoom, () => {
    zoom.ariaPressed = String(picture.classList.toggle("near"));
    picture.scrollIntoView({ block: "center", inline: "center" });
  });
  zoom.ariaPressed = "false";
  showSheet(session, "map", picture);
  part("sheet-title").after(zoom);
}
