"""The oracle's random agents as folders, and hostile commands that no reader stands before."""

import json

from benchmarks.oracle.vocabulary import VALUES
from handrail.checker.inputs import Event, Message, OperatorUndo, Settled, Timer
from handrail.machine.commands import (
    Act,
    Clarify,
    ClearSlot,
    DontKnow,
    InvalidValue,
    SetSlot,
    Start,
    TakeExit,
    Talk,
)
from handrail.machine.snapshot import Phase, Result


def write(plan, folder):
    (folder / "agent.yaml").write_text(json.dumps(plan.definition))
    (folder / "tools.py").write_text(
        "from benchmarks.oracle.backend import Backend, Signature\n"
        f"backend = Backend({list(plan.signatures.values())!r})\n"
        "globals().update((tool.__name__, tool) for tool in backend.tools)\n"
    )
    return folder


def _value(random, slot):
    value = random.choice(VALUES[slot])
    return f"{value}.00" if slot == "amount" else value


def _command(random, blueprint):
    slots = [name for name in VALUES if name in blueprint.definition.slots]
    slot = random.choice(slots)
    given = {name: _value(random, name) for name in random.sample(slots, 2)}
    return random.choice(
        [
            *[SetSlot(slot, _value(random, slot))] * 3,
            ClearSlot(slot),
            Start(
                random.choice(list(blueprint.definition.flows)), given, "…", random.random() < 0.5
            ),
            random.choice(list(Act)),
            random.choice([Act.AFFIRM, Act.DENY, Act.BACK, Act.UNDO, Act.CANCEL, DontKnow()]),
            random.choice([Clarify("?"), InvalidValue(slot, "No."), Talk("…"), TakeExit("leave")]),
        ]
    )


def next_input(random, machine, snapshot):
    """Helpful half of the time, so that conversations get far enough to matter."""
    blueprint, run, awaited = machine.blueprint, snapshot.run, machine.awaited(snapshot)
    if unsettled := [each for each in snapshot.runs if each.phase is Phase.UNSETTLED]:
        tool = blueprint.nodes[unsettled[0].state].tool
        return Settled(tool.name, Result(random.choice([*tool.outcomes, "error"])))
    if awaited and random.random() < 0.25:
        return (
            Timer() if snapshot.timer and random.random() < 0.2 else Event(random.choice(awaited))
        )
    if snapshot.handoff is not None:
        return Event("resume")
    if run and run.trail and random.random() < 0.03:
        return OperatorUndo(random.choice(run.trail).frames[-1])
    if random.random() < 0.45:
        return Message(tuple(_command(random, blueprint) for _ in range(random.randint(1, 3))))
    if snapshot.retreat:
        return Message((Act.AFFIRM,))
    if run is None or run.phase is Phase.WAIT:
        return Message((Start(random.choice(blueprint.startable), {}, "…"),))
    if snapshot.asking:
        return Message((SetSlot(snapshot.asking, _value(random, snapshot.asking)),))
    is_open = blueprint.nodes[run.state].kind == "open"
    return Message((TakeExit("onward", "…") if is_open else Act.AFFIRM,))
