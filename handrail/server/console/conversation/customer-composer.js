// Where the tester writes as a customer.

import { conversationPath, stream } from "../core/api.js";
import { h, submitting } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { alertBox } from "../core/parts.js";
import { randomId } from "../core/session.js";
import { SECRET } from "./transcript.js";

export function customerComposer(agent, live, thread) {
  const input = h("input", { autocomplete: "off", dir: "auto", "aria-label": "Message" });
  const send = h("button.primary.square", { "aria-label": "Send" }, icon("send"));
  const note = h(
    "p.secret-note",
    { hidden: true },
    icon("lock"),
    "Hidden as you type, and never stored.",
  );
  const alert = alertBox();
  let [asking, seen, failed] = [null, null, null];
  const isSecret = () => agent.secrets.includes(asking);

  function ask(slot) {
    // Half a secret must not appear when a timer or a person changes the question.
    if (isSecret() && slot !== asking) input.value = "";
    asking = slot;
    input.type = isSecret() ? "password" : "text";
    input.autocomplete = isSecret() ? "one-time-code" : "off";
    input.placeholder = isSecret() ? `Your ${agent.labels[slot]}` : "Write as a customer…";
    note.hidden = !isSecret();
  }

  live.watch(({ conversation, utterances, error, paused }) => {
    if (error || paused) return;
    ask(conversation?.asking ?? null);
    // Only the reply was lost. Typed again, the secret would answer the next question.
    if (failed?.secret && conversation?.turns !== failed.turns) {
      failed = null;
      alert.show(null);
    }
    seen = utterances.findLast((each) => each.speaker !== "customer")?.text ?? null;
  });

  async function say(text) {
    // Until the conversation has loaded, nobody knows whether a secret is being asked for.
    if (live.paused || !text.trim() || (live.started && !live.conversation)) return;
    const [secret, turns] = [isSecret(), live.conversation?.turns];
    // A secret is not kept even to recognise a retry, so the turn that it answers stands for it.
    const attempt = JSON.stringify(secret ? [turns] : text);
    const message_id = failed?.attempt === attempt ? failed.message_id : randomId();
    [live.paused, send.ariaDisabled, input.value, failed] = [true, "true", "", null];
    alert.show(null);
    input.focus({ preventScroll: true });
    const onText = thread.begin(secret ? SECRET : text);
    try {
      const reply = await stream(
        `${conversationPath(live.id)}/messages`,
        { text, message_id, seen },
        onText,
      );
      live.started = true;
      seen = reply.text || seen;
      ask(reply.asking);
    } catch (error) {
      failed = { attempt, message_id, secret, turns };
      thread.abandon();
      if (!secret) input.value ||= text;
      alert.show(
        `${error.message} ${secret ? "Type it again to retry." : "Send it again to retry."}`,
      );
    }
    [live.paused, send.ariaDisabled] = [false, null];
    await live.refresh();
  }

  const onsubmit = submitting(() => say(input.value));
  const element = h(
    "form.composer",
    { onsubmit },
    alert.element,
    note,
    h("div.entry", null, input, send),
  );
  return { element, say, focus: () => input.focus() };
}
