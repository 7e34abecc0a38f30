"""Opens a PDF, and gives each page as spans of text."""

import threading
from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from retrieval.errors import UnreadableError
from retrieval.formats import has_ocr, limits
from retrieval.formats.notes import Left, Notes
from retrieval.formats.pdf import directions, joining, ocr
from retrieval.formats.pdf.annotations import Annotations, annotations, with_values
from retrieval.formats.pdf.drawings import Drawings, drawings
from retrieval.formats.pdf.letters import Letters
from retrieval.formats.pdf.spans import Box, Page, Span, Word, rows_of

# PDFium is not thread-safe, even across documents.
_PDFIUM = threading.Lock()
# A scan may carry a typed stamp, header or page number.
_MOST_WORDS_ON_A_SCAN = 25
_FEWEST_OUTLINED_LETTERS = 20


def read_pages(data: bytes, notes: Notes) -> list[Page]:
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise UnreadableError("encrypted; save a copy without the password") from error
            raise
        with closing(document):
            limits.require(len(document), limits.PAGES, "pages")
            if document.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
                raise UnreadableError("a form that only Adobe Reader draws; print it to a new PDF")
            if document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
                document.init_forms()
            for at in range(document.count_attachments()):
                notes.left_out(Left.ATTACHMENTS, document.get_attachment(at).get_name())
            pages, characters = [], 0
            for number in range(1, len(document) + 1):
                notes.place = number
                with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    limits.require(characters, limits.CHARACTERS, "characters")
                    laid_over = annotations(page.raw, document.formenv, notes)
                    pages.append(_page(number, page, Letters(text.raw, notes), laid_over, notes))
            return pages


def _page(number: int, page: Any, letters: Letters, laid_over: Annotations, notes: Notes) -> Page:
    box, drawn = Box(*page.get_bbox()), drawings(page.raw)
    garbled = letters.are_garbled()
    found = () if garbled else letters.words(drawn.lines + laid_over.strokes, bool(drawn.pictures))
    words = [word for word in found if word.text]
    if garbled or _is_scan(box, drawn, len(words)):
        if not has_ocr():
            notes.left_out(Left.GARBLED if garbled else Left.SCANS)
        elif _adds_to(words, scan := ocr.scanned(page, notes)):
            return Page(number, *scan, [], scanned=True)
    elif drawn.pictures or drawn.curves >= _FEWEST_OUTLINED_LETTERS:
        notes.left_out(Left.PICTURES)
    # A landscape page is read along its text. Text at other angles is a watermark or a stamp.
    angle = next(iter(Counter(word.angle for word in words).most_common(1)), (0, 0))[0]
    if turned := " ".join(word.text for word in words if word.angle != angle):
        notes.left_out(Left.TURNED, turned)
    box, lines = box.turned(angle), [line.turned(angle) for line in drawn.lines]
    words = [word for word in words if word.angle == angle]
    if angle % 90 == 0 and len(seen := [w for w in words if _is_on(box, w)]) < len(words):
        notes.left_out(Left.HIDDEN)
        words = seen
    if laid_over.values:
        words = list(
            with_values(words, [(at.turned(angle), text) for at, text in laid_over.values])
        )
    if letters.right_to_left:
        notes.doubt("right-to-left text was put in order by its place; check it with `--show`")
        words = list(map(directions.mirrored, words))
        box, *lines = map(directions.mirrored_box, (box, *lines))
    if laid_over.values or any(directions.LETTER.search(word.text) for word in words):
        words = [word for row in rows_of(words) for word in row]
    borders = [line for line in lines if line.height > line.width]
    spans = list(joining.spans(words, borders, letters.right_to_left, notes))
    return Page(number, box, spans, [line for line in lines if line.width > line.height])


def _is_scan(box: Box, drawn: Drawings, words: int) -> bool:
    covered = sum(each.width * each.height for each in drawn.pictures) / (box.width * box.height)
    if drawn.curves >= _FEWEST_OUTLINED_LETTERS or covered > 0:
        return words <= (_MOST_WORDS_ON_A_SCAN if covered > 0.4 else 1)
    return False


def _adds_to(words: list[Word], scan: tuple[Box, list[Span]]) -> bool:
    """Typed words are exact, so OCR replaces them only where it has read more."""
    return sum(len(span.text.split()) for span in scan[1]) > len(words)


def _is_on(page: Box, word: Word) -> bool:
    """A cropped page keeps the text that was cut off."""
    across = page.left < word.right and word.left < page.right
    return across and page.top < word.baseline < page.bottom + word.size
