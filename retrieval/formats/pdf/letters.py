"""A page's letters, gathered into words. A word ends where its letters rise, or a stroke does."""

import ctypes
import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from retrieval.formats import symbols
from retrieval.formats.notes import Left, Notes
from retrieval.formats.pdf import directions
from retrieval.formats.pdf.spans import SOFT_HYPHEN, Box, Word, turn

_WORD = re.compile(r"[^\s\x00\x02]+\x02?")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi$|cmbx", re.IGNORECASE)
_MARKER = re.compile(r"[•◦▪‣●○■·\x7f]")
_LIGATURE = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")
_MAY_VARY = re.compile(r"[^A-Za-z.,;:'’\x02-]")


class Letters:
    def __init__(self, text: Any, notes: Notes) -> None:
        self._text = text
        self._notes = notes
        self._letters = "".join(
            chr(min(pdfium.FPDFText_GetUnicode(text, at), 0x10FFFF))
            for at in range(pdfium.FPDFText_CountChars(text))
        )
        self._matrix, self._box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)
        self.right_to_left = directions.is_mostly_right_to_left(self._letters)

    def are_garbled(self) -> bool:
        """Whether the fonts draw letters without saying which they are."""
        starts = [word.start() for word in _WORD.finditer(self._letters)][:200]
        unknown = sum(pdfium.FPDFText_HasUnicodeMapError(self._text, at) == 1 for at in starts)
        worded = len(re.findall(r"\b[^\W\d_]?[a-z]{2,}\b", self._letters))
        return unknown > len(starts) / 2 and worded < len(starts) / 3

    def words(self, lines: Sequence[Box], over_picture: bool) -> Iterator[Word]:
        """Invisible text over a picture is what an earlier OCR read in it."""
        found = []
        for match in _WORD.finditer(self._letters):
            drawn = pdfium.FPDFText_GetTextObject(self._text, match.start())
            mode = pdfium.FPDFTextObj_GetTextRenderMode(drawn)
            if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE and not over_picture:
                self._notes.left_out(Left.HIDDEN)
            else:
                found.append((self._word(range(*match.span())), range(*match.span())))
        angles = {word.angle for word, _ in found if word.angle % 90 == 0}
        strokes = {
            angle: _strokes([word for word, _ in found if word.angle == angle], lines)
            for angle in angles
        }
        for word, places in found:
            yield from self._pieces(word, places, strokes.get(word.angle, {}).get(word.order, []))

    def _pieces(self, word: Word, places: range, strokes: list[Box]) -> Iterator[Word]:
        if self.right_to_left or directions.LETTER.search(word.text):
            # From left to right as drawn, whatever order PDFium has guessed.
            drawn = sorted(places, key=lambda at: self._origin(at, word.angle)[0])
            for part, backwards in directions.pieces("".join(self._letters[at] for at in drawn)):
                piece = self._word(drawn[part], backwards)
                yield replace(piece, struck=_is_struck(piece.left, piece.right, strokes))
            return

        def style(at: int) -> tuple[int, bool]:
            left, baseline = self._origin(at, word.angle)
            struck = bool(strokes) and _is_struck(left, self._right(at, word.angle), strokes)
            return round((baseline - word.baseline) / (0.2 * word.size)), struck

        plain = not strokes and not _MAY_VARY.search(self._letters, places.start, places.stop)
        if plain and style(places[-1]) == (0, False):
            yield word
            return
        for (_, struck), group in groupby(places, style):
            own = list(group)
            piece = word if len(own) == len(places) else self._word(own)
            yield replace(piece, struck=struck, glued=own[0] != places[0])

    def _word(self, places: Sequence[int], backwards: bool = False) -> Word:
        first, matrix = places[0], self._matrix
        pdfium.FPDFText_GetMatrix(self._text, first, matrix)
        pdfium.FPDFText_GetFontInfo(self._text, first, self._font, len(self._font), None)
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
        left, baseline = self._origin(first, angle)
        right = max(left, self._right(places[-1], angle))
        size = abs(pdfium.FPDFText_GetFontSize(self._text, first)) * math.hypot(matrix.c, matrix.d)
        font = self._font.value.decode("latin-1")
        text = "".join(self._letters[at] for at in places)[:: -1 if backwards else 1]
        if symbols.is_pictorial(font):  # A tick is often set close against its label.
            own = next((n for n, at in enumerate(places) if self._font_of(at) != font), len(text))
            text = (
                symbols.unicode(text[:own], font, self._notes)
                + " " * (own < len(text))
                + text[own:]
            )
        text = _spelled(symbols.unicode(text, "", self._notes).strip())
        size, bold = max(round(size * 2) / 2, 1), bool(_BOLD.search(font))
        return Word(text, left, right, baseline, size, bold, first, angle=angle)

    def _font_of(self, at: int) -> str:
        pdfium.FPDFText_GetFontInfo(self._text, at, self._font, len(self._font), None)
        return self._font.value.decode("latin-1")

    def _origin(self, at: int, angle: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(self._text, at, self._x, self._y)
        return turn(self._x.value, self._y.value, angle)

    def _right(self, at: int, angle: int) -> float:
        pdfium.FPDFText_GetLooseCharBox(self._text, at, box := self._box)
        return max(turn(box.left, box.top, angle)[0], turn(box.right, box.bottom, angle)[0])


def _strokes(words: list[Word], lines: Sequence[Box]) -> dict[int, list[Box]]:
    """The lines through each word, by its `order`. One that is mostly not over words is decor."""
    words = sorted(words, key=lambda word: word.baseline)
    baselines = [word.baseline for word in words]
    tallest = max(word.size for word in words)
    found: dict[int, list[Box]] = {}
    for line in (line.turned(words[0].angle) for line in lines):
        height = (line.top + line.bottom) / 2
        near = words[bisect_left(baselines, height) : bisect_left(baselines, height + tallest)]
        crossed = [
            word
            for word in near
            if 0.15 < (word.baseline - height) / word.size < 0.5
            and word.left < line.right
            and line.left < word.right
        ]
        covered = sum(min(w.right, line.right) - max(w.left, line.left) for w in crossed)
        if line.width > line.height and covered > 0.55 * line.width:
            for word in crossed:
                found.setdefault(word.order, []).append(line)
    return found


def _is_struck(left: float, right: float, strokes: list[Box]) -> bool:
    return any(stroke.left < (left + right) / 2 < stroke.right for stroke in strokes)


def _spelled(word: str) -> str:
    if _MARKER.fullmatch(word):
        return "-"
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), word)
    # PDFium marks a hyphen at the end of a line with this control character.
    return word.replace("\x02", SOFT_HYPHEN)
