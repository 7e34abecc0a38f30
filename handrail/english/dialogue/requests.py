"""Finds the flows that a message asks for, as opposed to questions about them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from handrail.english import thresholds
from handrail.english.dialogue import changes, fits, options, questions
from handrail.english.dialogue.clauses import Clause, Label, body, gist
from handrail.english.dialogue.utterance import Utterance
from handrail.english.tokens import stem
from handrail.slots import Found, Span
from handrail.understanding import values
from handrail.understanding.intents import Match
from handrail.understanding.words import blank, leftover, words

_WISHES = (Label.REQUEST, Label.INQUIRY)
_PARTICULARS = ("pattern", "email", "phone", "name")
_MOST_CLAUSES, _MOST_VALUES = 12, 2


@dataclass(frozen=True)
class Request:
    flows: Sequence[str]
    """More than one where they fit equally."""
    span: Span
    """The words that ask for it."""
    is_sure: bool = True


def find(message: Utterance) -> list[Request]:
    situation = message.situation
    said = [clause for clause in message.clauses if says_something(message, clause)]
    if not (said and situation.blueprint.startable):
        return []
    if flow := message.intents.verbatim(message.text):
        return [Request([flow], (0, len(message.text)))]
    # Outside a flow, one request by itself is judged with the whole, so another must be found.
    lesser = sorted(said[:_MOST_CLAUSES], key=lambda clause: clause.chance(*_WISHES))[:-1]
    if not situation.active and not any(_alone(message, clause) for clause in lesser):
        return _as_a_whole(message, said)
    found = [request for clause in said[:_MOST_CLAUSES] if (request := _alone(message, clause))]
    found = _distinct(message, found)
    return found if situation.active or len(found) > 1 else _as_a_whole(message, said)


def says_something(message: Utterance, clause: Clause) -> bool:
    """ "Thanks" and "my account is 12345678" ask for no flow, however like banking they sound."""
    situation, language, text = message.situation, message.language, clause.text
    if clause.is_listed and clause.is_small_talk:
        return False
    lists = ("yes", "no", "agreeable") if situation.confirming else ()
    if situation.active and not leftover(language, text, *lists):
        return False
    if clause.label is not Label.ANSWER:
        return True
    declared = situation.blueprint.definition.slots
    among = [name for name, slot in declared.items() if slot.type in _PARTICULARS and slot.ask]
    readings = message.readings(text, among)
    rest = leftover(language, blank(text, (each.span for each in readings)), "code_words")
    is_all = all(message.slots.named(word, among) for word in rest)
    return not (is_all and (readings or not rest))


def _with_values(message: Utterance, match: Match, text: str) -> float:
    """Values for a flow's slots are a sign that it is meant."""
    situation = message.situation
    found = values.found(values.read_opening(situation, match.flow, text))
    given = [v for slot, v in found.items() if not (situation.active and slot in situation.among)]
    count = sum(len(value) if isinstance(value, dict) else 1 for value in given)
    return match.confidence + thresholds.PER_VALUE * min(count, _MOST_VALUES)


def _alone(message: Utterance, clause: Clause) -> Request | None:
    """A clause that is a request by itself: one of several, or one in the middle of a flow."""
    situation, text = message.situation, clause.text.strip()
    is_wish = clause.chance(*_WISHES) >= thresholds.LIKELY
    is_answer = clause.label is Label.ANSWER
    # The encoder has read the gist already, to label it.
    ranked = message.intents.rank(gist(message.language, text) if is_answer else text)
    best, confidence = ranked[0], ranked[0].confidence
    if not situation.active:
        if confidence + _MOST_VALUES * thresholds.PER_VALUE < thresholds.ONE_OF_SEVERAL:
            return None
        confidence = _with_values(message, best, text)
        # A story's parts only explain its request. "…and 20 to Bob" gives values of its own.
        is_own = is_wish or (clause.label is Label.ANSWER and confidence > best.confidence)
        least = thresholds.ONE_OF_SEVERAL if is_own else thresholds.LIKE_AN_EXAMPLE
    elif situation.asked_type == "text":
        confidence = _with_values(message, best, text)
        least = thresholds.LIKE_AN_EXAMPLE if is_wish else thresholds.CERTAIN
    elif _is_on_the_question(message, clause) and not _names_its_deed(message, best.flow, text):
        is_mine = any(
            m.flow == situation.flow and m.confidence >= thresholds.STILL_FITS for m in ranked
        )
        least = thresholds.CERTAIN if is_mine or not is_wish else thresholds.WITHIN_A_FLOW
    else:
        # Asked to pick a permit, "the busking permit" names one that is not on offer.
        is_aside = clause.label is Label.QUESTION or (
            is_answer and situation.asked_type == "choice"
        )
        least = thresholds.LIKE_AN_EXAMPLE if is_aside else thresholds.WITHIN_A_FLOW
        if is_wish:
            ranked = list(fits.rank(message.intents, text))
            best, confidence = ranked[0], ranked[0].confidence
    if confidence < least or _is_opposite(message, best.flow, clause):
        return None
    if _is_for_the_manuals(message, clause):
        return None
    return Request(_rivals(message, ranked), clause.span)


