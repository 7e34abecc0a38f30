// <handrail-chat>. Its shadow root keeps the page's styles out, and the top layer keeps it clear
// of the page's stacking and transforms.

import { wordsOf } from "../chat/words.js";
import { h, put } from "../core/dom.js";
import { paint } from "./colour.js";
import { frameOf } from "./frame.js";
import { checked, report } from "./requests.js";
import { session } from "./session.js";

const FILES = new URL("../", import.meta.url);
const SERVER = new URL("../../../", FILES).href;
const STYLES = ["base", "controls", "fields", "messages", "chat", "widget"];
// A page's shortcuts would take these for its own, as it cannot see that a field has the focus.
const KEPT_EVENTS = ["keydown", "keyup", "keypress", "beforeinput", "input", "paste"];

const file = (name) => checked(new URL(name, FILES), { credentials: "omit" });

// Unlike a style element, these need nothing of the page's content security policy.
const sheet = async (name) =>
  new CSSStyleSheet().replace(await (await file(`styles/${name}.css`)).text());

const [wording, ...sheets] = await Promise.all([
  file("wording.json").then((response) => response.json()),
  ...STYLES.map(sheet),
]);

/** The language to ask for. A page in the agent's default one leaves the model free to choose. */
function wishedLanguage(words, given) {
  if (given && !words.among(given)) report(new Error(`This agent does not speak "${given}".`));
  const ofPage = words.among(document.documentElement.lang);
  return words.among(given) ?? (ofPage === words.fallback ? null : ofPage);
}

class HandrailChat extends HTMLElement {
  static observedAttributes = ["token", "color", "theme", "side"].map((name) => `data-${name}`);
  #root = null;
  #frame = null;
  #session = null;
  #life = null;

  open() {
    this.#frame?.open();
  }

  close() {
    if (this.#frame?.isOpen()) this.#frame.close();
  }

  connectedCallback() {
    this.#life = new AbortController();
    const { signal } = this.#life;
    const words = wordsOf(wording.languages);
    const language = () => wishedLanguage(words, this.dataset.language);
    words.speak(language());
    const title = this.dataset.title || words.text("title");
    const frame = frameOf(words, { title, signal, onOpen: () => this.#session.join() });
    const { longest } = wording;
    const parts = { element: this, server: SERVER, frame, words, longest, language, signal };
    [this.#frame, this.#session] = [frame, session(parts)];

    const root = (this.#root = h("div.widget", { popover: "manual" }, frame.parts));
    words.follow(() => Object.assign(root, { lang: words.tag(), dir: words.direction() }));
    for (const name of KEPT_EVENTS) root.addEventListener(name, (event) => event.stopPropagation());
    const shadow = this.shadowRoot ?? this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = sheets;
    put(shadow, root);
    this.#dress();
    root.showPopover?.();

    const onClick = (event) => {
      const opener = event.target.closest?.("[data-handrail-open]");
      if (!opener) return;
      event.preventDefault();
      frame.open(opener);
    };
    document.addEventListener("click", onClick, { signal });
    frame.restore();
    if (this.#session.isKnown()) this.#session.join();
  }

  disconnectedCallback() {
    this.#life?.abort();
    this.#frame = this.#session = null;
  }

  attributeChangedCallback(name, before, after) {
    if (!this.#session || before === after) return;
    if (name !== "data-token") this.#dress();
    else if (before !== null && after !== null) this.#session.join();
    else {
      // A visitor has signed in, or a customer out.
      this.disconnectedCallback();
      this.connectedCallback();
    }
  }

  #dress() {
    const { color, theme = "", side = "" } = this.dataset;
    Object.assign(this.#root.dataset, { theme, side });
    paint(this.#root, color);
  }
}

if (!customElements.get("handrail-chat")) customElements.define("handrail-chat", HandrailChat);
