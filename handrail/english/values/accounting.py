"""A mention is a value only where the words around it are understood. Otherwise it is asked about.

What bounds, reckons with or amends a value is found in `doubts`. Whether it is wanted, refused or
only mentioned is judged by a classifier, unless no other word could matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from handrail.english import thresholds
from handrail.english.learned import FOCUS, OTHER, classifier
from handrail.english.values.corrections import is_plain_repair
from handrail.english.values.doubts import (
    has_doubt,
    is_amended,
    is_its_end,
    overwrites,
    unexplained_words,
)
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.roles import COUNTS, rivals_of
from handrail.slots.readings import Span, overlap
from retrieval import RetrievalError

_REACH = 160  # characters on either side of a mention
_SHAPED = ("email", "phone", "pattern", "address")
_ASKING = ("how", "what", "whats", "why", "when", "which", "does")
_OWNERS = {"my", "our", "his", "her", "their", "the"}


@dataclass(frozen=True)
class Stance:
    """The probabilities that the customer wants a value, and that they rule it out."""

    wanted: float = 1.0
    refused: float = 0.0


def stances(
    context: Context,
    kind: Finder,
    spans: Sequence[Span],
    others: Sequence[Span] = (),
    obvious: float = thresholds.OBVIOUS,
) -> list[Stance]:
    """For one slot's mentions. `others` are the values of other slots."""
    # Asked what is wrong or what is to go, a customer complains of the very thing that they mean.
    is_inverse = kind.lexicon["grievances"].within(kind.cues.title + kind.cues.prose)
    if deeds := kind.deeds(context.setting):
        is_inverse = is_inverse or kind.slot.many or not deeds.isdisjoint(context.message.words)
    is_inverse = is_inverse and kind.slot.type in ("choice", "items")
    if is_inverse and context.is_wary:
        return [Stance(0, 1) if _is_kept(context.message, span) else Stance() for span in spans]
    is_plain = not context.is_wary or not unexplained_words(context, kind, [*spans, *others])
    is_unjudged = kind.slot.type == "boolean" or kind.is_prose
    if is_plain or is_unjudged or len(rivals_of(context, kind)) > 1:
        return [Stance()] * len(spans)
    texts = [_masked(context.message.text, span, spans) for span in spans]
    try:
        odds = classifier("mentions").odds(texts, ("wanted", obvious))
        return [Stance(each["wanted"], each["refused"]) for each in odds]
    except RetrievalError:
        return [Stance(thresholds.PASSING)] * len(spans)


def _is_kept(message: Message, span: Span) -> bool:
    """Of things to part with: "leave the mug", but not "I can't keep the mug"."""
    lead = message.clause_before(message.indexes(span)[0], limit=6)
    is_spared = not {"leave", "keep", "keeping"}.isdisjoint(lead[-2:])
    return is_spared and not message.lexicon["denials"].within(lead)


def _masked(text: str, focus: Span, spans: Sequence[Span]) -> str:
    start, end, said = max(0, focus[0] - _REACH), focus[1] + _REACH, text[slice(*focus)]
    for span in sorted(spans, reverse=True):
        if span == focus or (start <= span[0] and span[1] <= end and not overlap(span, focus)):
            mark = FOCUS if span == focus else OTHER
            text, end = (
                text[: span[0]] + mark + text[span[1] :],
                end + len(mark) + span[0] - span[1],
            )
    # "No 8 people" lacks a comma.
    is_counted = said[:1].isdecimal() and text[: focus[0]].strip().casefold() == "no"
    return " ".join(text[start:end].split()).replace(" ", ", ", is_counted)


def accounted(
    context: Context, kind: Finder, mentions: Sequence[Mention], others: Sequence[Span]
) -> Mention | None:
    """What a slot gets of its mentions, the likeliest first. None where none is meant for it."""
    first = mentions[0]
    mentions = [mention for mention in mentions if mention.values]
    if not first.values:
        return first
    if not context.is_wary:
        return _together(mentions, first.unsure)
    if first.whole:
        return replace(first, unsure=first.unsure or is_amended(context, kind, first, others))
    spans = [*(mention.span for mention in mentions), *first.instead_of]
    is_unopposed = len(spans) == 1 and not _turns(context, first)
    obvious = thresholds.OBVIOUS_UNOPPOSED if is_unopposed else thresholds.OBVIOUS
    judged = list(zip(mentions, stances(context, kind, spans, others, obvious), strict=False))
    # A mention that says by itself whose it is, as "4 people" does, needs less from the rest.
    odds = {m.span: s.wanted + thresholds.PER_FIT * min(m.fit, Fit.NAMED) for m, s in judged}
    is_asked = context.setting.asking == kind.name
    if all(mention.values == first.values for mention in mentions):
        odds[first.span] += _credit(context, kind, *judged[0])
    best = max(mentions, key=lambda mention: odds[mention.span])
    if odds[best.span] < thresholds.PASSING:
        left = [m for m, stance in judged if stance.refused < thresholds.REFUSED]
        if is_asked and not left:
            return kind.all_but(context, mentions)
        return _together(left, unsure=True) if is_asked else None
    rivals = [
        mention
        for mention, stance in judged
        if not any(value in best.values for value in mention.values)
        if odds[best.span] - odds[mention.span] < thresholds.AHEAD
        or _are_parts(context, kind, best, mention)
        or (is_asked and _is_passed_over(context, best, mention, stance))
        or (is_asked and _still_stands(context, mention, stance, best))
    ]
    # "50 from me and 50 from my brother"
    is_repeated = any(
        _are_parts(context, kind, best, mention)
        for mention in mentions
        if mention is not best and mention.values == best.values
    )
    least = thresholds.WANTED if is_asked else thresholds.OFFERED
    is_doubtful = odds[best.span] < least or has_doubt(context, kind, best, [*spans, *others])
    if overwrites(context, kind, best, [*spans, *others]):
        if others:
            return None
        is_doubtful = True
    return _together([best, *rivals], unsure=is_doubtful or is_repeated or best.unsure)


