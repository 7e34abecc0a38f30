// One message as its customer sees it. Nothing in its text is markup.

import { h } from "../core/dom.js";
import { withoutHeadings } from "../core/format.js";
import { icon } from "../core/icons.js";

export const SECRET = "[secret]";
// A full stop or a bracket after an address belongs to the sentence.
const ADDRESS = /(https?:\/\/[^\s<>"“”«»]*[^\s<>"“”«».,;:!?)\]'’])/;

const link = (href) => h("a", { href, target: "_blank", rel: "noopener noreferrer" }, href);

const linked = (text) => text.split(ADDRESS).map((part, index) => (index % 2 ? link(part) : part));

/** A reply has each of its parts on a line. */
export const replyText = (text) =>
  text && text.split(/(?<=\n)/).map((line) => h("span.line", null, linked(line)));

function body({ speaker, text }, words) {
  if (speaker !== "customer") return replyText(text);
  const hidden = () => h("span.masked", null, icon("lock"), words.text("hidden"));
  return text.split(SECRET).map((part, index) => [index > 0 && hidden(), part]);
}

function time(at, words) {
  const element = h("time", { datetime: at });
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? {} : { month: "short", day: "numeric" };
  const shown = element.appendChild(new Text());
  words.follow(() => {
    shown.data = date.toLocaleString(words.tag(), { ...day, hour: "numeric", minute: "2-digit" });
  });
  return element;
}

function source({ citation, text }, words) {
  const name = h("span", null, words.text("source"), ": ", h("bdi", null, citation));
  return h(
    "details.source",
    { ontoggle: ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }) },
    h("summary", null, icon("document"), name),
    h("blockquote", { dir: "auto" }, withoutHeadings(text, citation).join("\n")),
  );
}

export function message(line, words) {
  const { speaker, at, sources = [] } = line;
  return h(
    `div.message.${speaker}.${speaker === "customer" ? "own" : "other"}`,
    null,
    h("span.byline", null, h("bdi", null, words.text(speaker)), at && time(at, words)),
    h("p.bubble", { dir: "auto" }, body(line, words)),
    sources.map((each) => source(each, words)),
  );
}
