// One conversation from its customer's side: what the server has stored, and what is on its way.
//
// The stored transcript is the only truth. A message stays in the outbox until the transcript has
// its id, so whichever request is lost, a turn is taken once and shown once.

import { poll } from "../core/poll.js";
import { randomId, recall, remember } from "../core/session.js";
import { readTurn } from "./events.js";

const POLL_MS = 2000;
const PATIENCE_MS = 15_000;

/** Such a message was not taken, whereas after any other failure it may have been. */
const isRefusal = (error) => error.status >= 400 && error.status < 500;

/** That a person has the conversation is said once, and never in the middle of talking to them. */
function withLine(lines, line) {
  const last = line.is_receipt && lines.findLast((each) => each.speaker !== "customer");
  if (!(last?.is_receipt || last?.speaker === "person")) lines.push(line);
  return lines;
}

/**
 * `request(method, path, body, accept)` gives a response, or throws an error with its `status`.
 * `language()` is the one to ask for, if any. `isDue()` can say that a poll is not needed yet.
 */
export function connect(id, { request, signal, language = () => null, isDue = () => true }) {
  const path = `conversations/${encodeURIComponent(id)}`;
  const watchers = [];
  const chat = {
    /** The server's last update. Until it has come, nobody knows whether a secret is asked for. */
    prompt: null,
    lines: [],
    /** Each has a `body`, and the text to be `shown`, which a secret lacks. The first is sent. */
    outbox: [],
    streamed: "",
    /** The last send that failed: its `error`, whether it was `secret`, and the `text` to retry. */
    failure: null,
    /** Why the last read failed. */
    error: null,
    /** The page was loaded while a turn was on its way. */
    isCatchingUp: false,
    watch(watcher) {
      watchers.push(watcher);
      watcher(chat);
    },
    send,
  };
  const changed = () => signal.aborted || watchers.forEach((watcher) => watcher(chat));

  // The message that may or may not have arrived. Only its id outlives the page, as any text
  // could hold a secret.
  let doubt = JSON.parse(recall(`unconfirmed.${id}`) || "null");
  function setDoubt(message) {
    doubt = message;
    const kept = message && JSON.stringify({ id: message.id, secret: message.secret });
    remember(`unconfirmed.${id}`, kept ?? "");
  }

  function take(update) {
    chat.lines = update.lines.reduce(withLine, update.whole ? [] : [...chat.lines]);
    chat.prompt = update;
    if (doubt && update.lines.some((line) => line.message_id === doubt.id)) settle();
  }

  function settle() {
    if (chat.outbox[0]?.id === doubt.id) chat.outbox.shift();
    Object.assign(chat, { streamed: "", failure: null, isCatchingUp: false });
    setDoubt(null);
  }

  let isWanted = true;
  async function read() {
    const isBusy = chat.outbox.length > 0 || chat.isCatchingUp;
    if (!isWanted && !isBusy && !isDue()) return;
    isWanted = false;
    const answered = doubt?.isAnswered && doubt;
    const query = { cursor: chat.prompt?.cursor ?? "", language: language() ?? "" };
    try {
      const response = await request("GET", `widget/${path}?${new URLSearchParams(query)}`);
      if (response.status !== 204) take(await response.json());
      // Its turn was erased before it could be read.
      if (answered && answered === doubt) settle();
      chat.error = null;
    } catch (error) {
      chat.error = error;
    }
    changed();
    deliver();
  }

  async function deliver() {
    const [message] = chat.outbox;
    if (!message || message.isSent || signal.aborted) return;
    message.isSent = true;
    setDoubt(message);
    const body = { ...message.body, message_id: message.id, language: language() };
    if (message.secret) message.body = null;
    try {
      const response = await request("POST", `${path}/messages`, body, "text/event-stream");
      await readTurn(response, (part) => {
        if (chat.outbox[0] !== message || chat.prompt?.handed_off) return;
        chat.streamed += part;
        changed();
      });
      message.isAnswered = true;
      await chat.refresh();
    } catch (error) {
      // Perhaps only the reply was lost.
      const moment = new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (!isRefusal(error)) await Promise.race([chat.refresh(), moment]);
      if (chat.outbox[0] === message) fail(message, error);
    }
  }

  function fail(message, error) {
    const texts = chat.outbox.splice(0).map((each) => (each.secret ? "" : each.body.text));
    chat.failure = { error, secret: message.secret, text: texts.filter(Boolean).join("\n") };
    chat.streamed = "";
    if (isRefusal(error) && !message.isRetry) setDoubt(null);
    changed();
  }

  /** `body` has a `text` or a `choice`. With nothing to be `shown`, it is a secret. */
  function send(body, shown = null) {
    const secret = shown === null;
    // A secret is not kept even to recognise its retry, so any that follows counts as one.
    const what = ({ text, choice } = {}) => JSON.stringify([text, choice]);
    const isSame = doubt?.secret ? secret : what(doubt?.body) === what(body);
    const isRetry = isSame && chat.outbox.length === 0;
    // What they had read when they wrote, so that a yes cannot answer a question still to come.
    const seen = chat.streamed || chat.lines.findLast((line) => line.speaker !== "customer")?.seen;
    const messageId = isRetry ? doubt.id : randomId();
    chat.outbox.push({ id: messageId, body: { ...body, seen }, shown, secret, isRetry });
    Object.assign(chat, { failure: null, isCatchingUp: false });
    changed();
    deliver();
  }

  if (doubt) {
    chat.isCatchingUp = true;
    setTimeout(() => {
      if (!chat.isCatchingUp) return;
      chat.isCatchingUp = false;
      chat.failure = { error: new Error("No reply came."), secret: doubt.secret, text: "" };
      changed();
    }, PATIENCE_MS);
  }

  const readNow = poll(read, POLL_MS, signal);
  chat.refresh = () => {
    isWanted = true;
    return readNow();
  };
  return chat;
}
