"""Decides whether a number in a message counts what a slot counts."""

from collections.abc import Iterator
from decimal import Decimal

from handrail.english.tokens import word_set
from handrail.english.values.cues import DESCRIBED, SYNONYM
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.numbers import Numeral, numerals, runs
from handrail.slots.readings import Span

_OWNERS = word_set("my our his her their your those these")
_MORE, _FEWER = word_set("more extra additional"), word_set("less fewer")
_COMPANIONS = word_set(
    "wife husband partner spouse friend girlfriend boyfriend colleague son daughter mother father "
    "mom mum dad sister brother"
)
_DAYS = {"week": 7, "fortnight": 14}


def unit_after(message: Message, span: Span) -> range:
    """The tokens that say what a number counts: "double rooms", or the "us" of "4 of us"."""
    word, first = message.word, message.indexes(span)[1]
    if (word(first), word(first + 1)) == ("of", "us"):
        return range(first + 1, first + 2)
    first += word(first) in ("-", "total") or word(first) in _MORE | _FEWER
    # These hold a number or a small word, yet only describe the unit.
    for adjective in (("1", "way"), ("1", "-", "way"), ("check", "in"), ("check", "-", "in")):
        if message.words[first : first + len(adjective)] == adjective:
            first += len(adjective) if message.is_content(first + len(adjective)) else 0
    end = first
    while end < first + 3 and message.is_content(end):
        end += 1
    return range(first, end)


def change_sign(message: Message, span: Span) -> int:
    """1 for "two more", -1 for "one less", and 0 for a number that stands for itself."""
    after, before = message.word_after(span), message.word_before(span)
    if after in _FEWER or before == "remove":
        return -1
    return int(after in _MORE or before in ("add", "another"))


def fit_of(kind: Finder, context: Context, span: Span) -> float | None:
    """How well a number fits a slot, or None where it counts something else."""
    message, cues = context.message, kind.cues
    first, end = message.indexes(span)
    before = message.word(first - 1)
    if message.word(end) == "%":
        return Fit.NAMED if cues.means("percent") else None
    if before in ("at", "@") or (before.isalpha() and before != "x" and message.is_glued(first)):
        return None
    unit = unit_after(message, span)
    if before in _OWNERS:
        # "With our two kids" counts them, while "my 2 kids love it" is chat.
        is_listed = message.word(first - 2) in ("with", "and", "for", "bring", "bringing", "plus")
        fit = _fit_by_unit(kind, context, unit) if unit else None
        return fit if fit and (is_listed or context.setting.asking == kind.name) else None
    if unit:
        return _fit_by_unit(kind, context, unit)
    if before in message.lexicon["numbered"] and not cues.announcing(message, first):
        return None
    if cues.means("people"):
        lead = message.clause_before(first, limit=2)
        if lead == ("well", "be"):
            return Fit.LIKELY
        if before in ("for", "were") or lead in (("we", "are"), ("family", "of"), ("will", "be")):
            return Fit.LIKELY if lead != ("will", "be") or "we" in message.words else Fit.BARE
    return Fit.BARE


def _fit_by_unit(kind: Finder, context: Context, unit: range) -> float | None:
    message, lexicon = context.message, context.message.lexicon
    is_asked = context.setting.asking == kind.name
    counters = [other for other in context.among if other.slot.type == kind.slot.type]
    for at in unit:
        term = "peopl" if message.words[at] == "us" else message.terms[at]
        weight = kind.cues.weight(term)
        if weight >= SYNONYM:
            # In "2 bed rooms" the first word decides, and in "4 star hotel" too.
            return Fit.NAMED + weight - 0.5 * (at - unit.start)
        best = max(other.cues.weight(term) for other in counters)
        if is_asked and weight == best >= DESCRIBED:
            return Fit.LIKELY
        if best >= SYNONYM or term in lexicon.synonyms or message.words[at] in lexicon["units"]:
            return None
    nouns = [message.words[at] for at in unit]
    is_things = nouns[0].endswith("s") and not any(noun in lexicon["humans"] for noun in nouns)
    if is_things and kind.cues.means("people"):
        return None
    # An unknown noun may be what was asked for, unless it makes the number part of a name.
    is_name = message.is_proper(unit.start) or message.is_glued(unit.start)
    return Fit.BARE if is_asked and not is_name else None


def free_numerals(context: Context) -> Iterator[Numeral]:
    """The numbers that are no part of a date, an address or the like."""
    message, setting = context.message, context.setting
    for numeral in message.scan(numerals, setting.locale):
        if claims(message, numeral.span, setting):
            continue
        first, end = message.indexes(numeral.span)
        # "Seven thirty" is not two counts.
        is_tail = message.word(first - 1).isdecimal() and not unit_after(message, numeral.span)
        is_head = message.word(end).isdecimal() and message.word(end + 1) != "-"
        if not is_tail and not (is_head and not message.word(end + 1).isalpha()):
            yield numeral
    for run in message.scan(runs):
        is_read_out = 2 < len(run.groups) == len(run.digits) < 18
        if is_read_out and message.is_only(run.span):
            yield Numeral(run.span, Decimal(run.digits))