def _is_on_the_question(message: Utterance, clause: Clause) -> bool:
    """Whether it gives a value, or rules one out: asked for the day, "I can't do Friday"."""
    asking, setting = message.situation.snapshot.asking, message.situation.setting
    if message.values_in(clause):
        return True
    if asking and message.slots.is_mentioned(asking, clause.text, setting):
        return True
    meant = options.by_meaning(message.situation, clause.text, [])
    return any(isinstance(reading, Found) for reading in meant)


def _names_its_deed(message: Utterance, flow: str, text: str) -> bool:
    """Asked which order to track, "cancel the lamp order" is no answer."""
    situation = message.situation
    verb, mine = (words(situation.wording.flow(str(each)))[0] for each in (flow, situation.flow))
    is_shared = not {*situation.blueprint.dynamic_slots}.isdisjoint(situation.among)
    return is_shared and verb != mine and leftover(message.language, text)[:1] == [verb]


def _as_a_whole(message: Utterance, said: Sequence[Clause]) -> list[Request]:
    """Outside a flow, a story and the request that it leads up to are judged together."""
    asides = _asides(message, said)
    kept = [c for c in said if c not in asides and not _is_for_the_manuals(message, c)]
    # What is refused says what is not wanted, unless nothing else is said.
    is_story = fits.is_story(message.text)
    wanted = [
        c
        for c in kept
        if is_story or (c.chance(Label.REFUSAL) < thresholds.LIKELY and not c.is_small_talk)
    ]
    if not (told := wanted or kept):
        return []
    dropped = [c.span for c in (said if is_story else message.clauses) if c not in told]
    text = " ".join(blank(message.text, dropped).split()).strip(" ,")
    ranked = _with_options(message, fits.rank(message.intents, text), text)
    wishes = [clause for clause in told if clause.chance(*_WISHES) >= thresholds.LIKELY]
    best, span = ranked[0], (told[0].span[0], told[-1].span[1])
    if all(_is_opposite(message, best.flow, clause) for clause in wishes or told):
        return []
    is_general = all(clause.label is Label.QUESTION for clause in told)
    is_settled = is_general or best.confidence >= thresholds.LIKE_AN_EXAMPLE
    confidence = best.confidence if is_settled else _with_values(message, best, text)
    has_manuals = is_general and message.situation.blueprint.definition.knowledge
    # What leads up to a question that the manuals answer is its background.
    is_background = len(kept) < len(said) and not (wishes or message.labelled(Label.COMPLAINT))
    if is_background and confidence < thresholds.LIKE_AN_EXAMPLE:
        return []
    is_doubtful = has_manuals or best.need < thresholds.FOREIGN
    if confidence >= (thresholds.IN_DOUBT if is_doubtful else thresholds.OUTSIDE_FLOWS):
        return [Request(_rivals(message, ranked, is_story), span)]
    if short := _in_its_own_words(message, wishes):
        return [short]
    near = thresholds.NEAR_A_QUESTION if has_manuals else thresholds.NEAR_A_FLOW
    is_near = confidence >= near and _has_few_flows(message)
    # A complaint about the waiter is near a booking, and wants a person.
    is_grievance = best.need < thresholds.LIKELY and message.labelled(Label.COMPLAINT)
    is_remark = message.situation.flow and not wishes  # on the request that is waiting
    is_asked = is_near and wanted and not (is_grievance or is_remark)
    return [Request([best.flow], span, is_sure=False)] if is_asked else []


def _asides(message: Utterance, said: Sequence[Clause]) -> list[Clause]:
    """What is asked after a request that stands by itself: "…, and have you got a terrace?"."""
    if len(said) < 2 or not said[-1].is_asked or fits.is_story(message.text):
        return []
    ranks = [message.intents.rank(gist(message.language, clause.text))[0] for clause in said]
    lead = max(range(len(said)), key=lambda at: ranks[at].confidence)
    if ranks[lead].confidence < thresholds.WITHIN_A_FLOW or said[lead].label is Label.QUESTION:
        return []
    later = (clause for clause in said[lead + 1 :] if clause.is_asked)
    return [
        c for c in later if not values.read_opening(message.situation, ranks[lead].flow, c.text)
    ]


def _with_options(message: Utterance, ranked: Sequence[fits.Fit], text: str) -> Sequence[fits.Fit]:
    """A flow's examples need not name what is on its menu: "a deshed for my lab"."""
    if not _has_few_flows(message) or ranked[0].confidence >= thresholds.LIKE_AN_EXAMPLE:
        return ranked
    blueprint, setting = message.situation.blueprint, values.opening_setting(message.situation)
    asked = Counter(slot for flow in blueprint.startable for slot in blueprint.askable(flow))

    def weighed(fit: fits.Fit) -> fits.Fit:
        own = (slot for slot in blueprint.askable(fit.flow) if asked[slot] == 1)
        menus = (slot for slot in own if isinstance(blueprint.definition.slots[slot].options, list))
        if not any(message.slots.is_mentioned(slot, text, setting) for slot in menus):
            return fit
        ranks, assures = thresholds.OWN_OPTION
        return replace(fit, score=fit.score + ranks, confidence=fit.confidence + assures)

    return sorted(map(weighed, ranked), key=lambda fit: -fit.score)


