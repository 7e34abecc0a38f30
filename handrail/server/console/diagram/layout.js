// A layered layout, top to bottom. States take the even layers and labels the odd ones, and an edge
// holds a place in every layer that it crosses, so no edge runs through a state or a label.

const MARGIN = 20;
const LAYER_GAP = 13;
const STATE_GAP = 18;
const EDGE_GAP = 12;
const SWEEPS = 24;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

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
    for (const { to, back } of leaving(state)) if (!back) to.layer = Math.max(to.layer, state.layer + 2);
  }
}

function layered(states, edges) {
  const layers = [];
  const add = (item) => (layers[item.layer] ??= []).push(item);
  states.forEach(add);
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
      add(bend);
      edge.chain.push(bend);
    }
    if (!loop) edge.chain.push(bottom);
    edge.chain.slice(1).forEach((item, index) => {
      item.above.push(edge.chain[index]);
      edge.chain[index].below.push(item);
    });
  }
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
  let best = { count: Infinity };
  layers.forEach(number);
  for (let sweep = 0; sweep < SWEEPS && best.count; sweep++) {
    const [side, sequence] = sweep % 2 ? ["below", layers.toReversed()] : ["above", layers];
    for (const layer of sequence) {
      const pull = (item) => (item[side].length ? mean(item[side].map((other) => other.order)) : item.order);
      layer.sort((a, b) => pull(a) - pull(b));
      number(layer);
    }
    swap(layers, sweep % 4 > 1);
    const count = layers.reduce((sum, layer) => sum + crossings(layer), 0);
    if (count < best.count) best = { count, layers: layers.map((layer) => [...layer]) };
  }
  return best.layers;
}

/** Moves a layer's items as near to their neighbours as their order and widths allow. */
function settle(layer) {
  const blocks = [];
  let offset = 0;
  layer.forEach((item, index) => {
    const left = layer[index - 1];
    if (left) offset += (left.width + item.width) / 2 + (left.isBend && item.isBend ? EDGE_GAP : STATE_GAP);
    const neighbours = [...item.above, ...item.below];
    const weight = neighbours.length || 1;
    const wanted = neighbours.length ? mean(neighbours.map((other) => other.x)) : item.x;
    let block = { members: [[item, offset]], weight, at: wanted - offset };
    // Items that would overlap move as one, to the mean of what they want.
    while (blocks.length && blocks.at(-1).at > block.at) {
      const last = blocks.pop();
      const total = last.weight + block.weight;
      const at = (last.at * last.weight + block.at * block.weight) / total;
      block = { members: [...last.members, ...block.members], weight: total, at };
    }
    blocks.push(block);
  });
  for (const { members, at } of blocks) for (const [item, shift] of members) item.x = at + shift;
}

function position(layers) {
  const items = layers.flat();
  for (const item of items) item.x = 0;
  for (let sweep = 0; sweep < SWEEPS * 4; sweep++) (sweep % 2 ? layers.toReversed() : layers).forEach(settle);
  const left = Math.min(...items.map((item) => item.x - item.width / 2));
  let y = MARGIN;
  layers.forEach((layer, depth) => {
    const height = Math.max(...layer.map((item) => item.height));
    for (const item of layer) Object.assign(item, { x: item.x - left + MARGIN, y: y + height / 2, band: height });
    // An edge that goes far sideways needs height, or it would lie flat along the others.
    const reach = Math.max(0, ...layer.flatMap((item) => item.below.map((next) => Math.abs(next.x - left + MARGIN - item.x))));
    y += height + (depth < layers.length - 1 ? LAYER_GAP + Math.min(reach / 7, 30) : MARGIN);
  });
  return { width: Math.max(...items.map((item) => item.x + item.width / 2)) + MARGIN, height: y };
}

/** Where the edge through `bend` meets a state. Edges fan out along its side in their order. */
function port(state, side, bend) {
  const sorted = state[side].toSorted((a, b) => a.x - b.x);
  const step = Math.min(22, (state.width - 28) / sorted.length);
  const x = state.x + (sorted.indexOf(bend) - (sorted.length - 1) / 2) * step;
  return [x, state.y + (side === "below" ? state.height : -state.height) / 2];
}

function route({ chain, back, from, to, label }) {
  if (from === to) {
    const [x, y] = port(from, "below", label);
    return [[x - 6, y], [label.x - 8, label.y], [label.x + 8, label.y], [x + 6, y]];
  }
  const through = chain.slice(1, -1).flatMap(({ x, y, band }) => [[x, y - band / 2], [x, y + band / 2]]);
  const points = [port(chain[0], "below", chain[1]), ...through, port(chain.at(-1), "above", chain.at(-2))];
  return back ? points.reverse() : points;
}

/**
 * `boxes` are `{id, width, height}`, the start first. `links` are `{from, to, size}`, where `size`
 * is that of the label. Gives each state and label its centre, and each edge its `points`.
 */
export function layout(boxes, links) {
  const states = boxes.map((box) => ({ ...box, layer: 0, above: [], below: [] }));
  const byId = new Map(states.map((state) => [state.id, state]));
  const edges = links.map((link) => ({ ...link, from: byId.get(link.from), to: byId.get(link.to) }));
  rank(states, edges);
  const size = position(untangle(layered(states, edges)));
  return { ...size, states, edges: edges.map((edge) => ({ ...edge, points: route(edge) })) };
}
