// The game in this tab: its steps, and keeping its place after each.

import { ask, Refusal } from "./client.js";
import { edition } from "./edition.js";
import { announce, button, download, faultDetails, withdraw, working } from "./notices.js";
import { keptIn, namesStarting, readText, watchShelf, writeText } from "./shelf.js";
import { playMusic, playSound } from "./sound.js";

/**
 * @typedef {import("./client.js").State} State
 * @typedef {import("./client.js").StoryLine} StoryLine
 * @typedef {import("./shelf.js").Kept} Kept
 */

const PLACE = "place";
export const EARLIER = "earlier";
export const SET_ASIDE = "set aside ";
const MOST_KEPT_LINES = 120;

export class Session {
  /** @type {State | undefined} */
  state;
  /** @type {import("../page/story/lines.js").Words} */
  words = {};
  language;
  /** Counts the playthroughs of this tab. */
  opening = 0;
  /** Whether the browser took the last step into its storage. */
  isKept = true;
  /** @type {Pick<Kept, "lines" | "music">} what was read and heard before this playthrough was opened */
  #before = {};
  /** What this tab last read or wrote as the player's place. Anything else there is another tab's. */
  #lastSeen = readText(PLACE);
  /** Whether the place in storage is a damaged save of which no copy could be kept. */
  #isOnlyCopy = false;
  #lastHeard = 0;
  #show;

  /**
   * @param {string} language
   * @param {(isFirstPage: boolean) => void} show
   */
  constructor(language, show) {
    this.language = language;
    this.#show = show;
    watchShelf(PLACE, () => this.#isOvertaken());
  }

  /** Opens the game where the player left it, or at its start. */
  async begin() {
    const text = this.#lastSeen;
    const faults = text === null ? [] : await this.#open(keptIn(text));
    if (text !== null && faults.length > 0) this.#isOnlyCopy = !setAside(text);
    if (text === null || faults.length > 0) {
      const unplayable = await this.#open();
      if (unplayable.length > 0) throw new Refusal(unplayable, false);
    }
    if (faults.length > 0) {
      const copy = button(this.words.download, () => this.downloadSave(keptIn(text ?? "").save));
      this.#tell("load", this.words.damaged, faults, copy);
    }
    // A tab that has only been opened must not make another think that the game has gone on.
    if (text === null || faults.length > 0) this.#keep();
  }

  /**
   * Goes on from a save, or begins a new game. The game that it replaces is kept.
   * @param {Kept} [kept]
   */
  load = (kept) => working(this.words.working, () => this.#load(kept));

  /** @param {Kept} [kept] */
  async #load(kept) {
    const left = this.state && JSON.stringify(this.kept());
    const faults = await this.#open(kept);
    if (faults.length > 0) return this.#tell("load", this.words.cannot_load, faults);
    withdraw("load");
    if (left) writeText(EARLIER, left);
    this.#keep();
  }

  /** @param {import("./client.js").Move} chosen */
  move = (chosen) => working(this.words.working, () => this.#move(chosen));

  /** @param {import("./client.js").Move} chosen */
  async #move(chosen) {
    try {
      /** @type {State} */
      const state = await ask({ call: "make", chosen });
      if (chosen.move === "speak") {
        this.language = chosen.language;
        this.words = await ask({ call: "look_up", query: "words" });
      }
      if (state.is_retold) this.#beginLines({}, state);
      this.#arrive(state, false);
      this.#keep();
    } catch (refusal) {
      await this.#recover(refusal);
    }
  }

  /**
   * @template Reply
   * @param {import("./client.js").Query} query
   * @returns {Promise<Reply | undefined>}
   */
  lookUp = (query) => {
    const reply = working(this.words.working, () => ask({ call: "look_up", query }));
    return reply.catch((refusal) => this.#recover(refusal));
  };

  /** Each with a key that it has for as long as it is shown. */
  lines() {
    const faces = new Map(this.state?.portraits);
    const earlier = (this.#before.lines ?? []).map((line, at) => ({ key: `${this.opening} -${at}`, line }));
    const own = (this.state?.lines ?? []).map((line) => ({
      key: `${this.opening} ${line.serial}`,
      line: "speaker" in line ? { ...line, face: faces.get(line.speaker ?? "") } : line,
    }));
    // What a writer is warned of is news to a player only when it is about their save.
    const isNews = (/** @type {StoryLine} */ line) => line.event !== "warning" || line.file === "save";
    return [...earlier, ...own.filter(({ line }) => isNews(line))];
  }

  /** @returns {Kept} */
  kept() {
    const lines = this.lines().map(({ line }) => line);
    return {
      save: this.state?.save ?? "",
      history: this.state?.history,
      version: edition.version,
      lines: lines.filter(({ event }) => event !== "warning").slice(-MOST_KEPT_LINES),
      music: this.#music(),
      date: this.state?.pace.has_seasons ? this.state.moment.date : undefined,
      time: Date.now(),
    };
  }

  downloadSave(save = this.state?.save ?? "") {
    download(`${edition.title}.toml`, save);
  }

  /**
   * @param {Kept} [kept]
   * @returns why it cannot be opened
   */
  async #open(kept) {
    const bookmark = {
      seed: crypto.getRandomValues(new Uint32Array(1))[0] ?? 0,
      language: this.language,
      save: kept?.save,
      history: kept?.version === edition.version ? kept.history : undefined,
      has_lines: Boolean(kept?.lines?.length),
      ...this.#seedInAddress(),
    };
    try {
      /** @type {State} */
      const state = await ask({ call: "read", bookmark });
      this.words = await ask({ call: "look_up", query: "words" });
      this.#beginLines(kept ?? {}, kept && state);
      this.#arrive(state, !kept);
      return [];
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      if (refusal.isLost && this.state && kept?.save !== this.state.save) await this.#open(this.kept());
      return refusal.faults;
    }
  }

  /** With `#seed=7` after the page's address, a new game rolls as `thorp play --seed 7` does. */
  #seedInAddress() {
    const seed = /^#seed=(\d{1,15})$/.exec(location.hash)?.[1];
    return seed && { seed: Number(seed) };
  }

  /**
   * @param {Pick<Kept, "lines" | "music">} before
   * @param {State} [heard] a state whose sounds are not to be played
   */
  #beginLines({ lines, music }, heard) {
    this.opening += 1;
    this.#before = { lines, music };
    this.#lastHeard = heard?.lines.at(-1)?.serial ?? 0;
  }

