/** This module builds elements. Strings always become text nodes, and never markup. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Create an HTML element. An attribute named `onclick` or the like adds a listener.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * Create an SVG element.
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {(Child | Child[])[]} children */
function nodes(children) {
  return children.flat().flatMap((child) => {
    if (child instanceof Node) return /** @type {(Node | string)[]} */ ([child]);
    return child || child === 0 ? [String(child)] : [];
  });
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Rebuild an element's children if the data that they show has changed.
 * The focus returns to the control with the same `data-key`.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => (Child | Child[])[]} build
 */
export function redraw(element, data, build) {
  const text = JSON.stringify([data]);
  if (drawnFrom.get(element) === text) return;
  drawnFrom.set(element, text);
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  element.replaceChildren(...nodes(build()));
  const again = key ? element.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/**
 * Set an element's text. Unchanged text is left alone, or a screen reader would repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Create a button. Its label is its `data-key` too, unless another is given.
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", "data-key": label, onclick, ...attributes }, label);
}

/**
 * Wrap a control with its label.
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", {}, label), control);
}

/**
 * Create a form that calls back in place of loading a page.
 * @param {() => unknown} submit
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function form(submit, attributes, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { onsubmit, ...attributes }, ...children);
}

/** @type {Record<string, Promise<unknown>>} */
const styles = {};

/**
 * Load a style sheet once, and wait for it.
 * @param {string} href
 */
export function loadStyle(href) {
  styles[href] ??= new Promise((onload, onerror) => {
    document.head.append(h("link", { rel: "stylesheet", href, onload, onerror }));
  });
  return styles[href];
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
