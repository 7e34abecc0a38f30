"""Values that have a secret slot's shape, whatever language stands around them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from handrail.english.values.finder import Context, Finder
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.codes import chunks
from handrail.english.values.scan.dates import MONTH
from handrail.english.values.scan.numbers import Digits, runs
from handrail.english.values.secrets.search import Search
from handrail.english.values.secrets.spoken import spoken_codes
from handrail.slots.readings import Setting, Span
from handrail.slots.types.card import CardType

_EXPIRY = re.compile(
    rf"(?<![\d/.-])(?:(?:0?[1-9]|1[0-2])(?: ?/ ?|-)|\b{MONTH},? (?:of )?(?=20\d\d|')'?)"
    r"(?:20)?(?P<year>[2-5]\d)(?![/.-]?\d)"
)
_CUED_EXPIRY = re.compile(
    r"\bexp(?:ir\w+)?\b[a-z :.]{0,12}(?P<date>\d\d? ?[.,/-] ?\d{2,4})(?![/.-]?\d)"
)
_FIGURE = re.compile(r"\d{1,3}(?:[.,]\d{3})+(?:[.,]\d\d?)?|\d+[.,]\d\d?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MEASURE = re.compile(r"%|[a-z]{1,3}")
_PHONE_LENGTHS = range(9, 12)
_SHORTEST = 3


def fits(kind: Finder, digits: str, setting: Setting) -> bool:
    """By its type and limits alone: a mistyped secret fails a validator and is nearly as good."""
    if len(digits) < _SHORTEST:
        return False
    if isinstance(kind, CardType):
        return len(digits) <= 4 or len(digits) >= 12
    try:
        return kind.problem(kind.canonical(digits, setting), setting) is None
    except ValueError:
        return False


def digit_shapes(search: Search, kind: Finder) -> Iterator[Span]:
    """Digits that could be the slot's value, and are not plainly something else."""
    message, setting = search.message, search.setting
    for run in message.scan(runs):
        for span in _fitting(message, run, kind, setting):
            if not is_something_else(search, span):
                # What stands beside a card's code is its expiry.
                yield run.span if isinstance(kind, CardType) else span
    yield from (span for span in spoken_codes(message.text) if not is_something_else(search, span))
    if isinstance(kind, CardType):
        for match in _EXPIRY.finditer(message.plain):
            if int(match["year"]) >= setting.now.year % 100:
                yield message.span(match)
        yield from (message.span(match, "date") for match in _CUED_EXPIRY.finditer(message.plain))


def _fitting(message: Message, run: Digits, kind: Finder, setting: Setting) -> Iterator[Span]:
    digits, half = run.digits, run.digits[: len(run.digits) // 2]
    if _FIGURE.fullmatch(message.said(run.span)) or message.word_before(run.span) == "+":
        return
    if fits(kind, digits, setting) or (half * 2 == digits and fits(kind, half, setting)):
        yield run.span
        return
    if len(run.groups) > 2 and len(digits) in _PHONE_LENGTHS:
        return
    # It may stand beside another number: "12345678 4321".
    first, end = message.indexes(run.span)
    for at in range(first, end):
        is_apart = (at == first or not message.is_glued(at)) and (
            at + 1 == end or not message.is_glued(at + 1)
        )
        if is_apart and message.words[at].isdecimal() and fits(kind, message.words[at], setting):
            yield message.cover(at, at + 1)


def is_something_else(search: Search, span: Span) -> bool:
    """Whether a number's own surroundings say what it is: "$4321", "room 4321", "in 2024"."""
    message, lexicon = search.message, search.message.lexicon
    first, end = message.indexes(span)
    if claims(message, span, search.setting) - {"digits", "pronoun"}:
        return True
    if message.word(end) in lexicon["units"] and message.word(end) != "digits":
        return True
    if message.is_glued(end) and _MEASURE.fullmatch(message.word(end)):
        return not lexicon.is_plain(message.word(end))
    if _YEAR.fullmatch(message.said(span)) and message.word(first - 1) in lexicon["year_leads"]:
        return True
    if message.is_glued(first) and _is_in_reference(message, first):
        return True
    lead = [
        word
        for word in message.clause_before(first, limit=4)
        if word not in lexicon["links"] and word not in ("number", "code", "us", "me")
    ]
    # An account's number has a slot to vouch for it, and "for my account it is" leads to its PIN.
    labels = (lexicon["numbered"], lexicon["number_labels"])
    return any(word in each and word != "account" for word in lead[-1:] for each in labels)


def _is_in_reference(message: Message, at: int) -> bool:
    """The digits of "ORD-4321"."""
    chunk = next((chunk for chunk in message.scan(chunks) if at in chunk), range(at, at + 1))
    return message.said(message.cover(chunk.start, chunk.stop)).isupper()


def typed_shapes(search: Search, kind: Finder) -> Iterator[Span]:
    """The values of a slot such as a date or a code with letters, which its own parser finds."""
    setting = replace(search.setting, asking=kind.name, values={})
    for mention in kind.find(Context(search.message, setting, [kind])):
        is_marked = any(c.isdigit() or c == "@" for c in search.message.said(mention.span))
        if is_marked and any(kind.problem(value, setting) is None for value in mention.values):
            yield mention.span
