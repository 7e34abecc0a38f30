"""Numbers, sums of money and runs of digits."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from handrail.slots.message import Message
from handrail.slots.readings import Span
from handrail.slots.tokens import SCALES

_MULTIPLES = {**SCALES, "k": 1000, "grand": 1000, "dozen": 12, "bn": 10**9}
_FIGURES = r"""
    \d{1,3} (?: ,\d{2,3} ){0,4} ,\d{3} (?: \.\d{1,9} )?     # 1,200.50
  | \d{1,3} (?: \.\d{3} ){1,5} (?: ,\d{1,2} )?              # 1.200,50
  | \d{1,18} (?: \.\d{1,9} | ,\d{1,2} | \ point (?:\ \d{1,3}){1,6} )?
  | (?<![\w.]) \.\d{1,9}
"""
_NUMBER = re.compile(
    rf"""
    (?P<minus> (?<![\w-]) (?<!\d\ ) -(?=[$€£]?\d) [$€£]? | \b(?:minus|negative)\  )?
    (?<!\d) (?<!\d[.,:/])
    (?: (?P<figures> {_FIGURES} ) (?! \d | [.,:/]\d | (?:st|nd|rd|th)\b )
      | \b (?P<idiom> (?:a\ )?couple(?:\ of)? | a\ pair\ of | half\ an?(?=\ dozen)
                    | a(?=\ (?:dozen|grand\b(?!\ \w))) ) \b )
    (?P<half> \ and\ a\ half\b | \ 1/2\b )?
    (?: \ ? (?P<multiple> {"|".join(_MULTIPLES)} ) \b )?
    """,
    re.VERBOSE,
)
_IDIOMS = {"a": Decimal(1), "half a": Decimal("0.5"), "half an": Decimal("0.5")}

# A sign or word names all the currencies that it can mean, the usual one first.
_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN")
_CURRENCIES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("$", "dollar", "dollars", "buck", "bucks"), _DOLLARS),
    **dict.fromkeys(("€", "euro", "euros"), ("EUR",)),
    **dict.fromkeys(("£", "pound", "pounds", "quid", "sterling"), ("GBP", "EGP")),
    **dict.fromkeys(("₹", "rupee", "rupees", "rs"), ("INR", "PKR", "LKR", "NPR")),
    **dict.fromkeys(("peso", "pesos"), ("MXN", "ARS", "CLP", "COP", "PHP")),
    **dict.fromkeys(("krona", "kronor", "krone", "kroner", "kr"), ("SEK", "NOK", "DKK")),
    **{"¥": ("JPY", "CNY"), "yen": ("JPY",), "yuan": ("CNY",), "rmb": ("CNY",)},
    **{"₩": ("KRW",), "won": ("KRW",), "franc": ("CHF",), "francs": ("CHF",), "rand": ("ZAR",)},
}
_CURRENCIES |= {code.lower(): (code,) for codes in _CURRENCIES.values() for code in codes}
_NATIONS = {"us": "USD", "american": "USD", "canadian": "CAD", "australian": "AUD"}
_CENTS = ("cent", "cents", "pence", "p", "¢")


@dataclass(frozen=True)
class Numeral:
    span: Span
    value: Decimal


@dataclass(frozen=True)
class Sum:
    """An amount with a sign or word of money. No `currencies` means any, as with "50 cents"."""

    span: Span
    value: Decimal
    currencies: tuple[str, ...]


@dataclass(frozen=True)
class Run:
    """Digits that were typed or spoken one after another, in their groups."""

    span: Span
    groups: tuple[str, ...]

    @property
    def digits(self) -> str:
        return "".join(self.groups)


@cache
def _has_decimal_comma(locale: str) -> bool:
    if locale.startswith("en_US"):
        return False
    from babel.numbers import get_decimal_symbol

    return get_decimal_symbol(locale) == ","


def _decimal(figures: str, locale: str) -> Decimal:
    figures = figures.replace(" point", ".").replace(" ", "")
    *groups, last = re.split("[.,]", figures)
    if not groups:
        return Decimal(last)
    marks = re.findall("[.,]", figures)
    if len(marks) > 1:
        is_grouping = marks[0] == marks[-1]
    else:
        is_grouping = len(last) == 3 and (marks[0] == ".") == _has_decimal_comma(locale)
    return Decimal("".join(groups) + ("" if is_grouping else ".") + last)


def numerals(message: Message, locale: str) -> list[Numeral]:
    found = []
    for match in _NUMBER.finditer(message.plain):
        if match["figures"]:
            value = _decimal(match["figures"], locale)
        else:
            value = _IDIOMS.get(match["idiom"], Decimal(2))
        value += Decimal("0.5") if match["half"] else 0
        value *= _MULTIPLES.get(match["multiple"], 1)
        found.append(Numeral(message.span(match), -value if match["minus"] else value))
    return found


def sums(message: Message, locale: str) -> list[Sum]:
    found: list[Sum] = []
    word = message.word
    for numeral in message.scan(numerals, locale):
        first, end = message.indexes(numeral.span)
        if found and numeral.span[0] < found[-1].span[1]:
            continue
        value, currencies = numeral.value, _CURRENCIES.get(word(first + 1), ())
        is_free = not found or found[-1].span[1] <= message.tokens[first - 1].start
        # Signs and codes can come first; "won" and "pounds" before a number are other words.
        if is_free and word(first - 1) in _CURRENCIES.keys() - {"won"} and len(word(first - 1)) < 4:
            first -= 1
            currencies = _CURRENCIES[word(first)]
        if word(end) in _NATIONS and word(end + 1) in _CURRENCIES:
            currencies, end = (_NATIONS[word(end)],), end + 2
        elif word(end) in _CURRENCIES and not (currencies and not word(end).isalpha()):
            currencies, end = _CURRENCIES[word(end)], end + 1
        elif word(end) in _CENTS and not currencies and word(end + 1) not in (".", "m"):
            found.append(Sum(message.cover(first, end + 1), value / 100, ()))
            continue
        if not currencies:
            continue
        cents = end + 1 if word(end) == "and" else end
        if word(cents).isdecimal() and len(word(cents)) <= 2 and value == int(value):
            if word(cents + 1) in _CENTS:
                value, end = value + Decimal(word(cents)) / 100, cents + 2
            elif len(word(end)) == 2 and word(end - 1).isalpha() and word(end + 1) in ("", "to"):
                value, end = value + Decimal(word(cents)) / 100, cents + 1
        found.append(Sum(message.cover(first, end), value, currencies))
    return found


def runs(message: Message) -> list[Run]:
    found = []
    word, at = message.word, 0
    while at < len(message.words):
        if not word(at).isdecimal():
            at += 1
            continue
        first, groups = at, [word(at)]
        while following := _next_group(message, at):
            at = following
            groups.append(word(at))
        at += 1
        found.append(Run(message.cover(first, at), tuple(groups)))
    return found


def _next_group(message: Message, at: int) -> int | None:
    word = message.word
    if word(at + 1).isdecimal():
        return at + 1
    if word(at + 1) == ")" and word(at + 2) == "-" and word(at + 3).isdecimal():
        return at + 3
    if not word(at + 2).isdecimal():
        return None
    # A comma or full stop with a space ends a number, unless digits are being read out singly.
    is_tight = message.is_glued(at + 2) or len(word(at)) == len(word(at + 2)) == 1
    joins = word(at + 1) in ("-", "(", ")", "_", "dash", "hyphen")
    is_invisible = not word(at + 1).isprintable()
    return at + 2 if joins or is_invisible or (word(at + 1) in ".," and is_tight) else None
