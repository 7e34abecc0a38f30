"""Reads a scanned page with RapidOCR, whose models come inside the `ocr` extra."""

import math
import re
from functools import cache
from importlib import import_module
from statistics import fmean, median
from typing import Any

from retrieval.errors import RetrievalError, first_line
from retrieval.formats.notes import Left, Notes
from retrieval.formats.pdf.spans import Box, Span, turn

_DOTS_PER_POINT = 200 / 72
_LONGEST_SIDE = 2000
_SURE = 0.85
# Of the height of the box that OCR draws round a line.
_TYPE_SIZE = 0.8

_Line = tuple[list[list[float]], str, float]


def scanned(page: Any, notes: Notes) -> tuple[Box, list[Span]]:
    """The page's box and its lines, whichever way up it was scanned."""
    scale = min(_DOTS_PER_POINT, _LONGEST_SIDE / max(page.get_size()))
    attempts: list[tuple[float, Box, list[_Line]]] = []
    for rotation in (0, 180, 90, 270):
        picture = page.render(scale=scale, rotation=rotation).to_pil().convert("RGB")
        lines = _lines(picture)
        box = Box(0, 0, picture.width / scale, picture.height / scale)
        attempts.append((_legibility(lines), box, lines))
        if not lines or attempts[-1][0] > _SURE:
            break
    _, box, lines = max(attempts, key=lambda attempt: attempt[0])
    sure = [line for line in lines if line[2] >= _SURE and line[1].strip()]
    if len(sure) < len(lines) or not lines:
        notes.left_out(Left.ILLEGIBLE)
    if not sure:
        return box, []
    notes.doubt("OCR read the scan; check its figures with `handrail ingest --show`")
    return box, _spans(sure, scale)


def _lines(picture: Any) -> list[_Line]:
    found = _engine()(picture)
    if not getattr(found, "txts", None):
        return []
    return list(zip(found.boxes.tolist(), found.txts, found.scores, strict=True))


def _legibility(lines: list[_Line]) -> float:
    """A line that stands on end is read well too, but says nothing of the page's order."""
    level = (math.dist(*corners[:2]) > math.dist(*corners[1:3]) for corners, _, _ in lines)
    scores = [score * flat for flat, (_, _, score) in zip(level, lines, strict=True)]
    return fmean(scores, [len(text) + 1 for _, text, _ in lines]) if lines else 0


def _spans(lines: list[_Line], scale: float) -> list[Span]:
    longest = sorted((corners for corners, _, _ in lines), key=lambda c: c[0][0] - c[1][0])[:9]
    skew = median(math.degrees(math.atan2(c[0][1] - c[1][1], c[1][0] - c[0][0])) for c in longest)
    heights = [math.dist(*corners[1:3]) / scale for corners, _, _ in lines]
    usual = median(heights)
    spans = []
    for order, ((corners, text, _), height) in enumerate(zip(lines, heights, strict=True)):
        xs, ys = zip(*(turn(x / scale, -y / scale, skew) for x, y in corners), strict=True)
        # Boxes vary with the letters in them, so only a much taller one is larger type.
        size = round(_TYPE_SIZE * (height if height > 1.35 * usual else usual)) or 1
        text = re.sub(r"^[•·●▪]\s*", "- ", text.strip())
        left, right = min(xs) + size / 4, max(xs) - size / 4
        spans.append(Span(text, left, right, fmean(ys) + size / 3, size, False, order))
    return spans


@cache
def _engine() -> Any:
    # Its own check for upside-down lines turns short figures over: 97% becomes %L6.
    settings = {"Global.use_cls": False, "Global.text_score": 0.0, "Global.log_level": "error"}
    try:
        return import_module("rapidocr").RapidOCR(params=settings)
    except Exception as error:
        raise RetrievalError(
            f"OCR cannot start ({first_line(error)}). Install the `ocr` extra again, or remove it."
        ) from error
