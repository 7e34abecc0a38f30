// A customer's conversation as an operator sees it. Nothing here can speak as the customer.

import { conversationPath, erase } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { count } from "../core/format.js";
import { icon } from "../core/icons.js";
import { alertBox, badge, dialog, iconButton, link } from "../core/parts.js";
import { recall, remember } from "../core/session.js";
import { diagram } from "../diagram/diagram.js";
import { desk } from "./desk.js";
import { details } from "./details.js";
import { keepDraft } from "./drafts.js";
import { follow } from "./live.js";
import { operatorComposer } from "./operator-composer.js";
import { transcript } from "./transcript.js";

const NARROW = matchMedia("(max-width: 1099px)");

function unfinished({ unknown, waiting }) {
  const tools = unknown.map(({ tool }) => tool).join(", ");
  return [
    tools &&
      `A write is still unknown (${tools}). Erasing loses its key and its values, so settle it first.`,
    waiting.length > 0 && `${count(waiting.length, "waiting request")} will be dropped undecided.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function askToErase({ id, conversation }, onErased) {
  const [alert, warning] = [alertBox(), alertBox()];
  warning.show(unfinished(conversation));
  async function onclick() {
    try {
      await erase(conversationPath(id));
      if (recall("chat") === id) remember("chat", "");
      keepDraft(id, "");
      box.close();
      onErased();
    } catch (error) {
      alert.show(error.message);
    }
  }
  const box = dialog(
    "Erase this conversation?",
    h(
      "p",
      null,
      "The messages, slots and ledger of ",
      h("bdi.name", null, id),
      " will be erased for good. What its tools did is not undone.",
    ),
    warning.element,
    alert.element,
    h(
      "div.buttons.end",
      null,
      h("button", { onclick: () => box.close() }, "Keep it"),
      h("button.danger", { onclick }, "Erase"),
    ),
  );
}

/** `page` is "inbox", where the list takes the diagram's place, or "conversations". */
export function operatorView(context, id, page, request = null) {
  const { agent, queue } = context;
  const live = follow(id, context);
  const thread = transcript(live, "operator");
  const [facts, alert] = [h("p.facts"), alertBox()];
  const title = h(
    page === "inbox" ? "h2.name" : "h1.name",
    { tabindex: -1, title: id, dir: "auto" },
    id,
  );
  const eraser = iconButton("erase", "Erase the conversation", async () => {
    // Its warnings must be of the conversation as it is now.
    await live.refresh();
    if (!live.conversation || document.querySelector("dialog")) return;
    askToErase(live, () => {
      queue.refresh();
      location.hash = `#/${page}`;
    });
  });

  live.watch(({ conversation, error }) => {
    alert.show(error?.message);
    eraser.hidden = !conversation;
    const { status, user, turns, unknown } = conversation ?? {};
    redraw(
      facts,
      [status, user, turns, unknown?.length],
      () =>
        conversation && [
          badge(unknown.length ? "unknown" : status),
          user && h("bdi", null, user),
          h("span.turns", null, count(turns, "turn")),
        ],
    );
  });

  const inInbox = page === "inbox";
  const header = h(
    "header",
    null,
    h(
      "a.button.quiet.square.back",
      { href: `#/${page}`, "aria-label": `Back to the ${page}` },
      icon("back"),
    ),
    h("div.titles", null, title, facts),
    inInbox && h("a.button", { href: link("conversations", id) }, "Diagram"),
    eraser,
  );
  const cards = desk(agent, live, { only: request });
  const side = h("div.side", null, details(agent, live, { withSlots: !request }));
  // With no room beside the transcript, what there is to decide goes above it.
  const place = () => (NARROW.matches ? header.after(cards) : side.prepend(cards));
  const element = h(
    `div.workspace.operating.${inInbox ? "paired" : ""}`,
    null,
    h(
      "section.panel.thread",
      { "aria-label": "Conversation" },
      header,
      alert.element,
      thread.element,
      operatorComposer(live, thread),
    ),
    !inInbox && diagram(agent, live),
    side,
  );
  NARROW.addEventListener("change", place, { signal: context.signal });
  place();
  return { element, focus: () => title.focus({ preventScroll: true }) };
}
