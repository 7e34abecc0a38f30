"""Finds the flows that a message asks for, as opposed to questions about them."""

from collections.abc import Sequence
from dataclasses import dataclass

from handrail.slots import Found
from handrail.understanding import clauses, values
from handrail.understanding.clauses import Clause, Mood, Span
from handrail.understanding.intents import Intents, Match
from handrail.understanding.situation import Situation

# Thresholds on `Match.confidence`.
_OUTSIDE_FLOWS = 0.49
_WITHIN_A_FLOW = 0.68
_ONE_OF_SEVERAL = 0.72
_OVER_FREE_TEXT = 1.0
_UNANSWERED_QUESTION = 0.75
_PER_VALUE = 0.12
# By how much a flow must beat the manuals' answer, where both fit.
_OVER_AN_ANSWER = {
    Mood.STATEMENT: -0.05,
    Mood.REQUEST: 0.05,
    Mood.PROPOSAL: 0.3,
    Mood.QUESTION: 0.25,
}
_MAX_PARTS = 8


@dataclass(frozen=True)
class Request:
    flow: str
    span: Span
    """The part of the message whose values are this flow's."""
    confidence: float
    rival: str | None = None
    """A flow that fits just as well."""
    core: Span = (0, 0)
    """The words that ask for it."""


def _threshold(situation: Situation) -> float:
    if situation.asked_type == "text":
        return _OVER_FREE_TEXT
    return _WITHIN_A_FLOW if situation.active else _OUTSIDE_FLOWS


def _judge(
    situation: Situation, intents: Intents, text: str, span: Span, mood: Mood, least: float
) -> Request | None:
    said = text[slice(*span)].strip()
    ranked = intents.rank(said) if clauses.words(said) else []
    if not ranked or ranked[0].confidence < least - 2 * _PER_VALUE:
        return None
    best, language = ranked[0], situation.language
    found = [r for r in values.read_opening(situation, best.flow, said) if isinstance(r, Found)]
    evidence = sum(len(r.value) if isinstance(r.value, dict) else 1 for r in found)
    confidence = best.confidence
    if not situation.active and mood is not Mood.QUESTION:
        confidence += _PER_VALUE * min(evidence, 2)
    if confidence < least:
        return None
    if situation.blueprint.definition.knowledge and confidence < 1.3:
        answer = situation.look_up(said).confidence
        unlike = mood is Mood.QUESTION and clauses.mood(language, best.example) is not Mood.QUESTION
        if unlike and (answer or confidence < _UNANSWERED_QUESTION):
            return None
        if answer and confidence < answer + _OVER_AN_ANSWER[mood]:
            return None
    return Request(best.flow, span, confidence, _rival(situation, ranked))


def _rival(situation: Situation, ranked: Sequence[Match]) -> str | None:
    # Among many flows there is always a close second, and asking each time would be a nuisance.
    margin = min(0.15, 0.6 / len(situation.blueprint.startable))
    close = len(ranked) > 1 and ranked[0].score - ranked[1].score < margin
    return ranked[1].flow if close and ranked[1].confidence >= _OUTSIDE_FLOWS else None


def find(
    situation: Situation, intents: Intents, text: str, found: Sequence[Clause]
) -> list[Request]:
    """`text` has all that is already understood blanked out."""
    if not found:
        return []
    least = _threshold(situation)
    pieces = [(span, c) for c in found for span in clauses.parts(text, c)][:_MAX_PARTS]
    if len(pieces) > 1:
        high = max(least, _ONE_OF_SEVERAL)
        moods = (clauses.mood(situation.language, text[slice(*span)]) for span, _ in pieces)
        judged = [
            _judge(situation, intents, text, span, mood, high)
            for (span, _), mood in zip(pieces, moods, strict=True)
        ]
        several = _distinct(situation, text, [request for request in judged if request])
        if len(several) > 1 or (several and situation.active):
            return _extended(situation, several, found)
    whole = (found[0].span[0], found[-1].span[1])
    options = [_judge(situation, intents, text, c.span, c.mood, least) for c in found[:_MAX_PARTS]]
    if len(found) > 1 and len({clause.mood is Mood.QUESTION for clause in found}) == 1:
        options.append(_judge(situation, intents, text, whole, found[-1].mood, least))
    best = max(filter(None, options), key=lambda request: request.confidence, default=None)
    return _extended(situation, [best], found) if best else []


def _distinct(situation: Situation, text: str, requests: Sequence[Request]) -> list[Request]:
    """One flow is asked for twice only where each mention gives it a value of its own."""
    kept: list[Request] = []
    for request in requests:
        same = [other for other in kept if other.flow == request.flow]
        if not same or _slots(situation, text, same[-1]) & _slots(situation, text, request):
            kept.append(request)
    return kept


def _slots(situation: Situation, text: str, request: Request) -> set[str]:
    readings = values.read_opening(situation, request.flow, text[slice(*request.span)])
    return {
        r.slot for r in readings if isinstance(r, Found) and not isinstance(r.value, dict | list)
    }


def _extended(
    situation: Situation, requests: Sequence[Request], found: Sequence[Clause]
) -> list[Request]:
    """Each request also owns what follows it, up to the next one. What comes before all of them
    is an answer, if a question is pending.
    """
    starts = [request.span[0] for request in requests]
    ends = [*starts[1:], found[-1].span[1]]
    starts[0] = starts[0] if situation.active else 0
    return [
        Request(request.flow, (first, end), request.confidence, request.rival, request.span)
        for request, first, end in zip(requests, starts, ends, strict=True)
    ]
