// What the page itself tells or hands the player: notices, a sign of work, and files.

import { fill, make, part } from "../page/story/dom.js";

/** Shorter work than this shows no sign. */
const PATIENCE_MILLISECONDS = 400;

/** @type {Map<string, HTMLElement>} */
const notices = new Map();
let jobs = 0;

export const isWorking = () => jobs > 0;

/**
 * @template Result
 * @param {string | undefined} sign
 * @param {() => Promise<Result>} job
 */
export async function working(sign, job) {
  jobs += 1;
  document.body.ariaBusy = "true";
  const delay = setTimeout(() => fill(part("working"), [sign]), PATIENCE_MILLISECONDS);
  try {
    return await job();
  } finally {
    clearTimeout(delay);
    jobs -= 1;
    if (jobs === 0) {
      fill(part("working"), []);
      document.body.ariaBusy = null;
    }
  }
}

/**
 * @param {string | undefined} label
 * @param {(event: Event) => unknown} click
 * @param {string} [look]
 */
export const button = (label, click, look) => make("button", { type: "button", class: look, click }, label);

/**
 * The engine's own account, which is for the author.
 * @param {import("./client.js").Fault[]} faults
 * @param {string | undefined} summary
 */
export function faultDetails(faults, summary) {
  const accounts = faults.slice(0, 5).map(({ file, line, text }) => {
    const place = file && file !== "save" ? `${file}:${line}: ` : "";
    return make("p", { lang: "en", dir: "ltr" }, place + text);
  });
  return make("details", {}, make("summary", {}, summary), ...accounts);
}

/**
 * @param {string} topic a notice stays until `withdraw` is called with it
 * @param {string | undefined} text
 * @param {...import("../page/story/dom.js").Child} more
 */
export function announce(topic, text, ...more) {
  if (notices.get(topic)?.firstChild?.textContent === text) return;
  notices.set(topic, make("div", { class: "notice" }, make("p", {}, text), ...more));
  fill(part("notices"), [...notices.values()]);
}

/** @param {string} topic */
export function withdraw(topic) {
  if (notices.delete(topic)) fill(part("notices"), [...notices.values()]);
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  // With a type that it knows as text, a browser may add ".txt" to the name.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
