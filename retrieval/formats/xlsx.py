"""Excel workbooks: each visible sheet, with values as its cells show them."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from retrieval.formats import grids, limits
from retrieval.formats.blocks import Block, Heading
from retrieval.formats.office import open_package

_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_CURRENCY = re.compile(r"[$€£¥₹]|\b[A-Z]{3}\b")
_DEFAULT_NAME = re.compile(r"(Sheet|Tabelle|Feuil|Hoja) ?\d*")


def read(data: bytes) -> Iterator[Block]:
    blocks: list[Block] = []
    with open_package(data) as package, warnings.catch_warnings():
        # It warns of every feature that it would lose on saving.
        warnings.filterwarnings("ignore", module="openpyxl")
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            if sheet.sheet_state != "visible":
                continue
            if found := list(grids.sheet(_rows(sheet, package))):
                unnamed = len(workbook.worksheets) == 1 and _DEFAULT_NAME.fullmatch(sheet.title)
                blocks += found if unnamed else [Heading(sheet.title, 1), *found]
    yield from blocks


def _rows(sheet: Any, package: ZipFile) -> list[list[str]]:
    # Some writers declare a size that is far too small or large.
    sheet.reset_dimensions()
    rows: list[list[str]] = []
    cells = 0
    for row in sheet.iter_rows():
        used = max((at + 1 for at, cell in enumerate(row) if cell.value is not None), default=0)
        # Rows are often coloured out to the last column, and those empty cells cost little.
        cells += 1 + used + len(row) // 20
        limits.require(cells, limits.CELLS, "cells")
        rows.append([_shown(cell.value, cell.number_format or "") for cell in row[:used]])
    # Streaming does not report merged cells, and a row must keep the label that it shares.
    for area in _MERGE.findall(package.read(sheet._worksheet_path)):
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(area.decode()))
        covered = rows[top - 1 : bottom]
        cells += len(covered) * right
        limits.require(cells, 2 * limits.CELLS, "merged cells")
        for texts in covered:
            texts += [""] * (right - len(texts))
            texts[left - 1 : right] = [covered[0][left - 1]] * (right - left + 1)
    return rows


def _shown(value: object, style: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case datetime():
            return value.isoformat(" ", "minutes").removesuffix(" 00:00")
        case time():
            return value.isoformat("minutes")
        case int() | float():
            return _number(value, style.split(";")[0])
    return str(value)


def _number(value: float, style: str) -> str:
    """0.035 means nothing to a reader who sees 3.5%, nor 25 to one who sees $25.00."""
    # `[$€-407]` is a currency with a locale, other brackets are colours, and `_x` is padding.
    style = re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].", lambda found: found[1] or "", style)
    digits = re.search(r"[#0][#0,]*(?:\.([#0]+))?", style)
    if digits is None or "E+" in style or "/" in style:
        return f"{value:.15g}"
    places = len(digits[1] or "")
    if "%" in style:
        return f"{value * 100:.{places}f}%"
    text = f"{value:{',' if ',' in digits[0] else ''}.{places}f}"
    if set(digits[0]) == {"0"}:
        text = text.zfill(len(digits[0]))
    if currency := _CURRENCY.search(style):
        leads = currency.start() < digits.start()
        return f"{currency[0]}{text}" if leads else f"{text} {currency[0]}"
    return text
