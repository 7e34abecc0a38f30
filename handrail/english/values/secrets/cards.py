"""Card numbers wherever they stand, with the expiry and code beside them."""

import re
from collections.abc import Iterator, Sequence

from handrail.english.tokens import word_set
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.dates import MONTH
from handrail.english.values.scan.numbers import Digits, runs
from handrail.english.values.secrets.search import Hidden, Search
from handrail.english.values.types.card import card_numbers
from handrail.english.values.types.counting import unit_after
from handrail.slots.readings import overlap
from handrail.slots.types.card import CardType

CARD_WORDS = word_set(
    "exp expiry expires expire expiring expiration date valid through until cvv cvc csc cid "
    "security code back slash card number"
)
_BRANDS = word_set("card visa mastercard amex")


def cards(search: Search) -> Iterator[Hidden]:
    message = search.message
    found = message.scan(runs)
    kind = next((kind for kind in search.declared if isinstance(kind, CardType)), None)
    for at, run in enumerate(found):
        if len(run.digits) < 12 or message.word_before(run.span) == "+":
            continue
        # A mistyped number fails its check digit, and gives the real one away all the same.
        is_called_card = _BRANDS.intersection(message.clause_before(message.indexes(run.span)[0]))
        is_grouped = [len(group) for group in run.groups[:4]] == [4, 4, 4, 4]
        is_valid = any(overlap(run.span, span) for span, _ in message.scan(card_numbers))
        if is_called_card or ((is_grouped or is_valid) and not search.is_open_value(run.span)):
            after, before = found[at + 1 : at + 5], found[max(0, at - 4) : at][::-1]
            parts = [run, *_beside(search, run, after), *_beside(search, run, before)]
            yield Hidden((min(p.span[0] for p in parts), max(p.span[1] for p in parts)), kind)


def _beside(search: Search, number: Digits, others: Sequence[Digits]) -> Iterator[Digits]:
    """The expiry and code next to a card's number, going outward."""
    message, last = search.message, number
    talk, grammar = message.lexicon["card_talk"], message.lexicon["grammar"]
    for run in others:
        gap = [word for word in message.between(*sorted((last.span, run.span))) if word.isalpha()]
        is_card_talk = len(gap) <= 6 and all(
            word in CARD_WORDS or word in talk or word in grammar or re.fullmatch(MONTH, word)
            for word in gap
        )
        is_date_part = "/" in (message.word_after(run.span), message.word_before(run.span))
        is_part = is_date_part or 2 <= len(run.digits) <= 10
        is_other = claims(message, run.span, search.setting) & {"money", "time", "address"}
        unit = unit_after(message, run.span)
        counts = message.words[unit[0]] if unit and len(run.digits) < 3 else ""
        is_counted = counts and counts not in CARD_WORDS and counts not in talk
        if not (is_card_talk and is_part) or is_other or (is_counted and not is_date_part):
            return
        if search.is_open_value(run.span):
            return
        last = run
        yield run
