// The menu: saves, settings, a new game, and reporting a problem.

import { make } from "../page/story/dom.js";
import { aboutLanguage, hasSound, languages } from "./edition.js";
import { announce, button, download, withdraw } from "./notices.js";
import { EARLIER, SET_ASIDE } from "./session.js";
import { closeSheet, showSheet } from "./sheets.js";
import { keptIn, namesStarting, readText, writeText } from "./shelf.js";
import { setVolume } from "./sound.js";

/** @typedef {import("./session.js").Session} Session */

const SLOTS = ["slot 1", "slot 2", "slot 3"];

const keptVolume = () => Math.min(Math.max(Number(readText("volume") ?? 0.7) || 0, 0), 1);

export function applySettings() {
  setVolume(keptVolume());
  document.documentElement.dataset.theme = readText("colours") ?? "automatic";
}

/** @param {Session} session */
export async function reportProblem(session) {
  /** @type {string | undefined} */
  const transcript = await session.lookUp("report");
  if (!transcript) return;
  const moment = new Date().toISOString().slice(0, 19).replace(/[T:]/g, "-");
  download(`report-${moment}.play`, transcript);
  closeSheet();
  const close = button(session.words.close, () => withdraw("report"));
  announce("report", session.words.reported, close);
}

/**
 * @param {Session} session
 * @param {string} [outcome] of the last thing that was done here
 */
export function showMenu(session, outcome) {
  const { words } = session;
  const others = [EARLIER, ...namesStarting(SET_ASIDE)].map((name) => otherSave(session, name));
  const outcomeLine = make("p", { role: "status", class: "outcome" });
  showSheet(
    session,
    "menu",
    make("h3", {}, words.saves),
    make("p", { class: "faint" }, session.isKept ? words.saved_always : words.cannot_keep),
    ...SLOTS.map((name, at) => slot(session, name, at + 1)),
    ...others,
    outcomeLine,
    make(
      "div",
      { class: "row" },
      button(words.download_save, () => session.downloadSave()),
      ...fileChooser(session),
    ),
    make("div", { class: "settings" }, hasSound && volume(session), languageChoice(session), colours(session)),
    make(
      "div",
      { class: "row" },
      button(words.new_game, () => goOnFrom(session, undefined)),
      button(words.report, () => reportProblem(session)),
    ),
  );
  outcomeLine.textContent = outcome ?? "";
}

/**
 * @param {Session} session
 * @param {import("./shelf.js").Kept | undefined} kept
 */
function goOnFrom(session, kept) {
  closeSheet();
  return session.load(kept);
}

/**
 * @param {Session} session
 * @param {import("./shelf.js").Kept | undefined} kept
 */
function whenKept({ words, language }, kept) {
  if (!kept) return make("small", {}, words.empty);
  const locale = aboutLanguage(language).name === language ? undefined : language;
  const time = kept.time && new Date(kept.time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
  return make("small", {}, [kept.date, time].filter(Boolean).join(" · "));
}

/**
 * @param {Session} session
 * @param {string} name
 * @param {number} number
 */
function slot(session, name, number) {
  const { words } = session;
  const text = readText(name);
  const kept = text === null ? undefined : keptIn(text);
  const label = `${words.slot_name} ${number}`;
  const input = make("input", {
    "aria-label": label,
    placeholder: words.slot_name,
    maxlength: "40",
    value: kept?.name,
  });
  const save = button(words.save, (event) => {
    if (event instanceof MouseEvent && event.detail > 1) return;
    // Whatever is there now, which another tab may have put there, is replaced only at a second press.
    if (readText(name) !== null && save.textContent !== words.replace) {
      save.textContent = words.replace ?? "";
      return;
    }
    const isKept = writeText(name, JSON.stringify({ ...session.kept(), name: input.value.trim() }));
    showMenu(session, isKept ? words.saved : words.cannot_keep);
  });
  save.dataset.key = name;
  const load = button(words.load, () => goOnFrom(session, kept));
  load.disabled = !kept;
  return make("div", { class: "slot", role: "group", "aria-label": label }, input, save, load, whenKept(session, kept));
}

/**
 * @param {Session} session
 * @param {string} name
 */
function otherSave(session, name) {
  const { words } = session;
  const text = readText(name);
  if (text === null) return null;
  const kept = keptIn(text);
  const label = name === EARLIER ? words.earlier : words.set_aside;
  return make(
    "div",
    { class: "slot", role: "group", "aria-label": label },
    make("span", {}, label),
    button(words.download, () => session.downloadSave(kept.save)),
    button(words.load, () => goOnFrom(session, kept)),
    whenKept(session, kept),
  );
}

/** @param {Session} session */
function fileChooser(session) {
  const change = async () => {
    const file = chooser.files?.[0];
    if (file) goOnFrom(session, { save: await file.text() });
  };
  const chooser = make("input", { type: "file", hidden: "", change });
  return [button(session.words.load_file, () => chooser.click()), chooser];
}

/** @param {Session} session */
function volume({ words }) {
  const input = () => {
    setVolume(slider.valueAsNumber);
    writeText("volume", slider.value);
  };
  const slider = make("input", { type: "range", min: "0", max: "1", step: "0.1", value: String(keptVolume()), input });
  return make("label", {}, words.volume, slider);
}

/**
 * @param {string | undefined} label
 * @param {[value: string, name: string | undefined][]} options
 * @param {string | undefined} chosen
 * @param {(value: string) => unknown} choose
 */
function setting(label, options, chosen, choose) {
  const drawn = options.map(([value, name]) => make("option", { value }, name));
  const list = make("select", { "data-key": options[0]?.[0] }, ...drawn);
  list.addEventListener("change", () => choose(list.value));
  list.value = chosen ?? "";
  return make("label", {}, label, list);
}

/** @param {Session} session */
function languageChoice(session) {
  if (languages.length < 2) return null;
  /** @type {[string, string][]} */
  const options = languages.map((code) => [code, aboutLanguage(code).name]);
  return setting(session.words.language, options, session.language, async (language) => {
    await session.move({ move: "speak", language });
    writeText("language", session.language);
    showMenu(session);
  });
}

/** @param {Session} session */
function colours({ words }) {
  const { dataset } = document.documentElement;
  /** @type {[string, string | undefined][]} */
  const options = ["automatic", "light", "dark"].map((theme) => [theme, words[theme]]);
  return setting(words.colours, options, dataset.theme, (theme) => {
    dataset.theme = theme;
    writeText("colours", theme);
  });
}
