"""Web pages: what a visitor reads, without navigation, scripts or hidden elements."""

import re
from collections.abc import Iterator

from lxml import etree

from retrieval.formats import grids, limits
from retrieval.formats.blocks import Block, Heading, Paragraph, Table
from retrieval.formats.decoding import decode

_Element = etree._Element
_CHARSET = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = frozenset(
    {"head", "script", "style", "noscript", "template", "nav", "svg", "iframe", "select", "button"}
)
_UNSEEN_ROLES = frozenset({"navigation", "banner", "search"})
_BLOCKS = frozenset(
    {"p", "div", "section", "article", "main", "aside", "header", "footer", "blockquote", "figure"}
    | {"figcaption", "address", "details", "summary", "dl", "dt", "form", "hr", "body", "center"}
    | {"table", "caption", "tr", "td", "th", "li", "dd"}
)
_WIDEST_SPAN = 100


def read(data: bytes) -> Iterator[Block]:
    declared = _CHARSET.search(data[:2048])
    page = _parse(decode(data, declared[1].decode() if declared else None))
    main = next((each for each in page.iter("main") if not _is_unseen(each)), page)
    blocks = list(_blocks(main))
    opens_with_title = blocks and isinstance(blocks[0], Heading) and blocks[0].level == 1
    if blocks and not opens_with_title and (title := page.findtext("head/title")):
        yield Heading(title, 0)
    yield from blocks


def read_markup(markup: str) -> Iterator[Block]:
    return _blocks(_parse(markup))


def _parse(markup: str) -> _Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.encode() or b" ", parser)
    if fatal := [entry for entry in parser.error_log if entry.level_name == "FATAL"]:
        raise ValueError(fatal[0].message)
    return etree.Element("html") if root is None else root


def _blocks(element: _Element) -> Iterator[Block]:
    text = ""
    for part in _parts(element):
        if isinstance(part, str):
            text += part
            continue
        if text.strip():
            yield Paragraph(text.strip())
        text = ""
        if part is not None:
            yield part
    if text.strip():
        yield Paragraph(text.strip())


def _parts(element: _Element) -> Iterator[str | Block | None]:
    """An element's content: running text, whole blocks, and None where a paragraph ends."""
    yield re.sub(r"\s+", " ", element.text or "")
    for child in element:
        if not _is_unseen(child, element):
            yield from _part(child)
        yield re.sub(r"\s+", " ", child.tail or "")


def _part(element: _Element) -> Iterator[str | Block | None]:
    tag = element.tag
    if tag == "br":
        yield "\n"
    elif tag in _HEADINGS:
        yield Heading(_text(element).rstrip("¶# "), int(tag[1]))
    elif tag == "pre":
        yield Paragraph("".join(map(str, element.itertext())))
    elif tag in ("ul", "ol"):
        yield from () if _is_menu(element) else _list(element)
    elif tag == "table" and next(element.iterdescendants("table", *_HEADINGS), None) is None:
        # One that holds tables or headings lays out the page, and is read as plain blocks.
        yield from (Paragraph(_text(caption)) for caption in element.findall("caption"))
        yield from grids.table(_cells(element))
    elif tag in _BLOCKS:
        yield from (None, *_parts(element), None)
    else:
        yield from _parts(element)


def _list(element: _Element) -> Iterator[Block]:
    lines: list[str] = []
    for number, item in enumerate((each for each in element if not _is_unseen(each)), 1):
        marker = f"{number}. " if element.tag == "ol" else "- "
        for block in _blocks(item):
            if isinstance(block, Paragraph):
                lines.append(marker + block.text)
            else:
                yield from (Paragraph("\n".join(lines)), block)
                lines = []
            marker = ""
    yield Paragraph("\n".join(lines))


def _is_menu(element: _Element) -> bool:
    framing = next(element.iterancestors("header", "footer", "aside"), None) is not None
    return framing and all(item.find(".//a") is not None for item in element)


def _cells(table: _Element) -> list[list[str]]:
    rows = [row for row in table.iter("tr") if not _is_unseen(row)]
    grid: list[dict[int, str]] = [{} for _ in rows]
    count = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in (each for each in row if each.tag in ("td", "th")):
            while left in grid[top]:
                left += 1
            text = "" if _is_unseen(cell) else _text(cell)
            columns = range(left, left + _span(cell, "colspan"))
            for covered in grid[top : top + _span(cell, "rowspan")]:
                covered.update(dict.fromkeys(columns, text))
                count += len(columns)
            limits.require(count, limits.CELLS, "cells")
    return [[row.get(at, "") for at in range(max(row, default=-1) + 1)] for row in grid]


def _span(cell: _Element, name: str) -> int:
    value = cell.get(name, "").strip()
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1


def _text(element: _Element) -> str:
    return " ".join(
        " ".join(map(" ".join, block.rows)) if isinstance(block, Table) else block.text
        for block in _blocks(element)
    )


def _is_unseen(element: _Element, parent: _Element | None = None) -> bool:
    # An FAQ's questions are often buttons inside headings.
    if element.tag == "button" and parent is not None and parent.tag in _HEADINGS:
        return False
    return (
        element.tag in _UNSEEN
        or element.get("role") in _UNSEEN_ROLES
        or element.get("hidden") not in (None, "until-found")
        or bool(_HIDDEN_STYLE.search(element.get("style", "")))
    )
