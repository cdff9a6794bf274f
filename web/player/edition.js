// What `thorp export` has put into the page: the game, the engine and the assets.

import { make, part } from "../page/story/dom.js";

/**
 * @typedef {{name: string, type: string, data: string | null}} Asset with no data, it is a file beside the page
 * @typedef {{
 *   title: string, author: string | null, shelf: string | null, version: string,
 *   language: string, translations: string[],
 *   files: {folder: string, path: string, length: number}[], packed: string, engine: string, worker: string,
 *   assets: Asset[],
 * }} Edition
 */

/** @type {Edition} */
export const edition = JSON.parse(part("edition").textContent);

/** @param {string} name */
const folded = (name) => name.normalize().toLowerCase();

/** By sort and name, with and without the ending. A later one takes an earlier one's place. */
const addresses = new Map();
for (const { name, type, data } of edition.assets) {
  const [sort] = type.split("/");
  const path = name.split("/").map(encodeURIComponent).join("/");
  // A picture is only ever shown as an image, where an SVG runs no script and loads nothing.
  const address = data === null ? `assets/${path}` : `data:${type};base64,${data}`;
  addresses.set(`${sort} ${folded(name)}`, address);
  addresses.set(`${sort} ${folded(name).replace(/\.\w+$/, "")}`, address);
}

/**
 * @param {"image" | "audio" | "font"} sort
 * @param {unknown} name
 * @returns {string | undefined}
 */
export const assetAddress = (sort, name) => addresses.get(`${sort} ${folded(String(name)).replace(/^assets\//, "")}`);

export const hasSound = edition.assets.some(({ type }) => type.startsWith("audio"));

/** Lays assets/theme.css over the page's style, with its `url()`s pointed at the game's assets. */
export function applyTheme() {
  const theme = edition.assets.find(({ type }) => type === "text/css");
  if (!theme?.data) return;
  const css = new TextDecoder().decode(Uint8Array.from(atob(theme.data), (letter) => letter.charCodeAt(0)));
  const pointed = css.replace(/url\(\s*["']?(?:\.\/)?([^"')]+?)["']?\s*\)/g, (written, name) => {
    const address = assetAddress("image", name) ?? assetAddress("font", name);
    return address ? `url("${address}")` : written;
  });
  document.head.append(make("style", {}, pointed));
}

/** The source's language first. */
export const languages = [...new Set([edition.language.toLowerCase(), ...edition.translations])];

/** The first of the browser's languages that the game has. */
export function likelyLanguage() {
  for (const wanted of navigator.languages.map(folded)) {
    const found = languages.find((code) => code === wanted) ?? languages.find((code) => wanted.startsWith(`${code}-`));
    if (found) return found;
  }
  return edition.language.toLowerCase();
}

/**
 * A language as browsers name it: gettext's `sr@latin` is their `sr-Latn`.
 * @param {string} code
 */
export function browserCode(code) {
  const [language = "", variant] = code.split("@");
  if (variant !== "latin" && variant !== "cyrillic") return language;
  const [first, ...rest] = language.split("-");
  return [first, variant === "latin" ? "latn" : "cyrl", ...rest].join("-");
}

/**
 * What a language calls itself, and which way it is written.
 * @param {string} code
 */
export function aboutLanguage(code) {
  const tag = browserCode(code);
  try {
    const { script = "" } = new Intl.Locale(tag).maximize();
    const isRightToLeft = ["Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"].includes(script);
    const name = new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? code;
    return { name, direction: isRightToLeft ? "rtl" : "ltr" };
  } catch {
    // A PO file can have any name.
    return { name: code, direction: "ltr" };
  }
}