  /**
   * @param {State} state
   * @param {boolean} isFirstPage
   */
  #arrive(state, isFirstPage) {
    this.state = state;
    for (const line of state.lines) {
      if (line.serial > this.#lastHeard && line.event === "cue" && line.cue === "sound") playSound(line.value);
      this.#lastHeard = Math.max(this.#lastHeard, line.serial);
    }
    playMusic(this.#music());
    this.#show(isFirstPage);
  }

  #music() {
    return this.state?.music ?? this.#before.music;
  }

  /**
   * The step is left out, and the game goes on from where it stood.
   * @param {unknown} refusal
   */
  async #recover(refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    if (refusal.isLost) await this.#open(this.kept());
    this.#tell("fault", this.words.fault, refusal.faults);
    return undefined;
  }

  #keep() {
    if (this.#isOvertaken()) return;
    const text = JSON.stringify(this.kept());
    this.isKept = !this.#isOnlyCopy && writeText(PLACE, text);
    if (!this.isKept) {
      const offer = button(this.words.download_save, () => this.downloadSave());
      return announce("storage", this.words.cannot_keep, offer);
    }
    this.#lastSeen = text;
    withdraw("storage");
  }

  /** Whether another tab has kept its place since this one did. The player is then asked which is to go on. */
  #isOvertaken() {
    const theirs = readText(PLACE);
    if (theirs === null || theirs === this.#lastSeen) return false;
    const settle = async (/** @type {boolean} */ isTheirs) => {
      const latest = readText(PLACE) ?? theirs;
      const mine = JSON.stringify(this.kept());
      if (isTheirs && (await this.#open(keptIn(latest))).length > 0) return;
      writeText(EARLIER, isTheirs ? mine : latest);
      this.#lastSeen = latest;
      withdraw("tabs");
      if (!isTheirs) this.#keep();
    };
    const { other_tab, catch_up, keep_this } = this.words;
    announce(
      "tabs",
      other_tab,
      button(catch_up, () => settle(true)),
      button(keep_this, () => settle(false)),
    );
    return true;
  }

  /**
   * @param {string} topic
   * @param {string | undefined} text
   * @param {import("./client.js").Fault[]} faults
   * @param {HTMLElement} [offer]
   */
  #tell(topic, text, faults, offer) {
    withdraw(topic);
    const close = button(this.words.close, () => withdraw(topic));
    announce(topic, text, offer, close, faultDetails(faults, this.words.details));
  }
}

/**
 * A later version of the game may be able to open it.
 * @param {string} text
 */
function setAside(text) {
  const isKept = namesStarting(SET_ASIDE).some((name) => readText(name) === text);
  return isKept || writeText(SET_ASIDE + new Date().toISOString(), text);
}
