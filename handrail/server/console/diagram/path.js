// The path that a conversation took through each flow, read from its ledger. Of several runs of one
// flow, such as two bookings, it is the path of the one that moved last.

import { flowOf } from "../core/format.js";

/** `starts` has the first state of each flow. */
export function pathOf(steps, starts) {
  const runs = new Map();
  /** For each flow that is running inside another, the state that runs it. */
  const callers = new Map();
  let open = [];
  let [last, requested] = [null, 0];

  // A ledger names no run, so an entry goes to the run that stands in its state.
  function runAt(state) {
    const own = open.filter(({ at }) => flowOf(at) === flowOf(state));
    if (!starts.has(state) || !requested) return own.findLast(({ at }) => at === state) ?? own.at(-1);
    requested -= 1;
  }

  function visit(state, run = { states: new Set(), moves: new Set() }) {
    run.states.add(state);
    last = run.at = state;
    open = [...open.filter((other) => other !== run), run];
    runs.set(flowOf(state), run);
    return run;
  }

  for (const { kind, code, state, target, status } of steps) {
    if (kind === "decision" && code === "started") {
      requested += 1;
    } else if (kind === "transition") {
      const run = visit(state, runAt(state));
      for (const [flow, caller] of callers) if (caller === state) callers.delete(flow);
      if (!target) {
        open.pop();
      } else if (flowOf(target) === flowOf(state)) {
        run.moves.add(`${state} ${target}`);
        visit(target, run);
      } else {
        callers.set(flowOf(target), state);
        visit(target);
      }
    } else if (kind === "reply" && state) {
      visit(state, runAt(state));
    } else if (kind === "reply" && status === "idle") {
      [open, requested] = [[], 0];
      callers.clear();
    }
  }
  return { runs, callers, last };
}
