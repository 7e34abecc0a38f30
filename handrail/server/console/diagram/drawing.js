// One flow as SVG. It is drawn once, and `mark` then shows where a conversation is.

import { svg } from "../core/dom.js";
import { nameOf } from "../core/format.js";
import { PATHS } from "../core/icons.js";
import { layout } from "./layout.js";

const LONGEST_CAPTION = 26;
const ruler = document.createElement("canvas").getContext("2d");

/** The sizes and weights are those of diagram.css. */
function measure(text, font) {
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

export const caption = ({ kind, subject, end }) =>
  `${kind} ${kind === "end" ? end : subject}`.trim();

function box(state) {
  const whole = caption(state);
  const short = whole.length > LONGEST_CAPTION ? `${whole.slice(0, LONGEST_CAPTION - 1)}…` : whole;
  const width = Math.max(measure(nameOf(state.id), "600 12px"), measure(short, "11px"), 52) + 24;
  return { ...state, short, width, height: 44 };
}

/** Events that lead to the same state share an edge. */
function linksOf({ id, on }) {
  return [...new Set(Object.values(on))].map((to, index) => {
    const events = Object.keys(on).filter((event) => on[event] === to);
    const lines = String(events) === "next" ? [] : events;
    const width = Math.max(0, ...lines.map((line) => measure(line, "11px") + 10));
    const height = lines.length ? lines.length * 13 + 4 : 0;
    return { from: id, to, first: index === 0, lines, size: { width, height } };
  });
}

function curve(points) {
  const bends = points.slice(1).map(([x, y], index) => {
    const [fromX, fromY] = points[index];
    const middle = (fromY + y) / 2;
    return `C${fromX} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return `M${points[0].join(" ")}${bends.join("")}`;
}

function edge({ points, back, lines, label }) {
  const [x, y] = points.at(-1);
  const base = y + (back ? 6 : -6);
  const top = label.y - label.height / 2;
  return svg(
    `g.edge.${back ? "back" : ""}`,
    { "aria-hidden": "true" },
    svg("path.line", { d: curve([...points.slice(0, -1), [x, base]]) }),
    svg("path.head", { d: `M${x} ${y}L${x - 4} ${base}H${x + 4}z` }),
    lines.length > 0 &&
      svg("rect", {
        x: label.x - label.width / 2,
        y: top,
        width: label.width,
        height: label.height,
        rx: 5,
      }),
    lines.map((line, index) => svg("text", { x: label.x, y: top + 12 + index * 13 }, line)),
  );
}

const seal = (name, x) =>
  svg(
    `g.seal.${name}`,
    { transform: `translate(${x} 0)` },
    svg("circle", { r: 9 }),
    svg("path", { d: PATHS[name], transform: "scale(.72) translate(-8 -8)" }),
  );

function node({ id, kind, short, writes, rules, x, y, width, height }) {
  const rx = kind === "end" ? height / 2 : 9;
  return svg(
    `g.state.is-${kind}`,
    {
      transform: `translate(${x - width / 2} ${y - height / 2})`,
      role: "button",
      tabindex: -1,
      "data-state": id,
    },
    svg("rect.halo", { x: -4, y: -4, width: width + 8, height: height + 8, rx: rx + 4 }),
    svg("rect.body", { width, height, rx }),
    kind === "run" && svg("path.inner", { d: `M6 1V${height - 1}M${width - 6} 1V${height - 1}` }),
    svg("text.title", { x: width / 2, y: 19 }, `${nameOf(id)} `),
    svg("text.caption", { x: width / 2, y: 34 }, short),
    rules.length > 0 && seal("shield", 2),
    writes && seal("write", width - 2),
  );
}

function spoken(state, standing) {
  const ways = Object.entries(state.on).map(
    ([event, target]) => `${event} leads to ${nameOf(target)}`,
  );
  const marks = [
    caption(state),
    standing,
    state.writes && "writes",
    state.rules.length && "guarded by a rule",
  ];
  return [nameOf(state.id), ...marks, ...ways].filter(Boolean).join(", ");
}

export function drawing(flow) {
  const { width, height, states, edges } = layout(
    flow.states.map(box),
    flow.states.flatMap(linksOf),
  );
  const lines = edges.map(edge);
  const ordered = states.toSorted((a, b) => a.y - b.y || a.x - b.x);
  const nodes = ordered.map(node);
  const label = `States of ${flow.name}. Arrow keys move between them.`;
  const element = svg(
    "svg.flow",
    { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label },
    lines,
    nodes,
  );

  function mark(run, current, callers) {
    edges.forEach(({ from, to }, index) => {
      lines[index].classList.toggle("taken", Boolean(run?.moves.has(`${from.id} ${to.id}`)));
    });
    ordered.forEach((state, index) => {
      const holds = {
        current: state.id === current,
        running: callers.includes(state.id),
        visited: run?.states.has(state.id),
      };
      const standing = Object.keys(holds).find((name) => holds[name]);
      for (const name of Object.keys(holds)) nodes[index].classList.toggle(name, name === standing);
      nodes[index].setAttribute("aria-label", spoken(state, standing));
    });
  }
  return { element, width, height, nodes, mark };
}
