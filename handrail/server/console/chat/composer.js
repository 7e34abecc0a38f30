// Where the customer writes: a box, or masked fields while a secret is asked for.

import { h, put, submitting } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { alertBox } from "../core/parts.js";
import { secretFields } from "./secret-fields.js";

const REFUSALS = { 400: "refused", 401: "expired", 403: "unavailable", 429: "too_fast" };

/** What a customer is told of a failed read. */
export const readProblem = ({ status }) =>
  [401, 403, 429].includes(status) ? REFUSALS[status] : "offline";

/** With `explains`, the server's own words for a failure are shown too. */
export function composer(chat, words, { longest, explains = false }) {
  const alert = alertBox();
  const sendButton = () =>
    words.set(h("button.primary.square", null, icon("send")), { "aria-label": "send" });
  const box = words.set(h("textarea", { rows: 1, dir: "auto", enterkeyhint: "send", onkeydown }), {
    "aria-label": "message",
    placeholder: "placeholder",
  });
  const plain = h("div.entry", null, box, sendButton());
  const entry = h("div.entries", null, plain);
  const switcher = h("button.link", { type: "button", onclick: toggle });
  const note = h("span", null, icon("lock"), words.text("secret_note"));
  const footer = h("p.secret-note", { hidden: true }, note, switcher);
  const element = h("form.composer", { onsubmit: submitting(submit), tabindex: -1 });
  put(element, alert.element, entry, footer);

  /** The masked fields, while they show. */
  let fields = null;
  let [asked, prefersWords, failure, remark] = [null, false, null, null];
  const focus = () => (fields?.inputs[0] ?? box).focus({ preventScroll: true });

  function onkeydown(event) {
    // An input method also uses Enter, to choose a word. Safari tells only by the key's code.
    if (event.key !== "Enter" || event.shiftKey) return;
    if (event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    submit();
  }

  function submit() {
    if (!chat.prompt || (fields && chat.outbox.length)) return;
    const { text, wrong } = fields?.read() ?? { text: box.value.trim() };
    for (const input of fields?.inputs ?? []) input.ariaInvalid = input === wrong ? "true" : null;
    if (wrong) {
      wrong.focus();
      return tell(words("check_field", { label: wrong.labels[0].textContent }));
    }
    if ([...text].length > longest) {
      return tell(words("too_long", { count: longest.toLocaleString(words.tag()) }));
    }
    if (!text) return;
    remark = null;
    for (const input of fields?.inputs ?? [box]) input.value = "";
    focus();
    chat.send({ text }, fields ? null : text);
  }

  function tell(text) {
    remark = text;
    drawAlert();
  }

  function drawAlert() {
    const error = failure?.error ?? chat.error;
    const retry = failure?.secret ? "unsent_secret" : "unsent";
    const name = failure ? (REFUSALS[error.status] ?? retry) : error && readProblem(error);
    const problem = error && (explains ? `${error.message} ${words(name)}` : words(name));
    alert.show(remark ?? problem);
  }

  function revealer(inputs) {
    const button = h("button.quiet.square.reveal", { type: "button", "aria-pressed": "false" });
    button.addEventListener("click", () => {
      const shows = button.ariaPressed !== "true";
      button.ariaPressed = String(shows);
      for (const input of inputs) input.type = shows ? "text" : "password";
    });
    button.append(icon("eye"));
    return words.set(button, { "aria-label": "reveal", title: "reveal" });
  }

  function drawFields() {
    const { secret } = chat.prompt;
    for (const input of fields?.inputs ?? []) input.value = "";
    fields = secret && !prefersWords ? secretFields(secret, words) : null;
    const parts = fields && [fields.elements, revealer(fields.masked), sendButton()];
    put(entry, fields ? h(`div.entry.secret.${secret.kind}-kind`, null, parts) : plain);
    [footer.hidden, note.hidden] = [!secret, !fields];
    put(switcher, words.text(fields ? "write_instead" : "enter_secret"));
  }

  function toggle() {
    prefersWords = !prefersWords;
    tell(null);
    drawFields();
    focus();
  }

  /** The question has changed, from or to one for a secret. */
  function ask(wasToRetype) {
    const hadFocus = element.matches(":focus-within");
    const wasTyping = fields?.inputs.some((input) => input.value);
    // Of what was typed ahead, digits are the secret itself, and words a message to finish.
    const isDigits = /^[\d\s/-]+$/.test(box.value);
    prefersWords = hadFocus && !fields && !prefersWords && box.value !== "" && !isDigits;
    drawFields();
    if (fields && isDigits) [fields.inputs[0].value, box.value] = [box.value, ""];
    remark = wasTyping ? words("question_changed") : null;
    // The rest of a secret must not run on into the next field, where it would answer that.
    if (hadFocus && (wasTyping || wasToRetype)) element.focus({ preventScroll: true });
    else if (hadFocus) focus();
  }

  function restore(failed) {
    // It has arrived after all, or is being sent again.
    if (failure && box.value === failure.text) box.value = "";
    if (failed?.text) box.value = [failed.text, box.value].filter(Boolean).join("\n");
    failure = failed;
  }

  chat.watch(({ prompt, lines, outbox }) => {
    const wasToRetype = failure?.secret;
    if (chat.failure !== failure) restore(chat.failure);
    if (prompt) {
      words.speak(prompt.language);
      // A second try at the same secret is another question, which a retry must not answer.
      const turn = lines.findLastIndex((line) => line.speaker === "customer");
      const question = prompt.secret && `${prompt.secret.slot} ${turn}`;
      if (question !== asked) ask(wasToRetype);
      asked = question;
    }
    // What is typed ahead of the reply would answer a question that has not been read.
    for (const input of fields?.inputs ?? []) input.readOnly = outbox.length > 0;
    box.readOnly = !prompt;
    drawAlert();
  });

  return { element, focus, tell };
}
