"""Decides whether a number in a message counts what a slot counts."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from handrail.english.thresholds import DESCRIBED, SYNONYM
from handrail.english.tokens import singular, word_set
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.arithmetic import FACTOR_OF_IT, factor, results
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.groups import sort_of
from handrail.english.values.scan.numbers import Numeral, numerals, runs
from handrail.slots.readings import Span, overlap
from handrail.slots.types.number import to_decimal

_OWNERS = word_set("my our his her their your those these")
_MORE, _FEWER = word_set("more extra additional"), word_set("less fewer")
_NUMERIC = ("integer", "number", "money", "items")
_SHORT_UNITS = word_set("yo y yr yrs lb ft sqft mi ml oz cm kg gb mo mos")
_DAYS = {"week": 7, "fortnight": 14}
_TIMES = {"none": 0, "once": 1, "twice": 2}
_IN_UNITS = {
    ("week", "days"): Decimal(7),
    ("year", "month"): Decimal(12),
    ("yr", "month"): Decimal(12),
    ("minute", "hour"): 1 / Decimal(60),
    ("min", "hour"): 1 / Decimal(60),
    ("hour", "minute"): Decimal(60),
}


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
    if (message.word(end) == "x" and message.word(end + 1).isdecimal()) or (
        before == "x" and message.word(first - 2).isdecimal()
    ):
        return None  # a size
    if message.word(end) == "%":
        return Fit.NAMED if cues.means("percent") else None
    is_priced = kind.slot.type == "money" and context.setting.asking == kind.name
    is_hour = before in ("at", "@") and not (is_priced and len(message.said(span)) > 2)
    if is_hour or (before.isalpha() and before != "x" and message.is_glued(first)):
        return None
    unit = unit_after(message, span)
    if message.words[first : first + 2] == ("1", "of") and before not in ("just", "only", "for"):
        return None  # "one of us smokes"
    if before in _OWNERS:
        # "With our two kids" counts them, while "my 2 kids love it" is chat.
        is_listed = message.word(first - 2) in ("with", "and", "for", "bring", "bringing", "plus")
        fit = _fit_by_unit(kind, context, unit) if unit else None
        is_answer = context.setting.asking == kind.name and not cues.means("people")
        return fit if fit and (is_listed or is_answer) else None
    is_heads = cues.means("people") and before in ("for", "of", "all", "are", "be")
    if unit and not (is_heads and _is_no_noun(context, unit)):
        return _fit_by_unit(kind, context, unit)
    if before in message.lexicon["numbered"] and not cues.announcing(message, first):
        return None
    if cues.means("people") and _may_be_heads(kind, context, first, end):
        return Fit.LIKELY
    return Fit.BARE


def _may_be_heads(kind: Finder, context: Context, first: int, end: int) -> bool:
    """Where people are all that a flow counts, a small number with no unit is likely theirs."""
    message, setting = context.message, context.setting
    before, lead = message.word(first - 1), message.clause_before(first, limit=3)
    if before in ("for", "were") or lead[-2:] in (("we", "are"), ("well", "be")):
        return True
    if lead == ("we", "will", "be") or (before == "of" and lead[-2:-1] != ("the",)):
        return True
    counters = [other for other in context.among if other.slot.type in _NUMERIC]
    asked = next((other for other in context.among if other.name == setting.asking), None)
    is_small = end - first == 1 and len(message.words[first]) < 3
    is_free = kind.name not in setting.values and before not in ("on", "by", "from", "in")
    is_free = is_free and (message.words[first] != "1" or before in ("just", "only"))
    is_free = is_free and (asked is not None or len(message.words) > 1)
    is_anothers = asked and (asked.shapeless or asked.slot.type in ("date", "time", "choice"))
    return context.is_wary and counters == [kind] and is_small and is_free and not is_anothers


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
        if kind.cues.means("people") and (sort := sort_of(message, at)):
            is_apart = sort == "children" and any(o.cues.means("children") for o in counters)
            return None if is_apart else Fit.CLEAR if sort == "heads" else Fit.LIKELY
        best = max(other.cues.weight(term) for other in counters)
        if is_asked and weight == best >= DESCRIBED:
            return Fit.LIKELY
        if best >= SYNONYM or term in lexicon.synonyms or message.words[at] in lexicon["units"]:
            return None
    is_things = message.words[unit[0]].endswith("s") or message.words[unit[0]] == "table"
    if is_things and kind.cues.means("people"):
        return None
    # An unknown noun may be what was asked for, unless it makes the number part of a name.
    is_name = message.is_proper(unit.start) or message.is_glued(unit.start)
    is_name = is_name and message.words[unit.start] not in _SHORT_UNITS
    return Fit.BARE if is_asked and not is_name else None


def _is_no_noun(context: Context, unit: range) -> bool:
    """As in "for 4 available": a number above one counts a plural, or else nothing."""
    message = context.message
    word, term = message.words[unit[0]], message.terms[unit[0]]
    is_known = term in message.lexicon.synonyms or word in message.lexicon["units"] or word == "us"
    is_plural = any(
        message.words[at].endswith("s") and "door" not in message.words[at] for at in unit
    )
    is_one = message.word(unit.start - 1) == "1" and word not in ("outside", "inside")
    # The capital of "for 4 Saturday" makes no name.
    is_day = "date" in claims(message, message.cover(unit[0], unit[0] + 1), context.setting)
    is_name = message.is_proper(unit[0]) and not is_day
    return not (is_known or is_plural or is_one or is_name or sort_of(message, unit[0]))


def free_numerals(context: Context, counter: Finder | None = None) -> Iterator[Numeral]:
    """The numbers that are no part of a date, an address or the like."""
    message, setting = context.message, context.setting
    for numeral in message.scan(numerals, setting.locale):
        first, end = message.indexes(numeral.span)
        # Pounds are money, except to a slot that counts them.
        is_own = counter and counter.cues.means(message.word(end))
        if claims(message, numeral.span, setting) - ({"money"} if is_own else set()):
            continue
        # "Seven thirty" is not two counts.
        is_tail = message.word(first - 1).isdecimal() and not unit_after(message, numeral.span)
        is_head = message.word(end).isdecimal() and message.word(end + 1) != "-"
        is_head = is_head and message.tokens[end].spelled <= message.tokens[first].spelled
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
        elif text in _DAYS and cues.means("days") and "a" in (word(at - 1), word(at - 2)):
            if (is_asked or word(at - 2) == "for") and word(at + 1) not in ("and", "ago", "from"):
                yield Mention(message.cover(at - 1, at + 1), (_DAYS[text],))
        elif text in _TIMES and is_asked:
            yield Mention(message.cover(at, at + 1), (_TIMES[text],), Fit.BARE)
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


def reckoned(kind: Finder, context: Context, mentions: list[Mention]) -> list[Mention]:
    """Puts the result of any arithmetic in place of its parts, and applies "two more"."""
    message, setting, held = context.message, context.setting, context.setting.values.get(kind.name)
    worked: list[tuple[Span, Decimal, float]] = []
    for result in message.scan(results, setting.locale):
        parts = [mention for mention in mentions if overlap(mention.span, result.span)]
        is_own = all(part.values for part in parts)
        if parts and is_own and not claims(message, result.span, setting) & {"date", "time"}:
            edges = [edge for part in parts for edge in (*part.span, *result.span)]
            worked.append(((min(edges), max(edges)), result.value, max(part.fit for part in parts)))
    for mention in mentions if held is not None and not worked else ():
        if (sign := change_sign(message, mention.span)) and mention.values and not mention.whole:
            value = to_decimal(held) + sign * to_decimal(mention.values[0])
            worked.append((mention.span, value, max(mention.fit, Fit.LIKELY)))
    if held is not None and not mentions and (match := FACTOR_OF_IT.search(message.plain)):
        worked.append((message.span(match), to_decimal(held) * factor(match), Fit.LIKELY))
    for span, value, fit in worked:
        mentions = [mention for mention in mentions if not overlap(mention.span, span)]
        # In "2 to check plus 1 backpack", the second number may count something else.
        is_foreign = kind.slot.type != "money" and not fit and bool(unit_after(message, span))
        with suppress(ValueError):
            values = (kind.canonical(str(value), setting),)
            span = message.cover(*_with_its_sign(message, span))
            mentions.append(Mention(span, values, fit, unsure=is_foreign, is_relative=True))
    return sorted(mentions, key=lambda mention: mention.span)


def _with_its_sign(message: Message, span: Span) -> tuple[int, int]:
    first, end = message.indexes(span)
    is_led = message.word(first - 1) in ("add", "another", "remove")
    return first - is_led, end + (message.word(end) in _MORE | _FEWER)


def converted(kind: Finder, context: Context, numeral: Numeral) -> Mention | None:
    """ "Two weeks" of nights, and "90 minutes" of hours."""
    message = context.message
    first, end = message.indexes(numeral.span)
    unit = singular(message.word(end))
    if (
        context.setting.asking != kind.name
        or kind.cues.means(unit)
        or message.word(first - 1) == "in"
    ):
        return None
    for (said, own), size in _IN_UNITS.items():
        if unit == said and kind.cues.means(own):
            with suppress(ValueError):
                value = kind.canonical(str(round(numeral.value * size, 2)), context.setting)
                return Mention(message.cover(first, end + 1), (value,), Fit.LIKELY)
    return None
