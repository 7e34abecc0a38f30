"""Lists personal values in the ledger, so that exports can mask them."""

from typing import Any

from handrail.english.dialogue.reader import abridged
from handrail.machine.effects import Move, View
from handrail.runtime import ledger, privacy
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.slots import Unplaced
from handrail.understanding.situation import Situation


def note_typed(turn: Turn, situation: Situation, text: str) -> None:
    """Lists how personal values were typed, valid or not, so that exports can mask them."""
    if situation.blueprint.personal and (forms := _as_typed(situation, text)):
        turn.log(ledger.Personal(turn.state, forms))


def _as_typed(situation: Situation, text: str) -> list[str]:
    if abridged(text) != text:
        return [text]  # too long to search, so all of it counts
    blueprint, personal = situation.blueprint, situation.blueprint.personal
    among = list(dict.fromkeys([*situation.among, *personal]))
    forms = [
        text[slice(*reading.span)]
        for reading in blueprint.slots.read(text, among, situation.setting, warily=False)
        if set(reading.slots if isinstance(reading, Unplaced) else [reading.slot]) & {*personal}
    ]
    # What was not understood as the value may still be the value.
    is_attempt = len(text) < 100 and any(c.isdigit() or c == "@" for c in text)
    return forms or ([text] if is_attempt and situation.snapshot.asking in personal else [])


def _spellings(turn: Turn, slot: str, value: Any, view: View) -> list[str]:
    forms = [*privacy.strings_in(value), turn.scene.show(slot, value, view)]
    if turn.scene.blueprint.definition.slots[slot].type == "name":
        forms += [part for part in str(value).split() if len(part) > 2]
    return forms


def note_taken(turn: Turn, thread: Thread, move: Move) -> None:
    """Lists each new personal value as it is stored and as it is shown, for masking exports."""
    personal = turn.scene.blueprint.personal
    if not personal:
        return
    before = [run.slots for run in thread.snapshot.runs]
    views = [View.of_run(run) for run in move.snapshot.runs]
    views += [view for effect in move.effects if (view := getattr(effect, "view", None))]
    forms = {
        form
        for view in views
        for slot in personal
        if (value := view.slots.get(slot)) is not None and not isinstance(value, bool)
        if not any(slots.get(slot) == value for slots in before)
        for form in _spellings(turn, slot, value, view)
    }
    if forms:
        turn.log(ledger.Personal(turn.state, sorted(forms)))
