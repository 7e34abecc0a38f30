// Where a person takes over, and replies in their own name.

import { h, submitting } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { alertBox } from "../core/parts.js";
import { operatorName } from "../core/session.js";
import { draftOf, keepDraft } from "./drafts.js";

export function operatorComposer(live, thread) {
  const alert = alertBox();
  let busy = false;

  async function attempt(action) {
    if (busy) return;
    busy = true;
    alert.show(null);
    await action().catch((error) => alert.show(error.message));
    busy = false;
  }

  const reply = () =>
    attempt(async () => {
      const text = input.value;
      if (!text.trim()) return;
      if (live.conversation?.claimed_by !== operatorName()) await live.act("claim");
      await live.act("replies", { text });
      // They may have begun their next reply meanwhile.
      if (input.value.startsWith(text)) input.value = input.value.slice(text.length);
      keepDraft(live.id, input.value);
      thread.toEnd();
    });

  const takeOver = () =>
    attempt(async () => {
      await live.act("takeover");
      await live.act("claim");
      input.focus();
    });

  function onkeydown(event) {
    // An input method also uses Enter, to choose a word.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    reply();
  }

  const label = "Reply to the customer";
  const input = h("textarea", {
    rows: 2,
    dir: "auto",
    "aria-label": label,
    placeholder: `${label}…`,
    onkeydown,
    oninput: () => keepDraft(live.id, input.value),
  });
  input.value = draftOf(live.id);
  const entry = h(
    "div.entry",
    null,
    input,
    h("button.primary.square", { "aria-label": "Send reply" }, icon("send")),
  );
  const button = h("button", { type: "button", onclick: takeOver }, icon("person"), "Take over");
  const offer = h(
    "div.offer",
    null,
    h("span.muted", null, "The agent has this conversation."),
    button,
  );
  const theirs = h("p.muted", { hidden: true });
  const parts = [alert.element, offer, theirs, entry];
  const element = h("form.composer", { onsubmit: submitting(reply) }, parts);
  let wasThere = false;

  live.watch(({ conversation, error }) => {
    if (!conversation && (wasThere || error?.status === 404)) keepDraft(live.id, (input.value = ""));
    wasThere = Boolean(conversation);
    const held = conversation?.status === "handed_off";
    const holder = conversation?.claimed_by;
    theirs.hidden = !holder || holder === operatorName();
    theirs.textContent = `${holder} has claimed this conversation.`;
    element.hidden = !conversation;
    offer.hidden = held;
    // A colleague may claim it or hand back while a reply is half typed.
    entry.hidden = !(held && theirs.hidden) && !input.value;
  });
  return element;
}
