"""Tells a person's name from other words, where nothing introduces it."""

from collections.abc import Iterator

from handrail.english import thresholds
from handrail.english.learned import classifier
from handrail.english.values.finder import Context
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.groups import sort_of
from handrail.english.values.types.phrases import Stretch
from retrieval import RetrievalError

_MOST_WORDS, _MOST_ROWS = 4, 6
_TITLES = ("mr", "mrs", "ms", "miss", "party")
_INSIDE = ("de", "la", "del", "van", "von", "der", "da", "di", "bin", "al", "-")


def _is_word(context: Context, at: int, capitals: bool) -> bool:
    message = context.message
    if not message.is_content(at) or sort_of(message, at) or message.words[at] in _TITLES:
        return False
    if claims(message, message.cover(at, at + 1), context.setting):
        return False
    return message.is_proper(at) or not (
        capitals or message.words[at] in message.lexicon["not_names"]
    )


def _rows(context: Context, capitals: bool) -> Iterator[Stretch]:
    message, at = context.message, 0
    while at < len(message.words):
        end = at
        while _is_word(context, end, capitals) or (
            end > at and message.word(end) in _INSIDE and message.is_content(end + 1)
        ):
            end += 2 if message.word(end) == "-" else 1
        if at < end <= at + _MOST_WORDS:
            yield at, end
        at = max(end, at + 1)


def _has_capitals(message: Message) -> bool:
    words = range(len(message.words))
    return any(message.is_proper(at) and not message.opens_sentence(at) for at in words)


def persons(context: Context, in_any_case: bool) -> list[Stretch]:
    """Whoever gives one name its capital would give each one its capital."""
    message = context.message
    rows = list(_rows(context, capitals=not in_any_case or _has_capitals(message)))[:_MOST_ROWS]
    # A sentence's first word has its capital anyway, and without capitals any word may be extra.
    ways = [
        [(first, end)]
        + [(first + 1, end)] * (end - first > 2 and not message.is_proper(first - 1))
        + [(first, end - 1)] * (end - first > 2 and not message.is_proper(end - 1))
        for first, end in rows
    ]
    stretches = [stretch for way in ways for stretch in way]
    try:
        odds = classifier("persons").odds([message.said(message.cover(*s)) for s in stretches])
    except RetrievalError:
        return []
    likely = {stretch: p["person"] for stretch, p in zip(stretches, odds, strict=True)}
    whole_first = (way[0] if likely[way[0]] > thresholds.WHOLE_NAME else None for way in ways)
    best = [w or max(way, key=likely.__getitem__) for w, way in zip(whole_first, ways, strict=True)]
    return [stretch for stretch in best if likely[stretch] >= thresholds.PERSON]
