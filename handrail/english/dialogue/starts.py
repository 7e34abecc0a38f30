"""Turns requests into commands, each with the values that go with it."""

from collections.abc import Sequence
from dataclasses import replace

from handrail.english import thresholds
from handrail.english.dialogue import changes, entries, fits, questions, requests
from handrail.english.dialogue.clauses import Clause, Label
from handrail.english.dialogue.requests import Request
from handrail.english.dialogue.utterance import Taken, Utterance
from handrail.english.tokens import singular
from handrail.machine.commands import Act, Command, Start
from handrail.slots import Span
from handrail.slots.readings import overlap
from handrail.understanding import clarifying, repairs, values
from handrail.understanding.words import blank, leftover, words


def find(message: Utterance, moves: Sequence[Command]) -> tuple[Taken, Command | None]:
    """The flows that start, and the question to put about one that only may be meant."""
    situation, language = message.situation, message.language
    if changes.corrects_a_waiting_flow(message):
        return Taken(), None
    if again := _again(message) or _follow_up(message):
        return Taken(again, [(0, len(message.text))]), None
    # After "I changed my mind", words about the flow under way correct it.
    is_dropped = Act.CANCEL in moves and not language.has(message.whole, "second_thoughts")
    current = situation.flow if situation.active and not is_dropped else None
    found = requests.find(message)
    # Each request also owns what follows it. What comes before all of them may be an answer.
    edges = [*(request.span[0] for request in found), len(message.text)]
    edges[0] = edges[0] if situation.active else 0
    commands, spans, seen, verb = list[Command](), list[Span](), {current}, ""
    for request, start, end in zip(found, edges, edges[1:], strict=False):
        if not requests.is_new(message, request, current):
            continue
        apart = [c.span for c in message.clauses if _stands_apart(message, request, c)]
        said = blank(message.text, [*apart, (0, start), (end, len(message.text))])
        another = request.flows[0] in seen
        # "Send 50 to Alice and 20 to Bob" says its verb once.
        lead = f"{verb} " if another and language.has(verb, "value_paying") else ""
        own = _commands(message, request, said.strip(), lead, another)
        if not request.is_sure:
            return Taken(), own[0]
        commands += own
        spans += [(at, at + 1) for at, character in enumerate(said) if character != " "]
        verb = verb or " ".join(leftover(language, message.text[slice(*request.span)])[:1])
        seen.add(request.flows[0])
    return Taken(commands, spans), None


def _stands_apart(message: Utterance, request: Request, clause: Clause) -> bool:
    """A side question, or a wish for something else: "…and order me a pizza"."""
    situation, flow, text = message.situation, request.flows[0], clause.text.strip()
    is_core = overlap(clause.span, request.span)
    if is_core and sum(overlap(c.span, request.span) for c in message.clauses) == 1:
        return False
    if clause.chance(Label.QUESTION) >= thresholds.LIKELY:
        return not is_core or questions.has_answer(message, text)
    if clause.is_asked and clause.span[0] >= request.span[1]:
        return not values.read_opening(situation, flow, text)
    if clause.label is Label.INQUIRY and not is_core:
        return situation.active
    is_added = words(message.text[: clause.span[0]])[-1:] in (["and"], ["then"], ["also"])
    if not is_added or clause.chance(Label.REQUEST) < thresholds.SURE:
        return False
    ranked = fits.rank(message.intents, text)
    is_near = any(m.flow == flow and m.confidence >= thresholds.OUTSIDE_FLOWS for m in ranked)
    refers_back = not {"it", "them", "that", "one"}.isdisjoint(words(text))
    return not (is_near or refers_back or values.read_opening(situation, flow, text))


def _commands(
    message: Utterance, request: Request, said: str, lead: str, another: bool
) -> list[Command]:
    situation, choices, others = message.situation, [], list[Command]()
    for flow in request.flows:
        readings = values.read_opening(situation, flow, lead + said)
        start, *others = values.start(situation, flow, readings, said, another)
        is_other = situation.active and flow != situation.flow and isinstance(start, Start)
        if is_other and repairs.is_instead(message.language, message.whole, message.flow_words):
            assert isinstance(start, Start)
            start = replace(start, instead=True, request=entries.spelled_out(message, start))
        choices.append((situation.wording.flow(flow), start))
    if request.is_sure and len(choices) == 1:
        return [choices[0][1], *others]
    sentence = "which_flow" if request.is_sure else "near_flow"
    return [clarifying.ask(situation, sentence, choices, None)]


def _again(message: Utterance) -> list[Command]:
    """ "Same again, but for Saturday"."""
    situation = message.situation
    # A lone "again" asks to hear the reply, unless a change comes with it.
    is_changed = not situation.active and message.labelled(Label.CORRECTION, Label.ANSWER)
    labels = (Label.AGAIN, Label.REPEAT) if is_changed else (Label.AGAIN,)
    if not any(clause.chance(*labels) >= thresholds.LIKELY for clause in message.clauses):
        return []
    # In a story, "same as last time" only goes with the request.
    is_story = fits.is_story(message.text) or any(
        c.chance(Label.REQUEST, Label.INQUIRY) >= thresholds.SURE for c in message.clauses
    )
    last = values.last_request(situation)
    if last is None or is_story or message.intents.verbatim(message.text):
        return []
    setting = replace(values.opening_setting(situation), values=last.values)
    readings = message.slots.read(message.text, situation.blueprint.askable(last.flow), setting)
    return values.again(situation, readings, message.whole)


def _follow_up(message: Utterance) -> list[Command]:
    """After "where is my backpack?", "and the lamp?" asks the same of another of their things."""
    situation, language, flow = message.situation, message.language, message.situation.last_flow
    opening = language.pattern("following_up").match(message.text.strip())
    if situation.active or flow not in situation.blueprint.startable or not opening:
        return []
    rest = message.text.strip()[opening.end() :]
    if len(message.clauses) > 1 or message.clauses[0].label in (Label.REQUEST, Label.INQUIRY):
        return []
    readings = values.read_opening(situation, str(flow), rest)
    named = {*map(singular, leftover(language, blank(rest, (each.span for each in readings))))}
    returned = " ".join(str(list(each.fields.values())) for each in situation.results())
    has_records = not {*situation.blueprint.askable(str(flow))}.isdisjoint(
        situation.blueprint.dynamic_slots
    )
    is_theirs = has_records and named <= {*map(singular, words(returned))}
    if not (is_theirs if named else readings):
        return []
    return values.start(situation, str(flow), readings, message.text, another=False)
