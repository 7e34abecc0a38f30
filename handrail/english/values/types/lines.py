"""Pairs the catalogue entries in a message with their quantities."""

from dataclasses import dataclass
from decimal import Decimal

from handrail.english.thresholds import SYNONYM
from handrail.english.tokens import word_set
from handrail.english.values.corrections import is_plain_repair
from handrail.english.values.finder import Context
from handrail.english.values.message import Message
from handrail.english.values.scan.numbers import Numeral
from handrail.english.values.types.counting import free_numerals, unit_after
from handrail.english.values.types.listed import Hit, hits_in
from handrail.slots.readings import Span, overlap
from handrail.slots.types.catalogue import Catalogue

# What may stand between a quantity and its entry, and between an entry and its quantity.
MEASURES = word_set(
    "x * of the each more extra additional fewer less your those unit units piece pieces pcs box "
    "boxes pack packs case cases bottle bottles bag bags copy copies order orders item items"
)
_SIZES = word_set(
    "foot feet ft inch cm mm m meter metre liter litre ml gallon oz ounce lb pound kg g watt volt "
    "gb tb person man seat seater"
)
_LEADS = word_set("x * : = - ( , to times qty quantity is be should at just only make it that")
_MOST_LINES = 50


@dataclass(frozen=True)
class Line:
    """One entry as the customer mentioned it. With no `values`, it is not in the catalogue."""

    span: Span
    values: tuple[str, ...]
    quantity: Decimal | None


def _is_entry(message: Message, hit: Hit) -> bool:
    first, end = message.indexes(hit.span)
    word, after = message.words[first], message.word(end)
    if not hit.complete and len(hit.entries) > 1 and _is_variant(message, end):
        return False
    if end - first > 1 or message.is_content(first):
        return True
    # The letter of "3 of A", but not the article of "a box".
    is_last = not after.isalpha() or after in ("and", "please", "to", "x", "instead")
    is_proper = message.is_proper(first) and not message.opens_sentence(first)
    return (len(word) == 1 and word.isalpha() and (is_last or is_proper)) or (
        hit.complete and len(word) > 3
    )


def _is_variant(message: Message, at: int) -> bool:
    """Whether a token makes the words before it another name: the "Z" of "product Z"."""
    return message.is_content(at) and (message.is_proper(at) or len(message.words[at]) == 1)


class _Quantities:
    def __init__(self, message: Message, numerals: list[Numeral]) -> None:
        self._message = message
        self._starts = {message.indexes(numeral.span)[0]: numeral for numeral in numerals}
        self._ends = {message.indexes(numeral.span)[1]: numeral for numeral in numerals}

    def before(self, hit: Hit) -> Numeral | None:
        message = self._message
        first = at = message.indexes(hit.span)[0]
        while at not in self._ends and at > first - 4 and message.word(at - 1) in MEASURES:
            at -= 1
        if at in self._ends:
            return self._ends[at]
        if message.word(at - 1) in ("a", "an", "another", "1"):
            return Numeral(message.cover(at - 1, at), Decimal(1))
        # "3 large mugs", but not "10 foot tent"
        is_described = hit.complete and message.is_content(at - 1)
        is_described = is_described and message.word(at - 1) not in _SIZES
        return self._ends.get(at - 1) if is_described else None

    def after(self, hit: Hit) -> Numeral | None:
        message = self._message
        end = at = message.indexes(hit.span)[1]
        while at not in self._starts and at < end + 4 and message.word(at) in _LEADS:
            at += 1
        numeral = self._starts.get(at)
        following = message.word_after(numeral.span) if numeral else ""
        if (
            message.word(end) == ","
            and following.isalpha()
            and following not in ("please", "units")
        ):
            return None  # it opens the next line
        return numeral

    def changed(self, hit: Hit) -> Numeral | None:
        """The new quantity of "3 mugs to 5" or "mugs from 3 to 5"."""
        word, end = self._message.word, self._message.indexes(hit.span)[1]
        at = end + 2 if word(end) == "from" else end
        return self._starts.get(at + 1) if word(at) == "to" else None


def lines_of(context: Context, catalogue: Catalogue) -> list[Line]:
    message = context.message
    hits = [hit for hit in hits_in(catalogue, message) if _is_entry(message, hit)][:_MOST_LINES]
    free = [n for n in free_numerals(context) if not any(overlap(n.span, h.span) for h in hits)]
    quantities = _Quantities(message, free)
    # In "apples 3 pears 2", every number follows its entry.
    trails = hits and not quantities.before(hits[0]) and quantities.after(hits[-1])
    opening = {numeral.span for hit in hits if (numeral := quantities.before(hit))}
    lines: list[Line] = []
    used: set[Span] = set()
    shared: Decimal | None = None
    for hit in hits:
        near = [quantities.before(hit), quantities.after(hit)]
        near = [quantities.changed(hit), *(near[::-1] if trails else near)]
        numeral = next((one for one in near if one and one.span not in used), None)
        span = hit.span
        if numeral:
            used.add(numeral.span)
            span = min(span[0], numeral.span[0]), max(span[1], numeral.span[1])
            # "3 muffins, no wait, 4"
            mends = (
                n for n in free if n.span not in opening and is_plain_repair(message, span, n.span)
            )
            if mended := next(mends, None):
                numeral, span = mended, (span[0], mended.span[1])
                used.add(numeral.span)
            shared = numeral.value if message.word_after(numeral.span) == "each" else None
        if numeral or hit.complete or len(hit.entries) == 1:
            values = tuple(str(entry.value) for entry in hit.entries)
            lines.append(Line(span, values, numeral.value if numeral else shared))
    unused = [n for n in free if not any(overlap(n.span, line.span) for line in lines)]
    lines += [line for numeral in unused[:_MOST_LINES] if (line := _unknown(context, numeral))]
    return sorted(lines, key=lambda line: line.span)


def _unknown(context: Context, numeral: Numeral) -> Line | None:
    """A quantity of something that is neither on offer nor counted by another slot."""
    message = context.message
    first, end = message.indexes(numeral.span)
    noun = unit_after(message, message.cover(first, end + (message.word(end) == "of")))
    if not noun or message.word(first - 1) in ("for", "at", "in", "by", "my", "our", "not"):
        return None
    word, term = message.words[noun[-1]], message.terms[noun[-1]]
    is_counted = any(other.cues.weight(term) >= SYNONYM for other in context.among)
    if is_counted or word in MEASURES or word == "us" or word in message.lexicon["units"]:
        return None
    return Line(message.cover(first, noun.stop), (), numeral.value)
