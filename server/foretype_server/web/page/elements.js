// Builds the page's nodes. A string only ever becomes text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 */
export function find(selector, kind) {
  const node = document.querySelector(selector);
  if (!(node instanceof kind)) {
    throw new Error(`The page has no ${selector}`);
  }
  return node;
}

/**
 * @param {string} selector
 * @param {(Node | string)[]} children
 */
export function fill(selector, children) {
  find(selector, HTMLElement).replaceChildren(...children);
}

/** @param {number} share */
export function percent(share, digits = 0) {
  return share.toLocaleString("en", { style: "percent", minimumFractionDigits: digits, signDisplay: "negative" });
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
