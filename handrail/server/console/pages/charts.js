// Charts. Each is a table with bars in it, or has one beside it, so all can be read as text.

import { h } from "../core/dom.js";
import { number } from "../core/format.js";

/** `parts` are `[series, value]`, drawn end to end as shares of `whole`. */
export function bar(parts, whole, dimension = "width") {
  const segment = ([series, value]) => {
    const element = h(`i.${series}`);
    element.style[dimension] = `${(100 * value) / whole}%`;
    return element;
  };
  return h(
    "span.meter",
    { "aria-hidden": "true" },
    parts.filter(([, value]) => value > 0).map(segment),
  );
}

export const legend = (series) =>
  h(
    "ul.legend",
    null,
    series.map(([name, label]) => h("li", null, h(`i.swatch.${name}`), label)),
  );

/** A row's first cell is its heading. A column with no title holds bars. */
export function table(columns, rows) {
  const kind = (index) => (columns[index] ? "figure" : "plot");
  const heading = (title, index) =>
    h(`${title ? "th" : "td"}.${index ? kind(index) : ""}`, { scope: title ? "col" : null }, title);
  const row = ([name, ...cells]) =>
    h(
      "tr",
      null,
      h("th", { scope: "row", dir: "auto" }, name),
      cells.map((cell, index) => h(`td.${kind(index + 1)}`, null, cell)),
    );
  return h(
    "table.chart",
    null,
    h("thead", null, h("tr", null, columns.map(heading))),
    h("tbody", null, rows.map(row)),
  );
}

const dayName = (day) =>
  new Date(day).toLocaleDateString("en", { month: "short", day: "numeric", timeZone: "UTC" });

/** The least even round number that is at least `value`, so that half of it is whole too. */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [2, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= value);
}

export function daily(days) {
  const total = (day) => day.contained + day.handed_off;
  const top = ceiling(Math.max(...days.map(total)));
  const column = (day) => {
    const element = bar(
      [
        ["contained", day.contained],
        ["handed_off", day.handed_off],
      ],
      top,
      "height",
    );
    element.title = `${dayName(day.day)}: ${day.contained} contained, ${day.handed_off} handed off`;
    return element;
  };
  const ticks = [days[0], days[Math.floor(days.length / 2)], days.at(-1)];
  const rows = days
    .filter(total)
    .map((day) => [dayName(day.day), number(day.contained), number(day.handed_off)]);
  return [
    h(
      "div.columns",
      {
        role: "img",
        "aria-label": "Conversations by day. The table that follows has the figures.",
      },
      h(
        "div.y",
        null,
        [top, top / 2, 0].map((value) => h("span", null, number(value))),
      ),
      h("div.area", null, days.map(column)),
      h(
        "div.x",
        null,
        ticks.map((day) => h("span", null, dayName(day.day))),
      ),
    ),
    h(
      "details",
      null,
      h("summary", null, "Show as a table"),
      table(["Day", "Contained", "Handed off"], rows),
    ),
  ];
}
