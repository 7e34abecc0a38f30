"""OpenDocument spreadsheets, which store each cell's text as it shows."""

from collections.abc import Iterator
from itertools import product

from odfdo import Element

from retrieval.formats import limits, sheets
from retrieval.formats.blocks import Block
from retrieval.formats.notes import Left, Notes
from retrieval.formats.opendocument import PARAGRAPHS, Package, count, get, rows
from retrieval.formats.runs import Run

_VALUES = ("office:value", "office:date-value", "office:boolean-value", "office:string-value")
_LAST_COLUMN = 16_384


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    package = Package(data, notes)
    tables = package.body.get_elements("table:table")
    return sheets.blocks((_sheet(table, package) for table in tables), notes)


def _sheet(table: Element, package: Package) -> sheets.Sheet:
    shown = package.setting("table", get(table, "table:style-name"), "table:display")
    sheet = sheets.Sheet(get(table, "table:name"), hidden=shown == "false")
    if sheet.hidden:
        return sheet
    package.notes.place = sheet.name
    if table.get_elements(".//draw:frame | .//draw:custom-shape"):
        package.notes.left_out(Left.PICTURES)
    if table.get_elements(".//office:annotation"):
        package.notes.left_out(Left.COMMENTS)
    styles: list[str] = []
    for column in table.get_elements(".//table:table-column"):
        repeats = min(count(column, "table:number-columns-repeated"), _LAST_COLUMN - len(styles))
        if _is_hidden(column):
            sheet.hidden_columns.update(range(len(styles), len(styles) + repeats))
        styles += [get(column, "table:default-cell-style-name")] * repeats
    top = 0
    for row in rows(table):
        down = range(top, top + count(row, "table:number-rows-repeated"))
        if _fill(sheet, row, down, styles, package) and _is_hidden(row):
            sheet.hidden_rows.update(down)
        top = down.stop
    return sheet


def _fill(
    sheet: sheets.Sheet, row: Element, down: range, styles: list[str], package: Package
) -> bool:
    """Whether the row holds anything. `styles` are the columns' own."""
    left, before = 0, len(sheet.cells)
    for cell in row.children:
        across = range(left, left + count(cell, "table:number-columns-repeated"))
        style = get(cell, "table:style-name") or get(row, "table:default-cell-style-name")
        text = _text(cell, style or "".join(styles[left : left + 1]), package)
        if text and cell.tag == "table:table-cell":
            limits.require(len(down) * len(across), limits.CELLS, "cells")
            for place in product(down, across):
                sheet.put(*place, text)
            height = count(cell, "table:number-rows-spanned")
            width = count(cell, "table:number-columns-spanned")
            if height * width > 1:
                area = range(down.start, down.start + height), range(left, left + width)
                sheet.merged.append(area)
        left = across.stop
    return len(sheet.cells) > before


def _text(cell: Element, style: str, package: Package) -> str:
    if lines := [child for child in cell.children if child.tag in PARAGRAPHS]:
        around = package.styled(Run(""), "table-cell", style)
        return "\n".join(package.text(line, around) for line in lines).strip()
    # Some programs write only the value.
    value = next(filter(None, (get(cell, name) for name in _VALUES)), "")
    if not value and get(cell, "table:formula"):
        package.notes.left_out(Left.FORMULAS)
    return value


def _is_hidden(element: Element) -> bool:
    return get(element, "table:visibility") in ("collapse", "filter")