def _confidence(message: Utterance, text: str) -> float:
    return message.intents.rank(text.strip())[0].confidence


def _has_few_flows(message: Utterance) -> bool:
    """Among many flows one is always near, and asking each time would be a nuisance."""
    return len(message.situation.blueprint.startable) <= thresholds.FEW_FLOWS


def _is_for_the_manuals(message: Utterance, clause: Clause) -> bool:
    """Whether the words ask about a flow's subject, and not for the flow."""
    is_general = clause.chance(Label.QUESTION) >= thresholds.LIKELY
    if not is_general or _confidence(message, clause.text) >= thresholds.CERTAIN:
        return False
    return questions.has_answer(message, clause.text)


def _is_opposite(message: Utterance, flow: str, clause: Clause) -> bool:
    """To an encoder, "cancel my order" and "I don't want to order" are much like an order."""
    language, own = message.language, message.situation.blueprint.definition.flows[flow]
    about = " . ".join([flow.replace("_", " "), own.description or "", *own.examples])
    verb = " ".join(leftover(language, body(language, clause.text))[:1])
    if language.has(verb, "reversing"):
        return not language.has(about, "reversing", "cancel")
    is_refused = clause.label is Label.REFUSAL and language.has(clause.text, "negations")
    if not is_refused or language.has(clause.text, "reversing"):
        return is_refused
    return not language.has(about, "reversing", "negations")


def _in_its_own_words(message: Utterance, wishes: Sequence[Clause]) -> Request | None:
    """ "Book it" is too short for an encoder, but only one flow may have all its words."""
    situation, language = message.situation, message.language
    for clause in wishes if _has_few_flows(message) else ():
        said = {*map(stem, leftover(language, clause.text, "request_verbs"))}
        groups = ({*map(stem, words(entry))} for entry in language.words("request_synonyms"))
        meant = said.union(*(group for group in groups if said <= group))
        flows = [
            flow
            for flow in situation.blueprint.startable
            if len(said) == 1 and meant & {*map(stem, words(situation.wording.flow(flow)))}
        ]
        if len(flows) == 1 and not _is_opposite(message, flows[0], clause):
            return Request(flows, clause.span)
    return None


def _rivals(message: Utterance, ranked: Sequence[Match], is_story: bool = False) -> list[str]:
    """The best flow, and the next if it fits just as well."""
    best, count = ranked[0], len(message.situation.blueprint.startable)
    if len(ranked) < 2 or not (is_story or ranked[1].confidence >= thresholds.OUTSIDE_FLOWS):
        return [best.flow]
    margin = thresholds.AMONG_MANY / count
    if _has_few_flows(message):
        is_alike = message.intents.are_alike(best.flow, ranked[1].flow)
        margin = thresholds.BETWEEN_LIKE_FLOWS if is_alike else thresholds.BETWEEN_FLOWS
        margin = thresholds.BETWEEN_STORIES if is_story else margin
    return [match.flow for match in ranked[:2] if best.score - match.score < margin]


def _distinct(message: Utterance, found: Sequence[Request]) -> list[Request]:
    """One flow is asked for twice only where each mention gives it a value of its own."""

    def slots(request: Request) -> set[str]:
        text = message.text[slice(*request.span)]
        given = values.found(values.read_opening(message.situation, request.flows[0], text))
        return {slot for slot, value in given.items() if not isinstance(value, dict | list)}

    kept: list[Request] = []
    for request in found:
        flow, first = request.flows[0], found[0].flows[0]
        same = [other for other in kept if other.flows[0] == flow]
        # Like flows in one breath are one request in two wordings: "I lost my card, replace it".
        is_reworded = flow != first and message.intents.are_alike(first, flow)
        if not is_reworded and (not same or slots(same[-1]) & slots(request)):
            kept.append(request)
    return kept


def is_new(message: Utterance, request: Request, current: str | None) -> bool:
    """Talk about the flow under way, or about one of its values, starts nothing."""
    situation, flow, text = message.situation, request.flows[0], message.text[slice(*request.span)]
    is_change = situation.active and bool(changes.named(message, text))
    if flow == current:
        joint = words(message.text[: request.span[0]])[-1:]
        is_another = message.language.has(" ".join([*joint, text]), "another")
        # Where a flow holds a list, "also" adds to it and asks for no second run.
        has_list = any(isinstance(v, list | dict) for v in situation.setting.values.values())
        is_done_asking = (situation.confirming and not has_list) or situation.in_open_state
        return is_done_asking and is_another and not is_change
    if current and changes.means_this_run(message, flow, text):
        return False
    return not is_change or _confidence(message, text) >= thresholds.LIKE_AN_EXAMPLE
