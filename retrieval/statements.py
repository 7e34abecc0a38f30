"""An excerpt as the statements that can be quoted from it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal, NamedTuple

from retrieval import faqs
from retrieval.excerpt import Excerpt
from retrieval.sentences import LIST_ITEM, is_caption, labelled, sentences

_MARKDOWN_HEADING = re.compile(r"#{1,6}\s+")
_TABLE_RULE = re.compile(r"[-:|\s]+")
_VALUE = re.compile(r"[$€£%@]|\d:\d|\d{3}[- ]\d")
_CUSTOMERS = re.compile(r"^(?:I|My)\b|\?$")
_LONGEST = 600


@dataclass(frozen=True)
class Statement:
    text: str
    kind: Literal["sentence", "item", "row"]
    topic: str
    """The nearest heading, or the question of an FAQ."""
    line: int
    opens: bool
    """Whether it comes first under its topic."""
    cells: tuple[tuple[str, str], ...] = ()
    """Of a row, each with its column's name."""

    @property
    def announces(self) -> bool:
        """Whether it reads as a heading, or as a customer's words, and so answers nothing alone."""
        is_bare = is_caption(self.text) and not _VALUE.search(self.text)
        return self.kind == "sentence" and (is_bare or bool(_CUSTOMERS.search(self.text)))


class _Line(NamedTuple):
    number: int
    kind: Literal["caption", "sentence", "item", "row"]
    text: str
    cells: tuple[tuple[str, str], ...] = ()


def statements(excerpt: Excerpt) -> list[Statement]:
    topic = excerpt.headings[-1] if excerpt.headings else excerpt.title
    found: list[Statement] = []
    opens = True
    for number, kind, text, cells in _lines(excerpt):
        if kind == "caption":
            topic, opens = text, True
            continue
        for part in sentences(text) if kind == "sentence" else [text]:
            found.append(Statement(_shortened(part), kind, topic, number, opens, cells))
            opens = False
    return found


def _lines(excerpt: Excerpt) -> Iterator[_Line]:
    lines = _unwrapped(excerpt.text)
    headings = {excerpt.title, *excerpt.headings} - {""}
    header: list[str] = []
    for number, line in enumerate(lines):
        following = next(filter(None, lines[number + 1 : number + 3]), "")
        if line.startswith("|"):
            cells = [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split("|")]
            if header and any(cells) and not _TABLE_RULE.fullmatch(line):
                yield from _row(number, header, cells)
            header = header or cells
            continue
        header = []
        if marker := _MARKDOWN_HEADING.match(line):
            yield _Line(number, "caption", faqs.unlabelled(line[marker.end() :]))
        elif line in headings or _announces(line, following):
            yield _Line(number, "caption", faqs.unlabelled(line))
        elif line:
            kind: Literal["item", "sentence"] = "item" if LIST_ITEM.match(line) else "sentence"
            yield _Line(number, kind, faqs.unlabelled(line))


def _row(number: int, header: list[str], cells: list[str]) -> Iterator[_Line]:
    """Our own chunks hold no table of questions, but other retrievers' and older indexes' do."""
    if (pair := faqs.columns(header, [cells])) and max(pair) < len(cells):
        yield _Line(number, "caption", cells[pair[0]])
        yield _Line(number, "sentence", cells[pair[1]])
    else:
        named = tuple(pair for pair in zip_longest(header, cells, fillvalue="") if pair[1])
        yield _Line(number, "row", labelled(header, cells), named)


def _announces(line: str, following: str) -> bool:
    """Short lines in a row, as on a slide or in an address, are content and not headings."""
    if not is_caption(line) or not following or line.endswith(":"):
        return False
    if line.endswith("?"):
        return True
    has_value = ": " in line or _VALUE.search(line)
    return not has_value and not is_caption(following) and not LIST_ITEM.match(following)


def _unwrapped(text: str) -> list[str]:
    """Other retrievers return text as it was wrapped in the file."""
    lines: list[str] = []
    for line in map(str.strip, text.splitlines()):
        if lines and len(lines[-1]) > 40 and line[:1].islower() and not LIST_ITEM.match(line):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST].rsplit(' ', 1)[0]} …"
