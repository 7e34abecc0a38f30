// Calls from the page that holds the widget.

const READ_MS = 30_000;
const TURN_MS = 180_000;
const reported = new Set();

/** For the site's developer. The customer is told less. */
export function report(error) {
  if (!reported.has(error.message)) console.error(`Handrail: ${error.message}`);
  reported.add(error.message);
}

/** A response that is `ok`, or else an error with its `status`. */
export async function checked(url, options = {}) {
  const signal = AbortSignal.timeout(options.body ? TURN_MS : READ_MS);
  const response = await fetch(url, { signal, ...options });
  if (response.ok) return response;
  const { status } = response;
  const answer = await response.json().catch(() => null);
  const error = Object.assign(new Error(answer?.error ?? `${url} answered ${status}.`), { status });
  // An old token is no fault of the site's.
  if (status !== 401) report(error);
  throw error;
}

export function withToken(token, server, method, path, body, accept = "application/json") {
  const headers = { Accept: accept, Authorization: `Bearer ${token}` };
  if (body) headers["Content-Type"] = "application/json";
  const options = { method, headers, credentials: "omit", body: body && JSON.stringify(body) };
  return checked(server + path, options);
}
