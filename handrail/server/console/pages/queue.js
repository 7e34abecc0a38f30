// The conversations that need a person, read once for both the inbox and its count in the bar.

import { get } from "../core/api.js";
import { poll } from "../core/poll.js";

export const NEEDS = ["unknown", "handed_off", "waiting"];
export const LIMIT = 200;

export function watchQueue(signal) {
  const watchers = new Set();
  let state = { items: null, more: false, error: null };

  async function read() {
    try {
      const lists = await Promise.all(
        NEEDS.map((need) => get("conversations", { need, limit: LIMIT })),
      );
      const items = new Map();
      lists.forEach((list, index) => {
        // Whoever has waited longest comes first, under their most pressing need only.
        for (const item of list.reverse()) {
          if (!items.has(item.conversation))
            items.set(item.conversation, { ...item, need: NEEDS[index] });
        }
      });
      state = { items: [...items.values()], more: lists.some((list) => list.length === LIMIT) };
    } catch (error) {
      state = { ...state, error };
    }
    for (const watcher of watchers) watcher(state);
  }

  return {
    refresh: poll(read, 4000, signal),
    watch(until, watcher) {
      watchers.add(watcher);
      until.addEventListener("abort", () => watchers.delete(watcher));
      watcher(state);
    },
  };
}
