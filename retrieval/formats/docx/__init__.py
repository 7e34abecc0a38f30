"""Word documents, with tracked changes accepted.

The XML is walked directly: python-docx passes over insertions, content controls and text boxes,
and mammoth over automatic numbers.
"""

import posixpath
import re
from collections.abc import Iterator
from zipfile import ZipFile

from retrieval.formats import grids, outline, symbols
from retrieval.formats.blocks import Block, Heading
from retrieval.formats.docx.lists import Lists
from retrieval.formats.docx.markup import (
    Element,
    attribute,
    by,
    children,
    inherited,
    is_on,
    name,
    part,
    value,
)
from retrieval.formats.notes import Left, Notes
from retrieval.formats.office import open_package
from retrieval.formats.runs import Run, plain

_UNSEEN = frozenset({"moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "txbxContent", "rt"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEFT_OUT = {
    "commentReference": Left.COMMENTS,
    **dict.fromkeys(("blip", "imagedata", "chart", "relIds", "altChunk"), Left.PICTURES),
}
_WIDEST_TABLE = 63


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    with open_package(data) as package:
        for path in package.namelist():
            if re.search(r"/(header|footer)\d*\.xml$", path):
                texts = part(package, path).iter("{*}t")
                if text := "".join(each.text or "" for each in texts).strip():
                    notes.left_out(Left.RUNNING, text)
        yield from outline.with_lists(_Document(package, notes).blocks())


class _Document:
    def __init__(self, package: ZipFile, notes: Notes) -> None:
        main = next(
            str(link.get("Target")).lstrip("/")
            for link in part(package, "_rels/.rels")
            if str(link.get("Type")).endswith("/officeDocument")
        )
        folder = posixpath.dirname(main)
        self._notes = notes
        self._root = part(package, main)
        self._styles = by(part(package, f"{folder}/styles.xml"), "style", "styleId")
        self._lists = Lists(part(package, f"{folder}/numbering.xml"))
        self._footnotes = {
            f"{kind}Reference": by(part(package, f"{folder}/{kind}s.xml"), kind, "id")
            for kind in ("footnote", "endnote")
        }
        self._style_settings: dict[str, dict[str, str]] = {}
        # Only a file that Word has laid out says where its pages end.
        if self._root.find(".//{*}lastRenderedPageBreak") is not None:
            notes.place = 1

    def blocks(self, parent: Element | None = None) -> Iterator[Block]:
        for child in self._root if parent is None else parent:
            match name(child):
                case "p":
                    yield from self._paragraph(child)
                case "tbl":
                    yield from grids.tables(self._rows(child))
                case "altChunk":
                    self._notes.left_out(Left.PICTURES)
                case other if other not in _UNSEEN:
                    yield from self.blocks(child)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        lineage = self._lineage(paragraph)
        names = [(value(style, "name") or "").lower() for style in lineage[1:]]
        text, marker = self._text(paragraph), self._marker(lineage)
        # A table of contents matches every question and answers none.
        if text and names and re.fullmatch(r"toc \d", names[0]):
            self._notes.left_out(Left.CONTENTS)
        elif text:
            block = outline.block(text, marker, _level(lineage, names), _is_bold(paragraph))
            if isinstance(block, Heading) and not isinstance(self._notes.place, int):
                self._notes.place = block.text
            yield block
        for box in paragraph.iter("{*}txbxContent"):
            if next(box.iterancestors("{*}Fallback", "{*}txbxContent", "{*}del"), None) is None:
                yield from self.blocks(box)

    def _marker(self, lineage: list[Element]) -> str:
        """A paragraph that was deleted gives up its number."""
        return "" if value(lineage[0], "pPr/rPr/del") is not None else self._lists.marker(lineage)

    def _text(self, paragraph: Element) -> str:
        settings = self._settings(value(paragraph, "pPr/pStyle") or "")
        return plain(self._runs(paragraph, settings, Run("")), self._notes).strip()

    def _runs(self, parent: Element, settings: dict[str, str], style: Run) -> Iterator[Run]:
        """`settings` are those of the paragraph's style."""
        for child in parent:
            match kind := name(child):
                case "r":
                    yield from self._runs(child, settings, self._style(child, settings, style))
                case "t" | "delText":
                    yield style.saying(child.text or "")
                case "del":
                    yield from self._runs(child, settings, style._replace(struck=True))
                case "sup":
                    yield from self._runs(child, settings, style._replace(raised=True))
                case "num" | "den":  # Of a fraction in an equation.
                    yield Run(" " if kind == "num" else "/")
                    yield from self._runs(child, settings, style)
                case "sym":
                    code = chr(0xF000 | int(attribute(child, "char") or "20", 16) & 0xFF)
                    yield style._replace(text=code, font=attribute(child, "font") or "")
                case "checkBox" | "ddList":
                    yield style._replace(text=_chosen(child), font="")
                case "sdt" if _is_placeholder(child):
                    pass
                case "footnoteReference" | "endnoteReference":
                    note = self._footnotes[kind].pop(attribute(child, "id") or "", None)
                    if note is not None:
                        text = " ".join(map(self._text, note.iter("{*}p"))).strip()
                        yield style._replace(text=f" ({text})", raised=False, font="")
                case "lastRenderedPageBreak" if isinstance(self._notes.place, int):
                    self._notes.place += 1
                case _ if kind in _CHARACTERS:
                    yield style.saying(_CHARACTERS[kind])
                case _ if kind in _LEFT_OUT:
                    self._notes.left_out(_LEFT_OUT[kind])
                case _ if kind not in _UNSEEN:
                    yield from self._runs(child, settings, style)

    def _style(self, run: Element, settings: dict[str, str], around: Run) -> Run:
        if own := _own_settings(run):
            settings = settings | self._settings(own.get("rStyle", "")) | own
        position = settings.get("position", "")
        return Run(
            "",
            struck=around.struck or any(is_on(settings.get(key)) for key in ("strike", "dstrike")),
            hidden=is_on(settings.get("vanish")),
            raised=around.raised
            or settings.get("vertAlign") == "superscript"
            or (position.isdecimal() and int(position) > 5),  # In half points.
            font=settings.get("rFonts", ""),
        )

    def _settings(self, style: str) -> dict[str, str]:
        if style not in self._style_settings:
            lineage = map(_own_settings, reversed(self._based_on(style)))
            self._style_settings[style] = {k: v for each in lineage for k, v in each.items()}
        return self._style_settings[style]

    def _lineage(self, paragraph: Element) -> list[Element]:
        """The paragraph, then the styles that it inherits from."""
        return [paragraph, *self._based_on(value(paragraph, "pPr/pStyle") or "")]

    def _based_on(self, key: str) -> list[Element]:
        lineage: list[Element] = []
        while (style := self._styles.get(key)) is not None and style not in lineage:
            lineage.append(style)
            key = value(style, "basedOn") or ""
        return lineage

    def _rows(self, table: Element) -> list[list[str]]:
        rows: list[list[str]] = []
        for row in children(table, "tr"):
            cells = [""] * min(int(value(row, "trPr/gridBefore") or 0), _WIDEST_TABLE)
            # Word marks a page's end in every cell of the row that it cuts.
            page, ends = self._notes.place, []
            for cell in children(row, "tc"):
                self._notes.place = page
                text = " ".join(filter(None, map(self._line, cell.iter("{*}p"))))
                ends.append(self._notes.place)
                if rows and value(cell, "tcPr/vMerge") in ("", "continue"):
                    text = "".join(rows[-1][len(cells) : len(cells) + 1])
                cells += [text] * min(int(value(cell, "tcPr/gridSpan") or 1), _WIDEST_TABLE)
            self._notes.place = max((end for end in ends if isinstance(end, int)), default=page)
            rows.append(cells)
        return rows

    def _line(self, paragraph: Element) -> str:
        """A paragraph in a cell."""
        if next(paragraph.iterancestors("{*}Fallback"), None) is not None:
            return ""
        marker = self._marker(self._lineage(paragraph)).removeprefix("- ")
        return (marker + self._text(paragraph)).strip()


def _own_settings(element: Element) -> dict[str, str]:
    """The character formatting that a run or a style states."""
    found = element.find("{*}rPr")
    return {
        name(each): attribute(each, "ascii" if name(each) == "rFonts" else "val") or ""
        for each in (() if found is None else found)
    }


def _chosen(field: Element) -> str:
    """The value of a form field."""
    if name(field) == "checkBox":
        state = value(field, "checked")
        ticked = is_on(value(field, "default") if state is None else state)
        return symbols.TICKED if ticked else symbols.UNTICKED
    at = int(value(field, "result") or value(field, "default") or 0)
    entries = [attribute(entry, "val") or "" for entry in children(field, "listEntry")]
    return "".join(entries[at : at + 1])


def _is_placeholder(control: Element) -> bool:
    """An unfilled control shows a prompt, such as "Click to enter text"."""
    is_box = control.find("{*}sdtPr/{*}checkbox") is not None
    return is_on(value(control, "sdtPr/showingPlcHdr")) and not is_box


def _level(lineage: list[Element], names: list[str]) -> int | None:
    if names[:1] == ["title"]:
        return 0
    # Outline level 9 is body text.
    if (level := inherited(lineage, "pPr/outlineLvl")) is not None:
        return int(level) + 1 if int(level) < 9 else None
    return next((int(each[-1]) for each in names if re.fullmatch(r"heading \d", each)), None)


def _is_bold(paragraph: Element) -> bool:
    runs = (run for run in paragraph.iter("{*}r") if (run.findtext("{*}t") or "").strip())
    return all(is_on(value(run, "rPr/b")) for run in runs)
