"""Turns a line of a reply into what a person would say aloud.

Synthesisers read "$40.00", "7:05 PM" and "JK-84B8" each in their own way, so English is put in
words here. Other languages keep their numerals, since a number's words depend on its noun.
"""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import cache, partial

from babel import Locale
from babel.dates import format_date, get_date_format, get_month_names
from babel.numbers import (
    get_currency_name,
    get_currency_precision,
    get_currency_symbol,
    get_decimal_symbol,
    get_territory_currencies,
    list_currencies,
)
from markdown_it import MarkdownIt
from num2words import num2words

from handrail.language import packs

_Say = Callable[..., str]
"""Takes a match and, by name, the locale."""
_NUMBER = r"\d{1,3}(?:,\d{3}){1,4}(?:\.\d+)?(?!\d)|\d{1,15}(?:\.\d+)?(?!\d)"
_SHORT = {name: number for number, name in get_month_names("abbreviated", locale="en").items()}
_MONTHS = {name: number for number, name in get_month_names("wide", locale="en").items()} | _SHORT
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_DAY = r"(?P<day>[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d))?\b"
_UNITS = {
    "USD": ("dollar", "dollars", "cent", "cents"),
    "CAD": ("Canadian dollar", "Canadian dollars", "cent", "cents"),
    "AUD": ("Australian dollar", "Australian dollars", "cent", "cents"),
    "EUR": ("euro", "euros", "cent", "cents"),
    "GBP": ("pound", "pounds", "penny", "pence"),
    "INR": ("rupee", "rupees", "paisa", "paise"),
}
_COMMON = {*_UNITS, "JPY", "KRW", "CNY", "CHF", "MXN", "BRL", "SEK", "NOK", "DKK", "NZD", "SGD"}
_SIGNS = {"@": "at", ".": "dot", "_": "underscore", "-": "dash", "+": "plus", "/": "slash"}
_markdown = MarkdownIt("zero").enable(["emphasis", "link", "backticks", "escape"])


def spoken(line: str, locale: str) -> str:
    text = _plain(line)
    rules = _english() if packs.base(locale) == packs.ENGLISH else _other()
    for pattern, say in rules:
        text = pattern.sub(partial(say, locale=locale), text)
    return " ".join(text.split())


def _plain(line: str) -> str:
    line = re.sub(r"^\s*(?:[-*•>]|#+)\s+|\s*\[\d\]", "", " ".join(line.split()))
    tokens = _markdown.parseInline(line)[0].children or ()
    text = "".join(token.content for token in tokens).strip(" |")
    return re.sub(r"\s*\|\s*", ", ", text)


def _words(number: int | str, form: str = "cardinal") -> str:
    return str(num2words(int(number), to=form)).replace(",", "")


def _digits(digits: str) -> str:
    return " ".join(map(_words, digits))


def _number(text: str) -> str:
    whole, _, fraction = text.replace(",", "").partition(".")
    return _words(whole) + (f" point {_digits(fraction)}" if fraction else "")


def _address(match: re.Match[str], locale: str) -> str:
    text = re.sub(r"^https?://|/$", "", match[0])
    text = re.sub(r"\d+", lambda digits: f" {_digits(digits[0])} ", text)
    return "".join(f" {_SIGNS[each]} " if each in _SIGNS else each for each in text)


def _iso_date(match: re.Match[str], locale: str) -> str:
    try:
        return format_date(date.fromisoformat(match[0]), "long", locale)
    except ValueError:
        return match[0]


def _slashed_date(match: re.Match[str], locale: str) -> str:
    is_month_first = get_date_format("short", locale).pattern.startswith("M")
    month, day = (match[1], match[2]) if is_month_first else (match[2], match[1])
    try:
        return format_date(date(int(match[3]), int(month), int(day)), "long", locale)
    except ValueError:
        return match[0]


def _date(match: re.Match[str], locale: str) -> str:
    month = get_month_names("wide", locale="en")[_MONTHS[match["month"]]]
    day = _words(match["day"], "ordinal")
    said = (
        f"{month} {day}" if match.start("month") < match.start("day") else f"the {day} of {month}"
    )
    return said + (f", {_words(match['year'], 'year')}" if match["year"] else "")


