"""Ticks, crosses and boxes: out of picture fonts, and into words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, cycle

from retrieval.formats.blocks import Block, Table
from retrieval.formats.notes import Left, Notes

TICKED, UNTICKED = "☑", "☐"
BOXES = "☑🗹☒🗷⊠☐"
MARKS = BOXES + "✓✔✅🗸√✗✘❌❎✖✕🗴🗶×"
_YES = "☑🗹✓✔✅🗸√"
_CROSSED_BOXES = "☒🗷⊠"
_BOX = re.compile(f"([{BOXES}])\ufe0f?")
_CELL = re.compile(rf"([{MARKS}])\ufe0f?(\s*\(.*\)|[*†]*)", re.DOTALL)
_FIELD = re.compile(rf"(.+:)\s*([{MARKS}])\ufe0f?")
_BULLET = re.compile(r"(?:[-•] )?")
_PRIVATE = re.compile("[\uf020-\uf0ff]")


def _font(*pairs: tuple[str, str]) -> dict[str, str]:
    """Codes, each with its own symbol or all with the same."""
    return dict(chain.from_iterable(zip(codes, cycle(shown)) for codes, shown in pairs))


# A picture font draws its own symbol for a letter, or for that letter's code plus 0xF000.
_FONTS = {
    "wingdings2": _font(("POR", "✓✗☑"), ("QST", "☒"), ("£*", "☐"), ("\x96\x97\x98¡¢", "•")),
    "wingdings3": {},
    "wingdings": _font(
        ("üûþ", "✓✗☑"),
        ("ýx", "☒"),
        ("¨opqr", "☐"),
        ("§lnuvwØ\x9e\x9f¡\x84·", "•"),
        ("àèðßç", "→→→←←"),
        ("JL(*", "☺☹☎✉"),
    ),
    "webdings": _font(("arc", "✓✗☐"), ("=<", "•")),
    "marlett": _font(("abr", "✓✓✗")),
    "zapfdingbats": _font(("34", "✓"), ("5678", "✗"), ("opqr", "☐"), ("lnuH", "•")),
    "symbol": _font(
        ("abgdmpDSW", "αβγδμπΔΣΩ"),
        ("£³¹»´¸Ö·¥\xa0®¬", "≤≥≠≈×÷√•∞€→←"),
        ("ÒÓÔâãä", "®©™®©™"),
        *((same, same) for same in ("0123456789", "!#%&()+,-./:;<=>?[]_{|}°±")),
    ),
}


def is_pictorial(font: str) -> bool:
    return _table(font) is not None


def unicode(text: str, font: str, notes: Notes) -> str:
    """The symbols that `text` shows in `font`."""
    table = _table(font)
    if table is None and not _PRIVATE.search(text):
        return text

    def symbol(letter: str) -> str:
        private = bool(_PRIVATE.match(letter))
        # Symbol's letters are often stored as what they show.
        literal = table is None or table is _FONTS["symbol"] or ord(letter) > 0xFF
        if not private and (literal or letter.isspace()):
            return letter
        # Pasted without its font, such a code is nearly always from Wingdings.
        known = _FONTS["wingdings"] if table is None else table
        if (code := chr(ord(letter) & 0xFF)) not in known and code != " ":
            notes.left_out(Left.SYMBOLS)
        return known.get(code, " ")

    return "".join(map(symbol, text))


@lru_cache(maxsize=256)
def _table(font: str) -> dict[str, str] | None:
    name = re.sub(r"^\w{6}\+|\W|^itc", "", font.lower())
    unknown: dict[str, str] | None = {} if "dingbats" in name else None
    return next((table for key, table in _FONTS.items() if name.startswith(key)), unknown)


def in_words(blocks: Sequence[Block]) -> Iterator[Block]:
    """A search cannot find a tick, and the label of an empty box reads as if it were true."""
    cells = (c for b in blocks if isinstance(b, Table) for row in b.rows for c in row)
    used = set("".join([*cells, *(b.text for b in blocks if not isinstance(b, Table))]))
    # Word ticks a box with a cross. Only where boxes are either ticked or crossed is that a no.
    opposed = not used.isdisjoint("☑🗹") and UNTICKED not in used
    yes = _YES if opposed else _YES + _CROSSED_BOXES
    filled_in = not used.isdisjoint(set(BOXES) - {UNTICKED})

    def lines(text: str) -> str:
        return "\n".join(_line(line, yes, filled_in) for line in text.split("\n"))

    def cell(text: str) -> str:
        found = _CELL.fullmatch(text.strip())
        return _word(found[1], yes) + found[2] if found else lines(text)

    for block in blocks:
        if used.isdisjoint(MARKS):
            yield block
        elif isinstance(block, Table):
            yield replace(block, rows=[list(map(cell, row)) for row in block.rows])
        else:
            yield replace(block, text=lines(block.text))


def in_a_word(cell: str) -> str:
    """A cell that is about to lose its table. A crossed box depends on the whole document."""
    return _word(cell, _YES) if cell in MARKS and cell not in _CROSSED_BOXES else cell


def _word(mark: str, yes: str) -> str:
    return "yes" if mark in yes else "no"


def _line(line: str, yes: str, filled_in: bool) -> str:
    if (field := _FIELD.fullmatch(line.strip())) and not _BOX.search(field[1]):
        return f"{field[1]} {_word(field[2], yes)}"
    opening, *rest = (part.strip() for part in _BOX.split(line))
    boxes, labels = rest[::2], rest[1::2]
    if not boxes:
        return line
    leads = bool(_BULLET.fullmatch(f"{opening} ".lstrip()))
    if len(boxes) == 1 and opening and not labels[0]:
        return f"{opening.rstrip('.')}: {_word(boxes[0], yes)}"
    # A list of boxes that are all empty is one of things to do, and denies nothing.
    if len(boxes) == 1 and leads and labels[0] and filled_in:
        return f"- {labels[0].rstrip('.:')}: {_word(boxes[0], yes)}"
    if not labels[-1]:  # Each box follows its label.
        opening, labels = "", [opening, *labels[:-1]]
    elif leads:
        opening = "-"
    states = ["(ticked)" if box in yes else "(not ticked)" for box in boxes]
    choices = (f"{label.strip(',;')} {state}" for label, state in zip(labels, states, strict=True))
    return f"{opening} {', '.join(choices)}".strip()
