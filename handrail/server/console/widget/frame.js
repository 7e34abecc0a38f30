// The button in the page's corner, and the panel that it opens.

import { h, put } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { recall, remember } from "../core/session.js";

/** As in widget.css. */
const isFullScreen = matchMedia("(max-width: 520px), (max-height: 480px)");
const isTouch = matchMedia("(pointer: coarse)");

/** A phone's keyboard covers the page without making it shorter. */
function fitAboveKeyboard(panel, signal) {
  const fit = () => {
    const { height, offsetTop, scale } = visualViewport;
    if (scale > 1.01) return;
    panel.style.setProperty("--visible-top", `${offsetTop}px`);
    panel.style.setProperty("--visible-height", `${height}px`);
  };
  for (const name of ["resize", "scroll"]) visualViewport.addEventListener(name, fit, { signal });
}

export function frameOf(words, { title, onOpen, signal }) {
  const tool = (symbol, name, onclick) =>
    words.set(h("button.quiet.square", { onclick }, icon(symbol)), {
      "aria-label": name,
      title: name,
    });
  const count = h("span.unread", { hidden: true, "aria-hidden": "true" });
  const launcher = h("button.launcher", { "aria-haspopup": "dialog" });
  put(launcher, icon("chat"), icon("close"), count);
  const news = h("p.unseen", { role: "status" });
  const who = h("p.who");
  const again = tool("restart", "restart", () => askToRestart());
  const question = h("div.restart", { hidden: true, role: "group", "aria-labelledby": "restart" });
  const body = h("div.body");
  const panel = h(
    "dialog.window",
    { "aria-labelledby": "title", tabindex: -1 },
    h(
      "div.top",
      null,
      h("span.mark", null, icon("chat")),
      h("div.heading", null, h("h2", { id: "title", dir: "auto" }, title), who),
      again,
      tool("close", "close", close),
    ),
    question,
    body,
  );
  let [view, opener, unread] = [null, null, 0];
  again.hidden = true;

  function draw() {
    const { id, chat, restart } = view ?? {};
    const replies = chat?.lines.filter((line) => line.speaker !== "customer").length ?? 0;
    if (chat?.prompt) {
      // In a tab that is new to the conversation, what came before it is not news.
      if (panel.open || !recall(`read.${id}`)) remember(`read.${id}`, String(replies));
      unread = Math.max(0, replies - recall(`read.${id}`));
    } else unread = 0;
    [count.hidden, count.textContent] = [!unread, unread];
    const label = words(panel.open ? "close" : unread ? "unread" : "open", { count: unread });
    [launcher.ariaLabel, launcher.ariaExpanded] = [label, String(panel.open)];
    const announced = unread ? label : "";
    if (news.textContent !== announced) news.textContent = announced;
    who.textContent = words(chat?.prompt?.handed_off ? "with_team" : "automated");
    again.hidden = !restart || !replies;
  }

  const focus = () => (view && !isTouch.matches ? view.entry : panel).focus();

  function reveal({ takesFocus }) {
    // Only where it covers the page does it keep the focus to itself.
    if (isFullScreen.matches) panel.showModal();
    else panel.open = true;
    remember("widget", "open");
    draw();
    if (takesFocus || isFullScreen.matches) focus();
    onOpen();
  }

  function open(from = launcher) {
    opener = from;
    if (panel.open) focus();
    else reveal({ takesFocus: true });
  }

  function close() {
    panel.close();
    closed();
    (opener?.isConnected ? opener : launcher).focus({ preventScroll: true });
  }

  function closed() {
    if (panel.open) return;
    question.hidden = true;
    remember("widget", "");
    draw();
  }

  function askToRestart() {
    const answer = (restarts) => async () => {
      question.hidden = true;
      focus();
      if (restarts) await view.restart();
    };
    const keep = h("button", { onclick: answer(false) }, words("restart_no"));
    const start = h("button.primary", { onclick: answer(true) }, words("restart_yes"));
    const text = h("p", { id: "restart" }, words("restart_question"));
    put(question, text, h("div.buttons", null, keep, start));
    question.hidden = false;
    keep.focus();
  }

  function fill(shown, ...parts) {
    const hadFocus = panel.matches(":focus-within");
    [view, question.hidden] = [shown, true];
    put(body, parts);
    if (hadFocus) focus();
    draw();
  }

  launcher.addEventListener("click", () => (panel.open ? close() : open()));
  // A phone's back gesture closes it too.
  panel.addEventListener("close", closed);
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    close();
  });
  const onResize = () => {
    if (!panel.open) return;
    const takesFocus = panel.matches(":focus-within");
    panel.close();
    reveal({ takesFocus });
  };
  isFullScreen.addEventListener("change", onResize, { signal });
  fitAboveKeyboard(panel, signal);
  words.follow(draw);

  return {
    parts: [launcher, news, panel],
    open,
    close,
    isOpen: () => panel.open,
    /** As it was before the page was left, without taking the focus from the new one. */
    restore: () => recall("widget") && reveal({ takesFocus: false }),
    show(shown) {
      fill(shown, shown.thread.element, shown.entry.element);
      shown.chat.watch(draw);
    },
    fail(name) {
      fill(null, h("div.trouble", { role: "alert" }, icon("alert"), words.text(name)));
    },
  };
}
