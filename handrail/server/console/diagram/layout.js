// A layered layout, top to bottom. States take the even layers and labels the odd ones, and an edge
// holds a place in every layer that it crosses, so no edge runs through a state or a label.

import { mean, place } from "./placing.js";

const SWEEPS = 12;

/** Marks the edges that close a loop, and puts each state below all that lead to it otherwise. */
function rank(states, edges) {
  const open = new Set();
  const finished = new Set();
  const leaving = (state) => edges.filter((edge) => edge.from === state);
  function walk(state) {
    open.add(state);
    for (const edge of leaving(state)) {
      edge.back = open.has(edge.to);
      if (!edge.back && !finished.has(edge.to)) walk(edge.to);
    }
    open.delete(state);
    finished.add(state);
  }
  for (const state of states) if (!finished.has(state)) walk(state);
  for (const state of [...finished].reverse()) {
    for (const { to, back } of leaving(state))
      if (!back) to.layer = Math.max(to.layer, state.layer + 2);
  }
}

function layered(states, edges) {
  for (const edge of edges) {
    const [top, bottom] = edge.back ? [edge.to, edge.from] : [edge.from, edge.to];
    const loop = top === bottom;
    // A label stands next to the state whose event it names.
    const labelled = edge.back && !loop ? bottom.layer - 1 : top.layer + 1;
    edge.chain = [top];
    for (let layer = top.layer + 1; layer < bottom.layer + (loop ? 2 : 0); layer++) {
      const size = layer === labelled ? edge.size : { width: 0, height: 0 };
      const bend = { ...size, layer, above: [], below: [], isBend: true };
      if (layer === labelled) edge.label = bend;
      edge.chain.push(bend);
    }
    if (!loop) edge.chain.push(bottom);
    edge.chain.slice(1).forEach((item, index) => {
      item.above.push(edge.chain[index]);
      edge.chain[index].below.push(item);
    });
  }
  // Depth first, which keeps each branch together and so starts with few crossings.
  const layers = [];
  function add(item) {
    if ((layers[item.layer] ??= []).includes(item)) return;
    layers[item.layer].push(item);
    item.below.forEach(add);
  }
  states.forEach(add);
  return layers;
}

const number = (layer) => layer.forEach((item, index) => (item.order = index));

function crossings(layer = []) {
  const links = layer.flatMap((item) => item.below.map((next) => [item.order, next.order]));
  let found = 0;
  for (const [a, b] of links) for (const [c, d] of links) if (a < c && b > d) found++;
  return found;
}

/** Swaps neighbours where that helps. Even swaps, when allowed, get it out of a rut. */
function swap(layers, even) {
  layers.forEach((layer, depth) => {
    const cost = () => crossings(layers[depth - 1]) + crossings(layer);
    for (let index = 1; index < layer.length; index++) {
      const before = cost();
      const exchange = () => {
        layer.splice(index - 1, 2, layer[index], layer[index - 1]);
        number(layer);
      };
      if (!before) return;
      exchange();
      if (cost() > before - (even ? 0 : 1)) exchange();
    }
  });
}

function untangle(layers) {
  layers.forEach(number);
  const result = () => ({
    count: layers.reduce((sum, layer) => sum + crossings(layer), 0),
    layers: layers.map((layer) => [...layer]),
  });
  let best = result();
  for (let sweep = 0; sweep < SWEEPS && best.count; sweep++) {
    const [side, sequence] = sweep % 2 ? ["below", layers.toReversed()] : ["above", layers];
    for (const layer of sequence) {
      const pull = (item) =>
        item[side].length ? mean(item[side].map((other) => other.order)) : item.order;
      layer.sort((a, b) => pull(a) - pull(b));
      number(layer);
    }
    swap(layers, sweep % 4 > 1);
    const tried = result();
    if (tried.count < best.count) best = tried;
  }
  best.layers.forEach(number);
  return best.layers;
}

/** Where the edge through `bend` meets a state: as straight as the edges beside it allow. */
function port(state, side, bend) {
  const sorted = state[side].toSorted((a, b) => a.x - b.x);
  const room = state.width / 2 - 18;
  const step = Math.min(11, room / sorted.length);
  const index = sorted.indexOf(bend);
  const [least, most] = [index * step - room, room - (sorted.length - 1 - index) * step];
  const x = state.x + Math.min(Math.max(bend.x - state.x, least), most);
  return [x, state.y + (side === "below" ? state.height : -state.height) / 2];
}

function route({ chain, back, from, to, label }) {
  if (from === to) {
    const [x, y] = port(from, "below", label);
    return [
      [x - 6, y],
      [label.x - 8, label.y],
      [label.x + 8, label.y],
      [x + 6, y],
    ];
  }
  const through = chain.slice(1, -1).flatMap(({ x, y, band }) => [
    [x, y - band / 2],
    [x, y + band / 2],
  ]);
  const points = [
    port(chain[0], "below", chain[1]),
    ...through,
    port(chain.at(-1), "above", chain.at(-2)),
  ];
  return back ? points.reverse() : points;
}

/**
 * `boxes` are `{id, width, height}`, the start first. `links` are `{from, to, first, size}`, where
 * `size` is the label's. Gives each state and label its centre, and each edge its `points`.
 */
export function layout(boxes, links) {
  const states = boxes.map((box) => ({ ...box, layer: 0, above: [], below: [] }));
  const byId = new Map(states.map((state) => [state.id, state]));
  const edges = links.map((link) => ({
    ...link,
    from: byId.get(link.from),
    to: byId.get(link.to),
  }));
  rank(states, edges);
  const size = place(untangle(layered(states, edges)), edges);
  return { ...size, states, edges: edges.map((edge) => ({ ...edge, points: route(edge) })) };
}
