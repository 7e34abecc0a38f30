// One conversation, kept up to date for the parts that show it.

import { conversationPath, get, post } from "../core/api.js";
import { poll } from "../core/poll.js";
import { operatorName, randomId } from "../core/session.js";

/** A conversation that has not `started` is not asked for, as the server has none yet. */
export function follow(id, { queue, signal }, { started = true } = {}) {
  const watchers = [];
  const unconfirmed = new Map();
  let stepsRead = null;
  const live = {
    id,
    started,
    /** While a turn is on its way, when a poll would show its message twice. */
    paused: false,
    personal: false,
    conversation: null,
    utterances: [],
    steps: [],
    error: null,
    watch(watcher) {
      watchers.push(watcher);
      watcher(live);
    },
    act,
  };

  async function read() {
    if (!live.started || live.paused) return;
    try {
      const path = conversationPath(id);
      const conversation = await get(path);
      const { personal } = live;
      const after = live.utterances.at(-1)?.number;
      const version = `${conversation.updated} ${conversation.turns} ${personal}`;
      const [said, steps] = await Promise.all([
        get(`${path}/messages`, { after }),
        version === stepsRead ? live.steps : get(`${path}/steps`, { personal }),
      ]);
      if (live.steps.length && steps[live.steps.length - 1]?.hash !== live.steps.at(-1).hash) {
        // It was erased between two reads, and its id has been used again.
        forget();
        tell();
        return read();
      }
      stepsRead = version;
      Object.assign(live, {
        conversation,
        steps,
        utterances: [...live.utterances, ...said],
        error: null,
      });
    } catch (error) {
      live.error = error;
      if (error.status === 404) forget();
    }
    tell();
  }

  /** It was erased, so nothing of it may stay on the screen. */
  function forget() {
    Object.assign(live, { conversation: null, steps: [], utterances: [] });
    stepsRead = null;
  }

  function tell() {
    for (const watcher of watchers) if (!signal.aborted) watcher(live);
  }

  /** An operator's action. Trying it again reuses its id, so that it cannot happen twice. */
  async function act(route, body = {}) {
    // Other actions can be meant again once the conversation has moved on.
    const turn = route === "replies" ? null : live.conversation?.turns;
    const attempt = JSON.stringify([route, body, turn]);
    if (!unconfirmed.has(attempt)) unconfirmed.set(attempt, randomId());
    const signed = {
      ...body,
      message_id: unconfirmed.get(attempt),
      operator: operatorName(),
    };
    try {
      await post(`${conversationPath(id)}/${route}`, signed);
      unconfirmed.delete(attempt);
    } finally {
      queue.refresh();
      await live.refresh();
    }
  }

  live.refresh = poll(read, 2000, signal);
  return live;
}
