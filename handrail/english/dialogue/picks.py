"""Reads the reply to a clarifying question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz

from handrail.english import thresholds
from handrail.english.dialogue import answers, moves
from handrail.english.dialogue.clauses import Label
from handrail.english.dialogue.utterance import Utterance
from handrail.language import Language
from handrail.machine.commands import ClearSlot, Command, SetSlot, Start
from handrail.slots import Ambiguous, Found, Setting
from handrail.understanding import clarifying, consent, repairs, values
from handrail.understanding.situation import Situation
from handrail.understanding.words import leftover, words

PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}
"""Each is named after its word list."""


def is_offer(situation: Situation) -> bool:
    """Whether the question has one choice, and so takes a yes or a no."""
    return len(clarifying.offered(situation)) == 1


def clarified(message: Utterance) -> list[Command]:
    situation, language, text = message.situation, message.language, message.text
    offered = [command for _, command in clarifying.offered(situation)]
    if not offered or any(clause.is_question for clause in message.clauses):
        return []
    if repairs.repair(language, text, ()) and not moves.names_a_slot(message, text):
        return []
    if is_offer(situation) and not isinstance(offered[0], SetSlot):
        return _yes_or_no(message, offered[0])
    match _chosen(situation, text) or _nearest_flow(message, offered):
        case None:
            return []
        case ClearSlot(slot) as picked:
            # "The day, to Friday" says more than which slot.
            readings = message.readings(text, [slot])
            return [values.command(situation, readings[0]) if readings else picked]
        case picked:
            return [_with_more(message, picked)]


def _yes_or_no(message: Utterance, offered: Command) -> list[Command]:
    """To the offer of a flow or of a person. Neither writes, so no consent is at stake."""
    language, text, first = message.language, message.text, message.clauses[:1]
    if answers.refuses(language, [text]):
        is_all = not leftover(language, text, "no", "goodbye", "thanks", "agreeable")
        return [clarifying.declined(message.situation)] if is_all else []
    agrees = any(
        consent.is_plain_yes(language, clause.text)
        or clause.chance(Label.AGREEMENT) >= thresholds.SURE
        for clause in first
    )
    is_yes = agrees or language.opens(text.strip(), "firm_yes") or words(text) == ["please"]
    return [_with_more(message, offered)] if is_yes or consent.is_plain_yes(language, text) else []


def _with_more(message: Utterance, picked: Command) -> Command:
    if not isinstance(picked, Start):
        return picked
    more = values.found(values.read_opening(message.situation, picked.flow, message.text))
    return replace(picked, values=picked.values | more)


def _nearest_flow(message: Utterance, offered: Sequence[Command]) -> Command | None:
    flows = {command.flow: command for command in offered if isinstance(command, Start)}
    ranked = message.intents.rank(message.text) if flows else []
    is_near = ranked and ranked[0].confidence >= thresholds.OUTSIDE_FLOWS
    return flows.get(ranked[0].flow) if is_near else None


def _chosen(situation: Situation, text: str) -> Command | None:
    """The choice that a reply picks by a word that only it has, or by its position."""
    choices, language = clarifying.offered(situation), situation.language
    commands = [command for _, command in choices]
    if setting := clarifying.shortlisted(situation, commands):
        if picked := _from_shortlist(situation, text, commands, setting):
            return picked
        if situation.blueprint.slots.has_records(str(setting.asking), setting):
            return None
    if not choices or language.has(text, "no"):
        return None
    if len(commands) == 1 and consent.is_plain_yes(language, text):
        return commands[0]
    if len(commands) == 1 and _says_more(language, text, choices[0][0]):
        return None
    hits = _by_half_of_day(situation, text, commands) or _by_slot(situation, text, commands)
    hits = hits or _by_word(language, text, [label for label, _ in choices])
    hits = hits or [
        at for name, at in PLACES.items() if at < len(choices) and language.has(text, name)
    ]
    return commands[hits[0]] if len(hits) == 1 else None


def _says_more(language: Language, text: str, label: str) -> bool:
    """ "20 is too much" does not take the 20 that is offered, nor "keep the lamp" a whole list."""
    is_faulted = language.has(text, "value_objections", "negations")
    return is_faulted or bool(leftover(language, text, "yes", "agreeable", known=words(label)))


def _from_shortlist(
    situation: Situation, text: str, commands: Sequence[Command], setting: Setting
) -> Command | None:
    """Numbers, places and descriptions count among the options that were offered."""
    slot, slots = str(setting.asking), situation.blueprint.slots
    offers = [command.value for command in commands if isinstance(command, SetSlot)]

    def whole(value: Any) -> Any:
        return list(dict.fromkeys([*offers[0][:-1], *value])) if isinstance(value, list) else value

    match slots.read(text, [slot], setting):
        case [Found(_, value)]:
            return SetSlot(slot, whole(value))
        case [Ambiguous(_, values)]:
            return clarifying.which_value(situation, slot, [whole(value) for value in values])
    # A number that is not in this list must not pick from the longer one before it.
    is_stray = any(word.isdecimal() for word in words(text)) and slots.listing(slot, setting)
    return (
        clarifying.which_value(situation, slot, offers)
        if is_stray and len(words(text)) < 4
        else None
    )


def _by_half_of_day(situation: Situation, text: str, commands: Sequence[Command]) -> list[int]:
    # A time in full is read as any other value, since it may be neither of those offered.
    if any(map(str.isdigit, text)):
        return []
    early, late = (situation.language.has(text, name) for name in ("before_noon", "after_noon"))
    types = situation.blueprint.definition.slots
    return [
        index
        for index, command in enumerate(commands)
        if isinstance(command, SetSlot) and types[command.slot].type == "time"
        if (late if command.value >= "12:00" else early and not late)
    ]


def _by_slot(situation: Situation, text: str, commands: Sequence[Command]) -> list[int]:
    """ "People" picks the number of guests."""
    slots = [command.slot for command in commands if isinstance(command, SetSlot | ClearSlot)]
    if len(set(slots)) < len(commands):
        return []
    return [slots.index(slot) for slot in situation.blueprint.slots.named(text, slots)[:1]]


def _by_word(language: Language, text: str, labels: Sequence[str]) -> list[int]:
    said, spelled = words(text), [set(words(label)) for label in labels]
    # With a number that no choice has, the reply is a new value.
    if any(word[0].isdigit() and not any(word in s for s in spelled) for word in said):
        return []
    own = [mine.difference(*(other for other in spelled if other is not mine)) for mine in spelled]
    return [
        index
        for index, distinct in enumerate(own)
        if any(
            fuzz.ratio(word, mine) >= thresholds.SAME_WORD
            for mine in distinct
            if not language.has(mine, "filler")
            for word in said
        )
    ]