def _are_parts(context: Context, kind: Finder, one: Mention, other: Mention) -> bool:
    """Whether two amounts may be meant to add up: "15 upstairs and 10 in the garage"."""
    gap = context.message.between(*sorted((one.span, other.span)))
    is_amount = kind.slot.type in COUNTS and one.fit == other.fit
    return is_amount and "and" in gap[-2:] and len(gap) < 6 and not _turns(context, one, True)


def _is_passed_over(context: Context, best: Mention, later: Mention, stance: Stance) -> bool:
    """After "X, but" or "it was X", what follows may be the point, unless it is ruled out."""
    if later.span < best.span or later.fit < best.fit or stance.refused >= thresholds.REFUSED:
        return False
    return "but" in context.message.between(best.span, later.span) or _turns(context, best, True)


def _still_stands(context: Context, other: Mention, stance: Stance, best: Mention) -> bool:
    """A mention that comes first, or fits better, is passed over only where the answer leaves it.

    The classifier does not know the question, so cannot tell which of two statements answers it.
    """
    is_opening = not other.span[0]
    is_refused = stance.refused >= max(thresholds.PASSING, stance.wanted * (not is_opening))
    if is_refused and (stance.refused >= thresholds.REFUSED or _turns(context, other)):
        return False
    is_to_the_point = stance.wanted >= thresholds.BESIDE_THE_POINT
    if other.span > best.span:
        return other.fit > best.fit and is_to_the_point
    if other.fit < best.fit and not (other.is_relative or best.is_relative):
        return False
    is_left = {"but", "so"} & {*context.message.between(other.span, best.span)}
    return is_opening or (is_to_the_point and not is_left)


def _credit(context: Context, kind: Finder, mention: Mention, stance: Stance) -> float:
    """What it adds that a mention has no rival. The classifier does not know the question."""
    message = context.message
    if any(is_plain_repair(message, old, mention.span) for old in mention.instead_of):
        return thresholds.WANTED
    is_shaped = kind.slot.type in _SHAPED
    is_answer = context.setting.asking == kind.name and (is_shaped or mention.fit >= Fit.CLEAR)
    is_answer = is_answer and not message.has("hedges") and message.word(0) not in _ASKING
    is_unopposed = mention.instead_of or is_its_end(message, kind, mention)
    is_unopposed = is_unopposed or not _turns(context, mention, nearby=is_answer)
    lead = message.clause_before(message.indexes(mention.span)[0])
    if is_shaped and is_answer:
        # Nobody spells out an address to say that it is not the one, unless they say so first.
        is_unopposed = is_unopposed or not (
            message.lexicon["turning"].within(lead) or stance.refused >= thresholds.REFUSED
        )
    told = 1 - stance.wanted - stance.refused
    if kind.slot.type == "time" and told > 0.5 and _OWNERS & {*lead[:2]}:
        return 0.0  # it is that of another event: "my flight leaves at 3"
    return bool(is_unopposed) * (thresholds.UNOPPOSED + thresholds.TOLD * told * is_answer)


def _turns(context: Context, mention: Mention, nearby: bool = False) -> bool:
    """Whether a word outside the mention could turn it round. `nearby`, only in its own clause."""
    message = context.message
    first, end = message.indexes(mention.span)
    opening = message.word(0) in ("no", "nope") and first > 1
    others = (*message.words[opening:first], *message.words[end:])
    if nearby:
        rest = takewhile(lambda word: word not in (",", ".", "but", "and"), message.words[end:])
        others = (*message.clause_before(first, limit=first - opening), *rest)
    return any(word in message.lexicon["turning"] for word in others)


def _together(mentions: Sequence[Mention], unsure: bool) -> Mention:
    said = [value for m in sorted(mentions, key=lambda m: m.span) for value in m.values]
    values = tuple(value for at, value in enumerate(said) if value not in said[:at])
    return replace(mentions[0], values=values, unsure=unsure)


def wanted_of(
    context: Context, kind: Finder, spans: Sequence[Span]
) -> tuple[list[Span], list[Span], bool]:
    """Of things that may all be taken: the wanted, the refused, and whether that is sure."""
    judged = list(zip(spans, stances(context, kind, spans), strict=True))
    wanted = [span for span, stance in judged if stance.wanted >= 0.5]
    refused = [
        s for s, stance in judged if s not in wanted and stance.refused >= thresholds.PASSING
    ]
    is_sure = all(abs(stance.wanted - 0.5) >= thresholds.CLEAR_OF_EVEN for _, stance in judged)
    # "Only" cannot be true of two things that are told of apart.
    gaps = [context.message.between(*pair) for pair in pairwise(wanted)]
    is_apart = any(len(gap) > 2 and "and" not in gap for gap in gaps)
    is_sure = is_sure and not (is_apart and {"just", "only"} & {*context.message.words})
    return wanted, refused, is_sure
