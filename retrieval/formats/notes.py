"""What a reader left out of a document, or had to guess, and where."""

from dataclasses import dataclass, field
from enum import StrEnum
from itertools import groupby

_MOST_NAMED = 5
_LONGEST_NAME = 50


class Left(StrEnum):
    """What can be left out. Advice follows a semicolon."""

    STRUCK = "struck or deleted text"
    HIDDEN = "hidden text"
    MARKS = "footnote marks"
    SYMBOLS = "symbols of a picture font"
    PICTURES = "pictures, charts or embedded objects"
    COMMENTS = "comments"
    RUNNING = "headers, footers or page numbers"
    CONTENTS = "a table of contents"
    CONTROLS = "navigation or buttons"
    OUTSIDE = "what is outside the page's <main>"
    FRONT_MATTER = "front matter"
    TURNED = "text at an angle to the page"
    SCANS = "scanned pages; install Handrail's `ocr` extra to read them"
    GARBLED = "text whose font does not name its letters; install Handrail's `ocr` extra"
    ILLEGIBLE = "parts of a scan that OCR could not read"
    SLIDES = "hidden slides"
    SHEETS = "hidden sheets"
    CELLS = "hidden rows or columns"
    FORMULAS = "formulas that were never calculated; open the file in a spreadsheet and save it"
    ATTACHMENTS = "attachments; save them into the folder to index them"
    DRAFTS = "entries marked as unpublished or internal"
    INCOMPLETE = "entries that lack a question or an answer"
    FIELDS = "fields other than questions, answers and categories"
    COLUMNS = "columns other than questions and answers"


@dataclass
class _Note:
    # Dictionaries as ordered sets.
    places: dict[int | str, None] = field(default_factory=dict)
    samples: dict[str, None] = field(default_factory=dict)


class Notes:
    """Gathers one sentence for each kind of thing, however often it occurs."""

    def __init__(self) -> None:
        self.place: int | str | None = None
        """The page in hand or, in a format without pages, the heading or sheet."""
        self._notes: dict[str, _Note] = {}

    def left_out(self, what: Left, sample: str = "") -> None:
        self.doubt(f"left out {what}", sample)

    def doubt(self, statement: str, sample: str = "") -> None:
        note = self._notes.setdefault(statement, _Note())
        if self.place:
            note.places[self.place] = None
        if sample.strip() and len(note.samples) <= _MOST_NAMED:
            note.samples[sample.strip()] = None

    def sentences(self) -> tuple[str, ...]:
        return tuple(_sentence(statement, note) for statement, note in self._notes.items())


def _sentence(statement: str, note: _Note) -> str:
    text, joint, advice = statement.partition("; ")
    if pages := sorted(place for place in note.places if isinstance(place, int)):
        text += f" (page{'s' * (len(pages) > 1)} {_ranges(pages)})"
    elif note.places:
        text += f" (under {_quoted(list(map(str, note.places)))})"
    if note.samples:
        text += f": {_quoted(list(note.samples))}"
    return text + joint + advice


def _ranges(pages: list[int]) -> str:
    names: list[str] = []
    for _, group in groupby(enumerate(pages), lambda pair: pair[1] - pair[0]):
        run = [str(page) for _, page in group]
        names += run if len(run) <= _MOST_NAMED else [f"{run[0]} to {run[-1]}"]
    return ", ".join(names)


def _quoted(names: list[str]) -> str:
    flat = [" ".join(name.split()) for name in names[:_MOST_NAMED]]
    short = [f'"{name[:_LONGEST_NAME]}{"…" * (len(name) > _LONGEST_NAME)}"' for name in flat]
    return ", ".join(short) + " and more" * (len(names) > _MOST_NAMED)
