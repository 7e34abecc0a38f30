"""The answers that a customer can press. An id is good for one asking of one question."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from handrail.definition.blueprint import digest
from handrail.errors import InputError
from handrail.machine.commands import Act, ClearSlot, Command, SetSlot, Start
from handrail.machine.effects import View
from handrail.machine.snapshot import Phase, Snapshot
from handrail.runtime.thread import Thread
from handrail.understanding import clarifying, values
from handrail.understanding.situation import Situation


@dataclass(frozen=True)
class Choice:
    label: str
    value: Any
    command: Command


@dataclass(frozen=True)
class Pressed:
    text: str
    """What stands for it in the transcript."""
    command: Command


def _offered(situation: Situation) -> list[Choice]:
    snapshot, slots, slot = situation.snapshot, situation.blueprint.slots, situation.snapshot.asking
    if snapshot.handoff is not None:
        return []
    yes, no = (_capital(situation.wording.sentence(name)) for name in ("shown_yes", "shown_no"))
    if meanings := clarifying.offered(situation):
        choices = [Choice(_capital(label), _value(meant), meant) for label, meant in meanings]
        is_offer = len(choices) == 1 and not isinstance(choices[0].command, SetSlot)
        return (
            [*choices, Choice(no, False, clarifying.declined(situation))] if is_offer else choices
        )
    if slot is None:
        is_asked = snapshot.retreat or (snapshot.run and snapshot.run.phase is Phase.ASK)
        asks = is_asked and situation.confirming and not snapshot.clarifying
        return [Choice(yes, True, Act.AFFIRM), Choice(no, False, Act.DENY)] if asks else []
    if situation.asked_type == "list":
        return [Choice(yes, True, Act.AFFIRM), Choice(no, False, Act.DENY)]
    answers: Sequence[tuple[str, Any]] = ()
    if situation.asked_type == "boolean":
        answers = [(yes, True), (no, False)]
    elif situation.asked_type == "choice":
        answers = [(entry.label, entry.value) for entry in slots.entries(slot, situation.setting)]
    else:
        setting = situation.setting
        answers = [(slots.show(slot, value, setting), value) for value in setting.suggested]
    is_open = slot not in situation.blueprint.secrets
    return [Choice(label, value, SetSlot(slot, value)) for label, value in answers if is_open]


def _capital(label: str) -> str:
    return label[:1].upper() + label[1:]


def _value(command: Command) -> Any:
    if isinstance(command, Act):
        return command.value
    assert isinstance(command, SetSlot | ClearSlot | Start)
    if isinstance(command, SetSlot):
        return command.value
    return command.slot if isinstance(command, ClearSlot) else command.flow


def _question(snapshot: Snapshot, offered: Sequence[Choice]) -> str:
    run, retreat = snapshot.run, snapshot.retreat
    place = run and [run.id, run.frames, View.of(snapshot).slots]
    wish = retreat and [retreat.goal, retreat.values, retreat.cleared]
    return digest([place, wish, [choice.command for choice in offered]], in_order=False)


def offer(situation: Situation, thread: Thread, has_moved: bool) -> list[dict[str, Any]]:
    """A question that is only put again, as after an aside, keeps its ids."""
    offered = _offered(situation)
    question = _question(thread.snapshot, offered) if offered else ""
    if has_moved or question != thread.offer[0]:
        thread.offer = (question, secrets.token_hex(6) if offered else "")
    return [
        {"id": f"{thread.offer[1]}-{number}", "label": choice.label, "value": choice.value}
        for number, choice in enumerate(offered, 1)
    ]


def press(situation: Situation, thread: Thread, ids: Sequence[str]) -> Pressed:
    offered, (question, token) = _offered(situation), thread.offer
    by_id = {f"{token}-{number}": choice for number, choice in enumerate(offered, 1)}
    if not by_id.keys() >= set(ids) or question != _question(thread.snapshot, offered):
        return Pressed(situation.wording.sentence("stale_press"), Act.STALE)
    chosen = [by_id[name] for name in dict.fromkeys(ids)]
    text, command = ", ".join(choice.label for choice in chosen), chosen[0].command
    is_answer = isinstance(command, SetSlot) and not clarifying.offered(situation)
    slot = str(thread.snapshot.asking)
    takes_many = is_answer and situation.blueprint.definition.slots[slot].many
    if len(chosen) > 1 and not takes_many:
        raise InputError(f"This question takes one choice, not {len(chosen)}.")
    if is_answer:
        value = [choice.value for choice in chosen] if takes_many else chosen[0].value
        reading = situation.blueprint.slots.check(slot, value, situation.setting)
        command = values.command(situation, reading)
    return Pressed(text, command)
