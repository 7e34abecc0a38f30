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
  const done = h("p.done", { role: "status", tabindex: -1 });
  const deadline = h("p.muted");
  const element = h("div.desk", null, alert.element, done, writes, card);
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

  const send = (event) =>
    act(
      "events",
      { event },
      event === RESUME ? "Handed back to the agent." : `Sent the event “${event}”.`,
    );

  // The server lists events in no fixed order, and buttons must not change places.
  const written = agent.flows.flatMap((flow) =>
    flow.states.flatMap((state) => Object.keys(state.on)),
  );

  live.watch(({ conversation }) => {
    const { status, summary, timer, turns, unknown = [], events = [] } = conversation ?? {};
    const held = status === "handed_off";
    if (turns !== doneAt) done.textContent = "";
    deadline.textContent = timer
      ? `It times out ${relative(timer)}.`
      : "It waits until an event comes.";
    const settle = (body) => act("settlements", body, `Settled as “${body.outcome}”.`);
    sync(
      writes,
      testing ? [] : unknown,
      (write) => write.key,
      (write) => settlement(agent, write, settle),
    );
    const offered = events.toSorted((a, b) => written.indexOf(a) - written.indexOf(b));
    redraw(card, [held, summary, offered], () => {
      if (held ? testing : !offered.length) return null;
      const [kind, symbol, title] = held
        ? ["handed_off", "person", "Handed off"]
        : ["waiting", "clock", "Waiting for an event"];
      const about = held ? summary && briefing(summary) : deadline;
      return h(
        `section.panel.card.${kind}`,
        null,
        h("h2", null, icon(symbol), title),
        about,
        eventButtons(offered, send),
      );
    });
  });
  return element;
}
