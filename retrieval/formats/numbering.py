"""Automatic numbers of headings and list items, which a file computes and does not store."""

from retrieval.formats.symbols import BOXES

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_HIGHEST = 4000


def numeral(number: int, style: str) -> str:
    """`style` is how the first number is written: 1, 01, a, A, i or I."""
    if style.lower() not in ("a", "i") or not 0 < number < _HIGHEST:
        return str(number).zfill(2 if style == "01" else 1)
    text = ""
    if style.lower() == "a":
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if style.isupper() else text


def bullet(symbol: str) -> str:
    """A cross or a box says something of its item, and any other bullet does not."""
    symbol = symbol.strip()
    return f"- {symbol} " if symbol and symbol in f"{BOXES}✗✘❌✖✕" else "- "


class Counter:
    """The numbers of one list, level by level from 0."""

    def __init__(self) -> None:
        self._counts: dict[int, int] = {}

    def advance(self, level: int, start: int, restart: bool = False) -> None:
        self._counts = {at: count for at, count in self._counts.items() if at <= level}
        fresh = restart or level not in self._counts
        self._counts[level] = start if fresh else self._counts[level] + 1

    def at(self, level: int, start: int) -> int:
        """A level that was skipped shows its first number, and has then used it."""
        return self._counts.setdefault(level, start)
