// The story's graph. It is a picture, with a button laid over each script.

import { view } from "./api.js";
import { explain, loader } from "./lists.js";
import { fill, make, segments } from "./story/dom.js";

/**
 * @typedef {{name: string, middle: [number, number], size: [number, number]}} Spot
 * @typedef {{svg: string, size: [number, number], scripts: Spot[]}} Picture
 */

/** @returns {import("./lists.js").Panel} */
export function graphPanel() {
  /** @type {number | undefined} */
  let drawn;
  let chosen = "";
  let marked = "";
  /** @type {Map<string, HTMLElement>} */
  let buttons = new Map();
  const image = make("img", { alt: "The story's scripts, and the ways between them" });
  const sheet = make("div", { class: "sheet" });
  const box = make("div", { class: "rows graph", tabindex: "0", role: "group", "aria-label": "Graph" });
  const reasons = make("div", { class: "rows reasons", tabindex: "0", role: "group", "aria-label": "Why" });
  const showReasons = loader(reasons, async () => (chosen ? explain(chosen)() : []));

  /** @param {string} name */
  const choose = (name) => {
    chosen = name;
    for (const [other, button] of buttons) button.ariaPressed = String(other === name);
    return showReasons();
  };
  /** @param {string} name */
  const bringIntoSight = (name) => buttons.get(name)?.scrollIntoView({ block: "center", inline: "center" });

  /** @param {Picture} picture */
  const draw = ({ svg, size: [width, height], scripts }) => {
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    sheet.style.setProperty("--width", `${width}px`);
    sheet.style.aspectRatio = `${width} / ${height}`;
    buttons = new Map();
    for (const { name, middle, size } of scripts) {
      const button = make("button", {
        type: "button",
        "aria-label": name,
        "data-key": name,
        click: () => choose(name),
      });
      button.style.left = `${(100 * (middle[0] - size[0] / 2)) / width}%`;
      button.style.top = `${(100 * (middle[1] - size[1] / 2)) / height}%`;
      button.style.width = `${(100 * size[0]) / width}%`;
      button.style.height = `${(100 * size[1]) / height}%`;
      buttons.set(name, button);
    }
    fill(sheet, [image, ...buttons.values()]);
    marked = "";
  };

  const showGraph = loader(box, async () => {
    /** @type {{version: number, picture: Picture | null, playing: string[]}} */
    const { version, picture, playing } = await view({ view: "graph", drawn });
    if (picture) draw(picture);
    drawn = version;
    for (const [name, button] of buttons) button.ariaCurrent = playing.includes(name) ? "step" : null;
    const [first = ""] = playing;
    if (first !== marked) requestAnimationFrame(() => bringIntoSight(first));
    marked = first;
    return [sheet];
  });

  const search = make("input", { type: "search", "aria-label": "Find a script", placeholder: "Find a script" });
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    const names = [...buttons.keys()].filter((name) => wanted && name.toLowerCase().includes(wanted));
    const [found = ""] = names.sort((a, b) => a.length - b.length);
    bringIntoSight(found);
    choose(found);
  });
  const zoom = segments("Size of the graph", ["Large", "Fit"], (position) => {
    box.classList.toggle("fit", position === 1);
    bringIntoSight(chosen || marked);
  });
  const refresh = async () => {
    // Putting the sheet back would lose its place.
    const { scrollLeft, scrollTop } = box;
    await showGraph();
    box.scrollTo(scrollLeft, scrollTop);
    await choose(buttons.has(chosen) ? chosen : "");
  };
  return { parts: [make("div", { class: "controls" }, search, zoom), box, reasons], refresh };
}
