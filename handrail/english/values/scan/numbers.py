"""Numbers, sums of money and runs of digits."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from handrail.english.tokens import SCALES
from handrail.english.values.message import Message
from handrail.slots.readings import Span

_MULTIPLES = {**SCALES, "k": 1000, "grand": 1000, "dozen": 12, "bn": 10**9}
_FIGURES = r"""
    \d{1,3} (?: ,\d{2,3} ){0,4} ,\d{3} (?: \.\d{1,9} )?     # 1,200.50
  | \d{1,3} (?: \.\d{3} ){1,5} (?: ,\d{1,2} )?              # 1.200,50
  | \d{1,3} (?: \ 000 ){1,4}                                # 12 000
  | \d{1,18} (?: \.\d{1,9} | ,\d{1,2} | \ point (?:\ \d{1,3}){1,6} )?
  | (?<![\w.]) \.\d{1,9} | (?<!the\ ) (?<!this\ ) (?<!that\ ) \bpoint\ \d{1,3}
"""
_PARTS = {"half": 2, "quarter": 4, "third": 3, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_PART = "|".join(_PARTS)
_UNIT = "hour|hr|day|week|month|year|mile|pound|kilo|foot|inch|yard|yr|cup|gallon|acre|ton"
_NUMBER = re.compile(
    rf"""
    (?P<minus> (?<![\w-]) (?<!\d\ ) -(?=[$€£]?\d) [$€£]?
      | (?:(?<![\w%]\ )\bminus|(?<=is\ )minus|\bnegative)\ [$€£]? )?
    (?<!\d) (?<!\d[.,:/])
    (?: (?: (?P<units> \d\d?\  ) | (?:\ban?\ )? ) \b (?P<unit> {_UNIT} ) (?:e?s)?
        \ and\ a\ (?P<odd> half|quarter ) \b
      | (?P<shares> \d\d?\ | \ba\ | \b(?=half\ (?:an?\ |dozen|inch)|\w+\ million) )
        (?P<part> {_PART} ) s? \b
        (?: (?:\ of)? (?:\ a)? (?=\ (?:dozen|thousand|million|billion)) )?
      | (?P<figures> {_FIGURES} ) (?! \d | [.,:/]\d | (?:st|nd|rd|th)\b )
        (?: \ and\ (?P<more_shares> a|\d )\ (?P<more_part> {_PART} ) s? \b
          | (?: [ -] | \ and\  ) (?P<above> [1-7] ) / (?P<below> [2348] ) (?![\d/]) )?
      | \b (?P<pair> (?:a\ )?couple(?:\ of)? | a\ pair\ of ) \b
      | \b a (?= \ dozen | \ grand\b(?!\ \w) )
      | ^ (?= dozen\b )
    )
    (?: \ ? (?P<multiple> {"|".join(_MULTIPLES)} ) s? \b )?
    """,
    re.VERBOSE,
)
_GAP = r"(?:\ ?[^\w\s$€£]){0,3}\ ?(?<!\d)"
_LOOSE_CARD = re.compile(
    rf"""(?<!\d) (?=[3-6]|2[2-7])
    (?: \d{{4}} (?: {_GAP} \d{{4}} ){{3}}
      | \d{{4}} {_GAP} \d{{6}} {_GAP} \d{{4,5}}
      | \d\d (?: ,\ \d\d ){{7}}
    ) (?!\d)""",
    re.VERBOSE,
)


# A sign or word names all the currencies that it can mean, the usual one first.

_CURRENCIES = {
    name: tuple(codes.split())
    for names, codes in {
        "$ dollar dollars buck bucks": "USD CAD AUD NZD SGD HKD TWD MXN",
        "€ euro euros": "EUR",
        "£ pound pounds quid sterling": "GBP EGP",
        "₹ rupee rupees rs": "INR PKR LKR NPR",
        "peso pesos": "MXN ARS CLP COP PHP",
        "krona kronor krone kroner kr": "SEK NOK DKK",
        "¥": "JPY CNY",
        "yen": "JPY",
        "yuan rmb": "CNY",
        "₩ won": "KRW",
        "franc francs": "CHF",
        "rand": "ZAR",
    }.items()
    for name in names.split()
}
_CURRENCIES |= {code.lower(): (code,) for codes in _CURRENCIES.values() for code in codes}
_NATIONS = {"us": "USD", "american": "USD", "canadian": "CAD", "australian": "AUD"}
_CENTS = ("cent", "cents", "pence", "¢")
# "Won" and "pounds" before a number are other words.
_PREFIXES = {name for name in _CURRENCIES if len(name) < 4} - {"won"}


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
class Digits:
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
    figures = figures.replace("point", ".").replace(" ", "")
    *groups, last = re.split("[.,]", figures)
    if not groups:
        return Decimal(last)
    marks = re.findall("[.,]", figures)
    if len(marks) > 1:
        is_grouping = marks[0] == marks[-1]
    else:
        is_grouping = len(last) == 3 and (marks[0] == ".") == _has_decimal_comma(locale)
    return Decimal("".join(groups) + ("" if is_grouping else ".") + last)


def _fraction(shares: str | None, part: str | None) -> Decimal:
    if part is None:
        return Decimal(0)
    count = int(shares) if shares and shares.strip().isdecimal() else 1
    return round(Decimal(count) / _PARTS[part], 9)


def numerals(message: Message, locale: str) -> list[Numeral]:
    found = []
    for match in _NUMBER.finditer(message.plain):
        if match["unit"]:
            value = Decimal(match["units"] or 1) + _fraction(None, match["odd"])
        elif match["figures"]:
            value = _decimal(match["figures"], locale)
            value += _fraction(match["more_shares"], match["more_part"])
            value += round(Decimal(match["above"] or 0) / int(match["below"] or 1), 9)
        else:
            value = _fraction(match["shares"], match["part"]) or Decimal(2 if match["pair"] else 1)
        value *= _MULTIPLES.get(match["multiple"], 1)
        found.append(Numeral(message.span(match), -value if match["minus"] else value))
    return found


def sums(message: Message, locale: str) -> list[Sum]:
    found: list[Sum] = []
    word, done = message.word, 0
    for numeral in message.scan(numerals, locale):
        first, end = message.indexes(numeral.span)
        if first < done:
            continue
        # The sign of "-$5" stands inside the numeral.
        value, currencies = numeral.value, _CURRENCIES.get(word(first + 1), ()) * (end - first > 2)
        if first > done and word(first - 1) in _PREFIXES:
            first -= 1
            currencies = _CURRENCIES[word(first)]
        if word(end) in _NATIONS and word(end + 1) in _CURRENCIES:
            currencies, end = (_NATIONS[word(end)],), end + 2
        elif word(end) in _CURRENCIES and not _opens_sum(message, end):
            currencies, end = _CURRENCIES[word(end)], end + 1
        if currencies:
            cents, end = _cents(message, end)
            value += cents
        elif word(end) in _CENTS or _is_pence(message, first, end):
            value, end = value / 100, end + 1
        else:
            continue
        found.append(Sum(message.cover(first, end), value, currencies))
        done = end
    return found


def _is_pence(message: Message, first: int, end: int) -> bool:
    """Tells "50p" from the times "7p" and "7 50 p.m."."""
    word = message.word
    is_clock = "m" in (word(end + 1), word(end + 2)) or word(first - 1).isdecimal()
    return word(end) == "p" and not is_clock and word(first).isdecimal() and int(word(first)) > 12


def _opens_sum(message: Message, at: int) -> bool:
    """Whether a sign belongs to the next number, as in "on May 5 $20"."""
    return message.word(at + 1).isdecimal() and message.is_glued(at + 1)


def _cents(message: Message, end: int) -> tuple[Decimal, int]:
    """The "and 50 cents" or "50" after "20 dollars", and the index after it."""
    word = message.word
    at = end + 1 if word(end) == "and" else end
    if word(at).isdecimal() and len(word(at)) <= 2:
        if word(at + 1) in _CENTS:
            return Decimal(word(at)) / 100, at + 2
        is_last = word(at + 1) in ("", "to", "please") or (word(at + 1), word(at + 2)) == (".", "")
        if at == end and len(word(at)) == 2 and word(end - 1).isalpha() and is_last:
            return Decimal(word(at)) / 100, at + 1
    return Decimal(0), end


def _card_joints(message: Message) -> set[int]:
    """The marks inside "4242, 4242, 4242, 4242", which part numbers anywhere else."""
    joints: set[int] = set()
    for match in _LOOSE_CARD.finditer(message.plain):
        if not all(group.endswith("00") for group in re.findall(r"\d+", match[0])):
            joints.update(range(*message.indexes(message.span(match))))
    return joints


def runs(message: Message) -> list[Digits]:
    found = []
    word, at, joints = message.word, 0, _card_joints(message)
    while at < len(message.words):
        if not word(at).isdecimal():
            at += 1
            continue
        first, groups = at, [word(at)]
        while following := _next_group(message, at, joints):
            at = following
            groups.append(word(at))
        at += 1
        found.append(Digits(message.cover(first, at), tuple(groups)))
    return found


def _next_group(message: Message, at: int, joints: set[int]) -> int | None:
    word = message.word
    if word(at + 1).isdecimal():
        return at + 1
    if at + 1 in joints:
        return next(after for after in range(at + 2, at + 6) if word(after).isdecimal())
    if word(at + 1) == ")" and word(at + 2) == "-" and word(at + 3).isdecimal():
        return at + 3
    if not word(at + 2).isdecimal():
        return None
    # A comma or full stop with a space ends a number, unless digits are being read out singly.
    is_spoken = message.tokens[at].spelled and message.tokens[at + 2].spelled
    is_spoken = is_spoken and all(len({*word(each)}) == 1 for each in (at, at + 2))
    is_tight = message.is_glued(at + 2) or is_spoken or len(word(at)) == len(word(at + 2)) == 1
    joins = word(at + 1) in ("-", "(", ")", "_", "dash", "hyphen")
    sizes = (3, 4) if word(at - 1) == "/" else (3,)  # "415/555/0199"
    joins = joins or (word(at + 1) == "/" and len(word(at)) == 3 and len(word(at + 2)) in sizes)
    is_invisible = not word(at + 1).isprintable()
    return at + 2 if joins or is_invisible or (word(at + 1) in ".," and is_tight) else None