def _time(match: re.Match[str], locale: str) -> str:
    hour, minute, half = int(match["hour"]), int(match["minute"] or 0), match["half"]
    if not half and (hour > 12 or match["hour"].startswith("0")):
        hour, half = hour % 12 or 12, "a" if hour % 24 < 12 else "p"
    if half and (hour, minute) == (12, 0):
        return "noon" if half in "pP" else "midnight"
    minutes = f"{'oh ' * (minute < 10)}{_words(minute)}" if minute else "o'clock" * (not half)
    return " ".join(filter(None, (_words(hour), minutes, half and f"{half.upper()} M")))


@cache
def _currencies(locale: str) -> dict[str, str]:
    """By code and by sign. A bare "$" is the locale's own dollar, or else the American."""
    codes = sorted(list_currencies())
    own = get_territory_currencies(Locale.parse(locale).territory or "US")
    signs = {get_currency_symbol(code, "en"): code for code in codes}
    signs |= {get_currency_symbol(code, locale): code for code in (*codes, *own)}
    return {code: code for code in codes} | signs


def _currency(match: re.Match[str], locale: str) -> str | None:
    """Some codes are words too, as in "TOP 10", so a rare one needs an amount with cents."""
    name = match["currency"]
    is_clear = not name.isalpha() or name in _COMMON or re.search(r"[.,]\d\d$", match["amount"])
    return _currencies(locale).get(name) if is_clear else None


def _money(match: re.Match[str], locale: str) -> str:
    if (code := _currency(match, locale)) is None:
        return match[0]
    amount, parts = Decimal(match["amount"].replace(",", "")), match.groupdict()
    whole, cents = divmod(amount * 100, 100)
    if parts.get("scale"):
        said = f"{_number(match['amount'])}{parts['scale']} {_unit(code, 2)}"
    elif code in _UNITS and cents == int(cents):
        small = f"{_words(int(cents))} {_UNITS[code][2 + (cents != 1)]}"
        large = f"{_words(int(whole))} {_unit(code, whole)}"
        said = f"{large} and {small}" if whole and cents else small if cents else large
    elif whole and cents and cents == int(cents):
        said = f"{_words(int(whole))} {_unit(code, whole)} {_words(int(cents))}"
    else:
        said = f"{_number(format(amount.normalize(), 'f'))} {_unit(code, amount)}"
    return "minus " * bool(parts.get("minus")) + said


def _unit(code: str, count: Decimal | int) -> str:
    return _UNITS[code][count != 1] if code in _UNITS else get_currency_name(code, count, "en")


def _foreign_money(match: re.Match[str], locale: str) -> str:
    if (code := _currency(match, locale)) is None:
        return match[0]
    marks = re.escape(get_decimal_symbol(locale) + ".")
    is_exact = get_currency_precision(code) == 2
    amount = re.sub(rf"[{marks}]00$", "", match["amount"]) if is_exact else match["amount"]
    return f"{amount} {get_currency_name(code, 1 if amount == '1' else 2, locale)}"


def _code(match: re.Match[str], locale: str) -> str:
    """A character at a time, with pauses to write it down in."""
    is_english = packs.base(locale) == packs.ENGLISH
    groups = re.findall(r"\d+|[A-Za-z]+", match[0])
    said = []
    for group in groups:
        if group.isdigit():
            size = 3 if len(group) % 4 and len(group) % 3 != 1 else 4
            rows = [group[at : at + size] for at in range(0, len(group), size)]
            said += [_digits(row) if is_english else " ".join(row) for row in rows]
        else:
            said += [group] if len(group) > 3 and group.islower() else list(group.upper())
    return "plus " * (is_english and match[0].startswith("+")) + ", ".join(said)


