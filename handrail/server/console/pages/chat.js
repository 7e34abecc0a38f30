// A test conversation. This is the only page that speaks as a customer, and only under an id that
// it made up itself, so no address or click can put an operator in a real customer's place.

import { customerComposer } from "../conversation/customer-composer.js";
import { desk } from "../conversation/desk.js";
import { details } from "../conversation/details.js";
import { follow } from "../conversation/live.js";
import { transcript } from "../conversation/transcript.js";
import { h, put, redraw } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { alertBox, badge, empty, link } from "../core/parts.js";
import { randomId, recall, remember } from "../core/session.js";
import { diagram } from "../diagram/diagram.js";

function welcome(agent, say) {
  const examples = agent.flows.flatMap((flow) => flow.examples.slice(0, 1)).slice(0, 5);
  const buttons = examples.map((text) => h("button.chip", { onclick: () => say(text) }, text));
  const text = "Write as a customer would. The agent's tools really run.";
  return empty("chat", "Try the agent", text, h("div.buttons", null, buttons));
}

function testConversation(context, restart) {
  const { agent } = context;
  const kept = recall("chat");
  const live = follow(kept || `test-${randomId(4)}`, context, { started: Boolean(kept) });
  const thread = transcript(
    live,
    "customer",
    welcome(agent, (text) => composer.say(text)),
  );
  const composer = customerComposer(agent, live, thread);
  const [status, notice, alert] = [h("span"), h("div.notice"), alertBox()];
  let lastStatus;

  live.watch(({ conversation, error }) => {
    if (conversation) remember("chat", live.id);
    if (error?.status === 404) return restart();
    alert.show(error?.message);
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
  const chat = h(
    "section.panel.thread",
    { "aria-label": "Chat" },
    h("header", null, h("h1", null, "Test chat"), status, again),
    alert.element,
    hint,
    thread.element,
    notice,
    composer.element,
  );
  const side = h("div.side", null, desk(agent, live, { testing: true }), details(agent, live));
  return {
    element: h("div.workspace", null, chat, diagram(agent, live), side),
    focus: composer.focus,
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
