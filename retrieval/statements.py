"""An excerpt as the statements that can be quoted from it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from retrieval.excerpt import Excerpt
from retrieval.sentences import LIST_ITEM, is_caption, labelled, sentences

_MARKDOWN_HEADING = re.compile(r"#{1,6}\s+")
_TABLE_RULE = re.compile(r"[-:|\s]+")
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


def statements(excerpt: Excerpt) -> list[Statement]:
    topic = excerpt.headings[-1] if excerpt.headings else excerpt.title
    found: list[Statement] = []
    opens = True
    for number, kind, text in _lines(excerpt):
        if kind == "caption":
            topic, opens = text, True
            continue
        for part in sentences(text) if kind == "sentence" else [text]:
            found.append(Statement(_shortened(part), kind, topic, number, opens))
            opens = False
    return found


def _lines(
    excerpt: Excerpt,
) -> Iterator[tuple[int, Literal["caption", "sentence", "item", "row"], str]]:
    lines = _unwrapped(excerpt.text)
    headings = {excerpt.title, *excerpt.headings} - {""}
    header: list[str] = []
    for number, line in enumerate(lines):
        following = next(filter(None, lines[number + 1 : number + 3]), "")
        if line.startswith("|"):
            cells = [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split("|")]
            if header and not _TABLE_RULE.fullmatch(line):
                yield number, "row", labelled(header, cells)
            header = header or cells
            continue
        header = []
        if marker := _MARKDOWN_HEADING.match(line):
            yield number, "caption", line[marker.end() :]
        elif line in headings or _announces(line, following):
            yield number, "caption", line
        elif line:
            yield number, "item" if LIST_ITEM.match(line) else "sentence", line


def _announces(line: str, following: str) -> bool:
    """Short lines in a row, as on a slide or in an address, are content and not headings."""
    if not is_caption(line) or not following or line.endswith(":"):
        return False
    if line.endswith("?"):
        return True
    has_value = re.search(r":\s|[$€£%@]|\d:\d|\d{3}[- ]\d", line)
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
