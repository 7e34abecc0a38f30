"""Reads a document into blocks. A format is a module with `read(data)` and an entry below."""

import stat
from importlib import import_module
from pathlib import Path

from retrieval.errors import UnreadableError, first_line
from retrieval.formats import limits
from retrieval.formats.blocks import Block, Table

# Modules by name, so that a folder of Markdown never loads a PDF or Office library.
_READERS = {
    ".csv": "csv",
    ".docx": "docx",
    ".htm": "html",
    ".html": "html",
    ".markdown": "markdown",
    ".md": "markdown",
    ".pdf": "pdf",
    ".pptx": "pptx",
    ".tsv": "csv",
    ".txt": "text",
    ".xlsm": "xlsx",
    ".xlsx": "xlsx",
}
_SAVE_AS = {
    ".doc": ".docx",
    ".odp": ".pptx",
    ".ods": ".xlsx",
    ".odt": ".docx",
    ".ppt": ".pptx",
    ".rtf": ".docx",
    ".xls": ".xlsx",
}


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


def parse(data: bytes, suffix: str) -> list[Block]:
    if not data:
        raise UnreadableError("the file is empty")
    reader = import_module(f"{__name__}.{_READERS[suffix.lower()]}")
    blocks: list[Block] = []
    characters = 0
    try:
        for block in reader.read(data):
            characters += _size(block)
            limits.require(characters, limits.CHARACTERS, "characters")
            blocks.append(block)
    except UnreadableError:
        raise
    except Exception as error:  # Parsers raise nearly anything on a damaged file.
        raise UnreadableError(
            f"corrupt, or not a {suffix.lower()} file ({first_line(error)})"
        ) from error
    if not characters:
        raise UnreadableError("it holds no text")
    return blocks


def read(path: Path) -> list[Block]:
    return parse(load(path), path.suffix)


def _size(block: Block) -> int:
    if isinstance(block, Table):
        return sum(len(cell) for row in block.rows for cell in row)
    return len(block.text.strip())


def _unsupported(suffix: str) -> str:
    advice = f"save it as {_SAVE_AS.get(suffix) or 'one of ' + ', '.join(_READERS)}"
    return f"unsupported format ({suffix or 'no extension'}); {advice}"
