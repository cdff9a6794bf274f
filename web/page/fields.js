// The fields in which a variable or a property is changed. A field that does not have the focus shows what is stored.

import { tryTo } from "./api.js";
import { problem } from "./reasons.js";
import { fill, form, make, part, span } from "./story/dom.js";

/**
 * @typedef {{owner: string | null, name: string, value: string, form: "text" | "expression" | "summary"}} Variable
 * @typedef {import("./api.js").Diagnostic} Diagnostic
 */

/**
 * What belongs to the field being edited. It outlasts the field, which is drawn again with each new state.
 * @type {{key: string, refusal: Diagnostic[], isExpression: boolean} | undefined}
 */
let edit;

/** @param {string} key */
const fieldWith = (key) =>
  /** @type {HTMLTextAreaElement | null} */ (part("panel").querySelector(`[data-key="${CSS.escape(key)}"]`));

/**
 * Enter submits it, and Shift+Enter starts a line.
 * @param {Record<string, string | undefined>} attributes
 * @param {string} value
 */
function textField(attributes, value) {
  const rows = String(value.split("\n").length);
  const field = make("textarea", { ...attributes, rows, autocomplete: "off", spellcheck: "false" }, value);
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    field.form?.requestSubmit();
  });
  return field;
}

/**
 * @param {HTMLFormElement | null | undefined} row
 * @param {Diagnostic[]} refusal
 */
function showRefusal(row, refusal) {
  const box = row?.querySelector("output");
  // The place of a fault in the field would only repeat the field.
  const unplaced = refusal.map((one) => (one.file === "expression" ? { text: one.text, hint: one.hint } : one));
  if (box) fill(box, unplaced.map(problem));
  row?.querySelector("textarea")?.setAttribute("aria-invalid", String(refusal.length > 0));
}

/** @param {string} key */
function showEdit(key) {
  const row = fieldWith(key)?.form;
  showRefusal(row, edit?.key === key ? edit.refusal : []);
  row?.classList.toggle("as-expression", edit?.key === key && edit.isExpression);
}

/** @param {string} key */
function dropDraftIfLeft(key) {
  const field = fieldWith(key);
  if (field?.form?.contains(document.activeElement)) return;
  if (edit?.key === key) edit = undefined;
  field?.form?.reset();
  showEdit(key);
}

/** @param {Variable} variable */
export function variableRow({ owner, name, value, form: shape }) {
  const key = `${owner}.${name}`;
  const isUnset = shape === "expression" && value === "nothing";
  const attributes = {
    id: `value of ${key}`,
    class: shape,
    "data-key": key,
    placeholder: shape === "text" ? "empty text" : "nothing",
    readonly: shape === "summary" ? "" : undefined,
    title: shape === "summary" ? "This is too long to show whole, or to change here" : "Type a new value, then Enter",
  };
  const field = textField(attributes, isUnset ? "" : value);
  const isText = () => shape === "text" && !(edit?.key === key && edit.isExpression);
  const store = async () => {
    const typed = field.value;
    if (typed === field.defaultValue && isText() === (shape === "text")) return;
    const to = isText() ? { text: typed } : { expression: typed };
    const { refusal } = await tryTo({ action: "set", owner, name, to });
    const present = fieldWith(key);
    const isEdited = present?.form?.contains(document.activeElement);
    edit = refusal.length > 0 ? { key, refusal, isExpression: !isText() } : undefined;
    // What was typed is no longer a draft, so the stored value takes its place when it comes.
    if (present && !edit && present.value === typed) present.defaultValue = typed;
    if (!isEdited) present?.form?.reset();
    showEdit(key);
  };
  const switchKind = () => {
    edit = { key, refusal: [], isExpression: isText() };
    field.value = isText() ? value : JSON.stringify(field.value);
    showEdit(key);
    field.select();
    field.focus();
  };
  const title = "This is a text. Press to type a number or any other value in its place.";
  const switcher = shape === "text" && make("button", { type: "button", title, click: switchKind }, "text");
  const label = make("label", { for: attributes.id }, span("name", name));
  const row = form("variable", store, label, field, switcher, make("output", {}));
  // The focus may be on its way to the same field, drawn again.
  row.addEventListener("focusout", () => setTimeout(() => dropDraftIfLeft(key)));
  row.classList.toggle("as-expression", edit?.key === key && edit.isExpression);
  showRefusal(row, edit?.key === key ? edit.refusal : []);
  return row;
}

/** @type {Map<string, HTMLElement>} */
const adders = new Map();

/**
 * A row for a new variable or property. It is made once, so that both its fields keep what is typed.
 * @param {string} view
 * @param {string | null} owner
 */
export function newValueRow(view, owner) {
  const key = JSON.stringify([view, owner]);
  const row = adders.get(key) ?? makeNewValueRow(owner);
  adders.set(key, row);
  return row;
}

/** @param {string | null} owner */
function makeNewValueRow(owner) {
  const what = owner === null ? "New variable" : "New property";
  const name = make("input", {
    "aria-label": what,
    placeholder: what,
    "data-key": `new ${owner}`,
    spellcheck: "false",
  });
  const field = textField(
    { "aria-label": "Its value", placeholder: '12, true or "text"', "data-key": `its ${owner}` },
    "",
  );
  const store = async () => {
    const to = { expression: field.value };
    const { refusal } = await tryTo({ action: "set", owner, name: name.value.trim(), to, is_new: true });
    showRefusal(row, refusal);
    if (refusal.length === 0) row.reset();
  };
  const row = form("variable new", store, name, field, make("button", { type: "submit" }, "Add"), make("output", {}));
  return row;
}
