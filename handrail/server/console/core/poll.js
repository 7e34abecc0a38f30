/**
 * Runs `read` now and then every `ms` while the tab is visible, until `signal` aborts. Returns a
 * function that reads at once. Reads never overlap, so an old answer cannot replace a newer one.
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
      timer = setTimeout(whenVisible, ms);
    });
    return queue;
  }

  document.addEventListener("visibilitychange", whenVisible, { signal });
  now();
  return now;
}
