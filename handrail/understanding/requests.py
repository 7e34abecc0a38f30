"""Finds the flows that a message asks for, as opposed to questions about them."""

from collections.abc import Sequence
from dataclasses import dataclass

from handrail.language import Language
from handrail.slots import Found, Span
from handrail.understanding import clauses, options, values
from handrail.understanding.clauses import Clause, Mood
from handrail.understanding.intents import Intents, Match
from handrail.understanding.own_words import wording_fits
from handrail.understanding.situation import Situation

# Thresholds on `Match.confidence`.
_OUTSIDE_FLOWS = 0.49
_WITHIN_A_FLOW = 0.68
_ONE_OF_SEVERAL = 0.72
_OVER_FREE_TEXT = _OVER_A_SIDE_QUESTION = 1.0
_LIKE_AN_EXAMPLE, _CERTAIN = 1.1, 1.3
_UNANSWERED_QUESTION = 0.75
_STILL_FITS = 0.4
_PER_VALUE = 0.12
# By how much a flow must beat the manuals' answer, where both fit.
_OVER_AN_ANSWER = {
    Mood.STATEMENT: -0.05,
    Mood.REQUEST: 0.05,
    Mood.PROPOSAL: 0.3,
    Mood.QUESTION: 0.25,
}
_MAX_PARTS, _FEW_FLOWS = 8, 30
_BETWEEN_LIKE_FLOWS = 0.25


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
    best, confidence = ranked[0], ranked[0].confidence
    if (not situation.active or situation.asked_type == "text") and mood is not Mood.QUESTION:
        found = values.found(values.read_opening(situation, best.flow, said))
        given = [v for s, v in found.items() if not (situation.active and s in situation.among)]
        confidence += _PER_VALUE * min(sum(len(v) if isinstance(v, dict) else 1 for v in given), 2)
    if confidence < least or _is_opposite(situation, best.flow, said):
        return None
    if _is_about_it(situation, best, said, mood, confidence) or _answers(situation, ranked, said):
        return None
    return Request(best.flow, span, confidence, _rival(situation, intents, ranked))


def _is_opposite(situation: Situation, flow: str, said: str) -> bool:
    """To an encoder, "cancel my order" and "I don't want to order" are much like an order."""
    language, body = situation.language, situation.blueprint.definition.flows[flow]
    own = " . ".join([flow.replace("_", " "), body.description or "", *body.examples])
    opening = clauses.body(language, said)
    verb = " ".join(clauses.leftover(language, opening)[:1])
    if language.has(verb, "reversing"):
        return not language.has(own, "reversing", "cancel")
    refusal = language.pattern("refusing").search(opening, 0, 25)
    is_all = len(clauses.parts(language, opening, (0, len(opening)))) == 1
    return bool(refusal) and is_all and not language.has(own, "reversing", "negations")


def _is_about_it(
    situation: Situation, best: Match, said: str, mood: Mood, confidence: float
) -> bool:
    """Whether the words ask about a flow's subject, and not for the flow."""
    language = situation.language
    unlike = mood is Mood.QUESTION and clauses.mood(language, best.example) is not Mood.QUESTION
    is_aside = unlike or clauses.asks_for_details(language, said)
    if is_aside and situation.active and confidence < _OVER_A_SIDE_QUESTION:
        return True
    asking = situation.snapshot.asking
    is_story = asking is not None and situation.blueprint.slots.is_prose(asking)
    if is_story and mood is Mood.STATEMENT and not language.has(said, "wanting"):
        return confidence < _CERTAIN
    if not situation.blueprint.definition.knowledge or confidence >= _CERTAIN:
        return False
    answer = situation.look_up(said).confidence
    if unlike and (answer or confidence < _UNANSWERED_QUESTION):
        return True
    return bool(answer) and confidence < answer + _OVER_AN_ANSWER[mood]


def _answers(situation: Situation, ranked: Sequence[Match], said: str) -> bool:
    """A reply that gives what was asked for stays in its flow, though a similar one fits too."""
    asking = situation.snapshot.asking
    if asking is None or ranked[0].confidence >= _CERTAIN or situation.asks_for_words:
        return False
    if not any(m.flow == situation.flow and m.confidence >= _STILL_FITS for m in ranked):
        return False
    readings = situation.blueprint.slots.read(said, [asking], situation.setting)
    return asking in values.found([*readings, *options.by_meaning(situation, said, readings)])


