"""Delimited text, with whichever separator the spreadsheet chose."""

import csv
import io
import re
from collections.abc import Iterator

from clevercsv import Detector

from retrieval.errors import UnreadableError
from retrieval.formats import grids
from retrieval.formats.blocks import Block
from retrieval.formats.decoding import decode
from retrieval.formats.notes import Notes

_SEPARATORS = [",", ";", "\t", "|"]
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 20_000
_END = "\uffff"


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    text = decode(data, notes)
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        dialect = Detector().detect(text[:_SAMPLE_CHARACTERS], delimiters=_SEPARATORS)
        separator = (dialect and dialect.delimiter) or ","
    try:
        yield from grids.tables(_checked_rows(text, separator))
    except csv.Error as error:
        raise UnreadableError(f"malformed CSV ({error}); look for an unclosed quote") from error


def _checked_rows(text: str, separator: str) -> Iterator[list[str]]:
    # The reader's strict mode would also refuse harmless quotes, as in `"Gold" plan`.
    lines = io.StringIO(f"{text}\n{_END}")
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if row == [_END]:
            return
        yield row
    raise csv.Error("a cell never ends")
