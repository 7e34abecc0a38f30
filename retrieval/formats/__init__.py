"""Reads a document into blocks. A format is a module with `read` and an entry below."""

import stat
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from retrieval.errors import RetrievalError, UnreadableError, first_line
from retrieval.formats import limits, questions, symbols
from retrieval.formats.blocks import Block, Table
from retrieval.formats.notes import Notes

_EDITION = 1
"""Raised whenever a file would be read differently, which has indexed files read again."""

# Modules by name, so that a folder of Markdown never loads a PDF or Office library.
_READERS = {
    ".csv": "csv",
    ".docx": "docx",
    ".eml": "eml",
    ".htm": "html",
    ".html": "html",
    ".json": "faq",
    ".markdown": "markdown",
    ".md": "markdown",
    ".ods": "ods",
    ".odt": "odt",
    ".pdf": "pdf",
    ".pptx": "pptx",
    ".rtf": "rtf",
    ".tsv": "csv",
    ".txt": "text",
    ".xls": "xls",
    ".xlsm": "xlsx",
    ".xlsx": "xlsx",
}
_SAVE_AS = {".doc": ".docx", ".msg": ".eml", ".odp": ".pptx", ".ppt": ".pptx", ".xlsb": ".xlsx"}


@dataclass(frozen=True)
class Reading:
    blocks: list[Block]
    notes: tuple[str, ...]
    """What was left out or guessed, a sentence for each kind."""


def edition(name: str) -> int:
    """Greater for a reader that gets more from this file: a later one, or the same with OCR."""
    return 2 * _EDITION + (name.lower().endswith(".pdf") and has_ocr())


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


def supported(path: Path) -> bool:
    return path.suffix.lower() in _READERS


def load(path: Path) -> bytes:
    """A file's bytes, where its type and size allow it to be indexed."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise UnreadableError("the folder cannot be listed")
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("not a regular file")
        if not supported(path):
            raise UnreadableError(_unsupported(path.suffix.lower()))
        limits.require(status.st_size, limits.FILE_BYTES, "MB")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror}") from error


def reading(data: bytes, suffix: str) -> Reading:
    if not data:
        raise UnreadableError("the file is empty")
    reader = import_module(f"{__name__}.{_READERS[suffix.lower()]}")
    blocks: list[Block] = []
    notes = Notes()
    characters = 0
    try:
        for block in reader.read(data, notes):
            characters += _size(block)
            limits.require(characters, limits.CHARACTERS, "characters")
            blocks.append(block)
    except RetrievalError:
        raise
    except Exception as error:  # Parsers raise nearly anything on a damaged file.
        raise UnreadableError(
            f"corrupt, or not a {suffix.lower()} file ({first_line(error)})"
        ) from error
    blocks = list(questions.unfolded(symbols.in_words(blocks), notes))
    if not any(map(_size, blocks)):
        raise UnreadableError("; ".join(["it holds no text", *notes.sentences()]))
    return Reading(blocks, notes.sentences())


def parse(data: bytes, suffix: str) -> list[Block]:
    return reading(data, suffix).blocks


def read(path: Path) -> list[Block]:
    return parse(load(path), path.suffix)


def _size(block: Block) -> int:
    if isinstance(block, Table):
        return sum(len(cell) for row in block.rows for cell in row)
    return len(block.text.strip())


def _unsupported(suffix: str) -> str:
    advice = f"save it as {_SAVE_AS.get(suffix) or 'one of ' + ', '.join(_READERS)}"
    return f"unsupported format ({suffix or 'no extension'}); {advice}"