def _rival(situation: Situation, intents: Intents, ranked: Sequence[Match]) -> str | None:
    # Among many flows there is always a close second, and asking each time would be a nuisance.
    count = len(situation.blueprint.startable)
    if len(ranked) < 2 or ranked[1].confidence < _OUTSIDE_FLOWS:
        return None
    margin = min(0.15, 0.6 / count) if count <= _FEW_FLOWS else 0.05 / count
    if count <= _FEW_FLOWS and intents.are_alike(ranked[0].flow, ranked[1].flow):
        margin = _BETWEEN_LIKE_FLOWS
    return ranked[1].flow if ranked[0].score - ranked[1].score < margin else None


def find(
    situation: Situation, intents: Intents, text: str, found: Sequence[Clause]
) -> list[Request]:
    """`text` has all that is already understood blanked out."""
    if not found:
        return []
    least, whole = _threshold(situation), (found[0].span[0], found[-1].span[1])
    several = _in_parts(situation, intents, text, found)
    if len(several) > 1 and not situation.active:
        # Where the whole is like none of its parts, they were never meant apart.
        best_whole = intents.rank(text[slice(*whole)].strip())[0]
        if best_whole.confidence >= least and all(r.flow != best_whole.flow for r in several):
            several = []
    if len(several) > 1 or (several and situation.active):
        return _extended(situation, several, found)
    options = [_judge(situation, intents, text, c.span, c.mood, least) for c in found[:_MAX_PARTS]]
    best = max(filter(None, options), key=lambda request: request.confidence, default=None)
    is_mixed = len({clause.mood is Mood.STATEMENT for clause in found}) > 1
    if len(found) > 1 and not (is_mixed and situation.active):
        mood = Mood.STATEMENT if found[0].mood is Mood.STATEMENT else found[-1].mood
        together = _judge(situation, intents, text, whole, mood, least)
        # One clause often explains another, but a question that stands apart wants its answer.
        is_apart = any(c.mood is Mood.QUESTION and _has_answer(situation, c) for c in found)
        if together and not is_apart and (not best or together.confidence > best.confidence - 0.2):
            best = together if not best or best.flow != together.flow else best
    best = best or (None if situation.active else _in_its_own_words(situation, text, found))
    return _extended(situation, [best], found) if best else []


def _in_its_own_words(situation: Situation, text: str, found: Sequence[Clause]) -> Request | None:
    """ "Book it" is too short for an encoder, but only one flow may have all its words."""
    language, flows = situation.language, situation.blueprint.startable
    asking = [clause for clause in found if clause.mood in (Mood.STATEMENT, Mood.REQUEST)]
    spans = [span for c in asking for span in clauses.parts(language, text, c.span)][:_MAX_PARTS]
    for span in spans if len(flows) <= _FEW_FLOWS else ():
        said = text[slice(*span)]
        fitting = [flow for flow in flows if wording_fits(situation, flow, said)]
        if len(fitting) == 1 and not _is_opposite(situation, fitting[0], said):
            return Request(fitting[0], span, _OUTSIDE_FLOWS)
    return None


def _has_answer(situation: Situation, clause: Clause) -> bool:
    return situation.look_up(clause.text.strip()).quotation is not None


def _in_parts(
    situation: Situation, intents: Intents, text: str, found: Sequence[Clause]
) -> list[Request]:
    """The requests that stand by themselves: "check my balance and send Bob 20"."""
    language, least = situation.language, max(_threshold(situation), _ONE_OF_SEVERAL)
    # In mid-flow, "get me the phone number and address" is one question.
    spans = [
        span
        for clause in found
        if not (situation.active and clauses.asks_for_details(language, clause.text))
        for span in clauses.parts(language, text, clause.span)
    ][:_MAX_PARTS]
    if len(spans) < 2:
        return []
    judged = (
        _judge(situation, intents, text, span, clauses.mood(language, text[slice(*span)]), least)
        for span in spans
    )
    asking = [r for r in judged if r and not _only_describes(language, text[slice(*r.span)], r)]
    requests = _distinct(situation, text, asking)
    if len({request.flow for request in requests}) < 2:
        return requests
    # Like flows in one breath are one request in two wordings: "I lost my card, replace it".
    first = requests[0].flow
    return [r for r in requests if r.flow == first or not intents.are_alike(first, r.flow)]


def _only_describes(language: Language, part: str, request: Request) -> bool:
    """ "…with many transfers of $10" explains a request, and is none."""
    describes = language.opens(clauses.body(language, part), "describing")
    return describes and not language.has(part, "wanting") and request.confidence < _LIKE_AN_EXAMPLE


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
