// A tab in the background still has to let go of what was erased, and to count what is new.
const HIDDEN_MS = 10_000;

/**
 * Runs `read` now and then every `ms`, until `signal` aborts. Returns a function that reads at
 * once. Reads never overlap, so an old answer cannot replace a newer one.
 */
export function poll(read, ms, signal) {
  let queue = Promise.resolve();
  let timer;
  const whenVisible = () => document.hidden || now();

  function now() {
    queue = queue.then(async () => {
      clearTimeout(timer);
      if (signal.aborted) return;
      await read().catch(reportError);
      timer = setTimeout(now, document.hidden ? HIDDEN_MS : ms);
    });
    return queue;
  }

  document.addEventListener("visibilitychange", whenVisible, { signal });
  now();
  return now;
}
