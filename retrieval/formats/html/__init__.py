"""Web pages: what a visitor reads or can unfold, without navigation, scripts or hidden parts."""

import re
from collections.abc import Iterator
from itertools import chain

from lxml import etree

from retrieval.formats import grids, limits
from retrieval.formats.blocks import Block, Heading, Paragraph, Table
from retrieval.formats.decoding import decode
from retrieval.formats.html import looks
from retrieval.formats.html.folds import HEADINGS, Folds
from retrieval.formats.html.looks import Element, Looks
from retrieval.formats.notes import Left, Notes
from retrieval.formats.numbering import numeral
from retrieval.formats.runs import Run, plain

_CHARSET = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_NOT_TEXT = frozenset({"head", "script", "style", "noscript", "template"})
_PICTURES = frozenset({"img", "svg", "iframe", "object", "embed", "video", "audio", "canvas"})
_NAVIGATION = frozenset({"navigation", "banner", "search", "tablist"})
_BLOCKS = frozenset(
    {"p", "div", "section", "article", "main", "aside", "header", "footer", "blockquote", "figure"}
    | {"figcaption", "address", "details", "summary", "dl", "dt", "form", "hr", "body", "center"}
    | {"table", "caption", "tr", "td", "th", "li", "dd", "fieldset", "legend"}
)
_WIDEST_SPAN = 100
_BELOW_HEADINGS = 7
_PLAIN = Run("")

_Part = Run | Block | None
"""Running text, a whole block, or the end of a paragraph."""


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    declared = _CHARSET.search(data[:2048])
    root = _parse(decode(data, notes, declared[1].decode() if declared else ""))
    page = _Page(root, notes)
    main = next((each for each in root.iter("main") if not page.folds.is_hidden(each)), root)
    if main is not root and len(_letters(root)) > len(_letters(main)):
        notes.left_out(Left.OUTSIDE)
    blocks = list(page.blocks(main, _PLAIN))
    opens_with_title = blocks and isinstance(blocks[0], Heading) and blocks[0].level == 1
    if blocks and not opens_with_title and (title := root.findtext("head/title")):
        yield Heading(title, 0)
    yield from blocks


def read_markup(markup: str, notes: Notes) -> Iterator[Block]:
    root = _parse(markup)
    return _Page(root, notes).blocks(root, _PLAIN)


def _parse(markup: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.encode("utf-8", "replace") or b" ", parser)
    if fatal := [entry for entry in parser.error_log if entry.level_name == "FATAL"]:
        raise ValueError(fatal[0].message)
    return etree.Element("html") if root is None else root


