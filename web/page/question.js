// The question that waits, with its advice.

import { act } from "./api.js";
import { emphasised, fill, form, make, part, span } from "./dom.js";

/** How long a digit waits for another, when a longer number starts with it. */
const PAUSE_MILLISECONDS = 700;
const MOST_OPTIONS = 200;

let shown = "";
let digits = "";
let pause = 0;

/** @param {string | number | boolean} value */
const answer = (value) => act({ action: "answer", value });

/**
 * @param {import("./api.js").Question | null} question
 * @param {number | undefined} afterLine tells apart two questions that read the same
 */
export function showQuestion(question, afterLine) {
  const [box, now] = [part("question"), JSON.stringify([question, afterLine])];
  if (now === shown) return;
  shown = now;
  const hadFocus = box.contains(document.activeElement);
  fill(box, question ? draw(question) : []);
  if (hadFocus) part("scroller").focus({ preventScroll: true });
  if (!(document.activeElement instanceof HTMLInputElement)) box.querySelector("input")?.focus();
}

/** @param {string} key */
export function pressAnswerKey(key) {
  clearTimeout(pause);
  digits += key;
  const fitting = [...part("question").querySelectorAll("button")].filter(({ value }) => value.startsWith(digits));
  const choose = () => {
    fitting.find(({ value }) => value === digits)?.click();
    digits = "";
  };
  if (fitting.some(({ value }) => value !== digits)) pause = window.setTimeout(choose, PAUSE_MILLISECONDS);
  else choose();
}

/** @param {import("./api.js").Question} question */
function draw(question) {
  if (question.event === "menu") {
    const buttons = question.responses.map(({ number, label, locked, parts }) =>
      choice(String(number), number, label, locked, parts),
    );
    const advice = question.advice.map(counsel);
    return [...buttons, advice.length > 0 && make("ul", { class: "advice", "aria-label": "Advice" }, ...advice)];
  }
  const prompt = make("p", { class: "prose", id: "prompt" }, question.prompt);
  switch (question.event) {
    case "choose_yes_no":
      return [prompt, choice("y", true, "Yes"), choice("n", false, "No")];
    case "choose_from": {
      const first = question.options.slice(0, MOST_OPTIONS).map((option, at) => choice(String(at + 1), at + 1, option));
      return [prompt, ...first, first.length < question.options.length && field(`1 to ${question.options.length}`)];
    }
    case "choose_number":
      return [prompt, field(`${question.min} to ${question.max}`)];
    case "choose_name":
      return [prompt, field(question.default)];
  }
}

/**
 * @param {string} key
 * @param {number | boolean} value
 * @param {string} label
 * @param {string} [locked]
 * @param {import("./api.js").TextPart[]} [parts]
 */
function choice(key, value, label, locked, parts) {
  const isOpen = locked === undefined;
  const click = () => isOpen && answer(value);
  const button = { type: "button", class: "choice", value: key, "aria-disabled": String(!isOpen), click };
  return make(
    "button",
    button,
    make("kbd", {}, key.toUpperCase()),
    " ",
    span("label", ...emphasised(label, parts), locked && span("lock", locked)),
  );
}

/** @param {import("./api.js").Advice} advice */
function counsel({ name, text, recommends, parts }) {
  const numbers = recommends.map((number) => make("kbd", {}, String(number)));
  const advised = span("advised", numbers.length > 0 && "advises", ...numbers);
  return make("li", {}, make("strong", {}, name), make("q", { dir: "auto" }, ...emphasised(text, parts)), advised);
}

/** @param {string} placeholder */
function field(placeholder) {
  const input = make("input", { "aria-labelledby": "prompt", "data-key": "answer", autocomplete: "off", placeholder });
  return form(
    "reply",
    () => answer(input.value),
    input,
    make("button", { type: "submit", class: "primary" }, "Answer"),
  );
}
