// Calls to the server. Paths are relative, so the console also works behind a path prefix.

import { recall } from "./session.js";

const TIMEOUT_MS = 30_000;

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

/** Fires `refused` when the server will not take the key, and `changed` when its agent is another. */
export const access = new EventTarget();

let outline = null;

function noticeOutline(response) {
  const before = outline;
  outline = response.headers.get("X-Console-Outline") ?? outline;
  if (before && before !== outline) access.dispatchEvent(new Event("changed"));
}

export function conversationPath(id) {
  // A browser resolves these as folders, however they are escaped, and would call another route.
  if (id === "." || id === "..")
    throw new ApiError(`A browser cannot address the id "${id}".`, 400);
  return `conversations/${encodeURIComponent(id)}`;
}

export async function call(method, path, body, accept = "application/json") {
  const headers = { Accept: accept };
  if (recall("key")) headers.Authorization = `Bearer ${recall("key")}`;
  if (body) headers["Content-Type"] = "application/json";
  // A turn takes as long as its tools do, but a read that hangs would stop polling for good.
  const signal = method === "GET" ? AbortSignal.timeout(TIMEOUT_MS) : null;
  const options = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new ApiError("The server cannot be reached.");
  });
  noticeOutline(response);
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
