"""The answer to a secret slot's question, and all that could be an attempt at it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from handrail.english.thresholds import SYNONYM
from handrail.english.values.corrections import is_negated
from handrail.english.values.finder import Context, Finder
from handrail.english.values.placing import place
from handrail.english.values.scan.claims import is_pronoun
from handrail.english.values.scan.codes import chunks
from handrail.english.values.scan.dates import MONTH
from handrail.english.values.scan.numbers import runs
from handrail.english.values.secrets.cards import CARD_WORDS
from handrail.english.values.secrets.search import Hidden, Search, between, merged, shows_as_digits
from handrail.english.values.secrets.spoken import spoken_answers
from handrail.english.values.types.phrases import proper_names
from handrail.slots.readings import Found, Invalid, Span, inside, overlap
from handrail.slots.types.card import CardType

_LONGEST_ANSWER = 1000  # characters; a longer reply is hidden whole, and not searched
_LONGEST_SENTENCE, _MOST_CORRECTED = 12, 4
# Too short or too round for a PIN or a security code, even one with a digit left out.
_SHORT = re.compile(r"[1-9]\d?|[1-9][05]0|00")
_EXPIRY_MONTH = re.compile(rf"\b{MONTH}(?=,? (?:of )?'?\d)")


def answer(
    search: Search, asked: Finder, known: Sequence[Hidden]
) -> tuple[list[Span], Found | Invalid | None]:
    """What to mask, and the asked slot's reading."""
    message = search.message
    if not message.words:
        return [], None
    whole = message.cover(0, len(message.words))
    if len(message.text) > _LONGEST_ANSWER and asked.slot.type != "text":
        return [whole], Invalid(asked.name, asked.sentence("invalid_several"), whole)
    if not shows_as_digits(asked):
        named = [secret.span for secret in known if secret.kind is asked]
        if asked.slot.type == "name" and known and not named:
            return [whole], None  # it gives another secret instead
        reading = search.read(asked, named[:1] or [whole])
        if reading is None and asked.slot.type == "name" and not named:
            reading = _first_name(search, asked)
        return [whole], reading or Invalid(asked.name, asked.sentence("invalid_value"), whole)
    spared = [
        span for span in _spared(search, asked) if not any(overlap(span, s.span) for s in known)
    ]
    attempts = [span for span in _digits(search) if not any(inside(span, s) for s in spared)]
    if not known and (corrections := _corrections(search, asked, attempts)):
        spared, attempts = spared + corrections, []
    others = [secret.span for secret in known if secret.kind not in (None, asked)]
    rest = [s for s in between(merged(spared + others), len(message.text)) if s[0] < s[1]]
    reading = search.read(asked, rest) if rest else None
    if isinstance(asked, CardType):
        return attempts + [message.span(m) for m in _EXPIRY_MONTH.finditer(message.plain)], reading
    if isinstance(reading, Found):
        return [*attempts, reading.span], reading
    own = [span for span in attempts if not any(overlap(span, other) for other in others)]
    if reading is None and own:
        reading = Invalid(asked.name, asked.sentence("invalid_value"), own[0])
    return attempts, reading


def _first_name(search: Search, asked: Finder) -> Found | None:
    """The name in a sentence that the name parser will not take whole: "oh, I think it was Rex"."""
    message = search.message
    if message.has("negations") or "?" in message.words or len(message.words) > _LONGEST_SENTENCE:
        return None
    names = [message.cover(*name) for name in proper_names(message, 1, len(message.words))]
    reading = search.read(asked, names) if len(names) == 1 else None
    return reading if isinstance(reading, Found) else None


def _digits(search: Search) -> Iterator[Span]:
    """Every run of digits, with any letters that are attached to it."""
    message = search.message
    yield from spoken_answers(message.text)
    for run in message.scan(runs):
        if len(run.digits) > 1 or not is_pronoun(message, message.indexes(run.span)[0]):
            yield run.span
    for chunk in message.scan(chunks):
        span = message.cover(chunk.start, chunk.stop)
        if any(character.isdigit() for character in message.said(span)):
            yield span


def _corrections(search: Search, asked: Finder, attempts: Sequence[Span]) -> list[Span]:
    """The digits of "make it 6", unless any of them could be the secret or a part of it."""
    message = search.message
    is_cued = message.has("changes") or message.has("negations") or "instead" in message.words
    is_about_it = CARD_WORDS.intersection(message.words) - {"number", "date"} or message.has(
        "secrets"
    )
    found = message.scan(runs)
    if not attempts or is_about_it or len(found) > _MOST_CORRECTED:
        return []
    kinds = [k for k in search.open if not k.shapeless and k.name in search.setting.values]
    if not is_cued:
        # A card has no count, as in "we're six", while "December 28" may be its expiry.
        kinds = [k for k in kinds if k.slot.type == "integer" and isinstance(asked, CardType)]
    context = Context(message, replace(search.setting, asking=None), kinds)
    spans = [reading.span for reading in place(context, search.settle)]
    # "Not 4, 6" is read at the 6 alone.
    spans += [run.span for run in found if spans and is_negated(message, run.span)]
    is_short = all(
        _SHORT.fullmatch(run.digits)
        for run in found
        if any(overlap(run.span, attempt) for attempt in attempts)
    )
    is_placed = all(any(overlap(attempt, span) for span in spans) for attempt in attempts)
    return [*spans, *attempts] if is_short and is_placed else []


def _spared(search: Search, asked: Finder) -> Iterator[Span]:
    """The values of other slots that are named so clearly that they are no attempt."""
    message = search.message
    kinds = {kind.name: kind for kind in search.open if not kind.shapeless}
    context = Context(message, replace(search.setting, asking=None), list(kinds.values()))
    for reading in place(context, search.settle):
        if not isinstance(reading, Found):
            continue
        kind = kinds[reading.slot]
        first, end = message.indexes(reading.span)
        # "$20" and "7 pm" say what they are, and so do "4 people" and "my account is".
        is_worded = any(word.isalpha() or word in "$€£" for word in message.words[first:end])
        is_worded = is_worded and kind.slot.type != "pattern"
        is_worded = is_worded and not (message.is_glued(end) and message.word(end).isalnum())
        is_counted = kind.slot.type == "integer" and kind.cues.weight(message.term(end)) >= SYNONYM
        is_named = kind.cues.announcing(message, first) > asked.cues.announcing(message, first)
        if isinstance(asked, CardType):
            is_expiry = kind.slot.type == "date" and re.search(r"\d", message.said(reading.span))
            if is_expiry or (CARD_WORDS - {"number"}).intersection(message.clause_before(first, 3)):
                continue
        if is_worded or is_counted or is_named:
            yield reading.span
