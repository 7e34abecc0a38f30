"""The three prompts: to read a message, to answer a question, and to converse in an open state.

What is constant comes first, for a server's cache.
"""

from collections.abc import Mapping, Sequence

from babel import Locale

from handrail.language import packs
from handrail.machine.effects import View
from handrail.tools.tool import Tool
from handrail.understanding.intents import Intents
from handrail.understanding.model import Prompt
from handrail.understanding.prompts import instructions, sections
from handrail.understanding.prompts.budget import Section, fitted, fixed
from handrail.understanding.situation import Situation
from retrieval import Excerpt

_FEW_FLOWS = 8


def _name(code: str) -> str:
    return str(Locale.parse(packs.base(code)).english_name)


def read(
    situation: Situation, intents: Intents, text: str, notes: Sequence[Excerpt] = ()
) -> Prompt:
    blueprint = situation.blueprint
    flows, spoken = blueprint.startable, blueprint.definition.spoken
    ranked = [m.flow for m in intents.rank(text, len(flows))] if len(flows) > _FEW_FLOWS else flows
    likeliest = sorted(ranked, key=lambda flow: flow != situation.flow)
    system = [
        fixed(instructions.READ.replace("{language}", _name(spoken[0]))),
        sections.flows(situation, likeliest),
        sections.slots(situation, likeliest),
        *sections.fixed_options(situation),
    ]
    user = [
        sections.excerpts(situation.look_up(text).excerpts),
        sections.internal(notes),
        sections.results(situation, situation.among),
        *sections.loaded_options(situation),
        *sections.conversation(situation, text),
        sections.held(situation),
        sections.today(situation),
        sections.standing(situation),
        sections.message(text),
    ]
    return fitted(system, user, text, situation.budget)


def facts(situation: Situation, question: str) -> list[object]:
    """What an answer may rest on, beside the excerpts."""
    secrets, view = situation.blueprint.secrets, View.of(situation.snapshot)
    slots = situation.blueprint.slots
    held = {slot: value for slot, value in view.slots.items() if slot not in secrets}
    options = [label for s in situation.among for label in slots.options(s, situation.setting)]
    found = [held, options, *([each.arguments, each.fields] for each in situation.results())]
    found += [f"{note.at:%Y-%m-%d} {note.text}" for note in situation.recall(question)]
    return [each for each in found if each]


def _grounds(situation: Situation, excerpts: Sequence[Excerpt], about: str) -> list[Section]:
    # An agent that names no languages is answered in whichever the customer writes.
    is_listed = bool(situation.blueprint.definition.languages)
    language = _name(situation.language.code) if is_listed else "the customer's language"
    return [
        sections.excerpts(excerpts),
        sections.results(situation),
        *sections.conversation(situation, about),
        sections.held(situation),
        sections.today(situation, days=0),
        fixed(f"Answer in {language}."),
    ]


def answer(situation: Situation, excerpts: Sequence[Excerpt], question: str, text: str) -> Prompt:
    user = [
        *sections.fixed_options(situation, situation.among),
        *_grounds(situation, excerpts, question),
        sections.message(text),
        *([sections.message(question, "The question in it")] if question != text else []),
    ]
    return fitted([fixed(instructions.ANSWER)], user, question, situation.budget)


def converse(
    situation: Situation,
    excerpts: Sequence[Excerpt],
    text: str | None,
    goal: str,
    tools: Mapping[Tool, Sequence[str]],
    exits: Sequence[str],
    notes: Sequence[Excerpt] = (),
) -> Prompt:
    assert situation.node is not None
    listed = [
        f"{tool.name}: {tool.description}" + f" You may choose: {', '.join(free)}." * bool(free)
        for tool, free in tools.items()
    ]
    free = list(dict.fromkeys(slot for slots in tools.values() for slot in slots))
    system = [
        fixed(instructions.CONVERSE, f"Goal: {goal}"),
        fixed(*listed, title="Tools"),
        fixed(*(f"{event}: {situation.node.exits[event][0]}" for event in exits), title="Exits"),
        *sections.fixed_options(situation, free),
    ]
    user = [
        *sections.loaded_options(situation, free),
        sections.internal(notes),
        *_grounds(situation, excerpts, text or goal),
        sections.message(text) if text else fixed("The customer is waiting for you to begin."),
    ]
    return fitted(system, user, text or goal, situation.budget)
