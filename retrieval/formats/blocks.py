"""What every format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    page: int | None = None


@dataclass(frozen=True)
class Paragraph:
    """Prose, or a list with one item a line. Lines are never wrapped."""

    text: str
    page: int | None = None


@dataclass(frozen=True)
class Table:
    """The first row is the header."""

    rows: Sequence[Sequence[str]]
    page: int | None = None


Block = Heading | Paragraph | Table
