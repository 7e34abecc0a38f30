// Builds elements. A string child always becomes a text node, so nobody's text is read as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function create(namespace, selector) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(`http://www.w3.org/${namespace}`, tag);
  element.classList.add(...classes.filter(Boolean));
  return element;
}

/** `h("p.note", {title}, "text")`. The selector is the console's own, never a user's text. */
export const h = (selector, attributes, ...children) =>
  fill(create("1999/xhtml", selector), attributes, children);

export const svg = (selector, attributes, ...children) =>
  fill(create("2000/svg", selector), attributes, children);

export const put = (parent, ...children) => parent.replaceChildren(...present(children));

const drawn = new WeakMap();

/** Draws again only when `data` has changed, so that polling leaves focus and selection alone. */
export function redraw(parent, data, build) {
  const signature = JSON.stringify(data);
  if (drawn.get(parent) === signature) return;
  drawn.set(parent, signature);
  put(parent, build());
}

const rows = new WeakMap();
const FOCUSABLE = "a, button, summary";

/** Makes `parent` hold one element for each item, keeping those whose item has not changed. */
export function sync(parent, items, keyOf, build) {
  const before = rows.get(parent) ?? new Map();
  const after = new Map();
  const focused = document.activeElement;
  let refocus = null;
  for (const item of items) {
    const signature = JSON.stringify(item);
    const old = before.get(keyOf(item));
    const row = old?.signature === signature ? old : { signature, element: build(item) };
    if (old?.element.contains(focused)) {
      refocus = row === old ? focused : row.element.querySelector(FOCUSABLE);
    }
    after.set(keyOf(item), row);
  }
  for (const [key, row] of before) if (after.get(key) !== row) row.element.remove();
  let next = parent.firstChild;
  for (const { element } of after.values()) {
    if (element === next) next = next.nextSibling;
    else parent.insertBefore(element, next);
  }
  rows.set(parent, after);
  if (refocus !== document.activeElement) refocus?.focus({ preventScroll: true });
}

/** A submit handler. The page's policy forbids a form to navigate. */
export const submitting = (handle) => (event) => {
  event.preventDefault();
  handle(event);
};
