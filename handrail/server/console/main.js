// Starts the console, and starts it again whenever the key or the agent changes.

import { access, get } from "./core/api.js";
import { h, put } from "./core/dom.js";
import { empty } from "./core/parts.js";
import { recall, remember } from "./core/session.js";
import { signIn } from "./pages/sign-in.js";
import { shell } from "./shell.js";

const root = document.querySelector("#app");
let running = new AbortController();

async function start() {
  running.abort();
  running = new AbortController();
  const { signal } = running;
  try {
    const [agent, wording] = await Promise.all([
      get("internal/agent"),
      get("widget/files/current/wording.json"),
    ]);
    if (!signal.aborted) shell(root, { ...agent, wording }, signal);
  } catch (error) {
    if (signal.aborted) return;
    const retry = h("button", { onclick: start }, "Try again");
    put(root, h("main", null, empty("alert", "The console could not load", error.message, retry)));
  }
}

access.addEventListener("refused", ({ detail: error }) => {
  // Several requests can be refused together, and the later ones must not clear the form.
  if (running.signal.aborted) return;
  running.abort();
  const wrongKey = recall("key") && "That key was not accepted.";
  remember("key", "");
  signIn(root, error.status === 401 ? wrongKey : error.message, start);
});

access.addEventListener("changed", start);

start();
