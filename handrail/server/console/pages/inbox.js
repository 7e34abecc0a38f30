// The conversations that need a person, beside the one that is open.

import { operatorView } from "../conversation/operator-view.js";
import { h, put, redraw, sync } from "../core/dom.js";
import { relative } from "../core/format.js";
import { alertBox, empty, link, loading } from "../core/parts.js";
import { LIMIT, NEEDS } from "./queue.js";

const TITLES = {
  unknown: "Unknown writes",
  handed_off: "Handed off",
  waiting: "Waiting for an event",
};

const row = ({ conversation, user, state, when, selected }) =>
  h(
    "li",
    null,
    h(
      "a",
      { href: link("inbox", conversation), "aria-current": selected && "true" },
      h("bdi.name", null, conversation),
      h("span.when", null, when),
      h(
        "span.where",
        null,
        user && [h("bdi", null, user), state && " · "],
        state && h("code", null, state),
      ),
    ),
  );

function group(need) {
  const size = h("span.muted");
  const list = h("ul");
  const element = h(
    `section.group.${need}`,
    { hidden: true },
    h("h2", null, TITLES[need], size),
    list,
  );
  function show(items) {
    const own = items.filter((item) => item.need === need);
    element.hidden = !own.length;
    size.textContent = own.length;
    sync(list, own, (item) => item.conversation, row);
  }
  return { element, show };
}

export function inboxPage(context) {
  const groups = NEEDS.map(group);
  const alert = alertBox();
  const note = h("div");
  const detail = h("div.detail");
  const list = h(
    "section.panel.queue",
    { "aria-label": "Inbox" },
    h("header", null, h("h1", { tabindex: -1 }, "Inbox")),
    alert.element,
    h(
      "div.scroll",
      null,
      groups.map((each) => each.element),
      note,
    ),
  );
  const element = h("div.inbox", null, list, detail);
  let [latest, chosen, life] = [{}, undefined, null];

  function draw() {
    const { items, more, error } = latest;
    alert.show(error?.message);
    const rows = (items ?? []).map((item) => ({
      ...item,
      when: relative(item.updated),
      selected: item.conversation === chosen,
    }));
    for (const each of groups) each.show(rows);
    redraw(note, [items?.length, more, !error], () => {
      if (!items) return !error && loading();
      if (more) return h("p.empty", null, `Only the latest ${LIMIT} of each kind are shown.`);
      return !items.length && empty("check", "All clear", "No conversation needs a person.");
    });
  }

  function open(id) {
    const previous = chosen;
    life?.abort();
    life = new AbortController();
    chosen = id;
    element.classList.toggle("reading", Boolean(id));
    draw();
    if (!id) {
      const text = "Reply to a handoff, decide a waiting request, or settle an unknown write.";
      put(detail, h("div.panel", null, empty("inbox", "Choose a conversation", text)));
      if (previous) list.querySelector("h1").focus();
      return;
    }
    const view = operatorView({ ...context, signal: life.signal }, id, "inbox");
    put(detail, view.element);
    view.focus();
  }

  context.signal.addEventListener("abort", () => life?.abort());
  context.queue.watch(context.signal, (state) => {
    latest = state;
    draw();
  });
  context.queue.refresh();
  return { element, open };
}
