"""Numbers that are part of something else, whether or not any slot wants that thing."""

import re
from collections.abc import Iterator
from datetime import datetime

from handrail.slots.message import Message
from handrail.slots.readings import Setting, Span
from handrail.slots.scan.dates import Calendar, date_order, days
from handrail.slots.scan.numbers import runs, sums
from handrail.slots.scan.times import clocks

EMAIL = re.compile(r"(?<![\w.+%'-])[\w.+%'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}")
_DETERMINERS = frozenset(
    "that this the which each every any some no another other last next either same my your".split()
)
_PAUSES = frozenset("moment sec 2nd minute min more thing question way day time".split())


def is_pronoun(message: Message, at: int) -> bool:
    """Whether a token is the "one" of "that one", "a cheap one" or "one moment"."""
    if message.words[at] != "1" or not message.tokens[at].spelled:
        return False
    word, lexicon = message.word, message.lexicon
    before, after = word(at - 1), word(at + 2 if word(at + 1) == "-" else at + 1)
    if after.isdecimal() or before.isdecimal():
        return after == "way"
    if after == "day":
        return False
    if before in _DETERMINERS and before not in ("that", "this"):
        return True
    if after in _PAUSES and not (after == "more" and word(at + 2) not in _PAUSES):
        return True
    if after.isalpha() and not lexicon.is_plain(after):
        return False  # it counts the noun that follows
    if before in ("that", "this"):
        return word(at - 2) != "make"
    is_described = before[:1].isalnum() and not lexicon.is_plain(before)
    is_picked = after in ("that", "which", "with", "near", "in") and before not in (
        "for",
        "just",
        "only",
    )
    return is_picked or (
        is_described and (word(at - 2) in ("a", "an", "the") or before[0].isdecimal())
    )


def _addresses(message: Message) -> Iterator[Span]:
    streets, words = message.lexicon["streets"], message.words
    for at, word in enumerate(words):
        if word not in streets:
            continue
        for first in range(at - 1, max(-1, at - 5), -1):
            if words[first].isdecimal() and first < at - 1:
                yield message.cover(first, at + 1)
                break
            if not words[first].isalnum() or words[first] in message.lexicon["grammar"]:
                break


def _claims(message: Message, now: datetime, locale: str) -> list[set[str]]:
    calendar = Calendar(now.date(), date_order(locale))
    spans = {
        "date": [day.span for day in message.scan(days, calendar) if day.sure and day.dates],
        "time": [clock.span for clock in message.scan(clocks, now) if clock.sure],
        "money": [amount.span for amount in message.scan(sums, locale)],
        "address": list(_addresses(message)),
        "email": [match.span() for match in EMAIL.finditer(message.text)],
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
