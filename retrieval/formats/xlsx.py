"""Excel workbooks: each visible sheet, with values as its cells show them."""

import io
import re
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.worksheet._reader import WorkSheetParser

from retrieval.formats import sheets
from retrieval.formats.blocks import Block
from retrieval.formats.notes import Left, Notes
from retrieval.formats.office import open_package
from retrieval.formats.runs import Run, plain

_UNCALCULATED = re.compile(
    rb'<c (?![^>]*t="str")[^>]*>\s*<f[^>]*(?:/>|>[^<]*</f>)\s*(?:<v\s*/>|<v></v>)?\s*</c>'
)
_ATTACHED = {b"<drawing ": Left.PICTURES, b"<legacyDrawing ": Left.COMMENTS}
_LAST_COLUMN = 16_384


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    with open_package(data) as package, warnings.catch_warnings():
        # It warns of every feature that it would lose on saving.
        warnings.filterwarnings("ignore", module="openpyxl")
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, rich_text=True)
        for chart in book.chartsheets:
            notes.left_out(Left.PICTURES, chart.title)
        found = (_sheet(source, package, notes) for source in book.worksheets)
        blocks = list(sheets.blocks(found, notes))
    yield from blocks


def _sheet(source: Any, package: ZipFile, notes: Notes) -> sheets.Sheet:
    sheet = sheets.Sheet(source.title, hidden=source.sheet_state != "visible")
    if sheet.hidden:
        return sheet
    notes.place = sheet.name
    xml = package.read(source._worksheet_path)
    if _UNCALCULATED.search(xml):
        notes.left_out(Left.FORMULAS)
    for tag, kind in _ATTACHED.items():
        if tag in xml:
            notes.left_out(kind)

    @cache
    def look(style_id: int) -> tuple[Run, str, int]:
        cell: Any = ReadOnlyCell(source, 1, 1, None, style_id=style_id)
        return _style(cell.font, cell.font.name), cell.number_format, cell.style_array.numFmtId

    # The parser under openpyxl's streaming, which itself drops merged, hidden and styled parts.
    parser: Any = WorkSheetParser(io.BytesIO(xml), source._shared_strings, True, rich_text=True)
    date1904 = source.parent.epoch.year == 1904
    for _, cells in parser.parse():
        for cell in (cell for cell in cells if cell["value"] is not None):
            style, code, code_id = look(cell["style_id"] or 0)
            if isinstance(cell["value"], CellRichText):
                runs = [_run(part, style) for part in cell["value"]]
            else:
                runs = [style.saying(sheets.shown(cell["value"], code, code_id, date1904))]
            sheet.put(cell["row"] - 1, cell["column"] - 1, _unescaped(plain(runs, notes)))
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        rows, columns = range(area.min_row - 1, area.max_row), range(area.min_col - 1, area.max_col)
        sheet.merged.append((rows, columns))
    sheet.hidden_rows = {int(at) - 1 for at, row in parser.row_dimensions.items() if _hidden(row)}
    for group in filter(_hidden, parser.column_dimensions.values()):
        last = min(int(group["max"]), _LAST_COLUMN)
        sheet.hidden_columns.update(range(max(int(group["min"]), 1) - 1, last))
    return sheet


def _run(part: Any, style: Run) -> Run:
    if isinstance(part, str):
        return style.saying(part)
    return _style(part.font, part.font.rFont).saying(part.text or "")


def _style(font: Any, name: str | None) -> Run:
    return Run("", bool(font.strike), raised=font.vertAlign == "superscript", font=name or "")


def _unescaped(text: str) -> str:
    """Excel writes a carriage return as `_x000D_`."""
    return text.replace("_x000D_", "")


def _hidden(dimension: dict[str, str]) -> bool:
    return dimension.get("hidden") in ("1", "true")
