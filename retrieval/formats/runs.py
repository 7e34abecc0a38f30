"""Styled text as plain text that means the same. Every format's styles are judged here."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from retrieval.formats import symbols
from retrieval.formats.notes import Left, Notes

_MONEY = r"(?:[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|kr|zł)\b)"
_PRICE = re.compile(rf"{_MONEY} ?\d[\d,.' ]*$")
_MONEY_FOLLOWS = re.compile(rf"\s?{_MONEY}(?! ?\d)")
_MARK = re.compile(
    r"(?:\d{1,3}|[a-z]|[ivx]{2,4})(?:[,–-] ?(?:\d{1,3}|[a-z]))*\)?|[\[(].{1,20}[\])]"
)
_ORDINAL = re.compile(r"st|nd|rd|th|[eoa]|er|re|ère|ème")
_UNIT = re.compile(r"(?<![^\W\d])(?:[kcdm]?m|ft|in|yd|mi|s)$")
_BASE = re.compile(r"(?<![\w.,$€£¥₹:/-])(?:10|2|[b-z])$")
_RAISED = str.maketrans("0123456789-−+n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺ⁿ")
# Two raised digits after a price are its cents, unless they could well number a footnote.
_LIKELY_FOOTNOTES = range(10, 25)


class Run(NamedTuple):
    text: str
    struck: bool = False
    hidden: bool = False
    raised: bool = False
    font: str = ""

    def saying(self, text: str) -> "Run":
        return Run(text, *self[1:])


def plain(runs: Iterable[Run], notes: Notes) -> str:
    """Without struck or hidden text, and with nothing raised run into the figure before it."""
    seen: list[Run] = []
    for (struck, hidden), group in groupby(runs, lambda run: (run.struck, run.hidden)):
        if not struck and not hidden:
            seen += (run.saying(symbols.unicode(run.text, run.font, notes)) for run in group)
        elif (text := "".join(run.text for run in group)).strip():
            notes.left_out(*((Left.HIDDEN, "") if hidden else (Left.STRUCK, text)))
            seen.append(Run(" " * (struck and (text[0].isspace() or text[-1].isspace()))))
        elif not hidden:
            seen.append(Run(text))
    parts = [
        (raised, "".join(run.text for run in group))
        for raised, group in groupby((run for run in seen if run.text), lambda run: run.raised)
    ]
    pieces: list[str] = []
    for at, (raised, text) in enumerate(parts):
        if raised and text.strip():
            before = "".join(pieces[-4:])[-40:]
            after = parts[at + 1][1] if at + 1 < len(parts) else ""
            lowered = _lowered(before, text.strip(), after, notes)
            text = text.replace(text.strip(), lowered)
        pieces.append(text)
    return re.sub("  +", " ", "".join(pieces))


def _lowered(before: str, text: str, after: str, notes: Notes) -> str:
    """How something raised is written on the line."""
    digit_before, digit_after = before[-1:].isdigit(), after[:1].isdigit()
    priced = _PRICE.search(before) or (digit_before and _MONEY_FOLLOWS.match(after))
    if text.isdecimal() and re.match(r"[/⁄]\d", after):
        return " " * digit_before + text
    if priced and re.fullmatch(r"[.,]?\d\d", text) and re.search(r"\d[.,]?$", before):
        if not text.isdecimal():
            return text
        if not re.search(r"[.,]\d\d?[.,]?$", before):
            if int(text) in _LIKELY_FOOTNOTES:
                return text.translate(_RAISED)
            return "." * digit_before + text
    if _is_power(before, text) and not priced:
        return text.translate(_RAISED)
    if text in ("o", "0") and digit_before and re.match(r" ?[CF]\b", after):
        return "°"
    if digit_before and not priced and _ORDINAL.fullmatch(text):
        return text
    if text in ("00", "15", "30", "45") and re.match(r" ?(?:[ap]\.?m\b|Uhr)", after):
        return ":" * digit_before + text
    if not _MARK.fullmatch(text):
        apart = digit_before and text[0].isalnum(), digit_after and text[-1].isdigit()
        return " " * apart[0] + text + " " * apart[1]
    if not before.rpartition("\n")[2].strip():  # The footnote itself.
        return f"({text.strip('[()]')}) "
    notes.left_out(Left.MARKS)
    return " " * after[:1].isalnum()


def _is_power(before: str, text: str) -> bool:
    if _UNIT.search(before) and re.fullmatch(r"[23]|[-−][123]", text):
        return True
    return bool(_BASE.search(before) and re.fullmatch(r"[-−+]?\d{1,3}|n", text)) and text != "1"
