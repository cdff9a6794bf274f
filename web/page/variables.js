// Variables and entities, which can be changed in place.

import { act, view } from "./api.js";
import { form, make, span } from "./dom.js";
import { fold, grouped, listPanel, titled } from "./lists.js";

/**
 * @typedef {{owner: string | null, name: string, value: string, form: "text" | "expression" | "summary"}} Variable
 * @typedef {{id: string, kind: string, name: string}} Holder
 */

/** @param {Variable} variable */
function variableRow({ owner, name, value, form: shape }) {
  const isHint = shape === "summary" || (shape === "expression" && value === "nothing");
  const input = make("input", {
    class: shape,
    "data-key": `${owner}.${name}`,
    value: isHint ? "" : value,
    placeholder: isHint ? value : "empty text",
    title: shape === "text" ? "Type a text, then Enter" : "Type an expression, then Enter",
    autocomplete: "off",
    spellcheck: "false",
  });
  input.addEventListener("blur", () => input.form?.reset());
  const store = () => {
    const to = shape === "text" ? { text: input.value } : { expression: input.value };
    // What was typed is no longer a draft, so the new value takes its place.
    input.defaultValue = input.value;
    act({ action: "set", owner, name, to });
  };
  return form("variable", store, make("label", {}, span("name", name), input));
}

export const variablesPanel = () =>
  listPanel({
    query: () => ({ view: "variables" }),
    search: "Search names and values",
    empty: "This game has no variables.",
    draw: (/** @type {Variable[]} */ rows) =>
      grouped(
        rows,
        ({ owner }) => owner ?? "",
        ({ owner }) => [owner ? `Properties of ${owner}` : "Variables"],
        variableRow,
      ),
  });

/** @param {Holder} holder */
function holderRow({ id, kind, name }) {
  return fold(`entity ${id}`, [titled(name, name !== id && id), span("kind", kind)], async () => {
    /** @type {{rows: Variable[]}} */
    const { rows } = await view({ view: "properties", id });
    return rows.map(variableRow);
  });
}

export const entitiesPanel = () =>
  listPanel({
    query: () => ({ view: "entities" }),
    search: "Name, id or kind",
    empty: "This world has no entities.",
    draw: (/** @type {Holder[]} */ holders) => holders.map(holderRow),
  });
