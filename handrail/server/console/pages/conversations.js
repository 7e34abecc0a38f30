// Every conversation, newest first, or the one that is open.

import { operatorView } from "../conversation/operator-view.js";
import { conversationPath, get } from "../core/api.js";
import { h, put, redraw, submitting, sync } from "../core/dom.js";
import { relative } from "../core/format.js";
import { alertBox, badge, choices, empty, link, loading, statusOf } from "../core/parts.js";
import { poll } from "../core/poll.js";

const PAGE = 50;
const MOST = 1000;
const FILTERS = [
  ["", "All"],
  ["handed_off", "Handed off"],
  ["waiting", "Waiting"],
  ["unknown", "Unknown"],
];
const COLUMNS = ["Conversation", "Status", "State", "User", "Turns", "Updated"];

const row = (item) =>
  h(
    "tr",
    null,
    h(
      "th",
      { scope: "row" },
      h("a", { href: link("conversations", item.conversation) }, item.conversation),
    ),
    h("td", null, badge(statusOf(item))),
    h("td", null, item.state ? h("code", null, item.state) : "–"),
    h("td", null, item.user ?? "–"),
    h("td", null, item.turns),
    h("td", null, item.when),
  );

/** Ids are stored as digests, so only a whole one can be found. */
async function withId(id, need) {
  try {
    const found = await get(conversationPath(id));
    const item = { ...found, unknown_writes: found.unknown.length };
    return [item.status, statusOf(item), ""].includes(need) ? [item] : [];
  } catch (error) {
    if (error.status === 404 || error.status === 400) return [];
    throw error;
  }
}

function listing(query, signal) {
  const body = h("tbody");
  const head = h(
    "thead",
    null,
    h(
      "tr",
      null,
      COLUMNS.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  const table = h("table.listing", { hidden: true }, head, body);
  const note = h("div", null, loading());
  const alert = alertBox();
  const more = h(
    "button.more",
    { hidden: true, onclick: () => change({ limit: query.limit + PAGE }) },
    "Show more",
  );

  async function read() {
    const { need, search, limit } = query;
    try {
      const listed = await get("conversations", { need, user: search, limit });
      const named = search ? await withId(search, need) : [];
      const items = [...named, ...listed.filter((item) => item.conversation !== search)];
      const rows = items.map((item) => ({ ...item, when: relative(item.updated) }));
      sync(body, rows, (item) => item.conversation, row);
      table.hidden = !items.length;
      more.hidden = listed.length < limit || limit >= MOST;
      redraw(note, [items.length, need, search], () => remark(items.length, need || search));
      alert.show(null);
    } catch (error) {
      note.querySelector(".loading")?.remove();
      alert.show(error.message);
    }
  }
  const refresh = poll(read, 5000, signal);
  function change(changes) {
    Object.assign(query, { limit: PAGE }, changes);
    refresh();
  }

  const label = "Find by conversation id or user";
  const oninput = () => search.value.trim() || change({ search: "" });
  const search = h("input", {
    type: "search",
    maxlength: 256,
    placeholder: label,
    "aria-label": label,
    value: query.search,
    oninput,
  });
  return h(
    "div.page",
    null,
    h(
      "header.page-head",
      null,
      h("h1", { tabindex: -1 }, "Conversations"),
      h(
        "form",
        { role: "search", onsubmit: submitting(() => change({ search: search.value.trim() })) },
        search,
      ),
      choices("Show", FILTERS, query.need, (need) => change({ need })),
    ),
    h("section.panel", null, alert.element, table, note, more),
  );
}

function remark(size, filtered) {
  if (size >= MOST) return h("p.empty", null, "Find an older conversation by its id or user.");
  if (size) return null;
  if (filtered)
    return empty(
      "list",
      "Nothing matches",
      "A search needs the whole id, or the whole name of the user.",
    );
  const start = h("a", { href: "#/chat" }, "Start one in Chat");
  return empty("list", "No conversations yet", "They appear here as customers write.", start);
}

export function conversationsPage(context) {
  const element = h("div.detail");
  const query = { need: "", search: "", limit: PAGE };
  let life = null;
  function open(id) {
    const returning = life !== null;
    life?.abort();
    life = new AbortController();
    const view = id && operatorView({ ...context, signal: life.signal }, id, "conversations");
    put(element, view ? view.element : listing(query, life.signal));
    if (view) view.focus();
    else if (returning) element.querySelector("h1").focus();
  }
  context.signal.addEventListener("abort", () => life?.abort());
  return { element, open };
}
