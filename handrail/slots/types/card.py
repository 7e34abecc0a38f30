"""The type `card`: number, expiry and security code together."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from handrail.slots.message import Message
from handrail.slots.readings import Setting, Span
from handrail.slots.scan.dates import MONTH, MONTHS
from handrail.slots.scan.numbers import runs
from handrail.slots.types.base import Context, Fit, Mention, SlotType
from handrail.slots.values import Json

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


@dataclass(frozen=True, repr=False)
class Card:
    """A payment card, as tools receive it. Printing one shows no digits."""

    number: str
    expiry: str
    code: str

    @property
    def last4(self) -> str:
        return self.number[-4:]

    def __repr__(self) -> str:
        return "Card([secret])"


def passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value - 9 if value > 9 else value for value in doubled) % 10 == 0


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


class CardType(SlotType):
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

    def canonical(self, value: Json, setting: Setting) -> Json:
        if not isinstance(value, dict) or set(value) != {"number", "expiry", "code"}:
            raise ValueError("A card needs a number, an expiry and a code.")
        card = self.python(value)
        number = re.sub(r"[ -]", "", card.number)
        if not re.fullmatch(r"\d{13,19} \d\d/\d\d \d{3,4}", f"{number} {card.expiry} {card.code}"):
            raise ValueError("A card needs a number, an expiry as MM/YY and a code.")
        return {"number": number, "expiry": card.expiry, "code": card.code}

    def problem(self, value: Json, setting: Setting) -> str | None:
        card = self.python(value)
        month, year = map(int, card.expiry.split("/"))
        if not passes_luhn(card.number):
            return self.sentence("invalid_card_number")
        if not 1 <= month <= 12:
            return self.sentence("invalid_card_expiry")
        if (2000 + year, month) < (setting.now.year, setting.now.month):
            return self.sentence("invalid_card_expired")
        return None

    def python(self, value: Json) -> Card:
        parts = value if isinstance(value, dict) else {}
        return Card(str(parts["number"]), str(parts["expiry"]), str(parts["code"]))

    def hint(self, setting: Setting) -> str:
        return self.sentence("hint_card")

    def examples(self, setting: Setting) -> list[str]:
        # The numbers that payment processors publish for tests.
        numbers = ("4242 4242 4242 4242", "5555 5555 5555 4444", "4111 1111 1111 1111")
        return [f"{number} 12/{(setting.now.year + 2) % 100:02} 123" for number in numbers]
