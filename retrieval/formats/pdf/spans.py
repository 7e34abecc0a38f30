"""What a page is made of. A span is a stretch of one line with no wide gap in it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar

SOFT_HYPHEN = "\xad"


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    left: float
    right: float
    baseline: float
    """Grows down the page."""
    size: float
    bold: bool
    order: int
    """Its place in the file, which is often, but not always, the order of reading."""
    filled: bool = False
    """Whether it holds the value of a form's field."""


@dataclass(frozen=True, slots=True)
class Word(Span):
    angle: int = 0
    struck: bool = False
    glued: bool = False
    """Whether it continues the word before it in another style."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, one: tuple[float, float], other: tuple[float, float]) -> Self:
        (left, right), (top, bottom) = sorted((one[0], other[0])), sorted((one[1], other[1]))
        return cls(left, top, right, bottom)

    def turned(self, angle: int) -> "Box":
        """From the file's own coordinates to those of text at `angle`."""
        return Box.around(turn(self.left, self.top, angle), turn(self.right, self.bottom, angle))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


Row = list[Span]
_S = TypeVar("_S", bound=Span)


@dataclass(frozen=True)
class Page:
    number: int
    box: Box
    spans: list[Span]
    rules: list[Box]
    """The lines drawn across it."""
    scanned: bool = False


def rows_of(spans: Iterable[_S]) -> list[list[_S]]:
    """Spans that share a baseline, from top to bottom and from left to right."""
    rows: list[list[_S]] = []
    for span in sorted(spans, key=lambda span: span.baseline):
        if rows and span.baseline - rows[-1][0].baseline < 0.45 * max(span.size, rows[-1][0].size):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [sorted(row, key=lambda span: span.left) for row in rows]


def join_lines(first: str, second: str) -> str:
    return first + second if first.endswith(SOFT_HYPHEN) else f"{first} {second}".strip()


def turn(x: float, y: float, angle: float) -> tuple[float, float]:
    """Along and across the lines of text that run at `angle`."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine
