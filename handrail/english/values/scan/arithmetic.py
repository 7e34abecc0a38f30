"""Numbers to work out: "95 plus 10", "half of $620", "we were 8 but 2 dropped out"."""

import re
from collections.abc import Iterator
from decimal import Decimal

from handrail.english.values.message import Message
from handrail.english.values.scan.numbers import Numeral, numerals

_FACTORS = {"half": Decimal("0.5"), "double": Decimal(2), "twice": Decimal(2), "triple": Decimal(3)}
_FACTOR = f"(?P<factor>{'|'.join(_FACTORS)})"
_BEFORE = re.compile(rf"\b{_FACTOR}(?: of)?(?: the| my| that| our)?(?: [$€£])?$")
FACTOR_OF_IT = re.compile(rf"\b{_FACTOR} (?:of )?(?:it|that)\b")
_THEN = r"(?: the| an?| about)?(?: [$€£])?$"
_ADDED = re.compile(rf"(?:\b(?:plus|another|add|adds|adding)|\+){_THEN}")
_TAKEN = re.compile(rf"\b(?:minus|less|take off|take away){_THEN}")
_RISEN = re.compile(rf"\b(?:gained|put on|added|up(?: by)?){_THEN}")
_FALLEN = re.compile(rf"\b(?:lost|sold|used|paid|down(?: by)?){_THEN}")
_SHARE = re.compile(rf"^(?:percent|%) of{_THEN}")
_HEADS = (("for",), ("and", "theres"), ("and", "there", "are"))  # "30 a head for 40"
_FARTHEST = 8  # tokens between two operands


def _multiplies(message: Message, gap: tuple[str, ...], at: int) -> bool:
    """The star of "6*8" does, while that of "6 *8" corrects."""
    if gap == ("*",):
        return message.is_glued(at) == message.is_glued(at + 1)
    size = message.lexicon["apiece"].starting(gap, 0)
    return gap == ("times",) or (size > 0 and gap[size:] in _HEADS)


def _joined(message: Message, left: Numeral, right: Numeral) -> Numeral | None:
    words, lexicon = message.between(left.span, right.span), message.lexicon
    end = message.indexes(right.span)[1]
    gap, after = " ".join(words), message.words[end : end + 6]
    lead = message.clause_before(message.indexes(left.span)[0])
    is_former = "but" in words or not {"was", "were", "had", "booked", "originally"}.isdisjoint(
        lead
    )
    has_left = is_former and lexicon["leaving"].within(after)
    if len(words) > _FARTHEST or ("." in words and not has_left):
        return None
    has_fallen = has_left or (is_former and _FALLEN.search(gap))
    is_more = after[:1] == ("more",) and "and" in words
    if _ADDED.search(gap) or is_more or (is_former and _RISEN.search(gap)):
        value, end = left.value + right.value, end + is_more
    elif _TAKEN.search(gap) or (has_fallen and left.value > right.value):
        value = left.value - right.value
    elif _SHARE.search(gap):
        value = left.value * right.value / 100
    elif _multiplies(message, words, message.indexes(left.span)[1]):
        value = left.value * right.value
    elif size := lexicon["apiece"].starting(after, 0) or lexicon["apiece"].starting(after, 1):
        end += size + (not lexicon["apiece"].starting(after, 0))
        value = left.value * right.value
    else:
        return None
    return Numeral((left.span[0], message.tokens[end - 1].end), value)


def _scaled(message: Message, numeral: Numeral, is_last: bool) -> Numeral | None:
    first, end = message.indexes(numeral.span)
    if before := _BEFORE.search(" ".join(message.words[max(0, first - 4) : first])):
        start = message.tokens[first - len(before[0].split())].start
        return Numeral((start, numeral.span[1]), numeral.value * _FACTORS[before["factor"]])
    after = FACTOR_OF_IT.search(message.plain) if is_last else None
    if after and message.indexes(message.span(after))[0] >= end:
        return Numeral((numeral.span[0], message.span(after)[1]), numeral.value * factor(after))
    return None


def factor(match: re.Match[str]) -> Decimal:
    return _FACTORS[match["factor"]]


def results(message: Message, locale: str) -> list[Numeral]:
    """Each spans its whole expression."""
    return list(_results(message, message.scan(numerals, locale)))


def _results(message: Message, found: list[Numeral]) -> Iterator[Numeral]:
    at = 0
    while at < len(found):
        result, at = found[at], at + 1
        start = at
        while at < len(found) and (joined := _joined(message, result, found[at])):
            result, at = joined, at + 1
        scaled = _scaled(message, result, at == len(found))
        if scaled or at > start:
            yield scaled or result
