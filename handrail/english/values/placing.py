"""Gives each mention to at most one slot, and each slot at most one reading."""

from collections.abc import Callable

from handrail.english.thresholds import CLOSE, TIE
from handrail.english.values.accounting import accounted
from handrail.english.values.candidates import Candidate, candidates
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.roles import role_of, role_said
from handrail.slots.readings import Found, Reading, Rejected, Span, Unplaced, inside, overlap

Settle = Callable[[Finder, Mention], Reading]


def place(context: Context, settle: Settle) -> list[Reading]:
    """`settle` validates a mention once it has its slot."""
    offered, rejected = candidates(context)
    offered = [one for one in offered if not any(_swallows(other, one) for other in offered)]
    offered.sort(key=lambda one: (-round(one.score, 2), one.span))
    chosen, readings = _choose(offered, settle)
    taken = [one.span for one in chosen] + [reading.span for reading in readings]
    spare = [one for one in offered if not any(overlap(one.span, span) for span in taken)]
    for one in chosen:
        others = [span for span in taken if span != one.span]
        mention = accounted(context, one.kind, _contenders(context, one, spare), others)
        readings += [settle(one.kind, mention)] if mention else []
    heard = [one for one in chosen if one.mention.fit]
    for one in rejected:
        if not any(one.kind.name in _slots(r) or overlap(one.span, r.span) for r in readings):
            readings.append(Rejected(one.kind.name, one.span))
    readings = _with_remainder(context, readings, [*rejected, *heard], settle)
    return sorted(readings, key=lambda reading: reading.span)


def _choose(pool: list[Candidate], settle: Settle) -> tuple[list[Candidate], list[Reading]]:
    """Takes the best candidate until none is left, setting aside those that tie."""
    chosen: list[Candidate] = []
    unplaced: list[Reading] = []
    while pool:
        tied = _tied(pool[0], pool)
        settled = [(one, settle(one.kind, one.mention)) for one in tied] if tied[1:] else []
        valid = [(one, reading) for one, reading in settled if isinstance(reading, Found)]
        winners = [one for one, _ in valid] or tied[:1]
        span, kinds = winners[0].span, {one.kind for one in winners}
        if len(valid) > 1:
            slots = tuple(found.slot for _, found in valid)
            unplaced.append(Unplaced(slots, tuple(found.value for _, found in valid), span))
        else:
            chosen.append(winners[0])
        pool = [one for one in pool if one.kind not in kinds and not overlap(one.span, span)]
    return chosen, unplaced


def _slots(reading: Reading) -> tuple[str, ...]:
    return reading.slots if isinstance(reading, Unplaced) else (reading.slot,)


def _swallows(outer: Candidate, inner: Candidate) -> bool:
    """An option "Ruby Tuesday" leaves no Tuesday for a date, and no name for a text."""
    if not outer.mention.values or not inside(inner.span, outer.span):
        return False
    if outer.span == inner.span:
        is_guess = inner.kind.shapeless and inner.mention.fit < Fit.CLEAR
        return is_guess and not outer.kind.shapeless and outer.mention.fit >= Fit.CLEAR
    return outer.mention.fit >= min(inner.mention.fit, Fit.CLEAR)


def _tied(best: Candidate, pool: list[Candidate]) -> list[Candidate]:
    """The slots that fit a span equally, unless there is a value for each, which go in order."""
    tied = [one for one in pool if overlap(one.span, best.span) and best.score - one.score < TIE]
    tied = list({one.kind: one for one in reversed(tied)}.values())[::-1]
    kinds = {one.kind for one in tied}
    spans = {
        one.span
        for one in pool
        if one.kind in kinds and one.mention.fit and abs(best.score - one.score) < CLOSE
    }
    return [best] if len(spans) >= len(tied) else tied


def _contenders(context: Context, chosen: Candidate, spare: list[Candidate]) -> list[Mention]:
    """With the other mentions of its slot that went nowhere."""
    found, role = [chosen.mention], role_of(context, chosen.kind)
    for one in spare:
        is_outranked = chosen.mention.fit >= Fit.NAMED > one.mention.fit
        is_outranked = is_outranked and context.setting.asking != chosen.kind.name
        is_close = chosen.score - one.score < CLOSE or (context.is_wary and not is_outranked)
        is_apart = not any(overlap(one.span, mention.span) for mention in found)
        is_pronoun = context.message.said(one.span).lower() == "one" and chosen.mention.fit
        is_other_end = role and role_said(context.message, one.span) not in (None, role)
        is_other_end = is_other_end and _are_ends(context, chosen.span, one.span)
        if one.kind is chosen.kind and is_close and is_apart and not (is_pronoun or is_other_end):
            found.append(one.mention)
    return found


def _are_ends(context: Context, one: Span, other: Span) -> bool:
    gap = context.message.between(*sorted((one, other)))
    return len([word for word in gap if word != "the"]) == 1


def _with_remainder(
    context: Context, readings: list[Reading], passed: list[Candidate], settle: Settle
) -> list[Reading]:
    """Gives an asked slot with no shape of its own what the others left."""
    asked = next((kind for kind in context.among if kind.name == context.setting.asking), None)
    if asked is None or any(asked.name in _slots(reading) for reading in readings):
        return readings
    taken = [reading.span for reading in readings] + [one.span for one in passed]
    if any(one.kind is asked and one.mention.fit for one in passed) and context.is_wary:
        return readings
    if not (mention := asked.remainder(context, taken)):
        return readings
    kept = [reading for reading in readings if not overlap(reading.span, mention.span)]
    if not mention.values and len(kept) < len(readings):
        return readings
    if asked.slot.type == "name" or asked.is_entity:
        mention = accounted(context, asked, [mention], [reading.span for reading in kept])
    return [*kept, settle(asked, mention)] if mention else readings
