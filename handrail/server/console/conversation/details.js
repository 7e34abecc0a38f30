// What the agent holds and what it relied on: slots, excerpts and the timeline.

import { h, redraw, sync } from "../core/dom.js";
import { plain, withoutHeadings, words } from "../core/format.js";
import { icon } from "../core/icons.js";
import { pairs } from "../core/parts.js";
import { timeline } from "./timeline.js";

const none = (text) => h("p.muted", null, text);

function slots(agent, conversation) {
  const label = (slot) => words(Object.hasOwn(agent.labels, slot) ? agent.labels[slot] : slot);
  const { slots: values = {}, asking } = conversation ?? {};
  const rows = Object.entries(values).map(([slot, value]) => [label(slot), plain(value)]);
  if (asking && !Object.hasOwn(values, asking))
    rows.push([label(asking), h("span.asking", null, "Asking now")]);
  return rows.length ? pairs(rows) : none("No slot is filled.");
}

function excerpt({ citation, text, version, question }) {
  return h(
    "details.excerpt",
    { open: true },
    h("summary", { title: `Version ${version}` }, icon("document"), h("span", null, citation)),
    h("blockquote", { dir: "auto" }, withoutHeadings(text, citation).join("\n")),
    question && h("p.muted.small", null, "For “", h("bdi", null, question), "”"),
  );
}

/** Beside one request's card, the slots of whichever request came last would mislead. */
export function details(agent, live, { withSlots = true } = {}) {
  const [values, excerpts] = [h("div"), h("div.excerpts")];
  const heading = h("h2", null, "Slots");
  const unused = none("No answer has drawn on the manuals.");
  live.watch(({ conversation, steps }) => {
    redraw(values, [conversation?.slots, conversation?.asking], () => slots(agent, conversation));
    const { state, waiting = [] } = conversation ?? {};
    const isAmbiguous = waiting.length > 1 || waiting.some((each) => each.state !== state);
    heading.textContent = isAmbiguous ? "Slots of the latest request" : "Slots";
    const used = steps
      .filter((step) => step.kind === "answer")
      .reverse()
      .flatMap(({ sources, question, number }) =>
        sources.map((source, index) => ({ ...source, question, key: `${number} ${index}` })),
      );
    unused.hidden = used.length > 0;
    sync(excerpts, used, (each) => each.key, excerpt);
  });
  return h(
    "div.panel.details",
    null,
    withSlots && h("section", { "aria-label": "Slots" }, heading, values),
    h(
      "section",
      { "aria-label": "Excerpts used" },
      h("h2", null, "Excerpts used"),
      unused,
      excerpts,
    ),
    timeline(live),
  );
}
