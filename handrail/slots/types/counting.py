"""Decides whether a number in a message counts what a slot counts."""

from collections.abc import Iterator
from decimal import Decimal

from handrail.slots.cues import DESCRIBED, SYNONYM
from handrail.slots.message import Message
from handrail.slots.readings import Span
from handrail.slots.scan.claims import claims
from handrail.slots.scan.numbers import Numeral, numerals, runs
from handrail.slots.types.base import Context, Fit, SlotType

_OWNERS = ("my", "our", "his", "her", "their", "your", "those", "these")
_COMPANIONS = (
    "wife husband partner spouse friend girlfriend boyfriend colleague son daughter mother \
father mom mum dad sister brother".split()
)


def unit_after(message: Message, span: Span) -> range:
    """The tokens that say what a number counts: "double rooms", or the "us" of "4 of us"."""
    first = end = message.indexes(span)[1]
    if message.word(first) == "of" and message.word(first + 1) == "us":
        return range(first + 1, first + 2)
    while message.word(first) in ("-", "more", "extra", "total") and first < end + 2:
        first += 1
    end = first
    while end < first + 3 and message.word(end).isalpha():
        if message.lexicon.is_plain(message.word(end)) and message.terms[end] != "check":
            break
        end += 1
    return range(first, end)


def fit_of(kind: SlotType, context: Context, span: Span) -> float | None:
    """How well a number fits a slot, or None where it counts something else."""
    message, cues = context.message, kind.cues
    first, end = message.indexes(span)
    before = message.word(first - 1)
    if before.isalpha() and before != "x" and message.is_glued(first):
        return None
    if before in _OWNERS or before in ("at", "@") or message.word(end) == "%":
        return Fit.NAMED if message.word(end) == "%" and cues.means("percent") else None
    unit = unit_after(message, span)
    for at in unit:
        term = message.terms[at]
        weight = cues.weight("peopl" if term == "us" else term)
        rival = max(other.cues.weight(term) for other in context.among)
        if weight >= SYNONYM:
            # In "2 bed rooms" the first word decides, and in "4 star hotel" too.
            return Fit.NAMED + weight - 0.5 * (at - unit.start)
        if weight >= DESCRIBED and weight == rival and context.setting.asking == kind.name:
            return Fit.LIKELY
        if rival >= SYNONYM or term in message.lexicon.synonyms:
            return None
        if message.word(at) in message.lexicon["units"]:
            return None
    if unit:
        is_proper = message.is_capital(unit.start) and not message.text.isupper()
        is_asked = context.setting.asking == kind.name
        return Fit.BARE if is_asked and not (is_proper or message.is_glued(unit.start)) else None
    if before in message.lexicon["numbered"] and not cues.announcing(message, first):
        return None
    if cues.means("people"):
        if before == "for" or (before == "of" and message.word(first - 2) in ("family", "total")):
            return Fit.LIKELY
        if message.clause_before(first)[-2:] in (("we", "are"), ("were",)):
            return Fit.LIKELY
    return Fit.BARE


def free_numerals(context: Context) -> Iterator[Numeral]:
    """The numbers that are no part of a date, an address or the like."""
    message, setting = context.message, context.setting
    for numeral in message.scan(numerals, setting.locale):
        if claims(message, numeral.span, setting):
            continue
        first, end = message.indexes(numeral.span)
        # "Seven thirty" is not two counts.
        is_half = message.word(first - 1).isdecimal() and not unit_after(message, numeral.span)
        is_half = is_half or (message.word(end).isdecimal() and not message.word(end + 1).isalpha())
        if not is_half:
            yield numeral
    for run in message.scan(runs):
        is_read_out = 2 < len(run.groups) == len(run.digits) < 18
        if is_read_out and message.is_only(run.span):
            yield Numeral(run.span, Decimal(run.digits))


def implied_counts(kind: SlotType, context: Context) -> Iterator[tuple[Span, int, float]]:
    """Counts with no number: "a room", "no children", "just me", "my wife and I"."""
    message, cues = context.message, kind.cues
    word, is_asked = message.word, context.setting.asking == kind.name
    for at, text in enumerate(message.words):
        if text in ("no", "without") and cues.weight(_term(message, at + 1)) >= SYNONYM:
            if kind.slot.min in (None, 0):
                yield message.cover(at, at + 2), 0, Fit.CLEAR
        elif text == "none" and is_asked:
            yield message.cover(at, at + 1), 0, Fit.BARE
        elif text in ("a", "an", "single"):
            span = message.cover(at, at + 1)
            unit = unit_after(message, span)
            if (
                unit
                and word(unit[-1])[-1] != "s"
                and cues.weight(message.terms[unit[-1]]) >= SYNONYM
            ):
                # "I need a room" is a manner of speaking, unless the question was how many.
                if is_asked or text == "single" or word(at - 1) in ("just", "only", "and", "with"):
                    yield span, 1, Fit.BARE if is_asked else Fit.LIKELY
            elif word(at + 1) in ("week", "fortnight") and cues.means("days"):
                if is_asked or word(at - 1) == "for":
                    yield message.cover(at, at + 2), 7 if word(at + 1) == "week" else 14, Fit.CLEAR
    if cues.means("people") and (party := message.scan(_party)):
        span, count = party
        if is_asked or count > 1 or message.word(message.indexes(span)[0]) in ("just", "only"):
            yield span, count, Fit.BARE if is_asked and count == 1 else Fit.LIKELY


def _term(message: Message, at: int) -> str:
    return message.terms[at] if at < len(message.words) else ""


def _party(message: Message) -> tuple[Span, int] | None:
    """The speaker and those listed with them."""
    word = message.word
    speakers = [at for at, text in enumerate(message.words) if text in ("me", "myself", "i")]
    for at in speakers:
        first, end, count = at, at + 1, 1
        while word(end) in ("and", "plus", ",", "+", "&"):
            noun = end + 2 if word(end + 1) in ("my", "a", "our") else end + 1
            number = end + 2 if word(end + 1) in ("my", "our") else end + 1
            if word(noun) in _COMPANIONS:
                end, count = noun + 1, count + 1
            elif word(end) != "," and word(number).isdecimal() and len(word(number)) < 3:
                noun = number + 2 if word(number + 1) in ("other", "more") else number + 1
                end, count = min(noun + 1, len(message.words)), count + int(word(number))
            else:
                break
        if word(at - 1) == "and" and word(at - 2) in _COMPANIONS:
            first, count = at - 2, count + 1
        if count > 1:
            return message.cover(first, end), count
    for at in speakers:
        first = at - 1 if word(at - 1) in ("for", "by") else at
        if word(at) != "i" and word(at + 1) not in ("and", "plus"):
            if word(first - 1) in ("just", "only"):
                return message.cover(first - 1, at + 1), 1
            if word(at) == "myself" or len(message.words) <= 2:
                return message.cover(at, at + 1), 1
    if "alone" in message.words:
        return message.cover(at := message.words.index("alone"), at + 1), 1
    return None
