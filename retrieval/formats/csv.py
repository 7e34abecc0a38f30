"""Delimited text, with whichever separator the spreadsheet chose."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from retrieval.errors import UnreadableError
from retrieval.formats import grids
from retrieval.formats.blocks import Block
from retrieval.formats.decoding import decode

# In order of preference: commas also occur in prose and in decimals, so they prove the least.
_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_ROWS = 200
_END = "\uffff"


def read(data: bytes) -> Iterator[Block]:
    text = decode(data)
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _regularity(text[:100_000], each))
    try:
        yield from grids.sheet(_checked_rows(text, separator))
    except csv.Error as error:
        raise UnreadableError(f"malformed CSV ({error}); look for an unclosed quote") from error


def _checked_rows(text: str, separator: str) -> Iterator[list[str]]:
    # The reader's strict mode would also refuse harmless quotes, as in `"Gold" plan`.
    for row in _rows(f"{text}\n{_END}", separator):
        if row == [_END]:
            return
        yield row
    raise csv.Error("a cell never ends")


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _regularity(sample: str, separator: str) -> int:
    """How many rows agree on a width. `csv.Sniffer` is misled by a title above the header."""
    widths = Counter(len(row) for row in islice(_rows(sample, separator), _SAMPLE_ROWS))
    return max((count for width, count in widths.items() if width > 1), default=0)
