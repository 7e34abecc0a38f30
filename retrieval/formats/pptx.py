"""PowerPoint decks: a slide is a page, with its title as the heading, and then its notes."""

import io
from collections.abc import Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from retrieval.formats import grids
from retrieval.formats.blocks import Block, Heading, Paragraph
from retrieval.formats.office import open_package

_RUNNING = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)


def read(data: bytes) -> Iterator[Block]:
    open_package(data).close()
    for page, slide in enumerate(Presentation(io.BytesIO(data)).slides, 1):
        if slide.element.get("show") in ("0", "false"):
            continue
        title = slide.shapes.title
        yield Heading((title.text.strip() if title else "") or f"Slide {page}", 1, page)
        yield from _shapes([shape for shape in slide.shapes if shape != title], page)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            yield Paragraph(notes.text, page)


def _shapes(shapes: list[Any], page: int) -> Iterator[Block]:
    # The file's order is that of stacking, not of reading.
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _shapes(list(shape.shapes), page)
        elif getattr(shape, "has_table", False):
            yield from grids.table(_cells(shape.table), page)
        elif shape.has_text_frame and not (
            shape.is_placeholder and shape.placeholder_format.type in _RUNNING
        ):
            yield Paragraph(shape.text_frame.text, page)


def _cells(table: Any) -> list[list[str]]:
    cells = [list(row.cells) for row in table.rows]
    texts = [[cell.text for cell in row] for row in cells]
    for top, row in enumerate(cells):
        for left, cell in enumerate(row):
            if cell.is_merge_origin:
                columns = slice(left, left + cell.span_width)
                for covered in texts[top : top + cell.span_height]:
                    covered[columns] = [cell.text] * len(covered[columns])
    return texts
