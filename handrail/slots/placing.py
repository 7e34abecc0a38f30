"""Gives each mention to at most one slot, and each slot at most one reading."""

from collections.abc import Callable
from dataclasses import replace

from handrail.slots.candidates import Candidate, candidates
from handrail.slots.readings import Found, Reading, Rejected, Unplaced, inside, overlap
from handrail.slots.types.base import Context, Fit, Mention, SlotType

_TIE = 0.05
_CLOSE = 0.6  # a second value that scores this near the first is as likely meant

Settle = Callable[[SlotType, Mention], Reading]


def place(context: Context, settle: Settle) -> list[Reading]:
    """`settle` validates a mention once it has its slot."""
    offered, rejected = candidates(context)
    offered = [one for one in offered if not any(_swallows(other, one) for other in offered)]
    offered.sort(key=lambda one: (-round(one.score, 2), one.span))
    chosen: list[Candidate] = []
    readings: list[Reading] = []
    pool = offered
    while pool:
        best = pool[0]
        tied = _tied(best, pool)
        found = (
            [r for one in tied if isinstance(r := settle(one.kind, one.mention), Found)]
            if len(tied) > 1
            else []
        )
        if len(found) > 1:
            slots, values = tuple(one.slot for one in found), tuple(one.value for one in found)
            readings.append(Unplaced(slots, values, best.span))
            used = {one.kind for one in tied}
        else:
            best = next((one for one in tied if found and one.kind.name == found[0].slot), best)
            chosen.append(best)
            used = {best.kind}
        pool = [one for one in pool if one.kind not in used and not overlap(one.span, best.span)]
    taken = [one.span for one in chosen] + [reading.span for reading in readings]
    spare = [one for one in offered if not any(overlap(one.span, span) for span in taken)]
    readings += [settle(one.kind, _with_doubts(one, spare)) for one in chosen]
    for one in rejected:
        is_replaced = any(one.kind.name in _slots(reading) for reading in readings)
        if not is_replaced and not any(overlap(one.span, reading.span) for reading in readings):
            readings.append(Rejected(one.kind.name, one.span))
    readings = _with_remainder(context, readings, [one for one in rejected], settle)
    return sorted(readings, key=lambda reading: reading.span)


def _slots(reading: Reading) -> tuple[str, ...]:
    return reading.slots if isinstance(reading, Unplaced) else (reading.slot,)


def _swallows(outer: Candidate, inner: Candidate) -> bool:
    """ "Ruby Tuesday" as an option leaves no Tuesday for a date."""
    is_firm = bool(outer.mention.values) and outer.mention.fit >= min(inner.mention.fit, Fit.CLEAR)
    return is_firm and outer.span != inner.span and inside(inner.span, outer.span)


def _tied(best: Candidate, pool: list[Candidate]) -> list[Candidate]:
    """The slots that fit a span equally, unless there is a value for each, which go in order."""
    tied = [one for one in pool if overlap(one.span, best.span) and best.score - one.score < _TIE]
    tied = list({one.kind: one for one in reversed(tied)}.values())[::-1]
    kinds = {one.kind for one in tied}
    spans = {
        one.span
        for one in pool
        if one.kind in kinds and one.mention.fit and abs(best.score - one.score) < _CLOSE
    }
    return [best] if len(spans) >= len(tied) else tied


def _with_doubts(chosen: Candidate, spare: list[Candidate]) -> Mention:
    """Adds the other values that were offered for a slot just as clearly and went nowhere."""
    values = list(chosen.mention.values)
    for one in spare:
        if values and one.kind is chosen.kind and chosen.score - one.score < _CLOSE:
            if not any(value in values for value in one.mention.values):
                values += one.mention.values
    return replace(chosen.mention, values=tuple(values))


def _with_remainder(
    context: Context, readings: list[Reading], rejected: list[Candidate], settle: Settle
) -> list[Reading]:
    """Gives an asked slot with no shape of its own what the others left."""
    asked = next((kind for kind in context.among if kind.name == context.setting.asking), None)
    if asked is None or any(asked.name in _slots(reading) for reading in readings):
        return readings
    taken = [reading.span for reading in readings] + [one.span for one in rejected]
    if not (mention := asked.remainder(context, taken)):
        return readings
    kept = [reading for reading in readings if not overlap(reading.span, mention.span)]
    if not mention.values and len(kept) < len(readings):
        return readings
    return [*kept, settle(asked, mention)]
