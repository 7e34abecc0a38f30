"""The straight lines and the pictures of a page, in the file's own coordinates."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from retrieval.formats.pdf.spans import Box

# In points.
_THICKEST_LINE = 3
_SMALLEST_PICTURE = 6
# A map or a chart has more, and none of them parts cells or strikes words.
_MOST_OBJECTS = 20_000
_MOST_SEGMENTS = 1_000
_DEEPEST = 8


@dataclass
class Drawings:
    lines: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    curves: int = 0
    """How many shapes are curved, as letters are that were turned into outlines."""


def drawings(page: Any) -> Drawings:
    found = Drawings()
    count = pdfium.FPDFPage_CountObjects(page)
    objects = (pdfium.FPDFPage_GetObject(page, at) for at in range(count))
    for kind, item, outer in islice(_placed(objects, pypdfium2.PdfMatrix(), 0), _MOST_OBJECTS):
        edges = [ctypes.c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(item, *edges)
        box = Box(*outer.on_rect(*(edge.value for edge in edges)))
        if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            found.pictures += [box] * (min(box.width, box.height) >= _SMALLEST_PICTURE)
        elif _is_line(box):
            found.lines.append(box)
        else:
            _trace(item, _matrix(item).multiply(outer), found)
    return found


def _placed(objects: Iterator[Any], outer: Any, depth: int) -> Iterator[tuple[int, Any, Any]]:
    """Paths and images, each with the matrix of the groups that it is in."""
    for item in objects:
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE):
            yield kind, item, outer
        elif kind == pdfium.FPDF_PAGEOBJ_FORM and depth < _DEEPEST:
            count = pdfium.FPDFFormObj_CountObjects(item)
            inner = (pdfium.FPDFFormObj_GetObject(item, at) for at in range(count))
            yield from _placed(inner, _matrix(item).multiply(outer), depth + 1)


def _trace(path: Any, matrix: Any, found: Drawings) -> None:
    """One path may draw all the borders of a table."""
    fill, stroked = ctypes.c_int(), ctypes.c_int()
    pdfium.FPDFPath_GetDrawMode(path, fill, stroked)
    x, y = ctypes.c_float(), ctypes.c_float()
    last, curved = (0.0, 0.0), 0
    for at in range(min(pdfium.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        kind, point = pdfium.FPDFPathSegment_GetType(segment), matrix.on_point(x.value, y.value)
        curved += kind == pdfium.FPDF_SEGMENT_BEZIERTO
        straight = stroked.value and kind == pdfium.FPDF_SEGMENT_LINETO
        if straight and _is_line(box := Box.around(last, point)):
            found.lines.append(box)
        last = point
    found.curves += curved // 12  # A circle has four curves of three points.


def _is_line(box: Box) -> bool:
    thickness, length = sorted((box.width, box.height))
    return thickness <= _THICKEST_LINE and length > 1.5 * thickness


def _matrix(item: Any) -> Any:
    pdfium.FPDFPageObj_GetMatrix(item, raw := pdfium.FS_MATRIX())
    return pypdfium2.PdfMatrix.from_raw(raw)
