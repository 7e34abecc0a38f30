"""Word documents, with tracked changes accepted, and without headers, footers or hidden text.

The XML is walked directly: python-docx passes over insertions, content controls and text boxes.
"""

import posixpath
import re
from collections.abc import Iterator
from itertools import groupby
from zipfile import ZipFile

from lxml import etree

from retrieval.formats import grids
from retrieval.formats.blocks import Block, Heading, Paragraph
from retrieval.formats.office import open_package
from retrieval.sentences import LIST_ITEM, is_caption

_Element = etree._Element
_UNSEEN = frozenset({"del", "moveFrom", "Fallback", "pPr", "rPr", "txbxContent"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BOLD_HEADING_LEVEL = 10
_WIDEST_TABLE = 63


def read(data: bytes) -> Iterator[Block]:
    with open_package(data) as package:
        blocks = _Document(package).blocks()
        for is_list, group in groupby(blocks, _is_item):
            if is_list:
                yield Paragraph("\n".join(b.text for b in group if isinstance(b, Paragraph)))
            else:
                yield from group


class _Document:
    def __init__(self, package: ZipFile) -> None:
        main = next(
            str(link.get("Target")).lstrip("/")
            for link in _xml(package, "_rels/.rels")
            if str(link.get("Type")).endswith("/officeDocument")
        )
        folder = posixpath.dirname(main)
        self._root = etree.fromstring(package.read(main), _parser())
        self._styles = _by(_xml(package, f"{folder}/styles.xml"), "style", "styleId")
        self._notes = _by(_xml(package, f"{folder}/footnotes.xml"), "footnote", "id")
        numbering = _xml(package, f"{folder}/numbering.xml")
        shapes = _by(numbering, "abstractNum", "abstractNumId")
        self._lists = {
            number: _by(shapes[shape], "lvl", "ilvl")
            for number, entry in _by(numbering, "num", "numId").items()
            if (shape := _value(entry, "abstractNumId") or "") in shapes
        }
        self._counts: dict[str, dict[int, int]] = {}

    def blocks(self, parent: _Element | None = None) -> Iterator[Block]:
        for child in self._root if parent is None else parent:
            match _name(child):
                case "p":
                    yield from self._paragraph(child)
                case "tbl":
                    yield from grids.table(self._rows(child))
                case name if name not in _UNSEEN:
                    yield from self.blocks(child)

    def _paragraph(self, paragraph: _Element) -> Iterator[Block]:
        lineage = self._lineage(paragraph)
        names = [(_value(style, "name") or "").lower() for style in lineage[1:]]
        text = self._text(paragraph).strip()
        # A table of contents matches every question and answers none.
        if text and not (names and re.fullmatch(r"toc \d", names[0])):
            marker = self._marker(lineage)
            if (level := _level(lineage, names)) is not None:
                yield Heading(text, level)
            elif not marker and is_caption(text) and text[-1] != ":" and _is_bold(paragraph):
                yield Heading(text, _BOLD_HEADING_LEVEL)
            else:
                yield Paragraph(marker + text)
        for box in paragraph.iter("{*}txbxContent"):
            if next(box.iterancestors("{*}Fallback", "{*}txbxContent"), None) is None:
                yield from self.blocks(box)

    def _text(self, element: _Element) -> str:
        match name := _name(element):
            case "t":
                return element.text or ""
            case "r" if _is_on(element, "rPr/vanish"):
                return ""
            case "footnoteReference":
                note = self._notes.pop(_attribute(element, "id") or "", None)
                return "" if note is None else f" ({self._text(note).strip()})"
        if name in _UNSEEN:
            return ""
        return _CHARACTERS.get(name) or "".join(map(self._text, element)) + " " * (name == "p")

    def _lineage(self, paragraph: _Element) -> list[_Element]:
        """The paragraph, then the styles that it inherits from."""
        lineage = [paragraph]
        style = self._styles.get(_value(paragraph, "pPr/pStyle") or "")
        while style is not None and style not in lineage:
            lineage.append(style)
            style = self._styles.get(_value(style, "basedOn") or "")
        return lineage

    def _marker(self, lineage: list[_Element]) -> str:
        number = _inherited(lineage, "pPr/numPr/numId") or ""
        depth = _inherited(lineage, "pPr/numPr/ilvl") or "0"
        if (level := self._lists.get(number, {}).get(depth)) is None:
            return ""
        counts = {at: n for at, n in self._counts.get(number, {}).items() if at <= int(depth)}
        counts[int(depth)] = counts.get(int(depth), int(_value(level, "start") or 1) - 1) + 1
        self._counts[number] = counts
        return f"{counts[int(depth)]}. " if _value(level, "numFmt") == "decimal" else "- "

    def _rows(self, table: _Element) -> list[list[str]]:
        rows: list[list[str]] = []
        for row in _children(table, "tr"):
            cells = [""] * min(int(_value(row, "trPr/gridBefore") or 0), _WIDEST_TABLE)
            for cell in _children(row, "tc"):
                text = self._text(cell)
                if rows and _value(cell, "tcPr/vMerge") in ("", "continue"):
                    text = "".join(rows[-1][len(cells) : len(cells) + 1])
                cells += [text] * min(int(_value(cell, "tcPr/gridSpan") or 1), _WIDEST_TABLE)
            rows.append(cells)
        return rows


def _level(lineage: list[_Element], names: list[str]) -> int | None:
    if names[:1] == ["title"]:
        return 0
    # Outline level 9 is body text.
    if (outline := _inherited(lineage, "pPr/outlineLvl")) is not None:
        return int(outline) + 1 if int(outline) < 9 else None
    return next((int(name[-1]) for name in names if re.fullmatch(r"heading \d", name)), None)


def _is_item(block: Block) -> bool:
    return isinstance(block, Paragraph) and bool(LIST_ITEM.match(block.text))


def _is_bold(paragraph: _Element) -> bool:
    runs = [run for run in paragraph.iter("{*}r") if (run.findtext("{*}t") or "").strip()]
    return all(_is_on(run, "rPr/b") for run in runs)


def _children(parent: _Element, name: str) -> Iterator[_Element]:
    """Through any content controls that wrap them."""
    for child in parent:
        if _name(child) == name:
            yield child
        elif _name(child) in ("sdt", "sdtContent", "customXml"):
            yield from _children(child, name)


def _parser() -> "etree.XMLParser":
    return etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)


def _xml(package: ZipFile, name: str) -> _Element:
    return etree.fromstring(package.read(name) if name in package.namelist() else "<a/>", _parser())


def _by(parent: _Element, name: str, key: str) -> dict[str, _Element]:
    return {_attribute(child, key) or "": child for child in _children(parent, name)}


# Names are compared without their namespace, which differs in Word's "strict" files.
def _name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _attribute(element: _Element, name: str) -> str | None:
    return element.get(f"{str(element.tag).rpartition('}')[0]}}}{name}")


def _value(element: _Element, path: str) -> str | None:
    """None where the property is absent, and empty where it has no value."""
    found = element.find("{*}" + path.replace("/", "/{*}"))
    return None if found is None else _attribute(found, "val") or ""


def _inherited(lineage: list[_Element], path: str) -> str | None:
    return next(filter(None, (_value(element, path) for element in lineage)), None)


def _is_on(element: _Element, path: str) -> bool:
    return _value(element, path) not in (None, "0", "false", "off")
