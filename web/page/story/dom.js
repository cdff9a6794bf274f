// Builds elements. A string among the children always becomes a text node, so a game's text is never markup.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {{text: string, emphasis?: boolean, strong?: boolean}} TextPart
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | undefined | ((event: Event) => unknown)>} attributes a function listens for the event of its name
 * @param {...Child} children
 */
export function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}

/**
 * @param {string} className
 * @param {...Child} children
 */
export const span = (className, ...children) => make("span", { class: className }, ...children);

/** @param {string} [address] of a person's picture, if they have one */
export const portrait = (address) => address && make("img", { class: "portrait", src: address, alt: "" });

/**
 * @param {string} text
 * @param {TextPart[]} [parts] the same text in pieces, if it has emphasis
 * @returns {Child[]}
 */
export function emphasised(text, parts) {
  if (!parts) return [text];
  return parts.map(({ text, emphasis, strong }) => {
    const words = emphasis ? make("em", {}, text) : text;
    return strong ? make("strong", {}, words) : words;
  });
}

/**
 * Replaces what an element holds. The focus, and anything half typed, go to the new element with the same `data-key`.
 * If there is none, the parent takes the focus where it can.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  parent.replaceChildren(...children.flatMap((child) => child || []));
  if (!focused) return;
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (!(heir instanceof HTMLElement)) return parent.focus({ preventScroll: true });
  heir.focus({ preventScroll: true });
  if (isField(heir) && isField(focused) && heir !== focused) {
    if (focused.value !== focused.defaultValue) heir.value = focused.value;
    const isSame = heir.value === focused.value;
    const end = heir.value.length;
    heir.setSelectionRange(isSame ? focused.selectionStart : end, isSame ? focused.selectionEnd : end);
  }
}

/** @param {unknown} element */
export const isField = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

/**
 * A listener that passes over the second click of a double click, which lands on whatever the first has brought.
 * @param {() => unknown} act
 */
export const once = (act) => (/** @type {Event} */ event) => {
  if (!(event instanceof MouseEvent && event.detail > 1)) act();
};

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A form that Enter submits, without leaving the page.
 * @param {string} className
 * @param {() => unknown} submit
 * @param {...Child} children
 */
export function form(className, submit, ...children) {
  const element = make("form", { class: className }, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {string[]} names
 * @param {(position: number) => unknown} choose
 */
export function segments(label, names, choose) {
  const buttons = names.map((name, position) => {
    const click = () => {
      for (const other of buttons) other.setAttribute("aria-pressed", String(other === buttons[position]));
      choose(position);
    };
    return make("button", { type: "button", "aria-pressed": String(position === 0), click }, name, span("count"));
  });
  return make("fieldset", { class: "segments", "aria-label": label }, ...buttons);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