class _Page:
    def __init__(self, root: Element, notes: Notes) -> None:
        self.folds = Folds(root)
        self._looks = Looks(root)
        self._notes = notes
        self._opener_level = _BELOW_HEADINGS

    def blocks(self, element: Element, style: Run) -> Iterator[Block]:
        runs: list[Run] = []
        for part in chain(self._parts(element, style), [None]):
            if isinstance(part, Run):
                runs.append(part)
                continue
            if text := plain(runs, self._notes).strip():
                yield Paragraph(text)
            runs = []
            if part is not None:
                yield part

    def _parts(self, element: Element, around: Run) -> Iterator[_Part]:
        style = self._looks.style(element, around)
        yield style.saying(re.sub(r"\s+", " ", element.text or ""))
        for child in element:
            if self._is_seen(child):
                yield from self._part(child, style)
            yield style.saying(re.sub(r"\s+", " ", child.tail or ""))

    def _part(self, element: Element, style: Run) -> Iterator[_Part]:
        tag = element.tag
        if tab := self.folds.tab(element):
            yield Heading(tab, self._opener_level)
        if tag == "br":
            yield Run("\n")
        elif tag in ("input", "select"):
            yield style.saying(f" {looks.field(element)} ")
        elif tag in _PICTURES or looks.icon(element):
            yield style.saying(self._picture(element))
        elif tag in HEADINGS or (not _is_inside(element, *HEADINGS) and self._opens(element)):
            yield from (None, self._heading(element, style))
        elif tag == "pre":
            pieces = self._preformatted(element, style)
            yield Paragraph(plain(pieces, self._notes))
        elif tag in ("ul", "ol"):
            yield None
            yield from self._list(element, self._looks.style(element, style))
        elif tag == "table" and next(element.iterdescendants("table", *HEADINGS), None) is None:
            # One that holds tables or headings lays out the page, and is read as plain blocks.
            yield None
            yield from (Paragraph(self._text(each, style)) for each in element.findall("caption"))
            yield from grids.tables(self._cells(element, self._looks.style(element, style)))
        elif tag in _BLOCKS:
            yield None
            yield from self._parts(element, style)
            yield None
        else:
            yield from self._parts(element, style)

    def _opens(self, element: Element) -> bool:
        """An opener that wraps a heading is read as that heading."""
        return self.folds.is_opener(element) and next(element.iter(*HEADINGS), None) is None

    def _heading(self, element: Element, style: Run) -> Heading:
        level = int(element.tag[1]) if element.tag in HEADINGS else self._opener_level
        text = self._text(element, style).rstrip("¶# ")
        if element.tag in HEADINGS:
            self._opener_level = level if text.endswith("?") else _BELOW_HEADINGS
        self._notes.place = text = re.sub(r"(?<=\?)\W+$", "", text)
        return Heading(text, level)

    def _picture(self, element: Element) -> str:
        """A picture that fills a cell stands for a value, and its description gives that."""
        named = element.get("alt") or element.get("aria-label") or element.findtext("title") or ""
        mark = looks.icon(element)
        if _is_inside(element, "td") and (mark or named):
            return f" {mark or named} "
        if mark and _is_inside(element, "li"):
            return f" {mark} "
        if not mark:
            self._notes.left_out(Left.PICTURES, named)
        return ""

    def _preformatted(self, element: Element, around: Run) -> Iterator[Run]:
        style = self._looks.style(element, around)
        yield style.saying("\n" if element.tag == "br" else element.text or "")
        for child in element:
            yield from self._preformatted(child, style) if self._is_seen(child) else ()
            yield style.saying(child.tail or "")

    def _list(self, element: Element, style: Run) -> Iterator[Block]:
        framing = _is_inside(element, "header", "footer", "aside")
        if framing and all(item.find(".//a") is not None for item in element):
            self._notes.left_out(Left.CONTROLS)
            return
        lines: list[str] = []
        number = _number(element, "start", 1) - 1
        for item in filter(self._is_seen, element):
            number = _number(item, "value", number + (item.tag == "li"))
            label = numeral(number, element.get("type", "1"))
            marker = f"{label}. " if element.tag == "ol" else "- "
            for block in self.blocks(item, style):
                if isinstance(block, Paragraph):
                    lines.append(marker + block.text)
                else:
                    if isinstance(block, Heading) and element.tag == "ol":
                        block = Heading(marker + block.text, block.level)
                    yield from (Paragraph("\n".join(lines)), block)
                    lines = []
                marker = ""
        yield Paragraph("\n".join(lines))

    def _cells(self, table: Element, style: Run) -> list[list[str]]:
        rows = [row for row in table.iter("tr") if self._is_seen(row)]
        grid: list[dict[int, str]] = [{} for _ in rows]
        count = 0
        for top, row in enumerate(rows):
            left, own = 0, self._looks.style(row, style)
            for cell in (each for each in row if each.tag in ("td", "th")):
                while left in grid[top]:
                    left += 1
                text = self._text(cell, own) if self._is_seen(cell) else ""
                columns = range(left, left + _span(cell, "colspan"))
                for covered in grid[top : top + _span(cell, "rowspan")]:
                    covered.update(dict.fromkeys(columns, text))
                    count += len(columns)
                limits.require(count, limits.CELLS, "cells")
        return [[row.get(at, "") for at in range(max(row, default=-1) + 1)] for row in grid]

    def _text(self, element: Element, style: Run) -> str:
        return " ".join(
            " ".join(map(" ".join, block.rows)) if isinstance(block, Table) else block.text
            for block in self.blocks(element, style)
        )

    def _is_seen(self, element: Element) -> bool:
        if element.tag in _NOT_TEXT:
            return False
        if self.folds.is_hidden(element):
            kind = Left.HIDDEN
        elif element.tag == "nav" or element.get("role") in _NAVIGATION:
            kind = Left.CONTROLS
        elif element.tag != "button" or _is_inside(element, *HEADINGS, "dt", "summary"):
            return True
        else:
            if self.folds.is_opener(element):
                return True
            kind = Left.CONTROLS
        if _letters(element):
            self._notes.left_out(kind)
        return False


def _is_inside(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def _letters(element: Element) -> str:
    texts = element.xpath(".//text()[not(ancestor::head or parent::script or parent::style)]")
    return "".join("".join(map(str, texts)).split()) if isinstance(texts, list) else ""


def _number(element: Element, name: str, default: int) -> int:
    value = element.get(name, "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else default


def _span(cell: Element, name: str) -> int:
    return min(max(_number(cell, name, 1), 1), _WIDEST_SPAN)
