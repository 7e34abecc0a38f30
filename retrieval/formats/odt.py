"""OpenDocument texts, with tracked changes accepted."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from odfdo import Element

from retrieval.formats import grids, limits, outline, symbols
from retrieval.formats.blocks import Block, Heading, Table
from retrieval.formats.notes import Left, Notes
from retrieval.formats.numbering import Counter, bullet, numeral
from retrieval.formats.opendocument import PARAGRAPHS, Package, count, get, rows
from retrieval.formats.runs import Run

_LEFT_OUT = {
    "text:table-of-content": Left.CONTENTS,
    "office:annotation": Left.COMMENTS,
    **dict.fromkeys(("draw:image", "draw:object", "draw:object-ole"), Left.PICTURES),
}
_WIDEST_TABLE = 64


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    package = Package(data, notes)
    for page in package.everywhere("style:master-page"):
        for line in page.get_elements(".//text:p"):
            if text := package.text(line, Run("")):
                notes.left_out(Left.RUNNING, text)
    return outline.with_lists(_Text(package).blocks(package.body))


@dataclass(frozen=True)
class _List:
    style: str
    counter: Counter
    depth: int


class _Text:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._levels = {
            get(style, "style:name"): {
                count(each, "text:level") - 1: each for each in style.children
            }
            for tag in ("text:list-style", "text:outline-style")
            for style in package.everywhere(tag)
        }
        chapters = next(package.everywhere("text:outline-style"), None)
        self._chapters = "" if chapters is None else get(chapters, "style:name")
        # By a list's id, and by its style for the last list in that style.
        self._counters: dict[str, Counter] = defaultdict(Counter)

    def blocks(self, parent: Element, within: _List | None = None) -> Iterator[Block]:
        for child in parent.children:
            yield from self._block(child, within)

    def _block(self, element: Element, within: _List | None) -> Iterator[Block]:
        match tag := element.tag:
            case "text:p":
                yield from self._paragraph(element, "")
            case "text:h":
                yield from self._paragraph(element, "" if within else self._chapter(element))
            case "text:list":
                yield from self._list(element, within)
            case "table:table":
                yield from grids.tables(self._rows(element))
            case "text:section" if get(element, "text:display") == "none":
                self._package.notes.left_out(Left.HIDDEN)
            case _ if tag in _LEFT_OUT:
                self._package.notes.left_out(_LEFT_OUT[tag])
            case "text:tracked-changes":
                for line in element.get_elements(".//text:deletion/text:p"):
                    self._package.notes.left_out(Left.STRUCK, self._package.text(line, Run("")))
            case _:
                yield from self.blocks(element)

    def _paragraph(self, paragraph: Element, marker: str) -> Iterator[Block]:
        package, style = self._package, get(paragraph, "text:style-name")
        if text := package.text(paragraph, Run("")):
            names = [get(each, "style:name") for each in package.lineage("paragraph", style)]
            level = count(paragraph, "text:outline-level") if paragraph.tag == "text:h" else None
            block = outline.block(
                text, marker, 0 if "Title" in names[:2] else level, self._is_bold(paragraph, text)
            )
            if isinstance(block, Heading):
                package.notes.place = block.text
            yield block
        for box in paragraph.get_elements("draw:frame/draw:text-box | draw:custom-shape"):
            yield from self.blocks(box)

    def _is_bold(self, paragraph: Element, text: str) -> bool:
        def bold(element: Element, family: str) -> bool:
            style = get(element, "text:style-name")
            return self._package.setting(family, style, "fo:font-weight") == "bold"

        spans = (each for each in paragraph.children if bold(each, "text"))
        return bold(paragraph, "paragraph") or "".join(s.text for s in spans).strip() == text

    def _chapter(self, heading: Element) -> str:
        """A style that names a list style, even an empty one, is outside the chapters' numbers."""
        lineage = self._package.lineage("paragraph", get(heading, "text:style-name"))
        named = (each.get_attribute_string("style:list-style-name") for each in lineage)
        style = next((name for name in named if name is not None), self._chapters)
        if style != self._chapters or get(heading, "text:is-list-header") == "true":
            return ""
        depth = count(heading, "text:outline-level") - 1
        return self._marker(_List(style, self._counters[style], depth), heading)

    def _list(self, element: Element, within: _List | None) -> Iterator[Block]:
        style = get(element, "text:style-name") or (within.style if within else "")
        if within:
            counter = within.counter
        elif get(element, "text:continue-numbering") == "true" or style == self._chapters:
            counter = self._counters[style]
        elif earlier := get(element, "text:continue-list"):
            counter = self._counters[earlier]
        else:
            counter = Counter()
        self._counters[style] = self._counters[get(element, "xml:id") or style] = counter
        own = _List(style, counter, within.depth + 1 if within else 0)
        for item in element.children:
            parts = [part for part in item.children if part.tag != "text:soft-page-break"]
            if item.tag == "text:list-item" and parts and parts[0].tag in PARAGRAPHS:
                yield from self._paragraph(parts.pop(0), self._marker(own, item))
            for part in parts:
                yield from self._block(part, own)

    def _marker(self, within: _List, item: Element) -> str:
        levels = self._levels.get(within.style, {})
        if (level := levels.get(within.depth)) is None:
            return "" if item.tag == "text:h" else "- "
        restart = get(item, "text:start-value")
        start = int(restart or count(level, "text:start-value"))
        within.counter.advance(within.depth, start, bool(restart))
        if level.tag in ("text:list-level-style-bullet", "text:list-level-style-image"):
            return bullet(symbols.unicode(get(level, "text:bullet-char"), "", Notes()))
        shown = range(within.depth + 1)[-count(level, "text:display-levels") :]
        numbers = ".".join(
            numeral(within.counter.at(at, count(levels[at], "text:start-value")), style)
            for at in shown
            if at in levels and (style := get(levels[at], "style:num-format"))
        )
        label = get(level, "style:num-prefix") + numbers + get(level, "style:num-suffix")
        return f"{label.strip()} ".lstrip()

    def _rows(self, table: Element) -> Iterator[list[str]]:
        shared: dict[tuple[int, int], str] = {}
        top = 0
        for row in rows(table):
            cells: list[str] = []
            for cell in row.children:
                text = shared.pop((top, len(cells)), None) or self._cell(cell)
                for down in range(min(count(cell, "table:number-rows-spanned"), limits.PAGES)):
                    for across in range(_at_most(cell, "table:number-columns-spanned")):
                        shared[top + down, len(cells) + across] = text
                limits.require(len(shared), limits.CELLS, "cells")
                cells += [text] * _at_most(cell, "table:number-columns-repeated")
            for _ in range(count(row, "table:number-rows-repeated")):
                yield cells
                top += 1

    def _cell(self, cell: Element) -> str:
        return " ".join(
            " ".join(map(" ".join, block.rows))
            if isinstance(block, Table)
            else block.text.removeprefix("- ")
            for block in self.blocks(cell)
        )


def _at_most(cell: Element, name: str) -> int:
    return min(count(cell, name), _WIDEST_TABLE)
