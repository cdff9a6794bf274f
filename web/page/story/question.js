// The question that waits, with its advice. Each answer names the question that was on the page.

import { emphasised, fill, form, isField, make, once, portrait, span } from "./dom.js";

/**
 * @typedef {import("./dom.js").TextPart} TextPart
 * @typedef {{number: number, label: string, locked?: string, parts?: TextPart[]}} Choice
 * @typedef {{who: string, name: string, text: string, recommends: number[], parts?: TextPart[], portrait?: string}} Advice
 * @typedef {{event: "menu", responses: Choice[], advice: Advice[]}
 *   | {event: "choose_yes_no", prompt: string}
 *   | {event: "choose_name", prompt: string, default: string}
 *   | {event: "choose_number", prompt: string, min: number, max: number}
 *   | {event: "choose_from", prompt: string, options: string[]}} Question
 * @typedef {(value: string | number | boolean) => unknown} Answer
 */

/** How long a digit waits for another, when a longer number starts with it. */
const PAUSE_MILLISECONDS = 700;
/** A second Enter that comes sooner, with no other key between, was meant for the same question. */
const BOUNCE_MILLISECONDS = 500;
const MOST_OPTIONS = 200;

export class QuestionBox {
  #box;
  #send;
  #wording = "";
  #digits = "";
  #pause = 0;
  #lastEnter = Number.NEGATIVE_INFINITY;
  /** @type {number | null} */
  #number = null;
  /** @type {number | null} */
  #beingAnswered = null;

  /**
   * @param {HTMLElement} box
   * @param {(question: number, value: string | number | boolean) => Promise<unknown>} send
   */
  constructor(box, send) {
    this.#box = box;
    this.#send = send;
    box.addEventListener("keydown", (event) => {
      const isBounce = event.repeat || event.timeStamp - this.#lastEnter < BOUNCE_MILLISECONDS;
      if (event.key === "Enter" && isBounce) event.preventDefault();
      this.#lastEnter = event.key === "Enter" ? event.timeStamp : Number.NEGATIVE_INFINITY;
    });
    box.addEventListener("input", () => {
      this.#lastEnter = Number.NEGATIVE_INFINITY;
    });
  }

