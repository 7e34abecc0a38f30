"""Finds the edges of names and other values that have no shape. Ranges are token indexes."""

from collections.abc import Callable, Iterator, Sequence

from handrail.slots.cues import SYNONYM
from handrail.slots.message import Message
from handrail.slots.readings import Span
from handrail.slots.scan.claims import claims
from handrail.slots.types.base import Context, SlotType
from handrail.slots.types.counting import unit_after

_ABBREVIATIONS = frozenset("mr mrs ms dr prof st jr sr mt".split())
_SUFFIXES = frozenset("inc ltd llc co corp jr sr".split())
_CONNECTORS = frozenset("of the de la del van von der da di du le el al bin & - '".split())
_EDGES = frozenset(".,;:!?\"'-=")
_LONGEST = 24


def is_full_stop(message: Message, at: int) -> bool:
    """Whether a token ends a sentence, unlike the dot of "J. Smith" or "acme.com"."""
    before = message.word(at - 1)
    if message.word(at) != ".":
        return message.word(at) in ("!", "?", ";")
    is_initial = len(before) == 1 and before.isalpha()
    return not (is_initial or before in _ABBREVIATIONS or message.is_glued(at + 1))


def trim(
    message: Message, first: int, end: int, is_noise: Callable[[str], bool]
) -> tuple[int, int]:
    words = message.words
    while first < end and words[first] in _EDGES:
        first += 1
    while end > first:
        if words[max(first, end - 2) : end] == ("thank", "you"):
            end -= 2
        elif words[end - 1] in _EDGES or (is_noise(words[end - 1]) and end - first > 1):
            end -= 1
        else:
            break
    return first, end


def phrase_end(context: Context, kind: SlotType, first: int) -> int:
    """Where a value that starts at `first` gives way to the rest of the sentence."""
    message, lexicon = context.message, context.message.lexicon
    is_proper = message.is_capital(first) and not message.text.isupper()
    is_address = "address" in kind.cues.own
    last = min(len(message.words), first + _LONGEST)
    for at in range(first + 1, last):
        word, following = message.words[at], message.word(at + 1)
        if is_full_stop(message, at):
            return at
        if word == ",":
            goes_on = following in _SUFFIXES or (is_address and not lexicon.is_plain(following))
            if not goes_on:
                return at
        elif word in ("and", "of", "the") and (message.is_capital(at + 1) or not is_proper):
            is_cue = any(
                o.cues.weight(t) >= SYNONYM
                for o in context.among
                for t in message.terms[at + 1 : at + 2]
            )
            if is_cue or lexicon.is_plain(following) or not following.isalpha():
                return at
        elif claims(message, message.cover(at, at + 1), context.setting) - {"address", "pronoun"}:
            return at
        elif (
            word.isalpha()
            and not message.is_glued(at)
            and (not message.is_capital(at) or word in ("i", "im", "id"))
        ):
            is_initial = len(word) == 1 and following == "."
            if (
                word not in _CONNECTORS
                and not is_initial
                and (lexicon.is_plain(word) or (is_proper and not is_address))
            ):
                return at
    return last


def proper_names(message: Message, first: int, end: int) -> Iterator[tuple[int, int]]:
    """Rows of capitalised words, with the small words that names hold."""
    at = first
    while at < end:
        if not message.is_capital(at) or message.words[at] in ("i", "im", "id", "ill", "ive"):
            at += 1
            continue
        start = stop = at
        while at < end and not is_full_stop(message, at):
            word = message.words[at]
            if (
                message.is_capital(at)
                and word not in ("i", "im", "id")
                or (word.isalnum() and message.is_glued(at))
            ):
                stop = at + 1
            elif (
                word not in _CONNECTORS
                and word not in (".", "and")
                and not (
                    word == "," and len(message.word(at + 1)) == 2 and message.is_capital(at + 1)
                )
            ):
                break
            at += 1
        at = max(at, start + 1)
        yield start, stop


def free_stretches(message: Message, taken: Sequence[Span]) -> Iterator[tuple[int, int]]:
    """What is left of a message around some spans, and around what their numbers count."""
    at = 0
    for span in sorted(taken):
        first, end = message.indexes(span)
        if at < first:
            yield at, first
        unit = unit_after(message, span) if message.word(end - 1).isdecimal() else range(0)
        at = max(at, unit[0] + 1 if unit and not message.is_capital(unit[0]) else end)
    if at < len(message.words):
        yield at, len(message.words)
