"""A flow as inline SVG. Marks are words and shapes as well as colours, so they survive printing."""

import textwrap
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import htpy as h

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import LIMIT, OTHERWISE, Node
from handrail.report import plain
from handrail.report.layout import Link, Point, Size, Spot, lay_out

Line = tuple[str, str]
"""A style, and its text."""
_START = ""
_LINE, _FONT, _COLUMNS = 15, 12, 22
_SMALLEST_SCALE, _TALLEST_ON_A_PAGE = 0.7, 1700


def draw(blueprint: Blueprint, flow: str) -> h.Element:
    nodes = {node.id: node for node in blueprint.nodes_of(flow)}
    texts = {name: _caption(blueprint, node) for name, node in nodes.items()}
    events: dict[Link, list[Line]] = {(_START, blueprint.start(flow)): []}
    for node in nodes.values():
        for event, target in node.targets.items():
            events.setdefault((node.id, target), []).extend(_lines("event", _event(node, event)))
    layout = lay_out(
        {_START: (12, 12)} | {name: _size(lines, 24, 16) for name, lines in texts.items()},
        {link: _size(lines, 6, 2) if lines else (0, 0) for link, lines in events.items()},
    )
    (width, height), start = map(round, layout.size), layout.boxes[_START]
    return h.svg(
        {"viewBox": f"0 0 {width} {height}", "aria-label": f"The steps of {flow}"},
        role="img",
        class_={"fits": height <= _TALLEST_ON_A_PAGE},
        width=width,
        style=f"--least: {round(width * _SMALLEST_SCALE)}px",
    )[
        h.circle(".head", cx=round(start.x), cy=round(start.y), r=6),
        map(_arrow, layout.routes.values()),
        (_box(layout.labels[link], lines, "label", 3) for link, lines in events.items() if lines),
        (_state(node, layout.boxes[name], texts[name]) for name, node in nodes.items()),
    ]


def _event(node: Node, event: str) -> str:
    if event == LIMIT and node.state.limit:
        return f"after {plain.count(node.state.limit.times, 'time')}"
    if event == "next" and node.state.each:
        return "after the last"
    if event == "next" and len(node.targets) == 1 + (LIMIT in node.targets):
        return ""
    return "otherwise" if event == OTHERWISE else event


def _caption(blueprint: Blueprint, node: Node) -> list[Line]:
    numbers = ", ".join(map(str, sorted(plain.number(blueprint, rule) for rule in node.rules)))
    guard = f"Rule{'s' * (len(node.rules) > 1)} {numbers}" if numbers else "no rule" * node.writes
    marks = " · ".join(filter(None, ["ACTION" * node.writes, guard]))
    name = textwrap.wrap(node.id.partition(".")[2], 2 * _COLUMNS)
    return [*(("name", n) for n in name), *_lines("does", plain.step(node)), *_lines("mark", marks)]


def _lines(style: str, text: str) -> list[Line]:
    return [(style, line) for line in textwrap.wrap(text, _COLUMNS + 2)]


def _size(lines: Sequence[Line], across: float, down: float) -> Size:
    """The reader's font is not known, so this errs on the wide side."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@":
            return 1.0
        return 0.35 if letter in " .,ijlt" else 0.74 if letter.isupper() else 0.61

    widths = (
        sum(map(ems, text)) * (1.08 if style in ("name", "mark") else 1) for style, text in lines
    )
    return max(widths, default=0) * _FONT + across, len(lines) * _LINE + down


def _state(node: Node, spot: Spot, lines: Sequence[Line]) -> h.Element:
    marks = ["state", "write" * node.writes, "guarded" * bool(node.rules)]
    return _box(spot, lines, " ".join(filter(None, marks)), 20 if node.kind == "end" else 4)


def _box(spot: Spot, lines: Sequence[Line], style: str, radius: int) -> h.Element:
    left, top = round(spot.x - spot.width / 2), round(spot.y - spot.height / 2)
    first = spot.y - (len(lines) - 1) * _LINE / 2 + _FONT / 3
    return h.g(class_=style)[
        h.rect(x=left, y=top, width=round(spot.width), height=round(spot.height), rx=radius),
        (
            h.text(class_=kind, x=round(spot.x), y=round(first + index * _LINE))[text]
            for index, (kind, text) in enumerate(lines)
        ),
    ]


def _arrow(points: Sequence[Point]) -> list[h.Element]:
    curves = [f"M{points[0][0]:.0f} {points[0][1]:.0f}"]
    for (x, y), (to_x, to_y) in pairwise(points):
        middle = (y + to_y) / 2
        curves.append(f"C{x:.0f} {middle:.0f} {to_x:.0f} {middle:.0f} {to_x:.0f} {to_y:.0f}")
    x, y = points[-1]
    back = -7 if y > points[-2][1] else 7
    return [
        h.path(".arrow", d="".join(curves)),
        h.path(".head", d=f"M{x:.0f} {y:.0f}l-4 {back}h8z"),
    ]
