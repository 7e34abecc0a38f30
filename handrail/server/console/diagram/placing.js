// Gives ordered layers their coordinates. Items join into straight columns, which then move as one.

const MARGIN = 20;
const LAYER_GAP = 11;
const STATE_GAP = 18;
const EDGE_GAP = 14;
const ROUNDS = 20;

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Long edges are straightened first, then each state's first way out, which is its usual one. */
function columnsOf(layers, edges) {
  const segments = edges.flatMap(({ chain, back, first }) =>
    chain.slice(1).map((lower, index) => {
      const upper = chain[index];
      const alone = upper.below.length === 1 && lower.above.length === 1;
      const usual = !back && (first || upper.isBend);
      const priority =
        upper.isBend && lower.isBend ? 0 : alone ? 1 : usual ? chain.length : Infinity;
      return { upper, lower, priority };
    }),
  );
  const wanted = segments.filter(({ priority }) => priority < Infinity);
  for (const { upper, lower } of wanted.sort((a, b) => a.priority - b.priority)) {
    const crosses = ({ order, next }) =>
      next && (order - upper.order) * (next.order - lower.order) <= 0;
    if (!layers[upper.layer].some(crosses)) upper.next = lower;
  }
  const columns = [];
  for (const item of layers.flat()) {
    if (!item.column) columns.push((item.column = { x: 0, pulls: [] }));
    if (item.next) item.next.column = item.column;
  }
  for (const { upper, lower } of segments.filter(({ upper, lower }) => upper.next !== lower)) {
    upper.column.pulls.push(lower.column);
    lower.column.pulls.push(upper.column);
  }
  return columns;
}

/** Packs the columns to the left, then lets each slide towards those that it is linked to. */
function spread(layers, columns) {
  const limits = layers.flatMap((layer) =>
    layer.slice(1).map((right, index) => {
      const left = layer[index];
      const gap = left.isBend && right.isBend ? EDGE_GAP : STATE_GAP;
      return {
        left: left.column,
        right: right.column,
        least: Math.ceil((left.width + right.width) / 2) + gap,
      };
    }),
  );
  // Columns never cross, so this comes to an end.
  const tight = ({ left, right, least }) => right.x < left.x + least;
  for (let limit; (limit = limits.find(tight));) limit.right.x = limit.left.x + limit.least;
  for (let round = 0; round < ROUNDS; round++) {
    for (const column of columns.filter(({ pulls }) => pulls.length)) {
      let x = mean(column.pulls.map((other) => other.x));
      for (const { left, right, least } of limits) {
        if (right === column) x = Math.max(x, left.x + least);
        if (left === column) x = Math.min(x, right.x - least);
      }
      column.x = x;
    }
  }
}

export function place(layers, edges) {
  spread(layers, columnsOf(layers, edges));
  const items = layers.flat();
  const left = Math.min(...items.map((item) => item.column.x - item.width / 2));
  for (const item of items) item.x = Math.round(item.column.x - left + MARGIN);
  let y = MARGIN;
  for (const layer of layers) {
    const band = Math.max(...layer.map((item) => item.height));
    for (const item of layer) Object.assign(item, { y: y + band / 2, band });
    // An edge that goes far sideways needs height, or it would lie flat along the others.
    const reach = Math.max(
      0,
      ...layer.flatMap((item) => item.below.map((next) => Math.abs(next.x - item.x))),
    );
    y += band + (layer === layers.at(-1) ? MARGIN : LAYER_GAP + Math.min(reach / 9, 36));
  }
  return { width: Math.max(...items.map((item) => item.x + item.width / 2)) + MARGIN, height: y };
}