  /**
   * @param {Question | null} question
   * @param {number | null} number
   * @param {import("./lines.js").Words} words
   * @param {number} [series] tells apart playthroughs whose questions have the same numbers
   */
  show(question, number, words, series) {
    const wording = JSON.stringify([question, series]);
    if (wording === this.#wording && number === this.#number) return;
    this.#forgetDigits();
    // What was typed for one question is no draft for the next.
    const isNext = number !== this.#number && (wording !== this.#wording || this.#beingAnswered !== null);
    if (isNext) fill(this.#box, []);
    this.#wording = wording;
    this.#number = number;
    if (!question || number === null) return fill(this.#box, []);
    fill(
      this.#box,
      draw(question, words, (value) => this.#answer(number, value)),
    );
    if (!isField(document.activeElement)) this.#box.querySelector("input")?.focus({ preventScroll: true });
  }

  /** @param {string} key a digit, "y" or "n" */
  pressKey(key) {
    clearTimeout(this.#pause);
    this.#digits += key;
    const isLonger = (/** @type {HTMLButtonElement} */ { value }) =>
      value.startsWith(this.#digits) && value !== this.#digits;
    if (this.#buttons().some(isLonger)) this.#pause = window.setTimeout(() => this.settleKeys(), PAUSE_MILLISECONDS);
    else this.settleKeys();
  }

  /** Chooses by the digits so far, so that whatever is done next comes after it. */
  settleKeys() {
    const chosen = this.#digits && this.#buttons().find(({ value }) => value === this.#digits);
    this.#forgetDigits();
    if (chosen) chosen.click();
  }

  #buttons() {
    return [...this.#box.querySelectorAll("button")];
  }

  #forgetDigits() {
    clearTimeout(this.#pause);
    this.#digits = "";
  }

  /**
   * @param {number} number
   * @param {string | number | boolean} value
   */
  async #answer(number, value) {
    if (this.#beingAnswered === number) return;
    this.#beingAnswered = number;
    await this.#send(number, value);
    this.#beingAnswered = null;
  }
}

/**
 * @param {Question} question
 * @param {import("./lines.js").Words} words
 * @param {Answer} answer
 */
function draw(question, words, answer) {
  if (question.event === "menu") {
    const buttons = question.responses.map((response) => {
      const backers = question.advice.filter(({ recommends }) => recommends.includes(response.number));
      const faces = backers.flatMap((backer) => portrait(backer.portrait) || []);
      const button = numbered(response, answer);
      if (faces.length > 0) button.append(span("backers", ...faces));
      return button;
    });
    const advice = question.advice.map((advice) => counsel(advice, words));
    return [
      make("div", { class: "choices" }, ...buttons),
      advice.length > 0 && make("ul", { class: "advice", "aria-label": words.advice }, ...advice),
    ];
  }
  const prompt = make("p", { class: "prose", id: "prompt", dir: "auto" }, question.prompt);
  switch (question.event) {
    case "choose_yes_no": {
      const yes = choice("y", { label: capital(words.yes) }, () => answer(true));
      const no = choice("n", { label: capital(words.no) }, () => answer(false));
      return [prompt, yes, no];
    }
    case "choose_from": {
      const { options } = question;
      const first = options.slice(0, MOST_OPTIONS).map((label, at) => numbered({ number: at + 1, label }, answer));
      return [prompt, ...first, first.length < options.length && field(`1 – ${options.length}`, words, answer)];
    }
    case "choose_number":
      return [prompt, field(`${question.min} – ${question.max}`, words, answer, question.min >= 0)];
    case "choose_name":
      return [prompt, field(question.default, words, answer)];
  }
}

/** @param {string} [word] */
const capital = (word = "") => word.replace(/^./u, (letter) => letter.toUpperCase());

/**
 * @param {Choice} response
 * @param {Answer} answer
 */
const numbered = (response, answer) => choice(String(response.number), response, () => answer(response.number));

/**
 * @param {string} key
 * @param {Omit<Choice, "number">} response
 * @param {() => unknown} choose
 */
function choice(key, { label, locked, parts }, choose) {
  const isOpen = locked === undefined;
  const click = once(() => isOpen && choose());
  const button = { type: "button", class: "choice", value: key, "aria-disabled": String(!isOpen), click };
  return make(
    "button",
    button,
    make("kbd", {}, key.toUpperCase()),
    " ",
    make("span", { class: "label", dir: "auto" }, ...emphasised(label, parts), locked && span("lock", locked)),
  );
}

/**
 * @param {Advice} advice
 * @param {import("./lines.js").Words} words
 */
function counsel(advice, words) {
  const numbers = advice.recommends.map((number) => make("kbd", {}, String(number)));
  const advised = span("advised", numbers.length > 0 && words.advises, ...numbers);
  const said = make("q", { dir: "auto" }, ...emphasised(advice.text, advice.parts));
  return make("li", {}, portrait(advice.portrait), make("strong", {}, advice.name), said, advised);
}

/**
 * @param {string} placeholder
 * @param {import("./lines.js").Words} words
 * @param {Answer} answer
 * @param {boolean} [isDigits] whether a phone's number pad will do, which may have no minus sign
 */
function field(placeholder, words, answer, isDigits) {
  const input = make("input", {
    "aria-labelledby": "prompt",
    "data-key": "answer",
    autocomplete: "off",
    inputmode: isDigits ? "decimal" : undefined,
    placeholder,
  });
  const send = () => answer(input.value);
  const button = make("button", { type: "button", class: "primary", click: once(send) }, words.answer);
  return form("reply", send, input, button);
}
