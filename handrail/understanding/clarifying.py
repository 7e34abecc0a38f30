"""Asks which of a few commands was meant, and reads the reply."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rapidfuzz import fuzz

from handrail.language import Language
from handrail.machine.commands import Clarify, ClearSlot, Command, SetSlot, Start
from handrail.machine.effects import View
from handrail.slots import Ambiguous, Found, Setting
from handrail.understanding import consent
from handrail.understanding.clauses import words
from handrail.understanding.situation import Situation

# Each is named after its word list.
_PLACES = {"first": 0, "second": 1, "third": 2, "last": -1}
_SAME_WORD = 85
_KINDS: dict[str, type[SetSlot | ClearSlot | Start]] = {
    "set": SetSlot,
    "clear": ClearSlot,
    "start": Start,
}
"""By the names under which they are stored."""


def the_slot(situation: Situation, slot: str) -> str:
    return situation.wording.sentence("the_slot", slot=situation.blueprint.slots.called(slot))


def ask(
    situation: Situation, sentence: str, choices: Sequence[tuple[str, Command]], slot: str | None
) -> Clarify:
    labels = situation.scene.listed((label for label, _ in choices), either=True)
    names: dict[type, str] = {kind: name for name, kind in _KINDS.items()}
    stored = [[label, names[type(command)], vars(command)] for label, command in choices]
    setting = _shortlisted(situation, [command for _, command in choices])
    listing = situation.blueprint.slots.listing(str(setting.asking), setting) if setting else ""
    if "\n" in listing:
        listing = f"{situation.wording.sentence('hint_which')}\n{listing}"
    return Clarify(listing or situation.wording.sentence(sentence, choices=labels), slot, stored)


def which_value(situation: Situation, slot: str, values: Sequence[Any]) -> Clarify:
    view = View.of(situation.snapshot)
    shown = [(situation.scene.show(slot, value, view), SetSlot(slot, value)) for value in values]
    return ask(situation, "which_value", shown, slot)


def _shortlisted(situation: Situation, commands: Sequence[Command]) -> Setting | None:
    """Where the commands are several options of one `choice`, a setting with just those."""
    sets = [command for command in commands if isinstance(command, SetSlot)]
    if len(sets) < max(2, len(commands)) or len({command.slot for command in sets}) > 1:
        return None
    # The lists of a `many` slot differ in their last option.
    values = [c.value[-1] if c.value and isinstance(c.value, list) else c.value for c in sets]
    slot, setting = sets[0].slot, situation.setting
    is_choice = situation.blueprint.definition.slots[slot].type == "choice"
    if not is_choice or len(set(map(str, values))) < len(values):
        return None
    is_known = all(situation.blueprint.slots.is_option(slot, value, setting) for value in values)
    return replace(setting, asking=slot, shortlist=values) if is_known else None


def offered(situation: Situation) -> list[tuple[str, Command]]:
    asked = situation.snapshot.clarifying
    # In place of choices, a question may keep the parts of a value that it asks the rest of.
    stored = asked.choices if asked and isinstance(asked.choices, list) else []
    return [(label, _KINDS[kind](**fields)) for label, kind, fields in stored]


def chosen(situation: Situation, text: str) -> Command | None:
    """The choice that a reply picks by a word that only it has, or by its position."""
    choices, language = offered(situation), situation.language
    commands = [command for _, command in choices]
    if setting := _shortlisted(situation, commands):
        if picked := _from_shortlist(situation, text, commands, setting):
            return picked
        if situation.blueprint.slots.has_records(str(setting.asking), setting):
            return None
    if not choices or language.has(text, "no"):
        return None
    if len(commands) == 1 and consent.is_plain_yes(language, text):
        return commands[0]
    hits = _by_half_of_day(situation, text, commands) or _by_slot(situation, text, commands)
    hits = hits or _by_word(language, text, [label for label, _ in choices])
    hits = hits or [
        at for name, at in _PLACES.items() if at < len(choices) and language.has(text, name)
    ]
    return commands[hits[0]] if len(hits) == 1 else None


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
            return which_value(situation, slot, [whole(value) for value in values])
    # A number that is not in this list must not pick from the longer one before it.
    is_stray = any(word.isdecimal() for word in words(text)) and slots.listing(slot, setting)
    return which_value(situation, slot, offers) if is_stray and len(words(text)) < 4 else None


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
            fuzz.ratio(word, mine) >= _SAME_WORD
            for mine in distinct
            if not language.has(mine, "filler")
            for word in said
        )
    ]
