// The ledger by turns, newest first, with where the time went.

import { h, sync } from "../core/dom.js";
import { duration, nameOf, plain, words } from "../core/format.js";
import { pairs } from "../core/parts.js";

const STOPS = ["blocked", "refused", "unhandled", "no-transition", "unset", "gave-up", "bad-value"];
// A turn's heading shows its message and its time, and `personal` only serves masking.
const UNLISTED = ["message", "reply", "personal"];
const HEAD = ["number", "kind", "hash", "serial", "seconds", "sources"];

const by = (step) => (step.operator ? ` by ${step.operator}` : "");
const call = (step) => `${step.tool} → ${step.outcome}`;
const command = (each) =>
  [each.do.replaceAll("_", " "), each.flow ?? each.slot].filter(Boolean).join(" ");

const LINES = {
  understood: (step) => `Understood: ${step.commands.map(command).join(", ") || "nothing"}`,
  transition: ({ state, target, event }) =>
    target ? `${nameOf(state)} → ${nameOf(target)}` : `${nameOf(state)} ends as ${event}`,
  decision: ({ code, state, reason }) =>
    code === "skipped" && state ? `${nameOf(state)}: ${reason}` : reason,
  consent: (step) => (step.given ? "Consent given" : "Consent refused"),
  claim: (step) => `About to write: ${step.tool}`,
  tool: call,
  branch: call,
  settled: (step) => `Settled${by(step)}: ${call(step)}`,
  answer: ({ method }) => (method === "none" ? "No answer in the manuals" : `Answered by ${method}`),
  model: (step) => `Model: ${step.purpose}`,
  event: (step) => `Event ${step.event}${by(step)}`,
  operator: (step) => `${words(step.action)}${by(step)}`,
  handoff: () => "Handed off to a person",
};

function turnsOf(steps) {
  const turns = [];
  for (const step of steps) {
    if (!turns.length || turns.at(-1).steps.at(-1).kind === "reply") {
      turns.push({ number: turns.length + 1, steps: [] });
    }
    turns.at(-1).steps.push(step);
  }
  return turns.reverse();
}

function row(step, whole) {
  const failed = STOPS.includes(step.code) || ["error", "unknown"].includes(step.status);
  const timed = step.seconds !== undefined;
  const share = timed && h("i");
  if (timed)
    share.style.width = `${Math.min(100, (100 * step.seconds) / (whole || step.seconds || 1))}%`;
  const summary = h(
    "summary",
    null,
    h(
      "span.what",
      null,
      failed && h("b", null, "! "),
      LINES[step.kind]?.(step) ?? words(step.kind),
    ),
    timed && [
      h("span.share", { "aria-hidden": "true" }, share),
      h("span.took", null, duration(step.seconds)),
    ],
  );
  // Few entries are ever opened, and a ledger can have thousands.
  function ontoggle() {
    const entries = Object.entries(step).filter(
      ([name, value]) => !HEAD.includes(name) && value !== null,
    );
    if (element.childElementCount === 1)
      element.append(pairs(entries.map(([name, value]) => [name, plain(value)])));
  }
  const element = h(
    `details.step.is-${step.kind}.${failed ? "failed" : ""}`,
    { ontoggle },
    summary,
  );
  return h("li", null, element);
}

function turn({ number, steps }) {
  const { kind, seconds } = steps.at(-1);
  const said = steps.find((step) => step.kind === "message")?.text;
  const whole = kind === "reply" ? seconds : null;
  return h(
    "li.turn",
    null,
    h(
      "h3",
      null,
      h("span", null, `Turn ${number}`),
      h("bdi.said", null, said),
      h("span.took", null, whole === null ? "unfinished" : duration(whole)),
    ),
    h(
      "ol",
      null,
      steps.filter((step) => !UNLISTED.includes(step.kind)).map((step) => row(step, whole)),
    ),
  );
}

export function timeline(live) {
  const list = h("ol.timeline");
  const none = h("p.muted", null, "Each step appears here, with how long it took.");
  function onchange({ target }) {
    live.personal = target.checked;
    live.refresh();
  }
  const personal = h(
    "label.switch",
    null,
    h("input", { type: "checkbox", onchange }),
    "Personal values",
  );
  live.watch(({ steps }) => {
    none.hidden = steps.length > 0;
    sync(list, turnsOf(steps), (each) => each.number, turn);
  });
  return h(
    "section",
    { "aria-label": "Timeline" },
    h("div.spread", null, h("h2", null, "Timeline"), personal),
    none,
    list,
  );
}
