// What needs a person, beside the conversation of the one that is open.

import { operatorView } from "../conversation/operator-view.js";
import { post } from "../core/api.js";
import { h, put, redraw, sync } from "../core/dom.js";
import { count, plain, waited } from "../core/format.js";
import { alertBox, choices, empty, link, loading } from "../core/parts.js";
import { operatorName } from "../core/session.js";

const GROUPS = [
  { kind: "unknown", title: "Unknown writes", tone: "unknown" },
  { kind: "handoff", title: "Handed off", tone: "handed_off" },
  { kind: "request", title: "Waiting for a decision", tone: "waiting" },
];
const FILTERS = [
  ["all", "All"],
  ["unanswered", "Unanswered"],
  ["mine", "Mine"],
];

const addressOf = ({ kind, conversation, id }) =>
  link("inbox", conversation, kind === "request" ? id : null);

/** A row as it is drawn, so that only a change to this redraws it. */
function shown(item, chosen) {
  const { kind, id, conversation, user, title, claimed_by, unanswered_since } = item;
  const who = [conversation, user].filter(Boolean).join(" · ");
  const values = Object.entries(item.values ?? item.input ?? {});
  return {
    key: JSON.stringify([conversation, kind === "handoff" ? kind : id]),
    href: addressOf(item),
    selected: conversation === chosen.id && (kind === "request" ? id : null) === chosen.request,
    when: waited(unanswered_since ?? item.since),
    ...(kind === "handoff"
      ? { name: who, about: title }
      : { name: title, about: values.map(([, value]) => plain(value)).join(" · "), who }),
    unanswered: Boolean(unanswered_since),
    holder: claimed_by && (claimed_by === operatorName() ? "Yours" : `With ${claimed_by}`),
  };
}

const row = ({ href, selected, name, when, about, who, unanswered, holder }) =>
  h(
    "li",
    null,
    h(
      "a",
      { href, "aria-current": selected && "true" },
      h("bdi.name", null, name),
      h("span.when", null, when),
      about && h("bdi.gist", null, about),
      who && h("bdi.where", null, who),
      (unanswered || holder) &&
        h(
          "span.marks",
          null,
          unanswered && h("span.badge.handed_off", null, "Unanswered"),
          holder && h("span.badge.idle", null, h("bdi", null, holder)),
        ),
    ),
  );

function group({ kind, title, tone }) {
  const [size, list] = [h("span.muted"), h("ul")];
  const element = h(`section.group.${tone}`, { hidden: true }, h("h2", null, title, size), list);
  function show(items, total, chosen) {
    const rows = items.filter((item) => item.kind === kind).map((item) => shown(item, chosen));
    element.hidden = !rows.length;
    size.textContent = total > rows.length ? `${rows.length} of ${total}` : rows.length;
    sync(list, rows, (each) => each.key, row);
  }
  return { element, kind, show };
}

function passes(item, filter) {
  if (filter === "mine") return item.claimed_by === operatorName();
  return filter === "all" || Boolean(item.unanswered_since);
}

export function inboxPage(context) {
  const { queue } = context;
  const groups = GROUPS.map(group);
  const [alert, notice, note] = [alertBox(), h("div.notice"), h("div")];
  const detail = h("div.detail");
  const next = h("button.primary.push", { hidden: true, onclick: takeNext }, "Take next handoff");
  let [latest, chosen, life, filter] = [{}, {}, null, "all"];
  const filters = choices("Show", FILTERS, filter, (value) => {
    filter = value;
    draw();
  });
  const list = h(
    "section.panel.queue",
    { "aria-label": "Inbox" },
    h("header", null, h("h1", { tabindex: -1 }, "Inbox"), next),
    filters,
    alert.element,
    notice,
    h(
      "div.scroll",
      null,
      groups.map((each) => each.element),
      note,
    ),
  );
  const element = h("div.inbox", null, list, detail);

  async function takeNext() {
    if (next.ariaDisabled) return;
    next.ariaDisabled = "true";
    try {
      const item = await post("inbox/next", { operator: operatorName() });
      if (item) location.hash = addressOf(item);
      await queue.refresh();
    } catch (error) {
      alert.show(error.message);
    }
    next.ariaDisabled = null;
  }

  function remark({ items, total, complete, error }, listed) {
    if (error) return !listed && empty("alert", "The Inbox cannot be read", "Requests may be waiting.");
    if (!items) return loading();
    if (total > items.length) return h("button.more", { onclick: queue.showMore }, "Show more");
    if (!complete) return h("p.empty.loading", null, "Still reading older conversations…");
    if (!total) return empty("check", "All clear", "Nothing needs a person.");
    const none = filter === "mine" ? "You have claimed no handoff." : "No handoff is unanswered.";
    return !listed && h("p.empty", null, none);
  }

  function draw() {
    const { items, counts, total, complete, undelivered, error } = latest;
    const listed = (items ?? []).filter((item) => passes(item, filter));
    alert.show(error && `${error.message}${listed.length ? " This list may be out of date." : ""}`);
    redraw(notice, undelivered ?? 0, () =>
      undelivered
        ? `The webhook has not accepted notices of ${count(undelivered, "conversation")}. It is being tried again.`
        : null,
    );
    next.hidden = !items?.some((item) => item.kind === "handoff" && !item.claimed_by);
    for (const each of groups) each.show(listed, filter === "all" && counts?.[each.kind], chosen);
    const standing = [items?.length, listed.length, total, complete, filter, !error];
    redraw(note, standing, () => remark(latest, listed.length));
  }

  function open(id, request = null) {
    const previous = chosen.id;
    life?.abort();
    life = new AbortController();
    chosen = { id, request };
    element.classList.toggle("reading", Boolean(id));
    draw();
    if (!id) {
      const text = "Reply to a handoff, decide a waiting request, or settle an unknown write.";
      put(detail, h("div.panel", null, empty("inbox", "Choose from the Inbox", text)));
      if (previous) list.querySelector("h1").focus();
      return;
    }
    const view = operatorView({ ...context, signal: life.signal }, id, "inbox", request);
    put(detail, view.element);
    scrollTo(0, 0);
    view.focus();
  }

  context.signal.addEventListener("abort", () => life?.abort());
  queue.watch(context.signal, (state) => {
    latest = state;
    draw();
  });
  queue.refresh();
  return { element, open };
}
