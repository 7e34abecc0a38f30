"""Draws the main shares of each table as bars with their intervals, in plain SVG."""

from collections.abc import Iterator, Mapping
from html import escape

from benchmarks.architectures.figures import SMOOTH, SUCCESS, VIOLATION, Figure

_COLUMNS = {SUCCESS: "#2f6f9f", SMOOTH: "#7fb2d6", VIOLATION: "#c8553d"}
_LEFT, _BAR, _COLUMN, _ROW = 190, 170, 230, 22


def _text(x: float, y: float, text: str, weight: str = "normal") -> str:
    return f'<text x="{x:.0f}" y="{y}" font-weight="{weight}">{escape(text)}</text>'


def _bar(x: int, y: int, figure: Figure, colour: str) -> Iterator[str]:
    for share, fill in ((1, "#eee"), (figure.value, colour)):
        yield f'<rect x="{x}" y="{y - 12}" width="{_BAR * share:.1f}" height="15" fill="{fill}"/>'
    low, high = x + _BAR * figure.low, x + _BAR * figure.high
    yield f'<path d="M{low:.1f} {y - 8}v7m0 -3.5H{high:.1f}m0 -3.5v7" stroke="#222" fill="none"/>'
    yield _text(x + _BAR + 6, y, f"{figure.value:.1%}")


def draw(tables: Mapping[str, Mapping[str, Mapping[str, Figure]]]) -> str:
    places = {name: _LEFT + _COLUMN * at for at, name in enumerate(_COLUMNS)}
    y = _ROW
    shapes = [_text(x, y, name, "bold") for name, x in places.items()]
    for title, table in tables.items():
        y += _ROW + 8
        shapes.append(_text(10, y, title, "bold"))
        for arm, figures in table.items():
            y += _ROW
            shapes.append(_text(20, y, arm))
            for name, colour in _COLUMNS.items():
                shapes += _bar(places[name], y, figures[name], colour)
    y += _ROW + 8
    shapes.append(_text(10, y, "Shares of conversations, with 95% intervals."))
    size = f'width="{_LEFT + _COLUMN * len(_COLUMNS)}" height="{y + 14}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *shapes, "</svg>\n"])