_SIGN = r"(?P<currency>(?:\b[A-Z]{1,3})?[$€£¥₹₩₪₫₱]|\b[A-Z]{3})"
_ISO = r"(?<![\w-])\d{4}-\d\d-\d\d(?![\w-])"
_CODES = (
    # Telephone numbers, and digits in groups.
    r"\+\d[\d -]{6,18}\d|\(\d{2,4}\) ?\d{3,4}[ -]\d{4}|(?<![\w-])\d{3,4}(?:[ -]\d{3,4}){2,4}\b",
    # Capitals and digits together, as in a reference.
    r"#\w*\d[\w-]*|(?<![\w-])(?=[A-Z\d-]{0,40}\d)(?=[A-Z\d-]{0,40}[A-Z])[A-Z\d][A-Z\d-]+[A-Z\d]\b",
    r"\b[a-z]+(?:_[a-z]+)*_\d+\b|\b(?=[a-z\d]{6})\d*[a-z]+\d+[a-z]+\d[a-z\d]*\b",
    r"(?<![\d.,])(?![1-9]\d{1,3}000\b)(?:\d{5,}|0\d+|\d{3}-\d{4})(?![.,]?\d)",
)


def _compiled(*rules: tuple[str, _Say]) -> list[tuple[re.Pattern[str], _Say]]:
    return [(re.compile(pattern, re.ASCII), say) for pattern, say in rules]


@cache
def _english() -> list[tuple[re.Pattern[str], _Say]]:
    """In order: each rule leaves no digit of its own for a later one."""
    half = r"(?: ?(?P<half>[aApP])(?:[mM]\b|\.[mM]\b(?:\.(?= [a-z]|,))?))"
    hour = r"(?<![\w:.])(?P<hour>2[0-4]|[01]?\d)"
    cue = r"(?i:ending(?: in| with)?|ends in|code|pin|reference|order|account|number)(?: is)?:? "
    return _compiled(
        (r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|\b(?:https?://|www\.)[\w./-]*[\w/]", _address),
        (_ISO, _iso_date),
        (r"\b(\d\d?)/(\d\d?)/(\d{4})\b", _slashed_date),
        (r"(?<=\d)–(?=\W?\d)|(?<![\w-])(\d\d?(?::\d\d)?)-(?=\d\d?(?![\d-]))", _range),
        (
            rf"(?P<minus>(?<!\w)[-−])?{_SIGN} ?(?P<amount>{_NUMBER})(?P<scale> (?:m|b)illion)?",
            _money,
        ),
        (rf"(?<![\w-])(?P<amount>{_NUMBER}) ?(?P<currency>[A-Z]{{3}}\b|€)", _money),
        (rf"{hour}:(?P<minute>[0-5]\d)(?::00)?(?!\d){half}?", _time),
        (rf"{hour}(?:\.(?P<minute>[0-5]\d))?{half}", _time),
        (rf"\b{_MONTH} {_DAY}{_YEAR}", _date),
        (rf"(?:\bthe )?\b{_DAY} (?:of )?{_MONTH}{_YEAR}", _date),
        *((pattern, _code) for pattern in _CODES),
        (rf"\b({cue})(\d{{4}})(?<!000)\b", lambda match, locale: match[1] + _digits(match[2])),
        (r"\b(\d{1,4})(?:st|nd|rd|th)\b", lambda match, locale: _words(match[1], "ordinal")),
        (r"(?<=\d) ?%", lambda match, locale: " percent"),
        (r"(?<=\d) ?× ?", lambda match, locale: " of "),
        (r"(?<![\d.,])(?:19|20)\d\d(?![.,]?\d)", lambda match, locale: _words(match[0], "year")),
        (_NUMBER, _bare_number),
        (" & ", lambda match, locale: " and "),
    )


def _range(match: re.Match[str], locale: str) -> str:
    return f"{match[1] or ''} to "


def _bare_number(match: re.Match[str], locale: str) -> str:
    before, after = match.string[: match.start()][-1:], match.string[match.end() :][:1]
    return " " * before.isalpha() + _number(match[0]) + " " * after.isalpha()


@cache
def _other() -> list[tuple[re.Pattern[str], _Say]]:
    amount = r"(?P<amount>\d+(?:[., ]\d{3})*(?:[.,]\d\d?)?)"
    after = r"(?P<currency>[A-Z]{0,3}[$€£¥₹₩][A-Z]{0,2}|[A-Z]{3}\b)"
    return _compiled(
        (_ISO, _iso_date),
        (rf"(?<![\w$€£¥₹₩.,-]){amount} ?{after}", _foreign_money),
        (rf"{_SIGN} ?{amount}", _foreign_money),
        *((pattern, _code) for pattern in _CODES),
    )
