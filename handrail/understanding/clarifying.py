"""Asks which of a few commands was meant."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from handrail.machine.commands import Act, Clarify, ClearSlot, Command, SetSlot, SmallTalk, Start
from handrail.machine.effects import View
from handrail.slots import Setting
from handrail.understanding.situation import Situation

_KINDS: dict[str, type[SetSlot | ClearSlot | Start]] = {
    "set": SetSlot,
    "clear": ClearSlot,
    "start": Start,
}
"""By the names under which they are stored."""
_PERSON = "person"


def the_slot(situation: Situation, slot: str) -> str:
    return situation.wording.sentence("the_slot", slot=situation.blueprint.slots.called(slot))


def ask(
    situation: Situation, sentence: str, choices: Sequence[tuple[str, Command]], slot: str | None
) -> Clarify:
    labels = situation.scene.listed((label for label, _ in choices), either=True)
    names: dict[type, str] = {kind: name for name, kind in _KINDS.items()}
    stored = [
        [label, _PERSON, {}] if meant is Act.PERSON else [label, names[type(meant)], vars(meant)]
        for label, meant in choices
    ]
    setting = shortlisted(situation, [command for _, command in choices])
    listing = situation.blueprint.slots.listing(str(setting.asking), setting) if setting else ""
    if "\n" in listing:
        listing = f"{situation.wording.sentence('hint_which')}\n{listing}"
    return Clarify(listing or situation.wording.sentence(sentence, choices=labels), slot, stored)


def offer_a_person(situation: Situation, sentence: str) -> Clarify:
    choice = situation.wording.sentence("a_person"), Act.PERSON
    # The question behind the offer stays open, so that a PIN typed next is still known for one.
    return ask(situation, sentence, [choice], situation.snapshot.asking)


def which_value(situation: Situation, slot: str, values: Sequence[Any]) -> Clarify:
    view = View.of(situation.snapshot)
    shown = [(situation.scene.show(slot, value, view), SetSlot(slot, value)) for value in values]
    return ask(situation, "which_value", shown, slot)


def shortlisted(situation: Situation, commands: Sequence[Command]) -> Setting | None:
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
    return [
        (label, Act.PERSON if kind == _PERSON else _KINDS[kind](**fields))
        for label, kind, fields in stored
    ]


def declined(situation: Situation) -> Command:
    """A no to the offer of a flow or a person. It is no answer to the question behind it."""
    return SmallTalk("chat") if situation.active else Act.DENY
