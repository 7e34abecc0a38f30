// What a conversation needs from a person: a settlement, a decision, or handing back.

import { h, redraw, sync } from "../core/dom.js";
import { relative, words } from "../core/format.js";
import { icon } from "../core/icons.js";
import { alertBox, pairs } from "../core/parts.js";
import { settlement } from "./settlement.js";

const RESUME = "resume";
// The engine raises these itself, so a person rarely means one.
const UNUSUAL = ["timeout", "cancel", "unable", "error", "unknown"];
// The transcript and the timeline show these in full.
const SHOWN_ELSEWHERE = /^(Step|Said): /;

function briefing(summary) {
  const lines = summary.split("\n");
  const end = lines.findIndex((line) => SHOWN_ELSEWHERE.test(line));
  const split = (line) => line.match(/^(.{1,40}?): (.*)$/)?.slice(1) ?? ["", line];
  return pairs((end < 0 ? lines : lines.slice(0, end)).map(split));
}

function eventButtons(events, send) {
  const button = (event, kind = "") =>
    h(
      `button.${kind}`,
      { onclick: () => send(event) },
      event === RESUME ? "Hand back" : words(event),
    );
  const usual = events.filter((event) => !UNUSUAL.includes(event));
  const others = events.filter((event) => UNUSUAL.includes(event)).map((event) => button(event));
  return [
    // Among several decisions, the console has no business recommending one.
    h(
      "div.buttons",
      null,
      usual.map((event) => button(event, usual.length === 1 ? "primary" : "")),
    ),
    others.length > 0 &&
      h("details", null, h("summary", null, "Other events"), h("div.buttons", null, others)),
  ];
}

/** While `testing`, it offers only outside events, and leaves the rest to the inbox. */
export function desk(agent, live, { testing = false } = {}) {
  const [writes, card, alert] = [h("div.cards"), h("div.cards"), alertBox()];
  const requests = h("div.cards");
  const done = h("p.done", { role: "status", tabindex: -1 });
  const deadline = h("p.muted");
  const element = h("div.desk", null, alert.element, done, writes, card, requests, deadline);
  let doneAt = null;

  async function act(route, body, confirmation) {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    alert.show(null);
    try {
      await live.act(route, body);
      doneAt = live.conversation?.turns;
      done.textContent = confirmation;
      // The button that had the focus is gone.
      if (document.activeElement === document.body) done.focus({ preventScroll: true });
    } catch (error) {
      alert.show(error.message);
    }
    element.ariaBusy = null;
  }

  const send = (event, request) =>
    act(
      "events",
      { event, request },
      event === RESUME ? "Handed back to the agent." : `Sent the event “${event}”.`,
    );

  // Its buttons carry its id, so they cannot decide on values that it does not show.
  function requestCard({ request, state, events, slots }) {
    const flow = agent.flows.find(({ name }) => name === state.split(".")[0]);
    const shown = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));
    return h(
      "section.panel.card.waiting",
      null,
      h("h2", null, icon("clock"), "Waiting for an event"),
      h("p", null, flow?.description ?? words(state)),
      pairs(Object.entries(slots).map(([slot, v]) => [agent.labels[slot] ?? slot, shown(v)])),
      eventButtons(events, (event) => send(event, request)),
    );
  }

  live.watch(({ conversation }) => {
    const { status, summary, timer, turns, unknown = [] } = conversation ?? {};
    const { events = [], waiting = [] } = conversation ?? {};
    const held = status === "handed_off";
    if (turns !== doneAt) done.textContent = "";
    deadline.textContent = timer ? `It times out ${relative(timer)}.` : "";
    const settle = (body) => act("settlements", body, `Settled as “${body.outcome}”.`);
    sync(
      writes,
      testing ? [] : unknown,
      (write) => write.key,
      (write) => settlement(agent, write, settle),
    );
    sync(requests, held && testing ? [] : waiting, ({ request }) => request, requestCard);
    const isOwn = (event) => !waiting.some((each) => each.events.includes(event));
    const offered = events.filter(isOwn);
    redraw(card, [held, summary, offered], () =>
      held && !testing
        ? h(
            "section.panel.card.handed_off",
            null,
            h("h2", null, icon("person"), "Handed off"),
            summary && briefing(summary),
            eventButtons(offered, send),
          )
        : null,
    );
  });
  return element;
}
