"""A layered layout, top to bottom.

Boxes take the even layers and labels the odd ones. An arrow holds a place in every layer that it
crosses, so none runs through a box or a label.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations, pairwise
from math import inf
from statistics import fmean

Size = tuple[float, float]
Point = tuple[float, float]
Link = tuple[str, str]
_MARGIN, _GAP, _LAYER_GAP, _PORT_GAP = 8, 16, 14, 14
_SWEEPS, _ROUNDS = 8, 40
_DRIFT = 0.85
"""Under 1, it draws each layer to the middle, so that branches do not walk off the page."""


@dataclass(eq=False)
class Spot:
    """A box, a label or a bend in an arrow. `x` and `y` are its centre."""

    width: float = 0
    height: float = 0
    layer: int = 0
    x: float = 0
    y: float = 0
    above: list["Spot"] = field(default_factory=list)
    below: list["Spot"] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    size: Size
    boxes: dict[str, Spot]
    labels: dict[Link, Spot]
    routes: dict[Link, list[Point]]


def lay_out(sizes: Mapping[str, Size], links: Mapping[Link, Size]) -> Layout:
    """The first box is the start. Each link comes with the size of its label."""
    depths = _depths(list(sizes), list(links))
    boxes = {name: Spot(*size, 2 * depths[name]) for name, size in sizes.items()}
    labels, chains = dict[Link, Spot](), dict[Link, list[Spot]]()
    for link, size in links.items():
        start, end = boxes[link[0]], boxes[link[1]]
        step = -1 if end.layer < start.layer else 1
        labels[link] = Spot(*size, start.layer + step)
        bends = [Spot(layer=layer) for layer in range(start.layer + 2 * step, end.layer, step)]
        chains[link] = [start, labels[link], *bends, end]
        for upper, lower in pairwise(chains[link][::step]):
            if upper.layer < lower.layer:
                upper.below.append(lower)
                lower.above.append(upper)
    layers = _untangled(_layers(list(boxes.values())))
    width, height = _place_across(layers, list(chains.values())), _place_down(layers)
    bands = [max(spot.height for spot in layer) for layer in layers]
    routes = {link: _route(chain, bands) for link, chain in chains.items()}
    return Layout((width, height), boxes, labels, routes)


def _depths(names: Sequence[str], links: Sequence[Link]) -> dict[str, int]:
    """Each box goes below all that lead to it, other than by closing a loop."""
    onward: dict[str, list[str]] = {name: [] for name in names}
    for start, end in links:
        onward[start].append(end)
    seen, finished = set[str](), dict[str, int]()
    for root in (name for name in names if name not in seen):
        path = [root]
        while path:
            seen.add(path[-1])
            if (ahead := next((n for n in onward[path[-1]] if n not in seen), None)) is None:
                finished[path.pop()] = len(finished)
            else:
                path.append(ahead)
    depths = dict.fromkeys(names, 0)
    for name in reversed(finished):
        for end in (end for end in onward[name] if finished[end] < finished[name]):
            depths[end] = max(depths[end], depths[name] + 1)
    return depths


def _layers(boxes: list[Spot]) -> list[list[Spot]]:
    """Depth first, which keeps each branch together and so starts with few crossings."""
    layers: dict[int, dict[Spot, None]] = {}
    ahead = boxes[::-1]
    while ahead:
        spot = ahead.pop()
        if spot not in layers.setdefault(spot.layer, {}):
            layers[spot.layer][spot] = None
            ahead += spot.below[::-1]
    return [list(layers[depth]) for depth in sorted(layers)]


def _untangled(layers: list[list[Spot]]) -> list[list[Spot]]:
    order = {spot: index for layer in layers for index, spot in enumerate(layer)}
    tried: list[tuple[int, list[list[Spot]]]] = []
    for sweep in range(_SWEEPS):
        pairs = ([(order[s], order[b]) for s in layer for b in s.below] for layer in layers)
        crossings = sum(
            a < c and b > d for ends in pairs for (a, b), (c, d) in combinations(ends, 2)
        )
        tried.append((crossings, [list(layer) for layer in layers]))
        if not crossings:
            break
        for layer in layers if sweep % 2 else layers[::-1]:
            pull = {s: fmean(order[o] for o in _neighbours(s, sweep)) for s in layer}
            layer.sort(key=pull.__getitem__)
            order |= {spot: index for index, spot in enumerate(layer)}
    return min(tried, key=lambda attempt: attempt[0])[1]


def _neighbours(spot: Spot, sweep: int) -> list[Spot]:
    return (spot.above if sweep % 2 else spot.below) or [spot]


def _place_across(layers: list[list[Spot]], chains: list[list[Spot]]) -> float:
    for sweep in range(_ROUNDS):
        for layer in layers if sweep % 2 else layers[::-1]:
            _pack(layer, [_DRIFT * fmean(o.x for o in s.above + s.below or [s]) for s in layer])
    for chain in chains:
        _straighten(chain[1:-1], layers)
    spots = [spot for layer in layers for spot in layer]
    left = min(spot.x - spot.width / 2 for spot in spots) - _MARGIN
    for spot in spots:
        spot.x -= left
    return max(spot.x + spot.width / 2 for spot in spots) + _MARGIN


def _pack(layer: list[Spot], wanted: list[float]) -> None:
    """As near to what is wanted as order and room allow: spots that collide move as one."""
    offsets = [0, *accumulate(_apart(a, b) for a, b in pairwise(layer))]
    pools: list[list[float]] = []
    for x, offset in zip(wanted, offsets, strict=True):
        pools.append([x - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    bases = [base for pool in pools for base in [fmean(pool)] * len(pool)]
    for spot, base, offset in zip(layer, bases, offsets, strict=True):
        spot.x = base + offset


def _straighten(bends: list[Spot], layers: list[list[Spot]]) -> None:
    """Lines up the bends of one arrow, where their neighbours leave room."""
    least, most = -inf, inf
    for bend in bends:
        layer = layers[bend.layer]
        index = layer.index(bend)
        for left in layer[:index][-1:]:
            least = max(least, left.x + _apart(left, bend))
        for right in layer[index + 1 :][:1]:
            most = min(most, right.x - _apart(bend, right))
    x = min(max(fmean(bend.x for bend in bends), least), most)
    for bend in bends if least <= most else ():
        bend.x = x


def _apart(left: Spot, right: Spot) -> float:
    return (left.width + right.width) / 2 + _GAP


def _place_down(layers: list[list[Spot]]) -> float:
    top: float = _MARGIN
    for layer in layers:
        band = max(spot.height for spot in layer)
        for spot in layer:
            spot.y = top + band / 2
        # An arrow that goes far sideways needs height, or it would lie flat along the others.
        reach = max((abs(b.x - s.x) for s in layer for b in s.below), default=0)
        top += band + _LAYER_GAP + min(reach / 8, 40)
    return top


def _route(chain: list[Spot], bands: list[float]) -> list[Point]:
    start, *bends, end = chain
    if start is end:
        (x, y), label = _port(start, bends[0]), bends[0]
        return [(x - 5, y), (label.x - 8, label.y), (label.x + 8, label.y), (x + 5, y)]
    sign = 1 if end.layer > start.layer else -1

    def edge(spot: Spot, side: int) -> float:
        return spot.y + side * sign * bands[spot.layer] / 2

    first, last = _port(start, bends[0]), _port(end, bends[-1])
    through = [(bend.x, edge(bend, side)) for bend in bends for side in (-1, 1)]
    # Straight through the rest of a box's own layer, to pass any taller box beside it.
    return [first, (first[0], edge(start, 1)), *through, (last[0], edge(end, -1) - sign * 6), last]


def _port(box: Spot, bend: Spot) -> Point:
    """Where the arrow through `bend` meets a box: as straight as the arrows beside it allow."""
    is_below = bend.layer > box.layer
    beside = sorted(box.below if is_below else box.above, key=lambda spot: spot.x)
    room = max(box.width / 2 - 20, 0)
    step, index = min(_PORT_GAP, 2 * room / len(beside)), beside.index(bend)
    least, most = index * step - room, room - (len(beside) - 1 - index) * step
    x = box.x + min(max(bend.x - box.x, least), most)
    return x, box.y + (box.height if is_below else -box.height) / 2
