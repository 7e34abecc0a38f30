"""Cuts secrets out of a message before anything else sees it."""

from handrail.english.values.message import Message
from handrail.english.values.scan.numbers import runs
from handrail.english.values.secrets.answers import answer
from handrail.english.values.secrets.cards import cards
from handrail.english.values.secrets.cued import cued
from handrail.english.values.secrets.search import Search, between, shows_as_digits
from handrail.english.values.secrets.stated import stated
from handrail.english.values.secrets.strays import is_retry, strays
from handrail.english.values.secrets.uncued import uncued
from handrail.english.values.secrets.words import possible_answers
from handrail.english.values.types.card import card_numbers
from handrail.slots.readings import MASK, Cut, Exposure, Found, Invalid, Span, overlap

__all__ = ["Search", "cut", "stated"]


def cut(search: Search, exposure: Exposure) -> Cut:
    secrets = list(cards(search))
    secrets += [one for one in cued(search) if not any(overlap(one.span, s.span) for s in secrets)]
    secrets += [
        one for one in uncued(search) if not any(overlap(one.span, s.span) for s in secrets)
    ]
    spans = [secret.span for secret in secrets]
    readings: list[Found | Invalid] = []
    if search.asked:
        attempts, reading = answer(search, search.asked, secrets)
        spans += attempts
        readings += [reading] if reading else []
    for kind in search.fillable:
        offered = [s for s in secrets if s.kind is kind and kind is not search.asked]
        found = [r for s in offered if isinstance(r := search.read(kind, [s.span]), Found)]
        # A guess would spend one of the customer's few tries.
        if found and any(s.sure for s in offered) and all(r.value == found[0].value for r in found):
            readings.append(found[0])
    message, asked = search.message, search.asked
    late, notice = strays(search, exposure, spans)
    spans = shown = _joined(message, spans + late)
    if asked and not shows_as_digits(asked):
        own = possible_answers(search, asked, readings)
        shown = _joined(message, own + [secret.span for secret in secrets])
    raw = _spellings(message, spans, readings) if spans else ()
    # "Sorry, I meant [secret]" must not pass for the answer to a question that takes any words.
    is_empty = notice and not readings and len(spans) == 1 and is_retry(message, spans[0])
    text = MASK if is_empty else _masked(message, spans)
    return Cut(text, _masked(message, shown), tuple(readings), raw, notice)


def _joined(message: Message, spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and not message.text[merged[-1][1] : start].strip(" /-"):
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _masked(message: Message, spans: list[Span]) -> str:
    return MASK.join(message.said(span) for span in between(spans, len(message.text)))


def _spellings(
    message: Message, spans: list[Span], readings: list[Found | Invalid]
) -> tuple[str, ...]:
    """Every form in which a tool's error might repeat what was cut."""
    raw = [message.said(span) for span in spans]
    numbers = [(run.span, run.digits) for run in message.scan(runs) if len(run.digits) > 2]
    for span, digits in numbers + message.scan(card_numbers):
        if any(overlap(span, cut) for cut in spans):
            raw += [message.said(span), digits]
    for reading in readings:
        if isinstance(reading, Found):
            value = reading.value
            raw += map(str, value.values() if isinstance(value, dict) else [value])
    # Longest first, so that scrubbing one leaves no part of another.
    return tuple(sorted(dict.fromkeys(raw), key=len, reverse=True))
