// Making and finding elements. Text only ever enters the page as text nodes, never as markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */

const NOTICE_MS = 8000;
let noticeTimer = 0;

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 * @returns {T}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElementTagNameMap[K]} */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`The page has no ${kind.name} called ${id}.`);
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => find(id, HTMLElement);

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : `${error}`);

/** @type {(text: string) => string} */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Shows a message for a while. A request that we cancelled ourselves is no news.
 * @param {unknown} news
 */
export function notify(news) {
  if (news instanceof DOMException && news.name === "AbortError") return;
  const notice = byId("notice");
  notice.textContent = capitalised(messageOf(news));
  notice.onclick = () => notice.replaceChildren();
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => notice.replaceChildren(), NOTICE_MS);
}

/**
 * Listens to an element, in place of the browser's own action, and shows any failure.
 * @param {HTMLElement | string} target an element or its id
 * @param {"click" | "submit" | "change" | "input"} type
 * @param {() => unknown} action
 */
export function on(target, type, action) {
  (typeof target === "string" ? byId(target) : target).addEventListener(type, async (event) => {
    event.preventDefault();
    try {
      await action();
    } catch (error) {
      notify(error);
    }
  });
}

/** @type {(attributes: Attributes, action: () => unknown, ...children: (Node | string)[]) => HTMLElement} */
export function button(attributes, action, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  on(element, "click", action);
  return element;
}

/** @type {(headings: string[], rows: (string | number)[][]) => HTMLElement} */
export function table(headings, rows) {
  const head = html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text)));
  const body = rows.map((row) => html("tr", {}, ...row.map((cell) => html("td", {}, `${cell}`))));
  return html("table", {}, html("thead", {}, head), html("tbody", {}, ...body));
}

/**
 * Replaces an element's children, and keeps the keyboard on the one with the same `data-key`.
 * @type {(parent: HTMLElement, children: (Node | string)[]) => void}
 */
export function redraw(parent, children) {
  const focused = document.activeElement;
  const key = parent.contains(focused) ? focused?.getAttribute("data-key") : null;
  parent.replaceChildren(...children);
  const heir = key && parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Shows that the page is waiting, until some work is done.
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export function whileBusy(work) {
  document.body.classList.add("busy");
  return work().finally(() => document.body.classList.remove("busy"));
}

/**
 * A value that the browser keeps from one visit to the next.
 * @template T
 * @param {string} name
 * @param {T} initial
 * @returns {{ get: () => T, set: (value: T) => void }}
 */
export const stored = (name, initial) => ({
  get: () => JSON.parse(localStorage.getItem(name) ?? "null") ?? initial,
  set: (value) => localStorage.setItem(name, JSON.stringify(value)),
});
