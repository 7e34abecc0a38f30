// What was said. It only ever grows, so a screen reader announces each message once.

import { h, put } from "../core/dom.js";
import { clock } from "../core/format.js";
import { icon } from "../core/icons.js";
import { loading } from "../core/parts.js";

const SPEAKERS = { customer: "Customer", agent: "Agent", person: "Person" };
const NEAR_END = 60;
export const SECRET = "[secret]";

/** `viewer` is "customer" or "operator", whose side of the conversation stands on the right. */
export function transcript(live, viewer, welcome) {
  const log = h("div.messages", { role: "log", "aria-label": "Messages" });
  const pending = h("div.messages.pending", { "aria-hidden": "true" });
  const blank = h("div.blank");
  const element = h(
    "div.scroll.transcript",
    { tabindex: 0, role: "group", "aria-label": "Transcript" },
    blank,
    log,
    pending,
  );
  const toEnd = () => {
    element.scrollTop = element.scrollHeight;
    [following, lastTop] = [true, element.scrollTop];
  };
  let shown = 0;
  let following = true;
  let lastTop = 0;
  element.addEventListener("scroll", () => {
    const { scrollHeight, scrollTop, clientHeight } = element;
    // Only scrolling up means that they want to stay, as the end also moves when the layout does.
    following =
      scrollHeight - scrollTop - clientHeight < NEAR_END || (following && scrollTop >= lastTop);
    lastTop = scrollTop;
  });
  // A notice or an error can take height from it.
  new ResizeObserver(() => following && shown && toEnd()).observe(element);

  function message({ speaker, text, at }, name = SPEAKERS[speaker]) {
    const side = (speaker === "customer") === (viewer === "customer") ? "own" : "other";
    const body =
      text === SECRET ? h("span.masked", null, icon("lock"), "Secret, not stored") : text;
    return h(
      `div.message.${speaker}.${side}`,
      null,
      h("span.byline", null, h("bdi", null, name), at && h("time", { datetime: at }, clock(at))),
      h("p.bubble", { dir: "auto" }, body),
    );
  }

  function author({ speaker, number }) {
    if (speaker !== "person") return undefined;
    return live.steps.findLast((step) => step.kind === "operator" && step.number < number)
      ?.operator;
  }

  live.watch(({ utterances, started, error }) => {
    if (utterances.length < shown) put(log);
    const fresh = utterances.slice(log.childElementCount);
    shown = utterances.length;
    blank.hidden = shown > 0 || Boolean(error) || pending.hasChildNodes();
    if (!blank.hasChildNodes()) put(blank, started ? loading() : welcome);
    if (!fresh.length) return;
    put(pending);
    log.append(...fresh.map((each) => message(each, author(each))));
    if (following) toEnd();
  });

  return {
    element,
    toEnd,
    /** Shows a turn until the stored one takes its place. */
    begin(text) {
      const reply = message({ speaker: "agent", text: "" });
      blank.hidden = true;
      put(pending, message({ speaker: "customer", text }), reply);
      toEnd();
      return (part) => {
        reply.lastChild.append(part);
        if (following) toEnd();
      };
    },
    abandon() {
      put(pending);
      blank.hidden = shown > 0;
    },
  };
}
