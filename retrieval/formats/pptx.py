"""PowerPoint decks: a slide is a page, with its title as the heading, and then its notes."""

import io
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture

from retrieval.formats import grids, symbols
from retrieval.formats.blocks import Block, Heading, Paragraph
from retrieval.formats.notes import Left, Notes
from retrieval.formats.numbering import Counter, bullet, numeral
from retrieval.formats.office import open_package
from retrieval.formats.runs import Run, plain

_RUNNING = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_BRACKETS = {"ParenBoth": "({}) ", "ParenR": "{}) ", "Plain": "{} "}


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    open_package(data).close()
    for page, slide in enumerate(Presentation(io.BytesIO(data)).slides, 1):
        notes.place = page
        if slide.element.get("show") in ("0", "false"):
            notes.left_out(Left.SLIDES)
            continue
        if any(link.reltype.endswith("/comments") for link in slide.part.rels.values()):
            notes.left_out(Left.COMMENTS)
        title = slide.shapes.title
        yield Heading((_text(title.text_frame, notes) if title else "") or f"Slide {page}", 1, page)
        yield from _shapes([shape for shape in slide.shapes if shape != title], page, notes)
        if slide.has_notes_slide and (frame := slide.notes_slide.notes_text_frame):
            yield Paragraph(_text(frame, notes), page)


def _shapes(shapes: list[Any], page: int, notes: Notes) -> Iterator[Block]:
    # The file's order is that of stacking, not of reading.
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.element.xpath("./*/p:cNvPr[@hidden='1' or @hidden='true']"):
            notes.left_out(Left.HIDDEN)
        elif isinstance(shape, GroupShape):
            yield from _shapes(list(shape.shapes), page, notes)
        elif getattr(shape, "has_table", False):
            yield from grids.tables(_cells(shape.table, notes), page)
        elif isinstance(shape, Picture | GraphicFrame):
            notes.left_out(Left.PICTURES)
        elif shape.has_text_frame and (text := _text(shape.text_frame, notes)):
            if shape.is_placeholder and shape.placeholder_format.type in _RUNNING:
                notes.left_out(Left.RUNNING, text)
            else:
                yield Paragraph(text, page)


def _cells(table: Any, notes: Notes) -> list[list[str]]:
    cells = [list(row.cells) for row in table.rows]
    texts = [[_text(cell.text_frame, notes) for cell in row] for row in cells]
    for top, row in enumerate(cells):
        for left, cell in enumerate(row):
            if cell.is_merge_origin:
                columns = slice(left, left + cell.span_width)
                for covered in texts[top : top + cell.span_height]:
                    covered[columns] = [texts[top][left]] * len(covered[columns])
    return texts


def _text(frame: Any, notes: Notes) -> str:
    lines, counter = [], Counter()
    for paragraph in frame.paragraphs:
        runs = (run for element in paragraph._p.content_children for run in _runs(element))
        if not (text := plain(runs, notes).strip()):
            continue
        if (scheme := paragraph._p.find("{*}pPr/{*}buAutoNum")) is not None:
            counter.advance(paragraph.level, int(scheme.get("startAt", 1)))
            kind = scheme.get("type", "")
            number = numeral(counter.at(paragraph.level, 1), _NUMERALS.get(kind[:7], "1"))
            form = next((form for end, form in _BRACKETS.items() if kind.endswith(end)), "{}. ")
            lines.append(form.format(number) + text)
            continue
        if not paragraph.level:
            counter = Counter()
        sign = _setting(paragraph._p, "{*}pPr/{*}buChar", "char")
        font = _setting(paragraph._p, "{*}pPr/{*}buFont", "typeface")
        lines.append(bullet(symbols.unicode(sign, font, Notes())).removeprefix("- ") + text)
    return "\n".join(lines)


def _runs(element: Any) -> Iterator[Run]:
    struck = _setting(element, "{*}rPr", "strike") not in ("", "noStrike")
    raised = float(_setting(element, "{*}rPr", "baseline").rstrip("%") or 0) > 0
    # A run has one font for its letters, and another for its symbols.
    letters = element.text.replace("\v", "\n")
    for symbolic, group in groupby(letters, lambda letter: "\uf000" <= letter <= "\uf0ff"):
        font = _setting(element, "{*}rPr/{*}sym" if symbolic else "{*}rPr/{*}latin", "typeface")
        yield Run("".join(group), struck=struck, raised=raised, font=font)


def _setting(element: Any, path: str, key: str) -> str:
    found = element.find(path)
    return "" if found is None else str(found.get(key, ""))
