// The bar at the top, and the page that the address names.

import { h, put } from "./core/dom.js";
import { icon } from "./core/icons.js";
import { chatPage } from "./pages/chat.js";
import { conversationsPage } from "./pages/conversations.js";
import { inboxPage } from "./pages/inbox.js";
import { insightsPage } from "./pages/insights.js";
import { watchQueue } from "./pages/queue.js";
import { brand, operatorButton } from "./pages/sign-in.js";

// A page is `(context) => ({element, open?(id, request)})`, and stops when `context.signal` aborts.
const PAGES = [
  { name: "chat", title: "Chat", symbol: "chat", build: chatPage },
  { name: "inbox", title: "Inbox", symbol: "inbox", build: inboxPage },
  { name: "conversations", title: "Conversations", symbol: "list", build: conversationsPage },
  { name: "insights", title: "Insights", symbol: "chart", build: insightsPage },
];

function address() {
  const [, name, id, request] =
    location.hash.match(/^#\/(\w+)(?:\/(.+?)(?:\?request=(\w+))?)?$/) ?? [];
  const page = PAGES.find((each) => each.name === name) ?? PAGES[0];
  try {
    return { page, id: id && decodeURIComponent(id), request };
  } catch {
    // Typed by hand, with a bare percent sign.
    return { page, id };
  }
}

export function shell(root, agent, signal) {
  const queue = watchQueue(signal);
  const waiting = h("span.count", { hidden: true });
  queue.watch(signal, ({ total, error }) => {
    waiting.hidden = !total && !error;
    waiting.textContent = error ? "?" : total;
  });
  const links = PAGES.map(({ name, title, symbol }) =>
    h("a", { href: `#/${name}` }, icon(symbol), title, name === "inbox" && waiting),
  );
  const main = h("main", { tabindex: -1 });
  put(
    root,
    h("button.skip", { onclick: () => main.focus() }, "Skip to the content"),
    h(
      "header.bar",
      null,
      brand(),
      h("span.agent-name", { title: "The agent" }, agent.name),
      h("nav", { "aria-label": "Pages" }, links),
      operatorButton(),
    ),
    main,
  );

  let shown = null;
  function route(event) {
    const { page, id, request } = address();
    if (page !== shown?.page) {
      shown?.life.abort();
      const life = new AbortController();
      shown = { page, life, ...page.build({ agent, queue, signal: life.signal }) };
      put(main, shown.element);
      links.forEach((each, index) => (each.ariaCurrent = PAGES[index] === page ? "page" : null));
      document.title = `${page.title} · ${agent.name} · Handrail`;
      if (event) main.focus({ preventScroll: true });
    }
    shown.open?.(id, request);
  }
  addEventListener("hashchange", route, { signal });
  signal.addEventListener("abort", () => shown.life.abort());
  route();
}
