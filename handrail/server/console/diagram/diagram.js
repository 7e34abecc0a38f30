// The diagram's panel. It follows the conversation from flow to flow, and lets a person look around.

import { h, put, redraw } from "../core/dom.js";
import { flowOf, nameOf } from "../core/format.js";
import { icon } from "../core/icons.js";
import { iconButton } from "../core/parts.js";
import { caption, drawing } from "./drawing.js";
import { pathOf } from "./path.js";

// Below this, text is too small to read, so a large flow scrolls instead.
const READABLE = 0.78;
const LARGEST = 1.15;
const ARROWS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const legend = () =>
  h(
    "ul.legend",
    { "aria-label": "Legend" },
    h("li", null, h("i.swatch.now"), "Current"),
    h("li", null, h("i.swatch.been"), "Path taken"),
    h("li.write", null, icon("write"), "Writes"),
    h("li.shield", null, icon("shield"), "Guarded by a rule"),
  );

export function diagram(agent, live) {
  const states = new Map(
    agent.flows.flatMap((flow) => flow.states).map((state) => [state.id, state]),
  );
  const starts = new Set(agent.flows.map((flow) => flow.states[0].id));
  const tabs = agent.flows.map((flow) =>
    h("button.tab", { title: flow.description, onclick: () => show(flow) }, flow.name),
  );
  const strip = h("div.tabs", { role: "group", "aria-label": "Flows" }, tabs);
  const canvas = h("div.scroll.canvas", { onclick: choose, onfocusin: choose, onkeydown });
  const [where, about] = [
    h("p.now-at"),
    h("div.about", { tabindex: 0, role: "group", "aria-label": "Selected state" }),
  ];
  let [flow, picture, zoom, selected] = [null, null, null, null];
  let [path, current, followed, steps] = [pathOf([], starts), null, null, null];

  const fitting = () =>
    Math.min(canvas.clientWidth / picture.width, canvas.clientHeight / picture.height, LARGEST);
  const scale = () => zoom ?? Math.max(fitting(), READABLE);

  function resize(to = zoom) {
    zoom = to && Math.min(Math.max(to, 0.2), 2);
    picture.element.style.width = `${Math.floor(picture.width * scale())}px`;
    picture.element.style.height = `${Math.floor(picture.height * scale())}px`;
    // Not scrollIntoView, which would also scroll the page away from the chat.
    const [box, frame] = [nodeOf(selected).getBoundingClientRect(), canvas.getBoundingClientRect()];
    canvas.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
    canvas.scrollTop += (box.top + box.bottom - frame.top - frame.bottom) / 2;
  }

  const nodeOf = (id) => picture.nodes.find((node) => node.dataset.state === id);

  function show(next) {
    if (next !== flow) {
      [flow, picture, zoom] = [next, drawing(next), null];
      put(canvas, picture.element);
      const tab = tabs[agent.flows.indexOf(flow)];
      strip.scrollLeft = tab.offsetLeft - (strip.clientWidth - tab.offsetWidth) / 2;
    }
    const here = [current, ...path.callers.values(), path.last].find(
      (id) => states.has(id) && flowOf(id) === flow.name,
    );
    select(here ?? flow.states[0].id);
    mark();
    resize();
  }

  function mark() {
    picture.mark(path.runs.get(flow.name), current, [...path.callers.values()]);
    agent.flows.forEach((each, index) => {
      tabs[index].ariaPressed = String(each === flow);
      tabs[index].classList.toggle("visited", path.runs.has(each.name));
    });
  }

  function select(id) {
    selected = id;
    for (const node of picture.nodes) node.tabIndex = node.dataset.state === id ? 0 : -1;
    const state = states.get(id);
    const inner = agent.flows.find((each) => each.name === state.runs);
    function enter() {
      show(inner);
      nodeOf(selected).focus({ preventScroll: true });
    }
    redraw(about, id, () => [
      h(
        "p",
        null,
        h("strong", null, nameOf(id)),
        h("span.muted", null, caption(state)),
        inner && h("button.chip", { onclick: enter }, `Show ${inner.name}`),
      ),
      state.rules.map((rule) => h("p.rule", null, icon("shield"), h("span", null, rule))),
      h(
        "p.ways",
        null,
        Object.entries(state.on)
          .map(([event, target]) => `${event} → ${nameOf(target)}`)
          .join(" · "),
      ),
    ]);
  }

  function choose({ target }) {
    const id = target.closest(".state")?.dataset.state;
    if (id) select(id);
  }

  function onkeydown(event) {
    if (event.key === "Enter") about.querySelector("button")?.click();
    else if (ARROWS[event.key])
      picture.nodes[picture.nodes.indexOf(nodeOf(selected)) + ARROWS[event.key]]?.focus();
    else return;
    event.preventDefault();
  }

  show(agent.flows.find((each) => each.examples.length) ?? agent.flows[0]);
  new ResizeObserver(() => resize()).observe(canvas, { box: "border-box" });
  live.watch(() => {
    if (steps === live.steps) return;
    [steps, current] = [live.steps, live.conversation?.state ?? null];
    path = pathOf(steps, starts);
    const trail = [...path.callers.values(), current];
    redraw(where, trail, () =>
      current ? h("code", null, trail.join(" › ")) : "No flow is running",
    );
    // The ledger can name a state that the agent no longer has.
    const target = current ?? path.last;
    const follow = target !== followed && states.has(target);
    followed = target;
    if (!follow) return mark();
    const hadFocus = canvas.contains(document.activeElement);
    show(agent.flows.find((each) => each.name === flowOf(target)));
    if (hadFocus) nodeOf(selected).focus({ preventScroll: true });
  });

  const zooms = h(
    "div.zoom.push",
    null,
    iconButton("minus", "Zoom out", () => resize(scale() / 1.2)),
    iconButton("fit", "Fit the whole flow", () => resize(fitting())),
    iconButton("plus", "Zoom in", () => resize(scale() * 1.2)),
  );
  return h(
    "section.panel.diagram",
    { "aria-label": "State diagram" },
    h("header", null, h("h2", null, "Process"), where, zooms),
    strip,
    canvas,
    h("footer", null, about, legend()),
  );
}
