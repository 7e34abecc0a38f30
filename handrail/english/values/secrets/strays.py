"""A secret that is typed again, or late: a value of its shape that nothing else explains.

Nothing of the secret was kept, not even a digest, so its shape is all there is to go by.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from handrail.english.values.finder import Context, Finder
from handrail.english.values.message import Message
from handrail.english.values.placing import place
from handrail.english.values.secrets.cards import CARD_WORDS
from handrail.english.values.secrets.search import LONGEST_READ, Search, shows_as_digits
from handrail.english.values.secrets.shapes import digit_shapes, typed_shapes
from handrail.english.values.secrets.words import word_shapes
from handrail.english.values.types.listed import ListedFinder
from handrail.english.values.types.text import TextFinder
from handrail.slots.readings import (
    Exposure,
    Found,
    Invalid,
    Reading,
    Rejected,
    Setting,
    Span,
    Unplaced,
    inside,
    overlap,
)
from handrail.slots.types.card import CardType

_LONGEST_TEXT = 12  # words; more are a story, in which a secret can stand, and no address
_CARD_TALK = CARD_WORDS - {"date", "number", "until", "through", "back", "slash", "card"}


def strays(
    search: Search, exposure: Exposure, hidden: Sequence[Span]
) -> tuple[list[Span], Invalid | None]:
    """What to mask besides `hidden`, and what to tell the customer about it."""
    if not exposure.asked:
        return [], None
    owners, spans, notice = _Owners(search, exposure), [], None
    for kind in search.declared:
        if kind.name not in exposure.asked or kind is search.asked:
            continue
        is_fresh = kind.name in exposure.fresh
        for span in _shapes(search, kind, exposure, is_fresh):
            if any(inside(span, other) for other in hidden):
                continue
            if not owners.explain(kind, span, is_fresh):
                spans.append(span)
                notice = notice or Invalid(kind.name, owners.notice(kind, span), span)
    return spans, None if search.asked else notice


def is_retry(message: Message, span: Span) -> bool:
    """Whether the message is no more than "sorry, it was 4321"."""
    first, end = message.indexes(span)
    telling = message.scan(_telling)
    return not telling or (first <= telling[0] and telling[-1] < end)


def _telling(message: Message) -> list[int]:
    idle = (message.lexicon["retries"], message.lexicon["courtesies"])
    return [
        at
        for at, word in enumerate(message.words)
        if word.isalnum() and not any(word in each for each in idle)
    ]


def _shapes(search: Search, kind: Finder, exposure: Exposure, is_fresh: bool) -> Iterator[Span]:
    if shows_as_digits(kind):
        yield from digit_shapes(search, kind)
        return
    if not kind.shapeless:
        yield from typed_shapes(search, kind)
    if kind.shapeless or kind.slot.type in ("pattern", "choice"):
        public = [*exposure.topics, *exposure.said, *map(str, search.setting.values.values())]
        for other in search.public:
            listed = (
                other.catalogue(search.setting).entries if isinstance(other, ListedFinder) else []
            )
            public += [other.label, *(entry.label for entry in listed)]
        for span in word_shapes(search, kind, public, is_fresh):
            if kind.shapeless or isinstance(search.read(kind, [span]), Found):
                yield span


class _Owners:
    """The ordinary slots that a value could be meant for."""

    def __init__(self, search: Search, exposure: Exposure) -> None:
        self._search, self._message = search, search.message
        self._said = set(re.findall(r"\w+", " ".join(exposure.said)))
        self._kinds = {kind.name: kind for kind in search.public}

    def _read(self, kinds: Sequence[Finder], setting: Setting) -> list[Reading]:
        if len(self._message.text) > LONGEST_READ:
            return []
        return place(Context(self._message, setting, kinds), self._search.settle)

    @cached_property
    def _unprompted(self) -> list[Reading]:
        """By the message alone, and for any flow, as it may start one."""
        setting = replace(self._search.setting, asking=None, values={}, wanted=())
        return self._read(self._search.public, setting)

    @cached_property
    def _prompted(self) -> list[Reading]:
        """As answers to the question that stands, or as corrections."""
        return self._read(self._search.open, self._search.setting)

    def _owners(self, readings: list[Reading], span: Span) -> Iterator[tuple[Finder, Reading]]:
        for reading in readings:
            if overlap(reading.span, span):
                slots = reading.slots if isinstance(reading, Unplaced) else (reading.slot,)
                yield from ((self._kinds[slot], reading) for slot in slots)

    def explain(self, secret: Finder, span: Span, is_fresh: bool) -> bool:
        message = self._message
        first, is_card = message.indexes(span)[0], isinstance(secret, CardType)
        lead = message.clause_before(first)
        if self._search.is_part_of_a_code(span):
            return True
        is_anothers = secret.shapeless and message.lexicon["not_own"].within(lead)
        if not is_anothers and any(k.cues.announcing(message, first) for k in self._takers(span)):
            # A slot's own name outweighs "code", as in "zip code".
            return not (is_card and _CARD_TALK.intersection(lead) - {"code"})
        if is_card and not _CARD_TALK.isdisjoint(message.words):
            return False
        is_alone = is_retry(message, span) or not any(
            message.words[at].isalpha() for at in message.scan(_telling)
        )
        for kind, reading in self._owners(self._unprompted, span):
            # Any name or code fits its slot, so only naming the slot says whose it is.
            is_vague = kind.shapeless or kind.slot.type == "pattern"
            is_no_date = kind.slot.type == "date" and isinstance(reading, Invalid)
            if not (is_alone or is_vague or is_no_date):
                return True
        for kind, reading in self._owners(self._prompted, span):
            if kind.name != self._search.setting.asking:
                if self._is_correction(reading, is_fresh or secret.shapeless):
                    return True
            # A card is typed again whole, and not as three digits that answer another question.
            elif self._is_answer(kind, span, is_fresh and not is_card):
                return True
        return not is_alone and message.said(span) in self._said

    def _takers(self, span: Span) -> Iterator[Finder]:
        """The slots that take the span as their value, and not as part of a story."""
        for kind, reading in self._owners([*self._unprompted, *self._prompted], span):
            is_story = kind.slot.type == "text" and isinstance(kind, TextFinder) and kind.is_prose
            if not isinstance(reading, Invalid) and not is_story:
                yield kind

    def _is_correction(self, reading: Reading, is_doubted: bool) -> bool:
        """Whether a value replaces another. A mere "sorry" may as well bring in the secret."""
        message = self._message
        is_mending = message.has("repairs") or message.has("no") or "instead" in message.words
        is_plain = isinstance(reading, Rejected) or message.has("changes")
        return is_plain or (is_mending and not is_doubted)

    def _is_answer(self, kind: Finder, span: Span, is_doubted: bool) -> bool:
        message = self._message
        if kind not in self._takers(span):
            return False
        if kind.shapeless:
            size = len(message.text.split())
            is_part = size - len(message.said(span).split()) > 1 and not is_retry(message, span)
            return size <= _LONGEST_TEXT and (is_part or not is_doubted)
        first, end = message.indexes(span)
        # "Fifteen hundred" is how a quantity is said, and no code.
        is_quantity = end - first == 1 and message.tokens[first].spelled
        return not is_doubted or (is_quantity and " " in message.said(span))

    def notice(self, secret: Finder, span: Span) -> str:
        """It cannot quote the value, so it says how to write one that will be understood."""
        takers = set(self._takers(span))
        owners = self._owners(self._prompted, span)
        kind = next((kind for kind, _ in owners if kind in takers), None)
        if isinstance(secret, CardType):
            return secret.sentence("invalid_hidden_card")
        if kind is None:
            return secret.sentence("invalid_hidden")
        if kind.slot.type == "money" and (examples := kind.examples(self._search.setting)):
            return secret.sentence("invalid_hidden_amount", example=examples[0])
        return secret.sentence("invalid_hidden_value", slot=kind.label)
