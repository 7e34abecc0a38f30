// The conversation that the widget's token opens, drawn with the parts that the console shares.

import { composer, readProblem } from "../chat/composer.js";
import { connect } from "../chat/connection.js";
import { customerTranscript } from "../chat/transcript.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { conversationOf, identityOf } from "./identity.js";
import { report, withToken } from "./requests.js";

const CLOSED_POLL_MS = 10_000;
const RETRY_MS = 10_000;

function welcome(words, say, starters) {
  const starter = (text) =>
    h("button.starter", { onclick: () => say(text) }, h("bdi", null, text), icon("back"));
  return h(
    "div.welcome",
    null,
    h("h3", null, words.text("hello")),
    h("p", null, words.text("welcome")),
    starters.length > 0 && h("div.starters", null, starters.map(starter)),
  );
}

/** `frame` is told what to show. `language()` is the one to ask the server for. */
export function session({ element, server, frame, words, longest, language, signal }) {
  const identity = identityOf(element, server, signal, () => current && join());
  let current = null;
  let joining = null;
  signal.addEventListener("abort", () => current?.life.abort());

  /** What was written for one conversation is never sent to another. */
  function requester(id) {
    const send = (token, call) => {
      if (conversationOf(token) === id) return withToken(token, server, ...call);
      show(token);
      throw new Error("The token is now for another conversation.");
    };
    return async (...call) => {
      const token = await identity.token({ isWriting: call[0] === "POST" });
      try {
        return await send(token, call);
      } catch (error) {
        if (error.status !== 401) throw error;
        const renewed = await identity.renew();
        if (renewed === token) throw error;
        return send(renewed, call);
      }
    };
  }

  function show(token) {
    const id = conversationOf(token);
    if (signal.aborted) return;
    if (id === current?.id) return current.chat.refresh();
    current?.life.abort();
    const life = new AbortController();
    let lastRead = Date.now();
    const isDue = () => {
      const waits = chat.lines.length > 0 && Date.now() - lastRead > CLOSED_POLL_MS;
      return frame.isOpen() || waits;
    };
    const chat = connect(id, { request: requester(id), signal: life.signal, language, isDue });
    chat.watch(() => (lastRead = Date.now()));
    const entry = composer(chat, words, { longest });
    const thread = customerTranscript(chat, words, entry, (...given) => welcome(words, ...given));
    current = { id, chat, entry, life };
    frame.show({ id, chat, thread, entry, restart: identity.canRestart && restart });
  }

  async function restart() {
    try {
      show(await identity.renew());
    } catch (error) {
      current.entry.tell(words(readProblem(error)));
    }
  }

  async function attempt() {
    try {
      show(await identity.token());
    } catch (error) {
      report(error);
      if (signal.aborted) return;
      // Perhaps the customer has signed out, so the last conversation must not stay.
      current?.life.abort();
      current = null;
      frame.fail(readProblem(error));
      setTimeout(() => frame.isOpen() && !current && !signal.aborted && join(), RETRY_MS);
    }
  }

  const join = () => (joining ??= attempt().finally(() => (joining = null)));
  return { join, isKnown: identity.isKnown };
}
