"""Random agents, and random hostile things to do to them."""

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

OUTCOMES = {"look": ["ok", "bad"], "pay": ["ok", "declined"], "hold": ["ok"], "ship": ["ok"]}
VALUES = {"a": [1, 2, 3], "b": [1, 2, 3], "c": ["x", "y"], "pin": ["1234"], "total": [1]}
_VERIFY = """
  verify:
    keep: KEEP
    states:
      ID: {collect: [a, pin], next: CHECK}
      CHECK: {call: auth, on: {ok: OK, bad: RETRY}}
      RETRY: {next: ID, limit: {times: 1, then: NO}}
      OK: {end: ok}
      NO: {end: bad}
"""


def _flow(random, name):
    """Mostly a line from asking to writing, with side edges that make about half of them unsafe."""
    middle = ["look", "confirm", "hold", "branch", "verify", "wait", "open", "collect"]
    kinds = [
        "collect",
        *random.sample(middle, random.randint(1, 4)),
        random.choice(["pay", "ship"]),
    ]
    kinds += random.sample(["wait", "confirm", "collect"], random.randint(0, 1))
    names = [f"S{number}" for number in range(len(kinds))]
    lines, facts, rules = [], [], []
    for number, kind in enumerate(kinds):
        onward = [*names, "END"][number + 1]
        aside = "END" if random.random() < 0.65 else random.choice(names)
        slots = ["a", "b"] if number == 0 else []
        slots = random.sample(["a", "b", "c"], random.randint(1, 2)) + slots * (
            random.random() < 0.9
        )
        body, events = {
            "collect": (f"collect: [{', '.join(dict.fromkeys(slots))}]", ["given"]),
            "confirm": (f'confirm: "{random.choice(["{a}", "Sure"])}?"', ["yes", "no"]),
            "branch": (f"branch: {random.choice(['a', 'is_large'])}", None),
            "verify": ("run: verify", ["ok", "bad"]),
            "wait": ("wait: 1h", ["approved", "timeout"]),
            "open": ("open: Talk.", ["onward", "leave"]),
        }.get(kind) or (f"call: {kind}", OUTCOMES[kind])
        events = events or (["true", "false"] if "is_large" in body else ["1", "else"])
        on = dict(zip(events, (onward, aside), strict=False))
        if random.random() < 0.15:
            on[random.choice(["cancel", "unable", "error", "unknown"])] = random.choice(names)
        extras = [
            (0.08, f"clear: [{random.choice('ab')}]"),
            (
                0.08,
                f"set: {{{random.choice('ab')}: {random.choice([2, chr(34) + '{b}' + chr(34)])}}}",
            ),
            (0.12, f"limit: {{times: {random.randint(1, 2)}, then: {aside}}}"),
        ]
        parts = [body, *(text for chance, text in extras if random.random() < chance)]
        edges = ", ".join(f"{event}: {target}" for event, target in on.items())
        lines.append(f"      {names[number]}: {{{', '.join(parts)}, on: {{{edges}}}}}")
        if kind in ("pay", "ship", "hold"):
            rules += [f"{{before: {names[number]}, require: [{fact}]}}" for fact in facts[-3:]]
        facts.append(f"{names[number]}.{events[0]}")
    states = "\n".join([*lines, "      END: {end: done}"])
    head = f"  {name}:\n    examples: [{name}]\n    rules: [{', '.join(rules)}]"
    return f"{head}\n    states:\n{states}\n"


def flows(random):
    keep = random.choice(["[]", "[ok, bad]", "[bad]"])
    bodies = [_flow(random, name) for name in ["f", "g"][: random.randint(1, 2)]]
    return "flows:" + _VERIFY.replace("KEEP", keep) + "".join(bodies)


def outcome(random, tool):
    if random.random() < 0.7:
        return tool.outcomes[0]
    return random.choice(
        [*tool.outcomes, *tool.outcomes, "error", "error" if tool.read_only else "unknown"]
    )


def _command(random, blueprint):
    slot = random.choice(list(VALUES))
    given = {name: random.choice(VALUES[name]) for name in random.sample(list(VALUES), 2)}
    return random.choice(
        [
            *[SetSlot(slot, random.choice(VALUES[slot]))] * 3,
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
        return Message((SetSlot(snapshot.asking, random.choice(VALUES[snapshot.asking])),))
    is_open = blueprint.nodes[run.state].kind == "open"
    return Message((TakeExit("onward", "…") if is_open else Act.AFFIRM,))
