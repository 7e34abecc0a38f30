"""Finds a value of the type `card`."""

import re
from collections.abc import Iterator
from itertools import accumulate

from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.dates import MONTH, MONTHS
from handrail.english.values.scan.numbers import runs
from handrail.slots.readings import Span
from handrail.slots.types.card import CardType, passes_luhn

_LENGTHS = (16, 15, 19, 14, 13, 18, 17)  # the commonest first
_YEAR = r"(?P<year>20 ?\d\d|\d\d)(?!\d)"
_EXPIRIES = [
    re.compile(rf"(?<!\d)(?P<number>\d\d?) ?(?:/|slash|\\) ?{_YEAR}"),
    re.compile(rf"\b{MONTH},? (?:of )?'?{_YEAR}"),
    re.compile(rf"(?<!\d)(?P<number>0 \d|\d\d?) ?[-., ] ?{_YEAR}"),
    re.compile(r"\b(?:exp|valid)[a-z :.]{0,20}(?P<number>\d ?\d) ?(?P<year>(?:20)?\d ?\d)(?!\d)"),
    re.compile(r"(?<!\d)(?P<number>0[1-9]|1[0-2])(?P<year>(?:20)?[2-4]\d)(?!\d)"),
    re.compile(r"(?<!\d)(?P<number>0 [1-9]|1 [0-2]) (?P<year>[2-4] \d)(?!\d)"),
]
_CODE = re.compile(r"(?<!\d)(?:\d{3,4}|\d(?: ?\d){2,3})(?! ?\d)|(?<!\d)\d{3,4}(?!\d)")
_CUED_CODE = re.compile(
    r"\b(?:cv[vc]2?|csc|cid|code)[a-z :=]{0,20}(?P<code>\d{3,4}|\d(?: ?\d){2,3})(?!\d)"
)


def card_numbers(message: Message) -> list[tuple[Span, str]]:
    """Whole groups of digits that pass as a card's number, even with other digits beside them."""
    found = []
    for run in message.scan(runs):
        if len(run.digits) < min(_LENGTHS):
            continue
        places = [at for at in range(*message.indexes(run.span)) if message.words[at].isdecimal()]
        # For each count of digits at which a group ends, the count of groups so far.
        ends = {size: n for n, size in enumerate(accumulate(map(len, run.groups), initial=0))}
        done = 0
        for start, first in ends.items():
            # Only an expiry and a code can stand before or between numbers.
            if not done <= start <= done + 10 or run.digits[start : start + 1] not in "23456":
                continue
            # Sixteen digits in fours are one number: a typo must not be saved by the next group.
            lengths = (16,) if [*map(len, run.groups[first : first + 4])] == [4] * 4 else _LENGTHS
            for end in (start + length for length in lengths):
                if end in ends and passes_luhn(run.digits[start:end]):
                    span = message.cover(places[first], places[ends[end] - 1] + 1)
                    found.append((span, run.digits[start:end]))
                    done = end
                    break
    return found


def _take(pattern: re.Pattern[str], text: str) -> tuple[re.Match[str] | None, str]:
    match = pattern.search(text)
    return match, f"{text[: match.start()]};{text[match.end() :]}" if match else text


class CardFinder(Finder, CardType):
    nouns = "card"

    def find(self, context: Context) -> Iterator[Mention]:
        message = context.message
        digits = message.scan(runs)
        if not digits:
            return
        span = digits[0].span[0], digits[-1].span[1]
        numbers = message.scan(card_numbers)
        if not numbers:
            is_mistyped = any(len(run.digits) >= 8 for run in digits)
            yield self.refusal(
                span, "invalid_card_number" if is_mistyped else "invalid_card", Fit.BARE
            )
            return
        (start, end), number = numbers[0]
        rest = Message(f"{message.text[:start]} ; {message.text[end:]}", self.lexicon).plain
        cued, rest = _take(_CUED_CODE, rest)
        expiry = None
        for form in _EXPIRIES:
            expiry, rest = _take(form, rest)
            if expiry:
                break
        code = cued["code"] if cued else match[0] if (match := _CODE.search(rest)) else None
        if not expiry or not code:
            missing = "invalid_card_no_expiry" if code else "invalid_card_no_code"
            yield self.refusal(
                span, missing if code or expiry else "invalid_card_only_number", Fit.CLEAR
            )
            return
        named = expiry.groupdict().get("month")
        month = MONTHS.index(named[:3]) + 1 if named else int(expiry["number"].replace(" ", ""))
        year = expiry["year"].replace(" ", "")[-2:]
        yield Mention(
            span,
            ({"number": number, "expiry": f"{month:02}/{year}", "code": code.replace(" ", "")},),
        )
