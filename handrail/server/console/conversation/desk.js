// What a conversation needs from a person: a settlement, a decision, or handing back.

import { h, redraw, sync } from "../core/dom.js";
import { relative, words } from "../core/format.js";
import { icon } from "../core/icons.js";
import { alertBox, link, pairs } from "../core/parts.js";
import { operatorName } from "../core/session.js";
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

// The second half of a double click could land on the card that takes this one's place.
const button = (label, act, kind = "") =>
  h(`button.${kind}`, { onclick: ({ detail }) => detail < 2 && act() }, label);

function eventButtons(events, send, ...before) {
  const of = (event, kind) =>
    button(event === RESUME ? "Hand back" : words(event), () => send(event), kind);
  const usual = events.filter((event) => !UNUSUAL.includes(event));
  const others = events.filter((event) => UNUSUAL.includes(event)).map((event) => of(event));
  // Among several decisions, the console has no business recommending one.
  const kind = usual.length === 1 && !before.length ? "primary" : "";
  return [
    h("div.buttons.actions", null, before, usual.map((event) => of(event, kind))),
    others.length > 0 &&
      h("details", null, h("summary", null, "Other events"), h("div.buttons", null, others)),
  ];
}

/**
 * While `testing`, it offers only outside events, and leaves the rest to the inbox. With `only`, it
 * offers that one request and links to the others.
 */
export function desk(agent, live, { testing = false, only = null } = {}) {
  const [writes, card, requests] = [h("div.cards"), h("div.cards"), h("div.cards")];
  const [alert, elsewhere] = [alertBox(), h("div.cards")];
  const done = h("p.done", { role: "status", tabindex: -1 });
  const element = h("div.desk", null, alert.element, done, writes, requests, elsewhere, card);
  const isHandoff = new Set(
    agent.flows.flatMap(({ states }) => states.filter((s) => s.kind === "handoff").map((s) => s.id)),
  );
  let [doneAt, decided] = [null, false];

  async function act(route, body, confirmation) {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    alert.show(null);
    try {
      await live.act(route, body);
      doneAt = live.conversation?.turns;
      done.textContent = confirmation;
      decided ||= Boolean(only) && body.request === only;
      draw(live);
      // The button that had the focus is gone.
      if (document.activeElement === document.body) done.focus({ preventScroll: true });
    } catch (error) {
      alert.show(error.message);
    }
    element.ariaBusy = null;
    element.scrollTop = 0;
  }

  const send = (event, request) =>
    act(
      "events",
      { event, request },
      event === RESUME ? "Handed back to the agent." : `Sent the event “${event}”.`,
    );

  // Its buttons carry its id, so they cannot decide on values that it does not show.
  const requestCard = ({ request, title, events, values, deadline }) =>
    h(
      "section.panel.card.waiting",
      { "aria-label": title },
      h("h2", null, icon("clock"), h("bdi", null, title)),
      pairs(Object.entries(values)),
      deadline && h("p.muted", null, `It times out ${deadline}.`),
      eventButtons(events, (event) => send(event, request)),
    );

  function claimButton(holder) {
    if (holder === operatorName())
      return button("Release", () => act("release", {}, "Released, for anyone to claim."));
    const claim = () => act("claim", { force: Boolean(holder) }, "It is yours.");
    return holder ? button("Claim it instead", claim) : button("Claim", claim, "primary");
  }

  // A `handoff` state can have events of its own, which hand back.
  function handoffCard(summary, holder, events, own) {
    const isTheirs = holder && holder !== operatorName();
    const whose = isTheirs ? `With ${holder}` : holder ? "Yours" : "Unclaimed";
    const requestOf = (event) => own.find((each) => each.events.includes(event))?.request;
    return h(
      "section.panel.card.handed_off",
      { "aria-label": "Handoff" },
      h("h2", null, icon("person"), "Handed off", h("bdi.push.whose", null, whose)),
      summary && briefing(summary),
      eventButtons(
        isTheirs ? [] : events,
        (event) => send(event, requestOf(event)),
        claimButton(holder),
      ),
    );
  }

  function otherRequests(others, isGone) {
    const entry = ({ request, title, values }) =>
      h(
        "li",
        null,
        h("a", { href: link("inbox", live.id, request) }, title),
        h("bdi.muted", null, ` ${Object.values(values).join(" · ")}`),
      );
    return h(
      "section.panel.card.plain",
      null,
      isGone && h("p", null, "This request no longer waits. It was decided, withdrawn or changed."),
      others.length > 0 && [
        h("h3", null, "Also waiting in this conversation"),
        h("ul.stack", null, others.map(entry)),
      ],
    );
  }

  function draw({ conversation }) {
    const { status, summary, claimed_by, turns } = conversation ?? {};
    const { events = [], waiting = [], unknown = [] } = conversation ?? {};
    const held = status === "handed_off";
    if (turns !== doneAt) done.textContent = "";
    const settle = (body) =>
      act("settlements", { ...body, hand_back: false }, `Settled as “${body.outcome}”.`);
    sync(
      writes,
      testing ? [] : unknown,
      (write) => write.key,
      (write) => settlement(write, settle),
    );

    const own = waiting.filter(({ state }) => isHandoff.has(state));
    const waits = held && testing ? [] : waiting.filter((each) => !own.includes(each));
    const cards = waits.filter(({ request }) => !only || request === only);
    const dated = cards.map((each) => ({ ...each, deadline: each.timer && relative(each.timer) }));
    sync(requests, dated, ({ request }) => request, requestCard);
    const others = waits.filter((each) => !cards.includes(each));
    const isGone = Boolean(only && conversation && !cards.length && !decided);
    redraw(elsewhere, [others, isGone], () => (isGone || others.length > 0) && otherRequests(others, isGone));

    const isOfAWait = (event) => event !== RESUME && !own.some((each) => each.events.includes(event));
    const offered = events.filter((event) => !isOfAWait(event));
    redraw(
      card,
      [held, summary, claimed_by, operatorName(), offered, own],
      () => held && !testing && handoffCard(summary, claimed_by, offered, own),
    );
  }

  live.watch(draw);
  return element;
}
