"""What lies over a page: the values of a form, typed notes, and strokes through words."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from retrieval.formats import symbols
from retrieval.formats.notes import Left, Notes
from retrieval.formats.pdf.spans import Box, Word

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_PASSWORD = 1 << 13
_USUAL_SIZE = 10.0


@dataclass
class Annotations:
    """In the file's own coordinates."""

    values: list[tuple[Box, str]] = field(default_factory=list)
    strokes: list[Box] = field(default_factory=list)


def annotations(page: Any, form: Any, notes: Notes) -> Annotations:
    found = Annotations()
    for at in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if item := pdfium.FPDFPage_GetAnnot(page, at):
            try:
                if not pdfium.FPDFAnnot_GetFlags(item) & _UNSEEN:
                    _add(item, form, found, notes)
            finally:
                pdfium.FPDFPage_CloseAnnot(item)
    return found


def with_values(words: list[Word], values: list[tuple[Box, str]]) -> Iterator[Word]:
    """Sets each value on the line of its label, in place of any blank that was ruled for it."""
    for word in words:
        blank = word.text.endswith(("__", "....")) and any(_beside(word, box) for box, _ in values)
        if text := word.text.rstrip("_.") if blank else word.text:
            width = (word.right - word.left) * len(text) / len(word.text)
            yield replace(word, text=text, right=word.left + width)
    for box, text in values:
        near = min(
            (word for word in words if _beside(word, box)),
            key=lambda word: max(word.left - box.right, box.left - word.right),
            default=Word(
                "", 0, 0, box.top + min(box.height, 1.4 * _USUAL_SIZE), _USUAL_SIZE, False, 0
            ),
        )
        yield Word(text, box.left, box.right, near.baseline, near.size, False, near.order, True)


def _beside(word: Word, box: Box) -> bool:
    return box.top < word.baseline - 0.3 * word.size < box.bottom


def _add(item: Any, form: Any, found: Annotations, notes: Notes) -> None:
    pdfium.FPDFAnnot_GetRect(item, rect := pdfium.FS_RECTF())
    box = Box.around((rect.left, rect.top), (rect.right, rect.bottom))
    text = ""
    match pdfium.FPDFAnnot_GetSubtype(item):
        case pdfium.FPDF_ANNOT_WIDGET:
            text = _value(item, form)
        case pdfium.FPDF_ANNOT_FREETEXT:
            text = _string(pdfium.FPDFAnnot_GetStringValue, item, b"Contents")
        case pdfium.FPDF_ANNOT_STRIKEOUT:
            found.strokes += map(_middle, list(_quadrilaterals(item)) or [box])
        case pdfium.FPDF_ANNOT_STAMP | pdfium.FPDF_ANNOT_INK:
            notes.left_out(Left.PICTURES)
        case pdfium.FPDF_ANNOT_FILEATTACHMENT:
            notes.left_out(Left.ATTACHMENTS)
        case kind:
            said = _string(pdfium.FPDFAnnot_GetStringValue, item, b"Contents")
            if said and kind != pdfium.FPDF_ANNOT_LINK:
                notes.left_out(Left.COMMENTS)
    if text.strip():
        found.values.append((box, " ".join(text.split())))


def _value(item: Any, form: Any) -> str:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, item) if form else -1
    state = _string(pdfium.FPDFAnnot_GetStringValue, item, b"AS")
    if kind in _BOXES or (kind < 0 and state):
        ticked = state != "Off" if state else pdfium.FPDFAnnot_IsChecked(form, item)
        return symbols.TICKED if ticked else symbols.UNTICKED
    if kind < 0:  # Merging files often loses the form and keeps its fields.
        return _string(pdfium.FPDFAnnot_GetStringValue, item, b"V")
    if pdfium.FPDFAnnot_GetFormFieldFlags(form, item) & _PASSWORD:
        return ""
    labels = [
        _string(pdfium.FPDFAnnot_GetOptionLabel, form, item, at)
        for at in range(pdfium.FPDFAnnot_GetOptionCount(form, item))
        if pdfium.FPDFAnnot_IsOptionSelected(form, item, at)
    ]
    return ", ".join(labels) or _string(pdfium.FPDFAnnot_GetFormFieldValue, form, item)


def _quadrilaterals(item: Any) -> Iterator[Box]:
    for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(item)):
        pdfium.FPDFAnnot_GetAttachmentPoints(item, at, quad := pdfium.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield Box(min(xs), min(ys), max(xs), max(ys))


def _middle(box: Box) -> Box:
    height = (box.top + box.bottom) / 2
    return Box(box.left, height, box.right, height)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size + 2)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
