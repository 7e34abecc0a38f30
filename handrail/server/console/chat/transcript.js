// What was said, what is on its way, and the answers on offer, as the customer sees them.

import { h, put, redraw } from "../core/dom.js";
import { choiceButtons } from "./choices.js";
import { message, replyText, SECRET } from "./message.js";
import { scroller } from "./scrolling.js";

const isTouch = matchMedia("(pointer: coarse)");
const LISTED = /^(?:\d+\.|-) (.+)/;

/** `welcome(say, starters)` builds what stands in an empty conversation. */
export function customerTranscript(chat, words, composer, welcome) {
  const blank = h("div.blank");
  const pending = h("div.messages.pending", { "aria-hidden": "true" });
  const offer = h("div.on-offer", { "aria-live": "polite" });
  const status = h("p.unseen", { role: "status" });
  let log = h("div");
  const element = h("div.scroll.transcript", { tabindex: 0, role: "group" });
  put(element, blank, log, pending, offer, status);
  words.set(element, { "aria-label": "messages" });
  const scroll = scroller(element);
  let drawn = null;

  function press(body, shown) {
    if (chat.outbox.length || !chat.prompt) return;
    chat.send(body, shown);
    // The button is gone. On a phone, the field's keyboard would cover the next answers.
    if (isTouch.matches) element.focus({ preventScroll: true });
    else composer.focus();
  }

  /** A screen reader announces what is added to a log, and not what a new log begins with. */
  function drawLines(lines) {
    const goesOn = drawn?.every((line, index) => line === lines[index]);
    const fresh = lines.slice(goesOn ? drawn.length : 0).map((line) => message(line, words));
    drawn = lines;
    if (goesOn) log.append(...fresh);
    else {
      const anew = h("div.messages", { role: "log", "aria-relevant": "additions" }, fresh);
      log.replaceWith(anew);
      log = anew;
    }
    return fresh.at(-1);
  }

  let [sending, reply] = [0, null];
  function drawPending({ outbox, streamed, isCatchingUp }) {
    const isWaiting = outbox.length > 0 || isCatchingUp;
    redraw(pending, [outbox.map((each) => each.id), isWaiting], () => {
      const own = (each) => message({ speaker: "customer", text: each.shown ?? SECRET }, words);
      const [first, ...queued] = outbox.map(own);
      reply = message({ speaker: "agent", text: "" }, words);
      return isWaiting && [first, reply, queued];
    });
    const bubble = reply.querySelector(".bubble");
    const hasGrown = bubble.textContent !== streamed;
    if (hasGrown) put(bubble, replyText(streamed));
    redraw(status, isWaiting, () => isWaiting && words("typing"));
    if (outbox.length > sending) scroll.toEnd();
    else if (hasGrown && isWaiting) scroll.follow(reply);
    sending = outbox.length;
    return isWaiting;
  }

  /** While the buttons show, a list of the same options is only for screen readers. */
  function foldOptions(choices) {
    const labels = new Set(choices.map(({ label }) => label));
    for (const line of log.querySelectorAll(".line.unseen")) line.classList.remove("unseen");
    for (const line of log.querySelectorAll(".message:last-child .line")) {
      if (labels.has(LISTED.exec(line.textContent)?.[1])) line.classList.add("unseen");
    }
  }

  chat.watch(({ prompt, lines }) => {
    if (!prompt) return;
    words.speak(prompt.language);
    const last = drawLines(lines);
    const isWaiting = drawPending(chat);
    blank.hidden = lines.length > 0 || isWaiting;
    redraw(blank, prompt.starters, () => welcome((text) => press({ text }, text), prompt.starters));
    const hadFocus = offer.matches(":focus-within");
    // Hidden and not removed, so that ticks survive a send that fails.
    offer.hidden = isWaiting;
    const { choices } = prompt;
    redraw(offer, choices, () => choices.length > 0 && choiceButtons(prompt, words, press));
    foldOptions(isWaiting ? [] : choices);
    if (hadFocus && !offer.matches(":focus-within")) element.focus({ preventScroll: true });
    if (last) scroll.follow(last);
  });

  return { element };
}
