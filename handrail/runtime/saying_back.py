"""Says back the values that were inferred, unless the reply shows them anyway."""

from collections.abc import Iterable

from handrail.machine.effects import View
from handrail.machine.snapshot import Snapshot
from handrail.runtime.output import Statement
from handrail.runtime.turn import Turn


def note(turn: Turn, slot: str, view: View) -> None:
    value = turn.scene.show(slot, view.slots[slot], view)
    called = turn.scene.blueprint.slots.called(slot)
    turn.output.inferred.append(
        [slot, turn.wording.sentence("taken_value", slot=called, value=value)]
    )


def note_taken(turn: Turn, before: Snapshot, after: Snapshot, slots: Iterable[str]) -> None:
    """Of the slots whose values a reader inferred, those that the machine has accepted."""
    held = {run.id: run.slots for run in before.runs}
    for run in reversed(after.runs):
        for slot in slots:
            was = held.get(run.id, before.frozen).get(slot)
            if was is None and run.slots.get(slot) is not None:
                note(turn, slot, View.of_run(run))


def shown(turn: Turn, slots: Iterable[str]) -> None:
    """One showing stands for one value, as two requests may each have given the slot one."""
    specs = turn.scene.blueprint.definition.slots
    for slot in {each for s in slots if s in specs for each in (s, *specs[s].of)}:
        if first := next((each for each in turn.output.inferred if each[0] == slot), None):
            turn.output.inferred.remove(first)


def say(turn: Turn) -> None:
    """Just before the question, since what stands before that may have been streamed."""
    output = turn.output
    if values := [words for _, words in output.inferred]:
        taken = turn.wording.sentence("taken", values=turn.scene.listed(values))
        output.parts.insert(len(output.opening()), Statement(taken))
    output.inferred = []
