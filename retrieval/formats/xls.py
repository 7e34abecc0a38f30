"""Excel 97 workbooks."""

import io
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from typing import Any

import xlrd  # type: ignore[import-untyped]

from retrieval.errors import UnreadableError
from retrieval.formats import sheets
from retrieval.formats.blocks import Block
from retrieval.formats.notes import Left, Notes
from retrieval.formats.runs import Run, plain

_SUPERSCRIPT = 1


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    # Many programs' "export to Excel" is a newer workbook or a web page under this name.
    if data.startswith(b"PK") or b"<table" in data[:20_000].lower().partition(b"\0")[0]:
        if b"urn:schemas-microsoft-com:office:spreadsheet" in data[:2000]:
            raise UnreadableError("an XML Spreadsheet 2003 file; save it as .xlsx")
        reader = "xlsx" if data.startswith(b"PK") else "html"
        yield from import_module(f"{__package__}.{reader}").read(data, notes)
        return
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableError("encrypted; save a copy without the password") from error
        raise
    if b"\x89PNG\r\n" in data or b"JFIF\0" in data:  # xlrd does not tell of pictures.
        notes.left_out(Left.PICTURES)
    yield from sheets.blocks((_sheet(source, notes) for source in book.sheets()), notes)


def _sheet(source: Any, notes: Notes) -> sheets.Sheet:
    sheet = sheets.Sheet(source.name, hidden=bool(source.visibility))
    if sheet.hidden:
        return sheet
    notes.place = sheet.name
    if source.cell_note_map:
        notes.left_out(Left.COMMENTS)
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.value != "":
                changes = source.rich_text_runlist_map.get((row, column), [])
                sheet.put(row, column, plain(_runs(source.book, cell, changes), notes))
    sheet.merged = [(range(*area[:2]), range(*area[2:])) for area in source.merged_cells]
    sheet.hidden_rows = {at for at, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {at for at, column in source.colinfo_map.items() if column.hidden}
    return sheet


def _runs(book: Any, cell: Any, changes: list[tuple[int, int]]) -> Iterator[Run]:
    """`changes` are the places in the text where another font begins."""
    look = book.xf_list[cell.xf_index]
    if changes:
        text = cell.value
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        text = xlrd.error_text_from_code[cell.value]
    else:
        value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
        code = getattr(book.format_map.get(look.format_key), "format_str", None) or "General"
        text = sheets.shown(value, code, look.format_key, bool(book.datemode))
    for (start, at), (end, _) in pairwise([(0, look.font_index), *changes, (len(text), 0)]):
        font = book.font_list[at]
        raised = font.escapement == _SUPERSCRIPT
        yield Run(text[start:end], bool(font.struck_out), raised=raised, font=font.name)
