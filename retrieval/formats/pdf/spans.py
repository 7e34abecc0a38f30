"""A PDF's letters, gathered into spans: stretches of one line with no wide gap in them."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from retrieval.errors import UnreadableError
from retrieval.formats import limits

SOFT_HYPHEN = "\xad"
# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()
_WORD = re.compile(r"[^\s\x00\x02]+\x02?")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx", re.IGNORECASE)
_MARKER = re.compile(r"[•◦▪‣●○■·\uf000-\uf8ff]")
_NUMBERING = re.compile(r"[-–]|\(?(?:\d{1,2}(?:\.\d+)*\.|[\da-z]{1,2}\)|[a-z]\.)")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# In font sizes: the widest gap that is still a space between words.
_WIDEST_SPACE = 0.9


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    left: float
    right: float
    baseline: float
    """Grows down the page."""
    size: float
    bold: bool
    order: int
    """Its place in the file, which is often, but not always, the order of reading."""


Row = list[Span]


@dataclass(frozen=True)
class Page:
    number: int
    top: float
    bottom: float
    spans: list[Span]


def read_pages(data: bytes) -> list[Page]:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise UnreadableError("encrypted; save a copy without the password") from error
            raise
        with closing(document):
            limits.require(len(document), limits.PAGES, "pages")
            pages, characters = [], 0
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    limits.require(characters, limits.CHARACTERS, "characters")
                    pages.append(_page(number + 1, page.get_bbox(), text.raw))
            return pages


def rows_of(spans: Iterable[Span]) -> list[Row]:
    """Spans that share a baseline, from top to bottom and from left to right."""
    rows: list[Row] = []
    for span in sorted(spans, key=lambda span: span.baseline):
        if rows and span.baseline - rows[-1][0].baseline < 0.45 * max(span.size, rows[-1][0].size):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [sorted(row, key=lambda span: span.left) for row in rows]


def join_lines(first: str, second: str) -> str:
    return first + second if first.endswith(SOFT_HYPHEN) else f"{first} {second}".strip()


def _page(number: int, box: tuple[float, float, float, float], text: Any) -> Page:
    words = list(_words(text))
    # A landscape page is read along its text. Text at other angles is a watermark or a stamp.
    angle = next(iter(Counter(angle for angle, _ in words).most_common(1)), (0, 0))[0]
    spans: list[Span] = []
    for word in (word for turned, word in words if turned == angle):
        if spans and _follows(spans[-1], word):
            spans[-1] = _joined(spans[-1], word)
        else:
            spans.append(word)
    top, bottom = sorted((_turn(*box[:2], angle)[1], _turn(*box[2:], angle)[1]))
    return Page(number, top, bottom, spans)


def _follows(span: Span, word: Span) -> bool:
    size = max(span.size, word.size)
    widest = 4 if _NUMBERING.fullmatch(span.text) else _WIDEST_SPACE
    gap = word.left - span.right
    return abs(word.baseline - span.baseline) < 0.6 * size and -size < gap < widest * size


def _joined(span: Span, word: Span) -> Span:
    # A bullet or a footnote's mark must not set the style of its line.
    style = word if len(span.text) < 2 <= len(word.text) else span
    bold = style.bold and (word.bold or not any(map(str.isalnum, word.text)))
    # PDFium also puts a space wherever the baseline shifts, as it does inside a fraction.
    touching = word.left - span.right < 0.08 * word.size and word.baseline != span.baseline
    text = f"{span.text}{'' if touching else ' '}{word.text}"
    return replace(style, text=text, left=span.left, right=word.right, bold=bold)


def _words(text: Any) -> Iterator[tuple[int, Span]]:
    count = pdfium.FPDFText_CountChars(text)
    letters = "".join(
        chr(min(pdfium.FPDFText_GetUnicode(text, at), 0x10FFFF)) for at in range(count)
    )
    matrix, box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    x, y, font = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    for word in _WORD.finditer(letters):
        first, last = word.start(), word.end() - 1
        pdfium.FPDFText_GetMatrix(text, first, matrix)
        pdfium.FPDFText_GetCharOrigin(text, first, x, y)
        pdfium.FPDFText_GetLooseCharBox(text, last, box)
        pdfium.FPDFText_GetFontInfo(text, first, font, len(font), None)
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
        left, baseline = _turn(x.value, y.value, angle)
        right = max(_turn(box.left, box.top, angle)[0], _turn(box.right, box.bottom, angle)[0])
        size = abs(pdfium.FPDFText_GetFontSize(text, first)) * math.hypot(matrix.c, matrix.d)
        bold = bool(_BOLD.search(font.value))
        size = max(round(size * 2) / 2, 1)
        yield angle, Span(_spelled(word[0]), left, max(left, right), baseline, size, bold, first)


def _spelled(word: str) -> str:
    if _MARKER.fullmatch(word) or word == "\x7f":
        return "-"
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), word)
    # PDFium marks a hyphen at the end of a line with this control character.
    return word.replace("\x02", SOFT_HYPHEN)


def _turn(x: float, y: float, angle: int) -> tuple[float, float]:
    """Along and across the lines of text that run at `angle`."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine
