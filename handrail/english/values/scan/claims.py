"""Numbers that are part of something else, whether or not any slot wants that thing."""

import re
from collections.abc import Iterator
from datetime import datetime

from handrail.english.tokens import word_set
from handrail.english.values.message import Message
from handrail.english.values.scan.dates import Calendar, days
from handrail.english.values.scan.numbers import runs, sums
from handrail.english.values.scan.times import clocks
from handrail.slots.readings import Setting, Span
from handrail.slots.types.date import date_order

EMAIL = re.compile(r"(?<![\w.+%'-])[\w.+%'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}")
_DETERMINERS = word_set(
    "that this the which what each every any some no another other last next either same my your"
)
_PAUSES = word_set("moment sec 2nd minute min thing question way time")


def is_pronoun(message: Message, at: int) -> bool:
    """Whether a token is the "one" of "that one", "a cheap one" or "one moment"."""
    if message.words[at] != "1" or not message.tokens[at].spelled:
        return False
    word = message.word
    before, earlier = word(at - 1), word(at - 2)
    after = word(at + 2 if word(at + 1) == "-" else at + 1)
    if after in _PAUSES or (after == "more" and word(at + 2) in _PAUSES):
        return True
    if after.isdecimal() or (before.isdecimal() and len(before) == 1):
        return False  # digits are being read out
    if before in ("that", "this"):
        return earlier != "make" and not message.is_content(at + 1)
    if before in _DETERMINERS:
        return (earlier, before) not in (("just", "the"), ("only", "the"))
    if message.is_content(at - 1) and earlier in ("a", "an", "the", "my"):
        return True
    if message.is_content(at + 1):
        return False  # it counts the noun that follows
    if before == "for":
        return earlier in ("look", "looking", "search", "searching", "ask")
    if after in ("that", "which", "with", "near", "in") and before not in ("just", "only"):
        return True
    return before[:1].isdecimal() and not before.isdecimal()  # "second one"


def _addresses(message: Message) -> Iterator[Span]:
    streets, words = message.lexicon["streets"], message.words
    for at, word in enumerate(words):
        if word not in streets:
            continue
        for first in range(at - 1, max(-1, at - 5), -1):
            if words[first].isdecimal() and first < at - 1:
                yield message.cover(first, at + 1)
                break
            is_grammar = words[first] in message.lexicon["grammar"] and not message.is_proper(first)
            if is_grammar or not words[first].isalnum():
                break


def _address_list(message: Message) -> list[Span]:
    return list(_addresses(message))


def starts_address(message: Message, at: int) -> bool:
    return any(message.indexes(span)[0] == at for span in message.scan(_address_list))


def _claims(message: Message, now: datetime, locale: str) -> list[set[str]]:
    calendar = Calendar(now.date(), date_order(locale))
    spans = {
        "date": [day.span for day in message.scan(days, calendar) if day.sure and day.dates],
        "time": [clock.span for clock in message.scan(clocks, now) if clock.sure],
        "money": [amount.span for amount in message.scan(sums, locale)],
        "address": message.scan(_address_list),
        "email": [m.span() for m in EMAIL.finditer(message.text)] if "@" in message.text else [],
        "digits": [
            run.span
            for run in message.scan(runs)
            if len(run.groups) > 2 and not set(message.said(run.span)) & set(",.")
        ],
        "pronoun": [t[1:3] for at, t in enumerate(message.tokens) if is_pronoun(message, at)],
    }
    kinds: list[set[str]] = [set() for _ in message.tokens]
    for kind, found in spans.items():
        for span in found:
            for at in range(*message.indexes(span)):
                kinds[at].add(kind)
    return kinds


def claims(message: Message, span: Span, setting: Setting) -> set[str]:
    """The kinds of thing that a span is part of: "date", "money", "address" and so on."""
    first, end = message.indexes(span)
    return set().union(*message.scan(_claims, setting.now, setting.locale)[first:end])
