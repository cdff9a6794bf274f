// Draws the story, and below it whatever the player can do now.

import { fill, form, make, once, part } from "../page/story/dom.js";
import { drawLine, lineKeeper } from "../page/story/lines.js";
import { actionKeeper, placeKeeper } from "../page/story/offers.js";
import { QuestionBox } from "../page/story/question.js";
import { assetAddress } from "./edition.js";
import { button, faultDetails } from "./notices.js";

/**
 * @typedef {import("./client.js").State} State
 * @typedef {import("./client.js").StoryLine} StoryLine
 * @typedef {import("../page/story/lines.js").Words} Words
 * @typedef {{move: (chosen: import("./client.js").Move) => Promise<unknown>, report: () => unknown}} Controls
 */

export class Book {
  #controls;
  #showLines = lineKeeper(part("lines"), part("scroller"));
  #showActions;
  #showPlace;
  question;

  /** @param {Controls} controls */
  constructor(controls) {
    this.#controls = controls;
    const press = (/** @type {string} */ line) => controls.move({ move: "press", line });
    this.#showActions = actionKeeper(part("actions"), press, () => {});
    this.#showPlace = placeKeeper(part("place"), press);
    this.question = new QuestionBox(part("question"), (question, value) => {
      const line = typeof value === "boolean" ? (value ? "yes" : "no") : String(value);
      return controls.move({ move: "answer", question, line });
    });
  }

  /**
   * @param {State} state
   * @param {{key: string, line: StoryLine}[]} lines
   * @param {Words} words
   * @param {number} opening which of this tab's playthroughs it is
   */
  show(state, lines, words, opening) {
    const { moment, pace } = state;
    const isBetweenScenes = !state.question && !moment.is_over;
    this.question.show(withPortraits(state), state.question_number, words, opening);
    part("what-now").textContent = words.what_now ?? "";
    part("what-now").hidden = moment.actions.length === 0;
    this.#showActions(moment.actions, []);
    this.#showPlace(moment.place, words);
    const onward = this.#wayToWait("wait_a_season", pace.has_seasons ? words.next_season : words.go_on);
    fill(part("waiting"), [isBetweenScenes && pace.waits_a_season && onward]);
    fill(part("lingering"), [isBetweenScenes && pace.has_hours && this.#wayToWait("wait_an_hour", words.an_hour)]);
    this.#showCommandLine(moment.place !== null, words);

    const drawn = lines.filter(({ line }, at) => isShown(line, lines[at + 1]?.line));
    this.#showLines(drawn.map(({ key, line }) => ({ key, draw: () => this.#draw(line, words) })));
  }

  /**
   * @param {"wait_an_hour" | "wait_a_season"} move
   * @param {string | undefined} label
   */
  #wayToWait(move, label) {
    const click = once(() => this.#controls.move({ move }));
    return make("button", { type: "button", "data-key": move, click }, label);
  }

  /**
   * The field stays as it is from step to step, since a phone would close its keyboard with it.
   * @param {boolean} isWanted
   * @param {Words} words
   */
  #showCommandLine(isWanted, words) {
    const box = part("typing");
    if (!isWanted) return fill(box, []);
    if (box.querySelector("input")?.placeholder === words.command) return;
    const input = make("input", {
      "aria-label": words.command,
      placeholder: words.command,
      autocomplete: "off",
      autocapitalize: "none",
      enterkeyhint: "go",
    });
    const send = () => {
      if (input.value.trim()) this.#controls.move({ move: "type", line: input.value });
      input.value = "";
    };
    fill(box, [form("reply", send, input, button(words.do, send))]);
  }

  /**
   * @param {StoryLine} line
   * @param {Words} words
   */
  #draw(line, words) {
    switch (line.event) {
      case "script":
      case "cue": {
        const src = pictureOf(line);
        return src ? make("img", { class: "plate", src, alt: "" }) : make("hr", {});
      }
      case "error":
      case "warning": {
        const said = make("p", {}, line.event === "error" ? words.fault : words.updated);
        const report = line.event === "error" && button(words.report, this.#controls.report);
        return make("div", { class: "fault" }, said, faultDetails([line], words.details), report);
      }
      case "text":
        return drawLine({ ...line, portrait: faceOf(line.face, line.speaker_name) }, words);
      default:
        return drawLine(line, words);
    }
  }
}

/**
 * @param {string | undefined} portrait
 * @param {string | undefined} name
 */
const faceOf = (portrait, name) => assetAddress("image", portrait ?? `portraits/${name}`);

/** @param {State} state */
function withPortraits({ question, portraits }) {
  if (question?.event !== "menu") return question;
  const faces = new Map(portraits);
  const advice = question.advice.map((said) => ({ ...said, portrait: faceOf(faces.get(said.who), said.name) }));
  return { ...question, advice };
}

/** @param {StoryLine | undefined} line */
function pictureOf(line) {
  if (line?.event === "script") return line.picture && assetAddress("image", line.picture);
  return line?.event === "cue" && line.cue === "picture" ? assetAddress("image", line.value) : undefined;
}

/**
 * A scene with no picture is set off by an ornament, unless it says nothing.
 * @param {StoryLine} line
 * @param {StoryLine | undefined} next
 */
function isShown(line, next) {
  if (pictureOf(line)) return true;
  if (line.event === "script") return line.kind !== "action" && next?.event !== "script" && !pictureOf(next);
  return ["text", "message", "echo", "status", "error", "warning"].includes(line.event);
}

/**
 * A story with no ending of its own is over when nothing is left to do.
 * @param {State} state
 */
export function hasEnded({ question, moment, pace }) {
  const canGoOn = question || moment.place || moment.actions.length > 0 || pace.waits_a_season;
  return moment.is_over || !canGoOn;
}
