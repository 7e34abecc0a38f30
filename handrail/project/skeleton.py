"""Makes an agent file that walks through a diagram, for its author to fill in."""

import re
from collections.abc import Collection
from typing import Any

from handrail.definition.nodes import LIMIT, RESERVED_EVENTS
from handrail.project.files import as_yaml
from handrail.project.mermaid import TERMINAL, Diagram

_ADVICE = """\
# Each state with a choice to make waits for an outside event, so that the diagram can be walked
# at once: type /event NAME in `handrail chat`. Replace each `wait` with what the state really
# does (collect, confirm, call or branch), then add slots, tools.py and rules.
"""


def _name(text: str, taken: Collection[str]) -> str:
    plain = re.sub(r"[\s.:|{}\x00-\x1f]+", "_", text).strip("_") or "_"
    numbered = (f"{plain}_{number}" for number in range(2, len(taken) + 3))
    return next(name for name in (plain, *numbered) if name not in taken)


def skeleton(diagram: Diagram, title: str) -> str:
    names: dict[str, str] = {}
    for state in diagram.labels:
        names[state] = _name(state, names.values())
    starts = [edge for edge in diagram.edges if edge[0] == TERMINAL]
    first = names[starts[0][1]] if starts else next(iter(names.values()))
    final = _name("END", names.values())
    states: dict[str, Any] = {}
    if len(starts) > 1:
        first = _name("START", names.values())
        states[first] = _waiting([(names[target], label) for _, target, label in starts])
    for state, name in names.items():
        ways = [(names.get(t, final), label) for s, t, label in diagram.edges if s == state]
        say = (diagram.labels[state] or state).replace("{", "{{").replace("}", "}}")
        if all(target == final for target, _ in ways):
            states[name] = {"say": say, "end": name.lower()}
        elif len(ways) == 1 and not ways[0][1]:
            states[name] = {"say": say, "next": ways[0][0]}
        else:
            states[name] = {"say": say, **_waiting(ways)}
    if any(final in state.get("on", {}).values() for state in states.values()):
        states[final] = {"end": "done"}
    words = re.sub(r"[\W_]+", " ", title).strip()
    flow = {
        "examples": ["start", f"start {words}".strip()],
        "states": {first: states[first], **states},
    }
    return _ADVICE + as_yaml({"name": title, "flows": {_name(title, ()): flow}})


def _waiting(ways: list[tuple[str, str]]) -> dict[str, Any]:
    on: dict[str, str] = {}
    reserved = RESERVED_EVENTS if all(label in RESERVED_EVENTS for _, label in ways) else ()
    for target, label in ways:
        on[_name(label or f"to {target}", [*on, LIMIT, *reserved])] = target
    return {"wait": "24h" if "timeout" in on else "forever", "on": on}
