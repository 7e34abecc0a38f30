// Where the widget's token comes from: the page, the site's back end, or the server for a visitor.
//
// Each kind has `token()`, `renew()` for one that was refused, and `isKnown()` where there may be
// a conversation to watch before the chat is opened.

import { recall, remember } from "../core/session.js";
import { checked } from "./requests.js";

const HOUR_MS = 3_600_000;

export function conversationOf(token) {
  try {
    const [claims] = token.split(".");
    const [conversation] = JSON.parse(atob(claims.replaceAll("-", "+").replaceAll("_", "/")));
    if (typeof conversation === "string") return conversation;
  } catch {
    // Said below.
  }
  const message = "This is no token from POST /conversations/{id}/token. Never give a page a key.";
  throw Object.assign(new Error(message), { status: 403 });
}

function fromPage(element) {
  const token = async () => element.dataset.token;
  return { token, renew: token, isKnown: () => true };
}

function fromBackEnd(url) {
  let held = null;
  async function renew() {
    const response = await checked(url, { cache: "no-store" });
    const answer = await response.json().catch(() => null);
    if (!answer?.token) {
      throw Object.assign(new Error(`${url} must answer with {"token": "…"}.`), { status: 403 });
    }
    remember(`asked.${url}`, "yes");
    return (held = answer.token);
  }
  return { token: async () => held ?? renew(), renew, isKnown: () => recall(`asked.${url}`) };
}

function asVisitor(server, signal, onChange) {
  const key = `handrail.visitor.${server}`;
  let held = null;

  function stored() {
    try {
      held = JSON.parse(localStorage.getItem(key)) ?? held;
    } catch {
      // Where site data is blocked, a visit lasts as long as the page.
    }
    return Date.now() - held?.at < 24 * HOUR_MS ? held : null;
  }

  function store(token) {
    held = { token, at: Date.now() };
    try {
      localStorage.setItem(key, JSON.stringify(held));
    } catch {
      // As above.
    }
    return token;
  }

  async function admit(bearer) {
    const headers = bearer ? { Authorization: `Bearer ${bearer}` } : {};
    const response = await checked(`${server}widget/visitors`, { method: "POST", headers });
    return store((await response.json()).token);
  }

  addEventListener("storage", (event) => event.key === key && onChange(), { signal });
  return {
    /** Only writing prolongs a visit. */
    async token({ isWriting } = {}) {
      const kept = stored();
      if (!kept) return admit();
      const isOld = isWriting && Date.now() - kept.at > HOUR_MS;
      return isOld ? admit(kept.token).catch(() => kept.token) : kept.token;
    },
    renew: () => admit(),
    canRestart: true,
    isKnown: () => Boolean(stored()),
  };
}

export function identityOf(element, server, signal, onChange) {
  if ("token" in element.dataset) return fromPage(element);
  if ("tokenUrl" in element.dataset) return fromBackEnd(element.dataset.tokenUrl);
  return asVisitor(server, signal, onChange);
}
