// Calls to the server. Paths are relative, so the console also works behind a path prefix.

import { recall } from "./session.js";

const TIMEOUT_MS = 30_000;

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

/** Fires `refused` when the server will not take the key. */
export const access = new EventTarget();

export function conversationPath(id) {
  // A browser resolves these as folders, however they are escaped, and would call another route.
  if (id === "." || id === "..")
    throw new ApiError(`A browser cannot address the id "${id}".`, 400);
  return `conversations/${encodeURIComponent(id)}`;
}

async function call(method, path, body, accept = "application/json") {
  const headers = { Accept: accept };
  if (recall("key")) headers.Authorization = `Bearer ${recall("key")}`;
  if (body) headers["Content-Type"] = "application/json";
  // A turn takes as long as its tools do, but a read that hangs would stop polling for good.
  const signal = method === "GET" ? AbortSignal.timeout(TIMEOUT_MS) : null;
  const options = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new ApiError("The server cannot be reached.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  const { status } = response;
  const error = new ApiError(answer?.error ?? `The server answered ${status}.`, status);
  if (status === 401 || status === 403) {
    access.dispatchEvent(new CustomEvent("refused", { detail: error }));
  }
  throw error;
}

export async function get(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return (await call("GET", String(search) ? `${path}?${search}` : path)).json();
}

export const post = async (path, body) => (await call("POST", path, body)).json();

export const erase = (path) => call("DELETE", path);

/** Takes a turn, and gives `onText` each part of the reply as it comes. */
export async function stream(path, body, onText) {
  const response = await call("POST", path, body, "text/event-stream");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  let reply = null;
  for (;;) {
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    if (done && reply) return reply;
    if (done) throw new ApiError("The reply was cut off.");
    const events = (unread + value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/) ?? [];
      if (name === "text") onText(JSON.parse(data).text);
      if (name === "reply") reply = JSON.parse(data);
      if (name === "error") throw new ApiError(JSON.parse(data).error, 500);
    }
  }
}
