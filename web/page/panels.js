// The tabs beside the story. Only the open view asks the server for anything.

import { deckPanel, queuePanel } from "./deck.js";
import { graphPanel } from "./graph.js";
import { fill, make, part, span } from "./story/dom.js";
import { entitiesPanel, variablesPanel } from "./variables.js";
import { mapPanel, peoplePanel, problemsPanel, sagaPanel } from "./world.js";

const badge = span("badge");
let openName = "";
let errors = 0;

export const PANELS = [
  { name: "Deck", key: "d", ...deckPanel() },
  { name: "Graph", key: "g", ...graphPanel() },
  { name: "Queue", key: "q", ...queuePanel() },
  { name: "Variables", key: "v", ...variablesPanel() },
  { name: "Entities", key: "e", ...entitiesPanel() },
  { name: "People", key: "p", ...peoplePanel() },
  { name: "Map", key: "m", ...mapPanel() },
  { name: "Saga", key: "s", ...sagaPanel() },
  { name: "Problems", key: "x", ...problemsPanel() },
];

/** @param {string} name */
export function openPanel(name) {
  const panel = PANELS.find((panel) => panel.name === name) ?? /** @type {(typeof PANELS)[0]} */ (PANELS[0]);
  if (panel.name !== openName) fill(part("panel"), panel.parts);
  openName = panel.name;
  history.replaceState(null, "", `#${openName}`);
  part("panel").setAttribute("aria-labelledby", `tab-${openName}`);
  for (const tab of part("tabs").children) {
    tab.setAttribute("aria-selected", String(tab.id === `tab-${openName}`));
    tab.setAttribute("tabindex", tab.id === `tab-${openName}` ? "0" : "-1");
  }
  panel.refresh();
}

/** @param {import("./api.js").State} state */
export function showPanels(state) {
  badge.textContent = String(state.errors || state.warnings || "");
  badge.classList.toggle("no", state.errors > 0);
  openPanel(state.errors > 0 && errors === 0 ? "Problems" : openName || location.hash.slice(1));
  errors = state.errors;
}

export const focusSearch = () => part("panel").querySelector("input")?.select();

for (const [position, { name, key }] of PANELS.entries()) {
  const attributes = {
    type: "button",
    role: "tab",
    id: `tab-${name}`,
    "aria-controls": "panel",
    "aria-keyshortcuts": key,
  };
  const title = `${name} (${key.toUpperCase()})`;
  const tab = make(
    "button",
    { ...attributes, title, click: () => openPanel(name) },
    name,
    name === "Problems" && badge,
  );
  tab.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: position - 1, ArrowRight: (position + 1) % PANELS.length, Home: 0, End: -1 }[event.key];
    const next = to !== undefined && PANELS.at(to);
    if (!next) return;
    openPanel(next.name);
    part(`tab-${next.name}`).focus();
  });
  part("tabs").append(tab);
}