def implied_counts(kind: Finder, context: Context) -> Iterator[Mention]:
    """Counts with no number: "a room", "no children", "for a week"."""
    message, cues = context.message, kind.cues
    word, is_asked = message.word, context.setting.asking == kind.name
    for at, text in enumerate(message.words):
        if text in ("no", "without") and cues.weight(message.term(at + 1)) >= SYNONYM:
            if not kind.slot.min:
                yield Mention(message.cover(at, at + 2), (0,))
        elif text == "none" and is_asked:
            yield Mention(message.cover(at, at + 1), (0,), Fit.BARE)
        elif text == "a" and word(at + 1) in _DAYS and cues.means("days"):
            if is_asked or word(at - 1) == "for":
                yield Mention(message.cover(at, at + 2), (_DAYS[word(at + 1)],))
        elif text in ("a", "an", "single") or (is_asked and text in ("the", "my", "double")):
            span = message.cover(at, at + 1)
            nouns = [
                i for i in unit_after(message, span) if cues.weight(message.terms[i]) >= SYNONYM
            ]
            if text in ("the", "my", "double") and (
                at or len(message.words) > 3 or cues.means("people")
            ):
                continue  # only as all of an answer: "the corner room"
            if "another" in message.words:
                continue
            is_one = bool(nouns) and word(nouns[-1])[-1] != "s" and word(nouns[-1] + 1) != "of"
            # "I need a room" is a manner of speaking, unless the question was how many.
            is_meant = text == "single" or word(at - 1) in ("just", "only", "and", "with")
            if is_one and (is_asked or is_meant):
                yield Mention(span, (1,), Fit.BARE if is_asked else Fit.LIKELY)


def listed_children(kind: Finder, context: Context) -> Mention | None:
    """The size of "our son and daughter", where every child is named singly."""
    message = context.message
    if not kind.cues.means("children") or context.setting.asking != kind.name:
        return None
    nouns = [at for at, term in enumerate(message.terms) if kind.cues.weight(term) >= SYNONYM]
    is_counted = any(
        message.word(at - 1).isdecimal() or message.word(at - 1) == "no" for at in nouns
    )
    if not nouns or is_counted or any(message.words[at].endswith(("s", "ren")) for at in nouns):
        return None
    return Mention(message.cover(nouns[0], nouns[-1] + 1), (len(nouns),), Fit.LIKELY)


def listed_party(kind: Finder, context: Context) -> Mention | None:
    """The size of "my wife and I", or of "just me"."""
    message = context.message
    if not kind.cues.means("people"):
        return None
    word = message.word
    speakers = [at for at, text in enumerate(message.words) if text in ("me", "myself", "i")]
    has_children = any(other.cues.means("children") for other in context.among)
    for at in speakers:
        first, end, count = _listed_with(message, at)
        is_mixed = has_children and any(
            other.cues.weight(term) >= SYNONYM
            for other in context.among
            if other.cues.means("children")
            for term in message.terms[first:end]
        )
        if count > 1 and not is_mixed:
            return Mention(message.cover(first, end), (count,), Fit.LIKELY)
    for at, text in enumerate(message.words):
        # "I'm coming with my dad"
        if text != "with":
            continue
        is_joined = speakers or {"im", "ill"}.intersection(message.clause_before(at))
        is_last = not word(at + 3).isalnum() or word(at + 3) in ("on", "at", "for", "in")
        is_companion = word(at + 1) == "my" and word(at + 2) in _COMPANIONS and word(at + 3) != ","
        if is_joined and is_companion and is_last and not has_children:
            return Mention(message.cover(at, at + 3), (2,), Fit.BARE)
    for at in speakers:
        first = at - 1 if word(at - 1) in ("for", "by") else at
        if word(at) == "i" or word(at + 1) in ("and", "plus", "with"):
            continue
        if word(first - 1) in ("just", "only") or word(at + 1) == "only":
            return Mention(message.cover(at, at + 1), (1,), Fit.LIKELY)
        if word(at) == "myself" or len(message.words) <= 2:
            return Mention(message.cover(at, at + 1), (1,), Fit.BARE)
    if "alone" in message.words:
        at = message.words.index("alone")
        return Mention(message.cover(at, at + 1), (1,), Fit.BARE)
    return None


def _listed_with(message: Message, speaker: int) -> tuple[int, int, int]:
    """Where a list of the speaker and their companions starts and ends, and how many it has."""
    word, first, end, count = message.word, speaker, speaker + 1, 1
    while word(end) in ("and", "plus", ",", "+", "&", "with"):
        at = end + 2 if word(end + 1) in ("my", "a", "our") else end + 1
        if word(at) in _COMPANIONS:
            end, count = at + 1, count + 1
        elif word(end) != "," and word(at).isdecimal() and len(word(at)) < 3:
            noun = at + 2 if word(at + 1) in ("other", "more") else at + 1
            end, count = noun + message.is_content(noun), count + int(word(at))
        else:
            break
    while word(first - 1) in ("and", ",") and word(first - 2) in _COMPANIONS:
        first, count = first - 2 - (word(first - 3) == "my"), count + 1
    return first, end, count
