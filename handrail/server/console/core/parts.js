// Small parts that several pages share.

import { h, redraw } from "./dom.js";
import { icon } from "./icons.js";

const STATUSES = {
  idle: "Idle",
  active: "Active",
  waiting: "Waiting",
  handed_off: "Handed off",
  unknown: "Unknown write",
};

export const badge = (status) => h(`span.badge.${status}`, null, STATUSES[status]);

export const statusOf = (listing) => (listing.unknown_writes ? "unknown" : listing.status);

export const link = (page, id, request) =>
  `#/${page}/${encodeURIComponent(id)}${request ? `?request=${request}` : ""}`;

export const empty = (symbol, title, text, ...more) =>
  h("div.empty", null, icon(symbol), h("strong", null, title), h("p", null, text), more);

export const loading = () => h("p.empty.loading", { role: "status" }, "Loading…");

export const iconButton = (symbol, label, onclick) =>
  h(
    "button.quiet.square",
    { type: "button", "aria-label": label, title: label, onclick },
    icon(symbol),
  );

/** Stays in the page while empty, as a screen reader announces only changes to an alert. */
export function alertBox() {
  const element = h("div.alert", { role: "alert" });
  const show = (text) =>
    redraw(element, text ?? "", () => text && [icon("alert"), h("span", null, text)]);
  return { element, show };
}

/** Radio buttons that look like tabs, which gives them arrow keys for free. */
export function choices(label, options, chosen, onChoose) {
  const option = ([value, text]) => {
    const onchange = () => onChoose(value);
    const input = h("input", { type: "radio", name: label, checked: value === chosen, onchange });
    return h("label", null, input, h("span", null, text));
  };
  return h("div.choices", { role: "radiogroup", "aria-label": label }, options.map(option));
}

export const field = (label, control) => h("label.field", null, h("span", null, label), control);

export const pairs = (entries) =>
  h(
    "dl.pairs",
    null,
    entries.map(([name, value]) => [h("dt", null, name), h("dd", { dir: "auto" }, value)]),
  );

export function dialog(title, ...content) {
  const onclose = () => element.remove();
  const element = h("dialog", { "aria-label": title, onclose }, h("h2", null, title), content);
  document.querySelector("#app").append(element);
  element.showModal();
  return element;
}
