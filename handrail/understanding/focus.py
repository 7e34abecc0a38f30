"""Which of several waiting requests a message is about."""

import re

from handrail.machine.effects import View
from handrail.machine.snapshot import Phase, Run
from handrail.understanding import quotes
from handrail.understanding.situation import Situation

_PLACES = ("first", "second", "third")
_PLACE = re.compile(rf"\b(?:the|my|our) ({'|'.join(_PLACES)}) (?:one|request)\b", re.IGNORECASE)


def named(situation: Situation, text: str) -> Run | None:
    """The one that has a value which the message names, as in "cancel the Acme payment".

    Failing that, the one that it counts to, as in "the first one".
    """
    snapshot = situation.snapshot
    if (
        snapshot.retreat
        or snapshot.clarifying
        or any(r.phase is not Phase.WAIT for r in snapshot.runs)
    ):
        return None
    shown = [names(situation, run) for run in snapshot.runs] if snapshot.runs[1:] else []
    found = [
        run
        for run, own in zip(snapshot.runs, shown, strict=False)
        if any(
            quotes.find(name, text) for name in own.difference(*(o for o in shown if o is not own))
        )
    ]
    if not found and shown and (place := _PLACE.search(text)):
        found = sorted(snapshot.runs, key=lambda run: run.id)[_PLACES.index(place[1].lower()) :][:1]
    return found[0] if len(found) == 1 else None


def names(situation: Situation, run: Run) -> set[str]:
    """A figure is as likely to be a new value. Of "Friday, March 6", "Friday" will do."""
    view, slots = View.of_run(run), situation.blueprint.definition.slots
    held = [(s, v) for s, v in run.slots.items() if v and s in slots and slots[s].type != "boolean"]
    parts = (part for s, v in held for part in situation.scene.show(s, v, view).split(", "))
    return {part for part in parts if sum(map(str.isalpha, part)) > 2}
