// Variables and entities, which can be changed in place.

import { view } from "./api.js";
import { newValueRow, variableRow } from "./fields.js";
import { fold, listPanel, titled } from "./lists.js";
import { make, span } from "./story/dom.js";

/**
 * @typedef {import("./fields.js").Variable} Variable
 * @typedef {{id: string, kind: string, name: string}} Holder
 */

export const variablesPanel = () =>
  listPanel({
    query: () => ({ view: "variables" }),
    search: "Search names and values",
    empty: "This game has no variables.",
    draw: (/** @type {Variable[]} */ rows) => {
      const properties = rows.filter(({ owner }) => owner !== null);
      const variables = rows.filter(({ owner }) => owner === null);
      const subject = properties[0]?.owner;
      return [
        subject && make("h3", {}, `Properties of ${subject}`),
        ...properties.map(variableRow),
        subject && newValueRow("variables", subject),
        make("h3", {}, "Variables"),
        ...variables.map(variableRow),
        newValueRow("variables", null),
      ];
    },
  });

/** @param {Holder} holder */
function holderRow({ id, kind, name }) {
  return fold(`entity ${id}`, [titled(name, name !== id && id), span("kind", kind)], async () => {
    /** @type {{rows: Variable[]}} */
    const { rows } = await view({ view: "properties", id });
    return [...rows.map(variableRow), newValueRow("entities", id)];
  });
}

export const entitiesPanel = () =>
  listPanel({
    query: () => ({ view: "entities" }),
    search: "Name, id or kind",
    empty: "This world has no entities.",
    draw: (/** @type {Holder[]} */ holders) => holders.map(holderRow),
  });
