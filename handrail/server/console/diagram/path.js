// The path that a conversation took through the latest run of each flow, read from its ledger.

import { flowOf } from "../core/format.js";

export function pathOf(steps) {
  const runs = new Map();
  /** For each flow that is running inside another, the state that runs it. */
  const callers = new Map();
  let last = null;

  function visit(state) {
    const flow = flowOf(state);
    if (!runs.has(flow) || runs.get(flow).over)
      runs.set(flow, { states: new Set(), moves: new Set() });
    runs.get(flow).states.add(state);
    last = state;
    return runs.get(flow);
  }

  for (const { kind, state, event, target, status } of steps) {
    if (kind === "transition") {
      const run = visit(state);
      for (const [flow, caller] of callers) if (caller === state) callers.delete(flow);
      if (!target) run.over = true;
      else if (flowOf(target) === flowOf(state)) run.moves.add(`${state} ${target}`);
      else {
        runs.delete(flowOf(target));
        callers.set(flowOf(target), state);
      }
      if (target) visit(target);
    } else if (kind === "reply" && state) {
      visit(state);
    } else if (kind === "reply" && status === "idle") {
      for (const run of runs.values()) run.over = true;
      callers.clear();
    }
  }
  return { runs, callers, last };
}
