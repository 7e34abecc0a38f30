// The widget on a page of its own, with its options and the tag that they make.

import { conversationPath, get, post } from "../core/api.js";
import { h, put } from "../core/dom.js";
import { choices, empty, field } from "../core/parts.js";
import { randomId, recall, remember } from "../core/session.js";
import { brand, signIn } from "../pages/sign-in.js";

const root = document.querySelector("#app");
const SCRIPT = new URL("widget.js", location.href).href;
const options = JSON.parse(recall("demo.options") || "{}");
const given = () => Object.entries(options).filter(([, value]) => value);

/** With the key, the page does what a site's back end would. Without, it is a visitor. */
async function admission() {
  const agent = await get("internal/agent").catch((error) => {
    if (recall("key") || ![401, 403].includes(error.status)) throw error;
  });
  if (!agent) await post("widget/visitors");
  if (!recall("key")) return { agent };
  remember("demo", recall("demo") || `test-${randomId(4)}`);
  const made = await post(`${conversationPath(recall("demo"))}/token`).catch((error) => {
    // The server has no API key, and so admits its own pages as visitors.
    if (error.status !== 400) throw error;
  });
  return { agent, token: made?.token };
}

function mount(token) {
  document.querySelector("handrail-chat")?.remove();
  const script = h("script", { src: SCRIPT, "data-token": token, onload: () => script.remove() });
  Object.assign(script.dataset, Object.fromEntries(given()));
  document.head.append(script);
}

function page({ agent, token }, languages) {
  const tag = h("code.whole");
  function apply(changed = {}) {
    remember("demo.options", JSON.stringify(Object.assign(options, changed)));
    const escaped = (value) => value.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
    const lines = given().map(([name, value]) => `\n  data-${name}="${escaped(value)}"`);
    tag.textContent = `<script async src="${SCRIPT}"${lines.join("")}></script>`;
    mount(token);
  }
  const input = (name, type, usual) => {
    const onchange = ({ target }) => apply({ [name]: target.value });
    return h("input", { type, value: options[name] || usual, onchange });
  };
  const among = (label, name, values) => {
    const control = choices(label, values, options[name] ?? "", (value) => apply({ [name]: value }));
    return h("div.field", null, h("span", null, label), control);
  };
  const section = (title, ...content) =>
    h("section.panel.stack", null, h("h2", null, title), content);
  const names = new Intl.DisplayNames("en", { type: "language" });
  const spoken = languages.map((code, at) => [at ? code : "", names.of(code.replace("_", "-"))]);
  function restart() {
    remember("demo", "");
    start();
  }

  put(
    root,
    h("header.bar", null, brand(), h("a.push", { href: "./" }, "Console")),
    h(
      "main",
      null,
      h(
        "div.demo",
        null,
        h("h1", null, "The chat, as your customers see it"),
        h("p.muted", null, "It talks to this server's agent, whose tools really run."),
        h(
          "div.buttons",
          null,
          h("button.primary", { "data-handrail-open": true }, "Start chatting"),
          token && h("button", { onclick: restart }, "New conversation"),
        ),
        agent?.test_data && section("Test data", h("p", null, agent.test_data)),
        section(
          "Make it yours",
          h(
            "div.options",
            null,
            field("Title", input("title", "text", "")),
            field("Colour", input("color", "color", "#0b7565")),
            among("Theme", "theme", [["", "Auto"], ["light", "Light"], ["dark", "Dark"]]),
            spoken.length > 1 && among("Language", "language", spoken),
          ),
        ),
        section(
          "Put it on your site",
          h("pre", null, tag),
          h(
            "p.muted",
            null,
            ["List the site in ", h("code", null, "HANDRAIL_WIDGET_ORIGINS")],
            [" to let anyone chat. For customers who sign in, add ", h("code", null, "data-token-url")],
            ", where your back end hands out their tokens.",
          ),
        ),
      ),
    ),
  );
  document.title = "Widget demo · Handrail";
  apply();
}

async function start() {
  try {
    const { languages } = await get("widget/files/current/wording.json");
    page(await admission(), Object.keys(languages));
  } catch (error) {
    if (![401, 403].includes(error.status)) {
      return put(root, h("main", null, empty("alert", "The demo could not load", error.message)));
    }
    const problem = recall("key") && "That key was not accepted.";
    remember("key", "");
    signIn(root, problem, start);
  }
}

if (!recall("widget") && !recall("demo.options") && innerWidth > 1000) remember("widget", "open");
start();
