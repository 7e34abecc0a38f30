// What needs a person, read once for both the inbox and its count in the bar.

import { get } from "../core/api.js";
import { poll } from "../core/poll.js";

const PAGE = 200;
const MOST = 10_000;

export function watchQueue(signal) {
  const watchers = new Set();
  let state = { items: null, error: null };
  let limit = PAGE;

  async function read() {
    try {
      const inbox = await get("inbox", { limit });
      const total = Object.values(inbox.counts).reduce((sum, count) => sum + count);
      state = { ...inbox, total, error: null };
    } catch (error) {
      state = { ...state, error };
    }
    for (const watcher of watchers) watcher(state);
  }

  const refresh = poll(read, 4000, signal);
  return {
    refresh,
    showMore() {
      limit = Math.min(limit + PAGE, MOST);
      refresh();
    },
    watch(until, watcher) {
      watchers.add(watcher);
      until.addEventListener("abort", () => watchers.delete(watcher));
      watcher(state);
    },
  };
}
