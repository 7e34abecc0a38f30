// A test conversation. This is the only page that speaks as a customer, and only under an id that
// it made up itself, so no address or click can put an operator in a real customer's place.

import { composer } from "../chat/composer.js";
import { connect } from "../chat/connection.js";
import { customerTranscript } from "../chat/transcript.js";
import { wordsOf } from "../chat/words.js";
import { desk } from "../conversation/desk.js";
import { details } from "../conversation/details.js";
import { follow } from "../conversation/live.js";
import { call } from "../core/api.js";
import { h, put, redraw } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { badge, empty, link } from "../core/parts.js";
import { randomId, recall, remember } from "../core/session.js";
import { diagram } from "../diagram/diagram.js";

function welcome(agent, say) {
  const examples = agent.flows.flatMap((flow) => flow.examples.slice(0, 1)).slice(0, 5);
  const buttons = examples.map((text) => h("button.chip", { onclick: () => say(text) }, text));
  const text = "Write as a customer would. The agent's tools really run.";
  return empty("chat", "Try the agent", text, h("div.buttons", null, buttons));
}

function testConversation(context, restart) {
  const { agent, signal } = context;
  const kept = recall("chat");
  const id = kept || `test-${randomId(4)}`;
  const live = follow(id, context, { started: false });
  const chat = connect(id, { request: call, signal });
  const words = wordsOf(agent.wording.languages);
  const entry = composer(chat, words, { longest: agent.wording.longest, explains: true });
  const thread = customerTranscript(chat, words, entry, (say) => welcome(agent, say));
  const [status, notice] = [h("span"), h("div.notice")];
  let [cursor, turns, lastStatus] = [];

  // Each of the two tells the other of a turn, so that the panels move together.
  chat.watch(({ prompt, lines, outbox }) => {
    if (outbox.length) remember("chat", id);
    if (live.started && !lines.length) return restart();
    if (!lines.length || prompt.cursor === cursor) return;
    [cursor, live.started] = [prompt.cursor, true];
    live.refresh();
  });

  live.watch(({ conversation }) => {
    if (conversation?.turns !== turns) chat.refresh();
    turns = conversation?.turns;
    redraw(status, [conversation?.status], () => conversation && badge(conversation.status));
    if (conversation?.status !== lastStatus) context.queue.refresh();
    lastStatus = conversation?.status;
    const held = lastStatus === "handed_off";
    const inbox = () => h("a", { href: link("inbox", live.id) }, "Answer it in the inbox");
    redraw(notice, held, () => held && ["A person has this conversation. ", inbox()]);
  });

  const again = h("button.push", { onclick: restart }, icon("plus"), "New chat");
  const hint =
    agent.test_data &&
    h("details.hint", { open: !kept }, h("summary", null, "Test data"), h("p", null, agent.test_data));
  const panel = h(
    "section.panel.thread",
    { "aria-label": "Chat" },
    h("header", null, h("h1", null, "Test chat"), status, again),
    hint,
    thread.element,
    notice,
    entry.element,
  );
  const side = h("div.side", null, desk(agent, live, { testing: true }), details(agent, live));
  return {
    element: h("div.workspace", null, panel, diagram(agent, live), side),
    focus: entry.focus,
  };
}

export function chatPage(context) {
  const element = h("div.detail");
  let life = null;
  function begin() {
    life?.abort();
    life = new AbortController();
    const view = testConversation({ ...context, signal: life.signal }, () => {
      remember("chat", "");
      begin().focus();
    });
    put(element, view.element);
    return view;
  }
  context.signal.addEventListener("abort", () => life.abort());
  begin();
  return { element };
}
