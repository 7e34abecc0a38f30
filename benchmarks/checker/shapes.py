"""Long forms: many optional slots in one state, and many branches that join again."""

import inspect
from collections.abc import Iterator
from typing import Any, Literal

from benchmarks.checker import large
from handrail import Definition, tool
from handrail.definition import loader
from handrail.definition.blueprint import Blueprint

Body = dict[str, Any]
WAYS = ("at once", "say", "collect", "either")


def optional(count: int, defaults: bool = False, verified: bool = False) -> Blueprint:
    slot = {"type": "text", "optional": True, **({"default": "none"} if defaults else {})}
    slots = {f"s{n}": slot for n in range(count)}
    return agent(slots, {"ASK": {"collect": list(slots), "next": "CHECK"}}, [], verified)


def branching(count: int, way: str, verified: bool = False) -> Blueprint:
    """Three slots to a branch. Its ways meet at once, after a `say`, or after more questions."""
    slots: Body = {}
    states: Body = {}
    extra: list[str] = []
    for n in range(count):
        onward = f"A{n + 1}" if n + 1 < count else "CHECK"
        slots |= {f"a{n}": {"type": "text"}, f"b{n}": {"type": "integer"}}
        slots[f"c{n}"] = {"type": "boolean"}
        states[f"A{n}"] = {"collect": [f"a{n}"], "next": f"B{n}"}
        states[f"B{n}"] = {"collect": [f"b{n}"], "next": f"C{n}"}
        states[f"C{n}"] = {"collect": [f"c{n}"], "next": f"IF{n}"}
        on = {"true": onward, "false": onward}
        if way == "say":
            on["true"] = f"SAY{n}"
            states[f"SAY{n}"] = {"say": f"Noted, {{a{n}}}.", "next": onward}
        for key in {"collect": ["true"], "either": ["true", "false"]}.get(way, []):
            extra.append(name := f"if_{key}_{n}")
            slots[name], on[key] = {"type": "text"}, name.upper()
            states[name.upper()] = {"collect": [name], "next": onward}
        states[f"IF{n}"] = {"branch": f"c{n}", "on": on}
    return agent(slots, states, extra, verified)


def agent(slots: Body, states: Body, unshown: list[str], verified: bool) -> Blueprint:
    """Adds a check, a confirmation and a guarded write. Both tools get every slot."""
    shown = ", ".join(f"{{{slot}}}" for slot in slots if slot not in unshown)
    spare = {name for name, slot in slots.items() if name in unshown or slot.get("optional")}
    auth = {"AUTH": {"run": "verify", "on": {"verified": next(iter(states)), "failed": "STOP"}}}
    facts = [*(["AUTH.verified"] if verified else []), "CHECK.ok", "CONFIRM.yes"]
    form = {
        "examples": ["apply"],
        "states": {
            **(auth if verified else {}),
            **states,
            "CHECK": {"call": "review", "on": {"ok": "CONFIRM", "bad": "STOP"}},
            "CONFIRM": {"confirm": f"Send {shown}?", "on": {"yes": "WRITE", "no": "STOP"}},
            "WRITE": {"call": "submit", "on": {"ok": "DONE", "bad": "STOP"}},
            "DONE": {"end": "done"},
            "STOP": {"end": "stopped"},
        },
        "rules": [{"before": "WRITE", "require": facts}],
    }
    body: Body = {
        "name": "form",
        "slots": {name: {**slot, "ask": f"{name}?"} for name, slot in slots.items()},
        "flows": {"form": form},
    }
    if verified:
        other = large.definition(flows=0)
        body["slots"] |= {name: other.slots[name] for name in ("account", "pin")}
        body["flows"]["verify"] = other.flows["verify"].model_copy(update={"expires": "15m"})
    return built(Definition.model_validate(body), slots, spare)


def built(definition: Definition, slots: Body, spare: set[str]) -> Blueprint:
    """With tools that take these slots, the spare ones as optional arguments."""
    tools = [
        tool(read_only=True)(_taking("review", slots, spare)),
        tool(_taking("submit", slots, spare)),
        large.check_pin,
    ]
    return loader.build(definition, loader.named(tools))


def _taking(name: str, slots: Body, spare: set[str]) -> Any:
    def function(**arguments: Any) -> str:
        return "ok"

    kind, outcomes = inspect.Parameter.KEYWORD_ONLY, Literal["ok", "bad"]
    parameters = [
        inspect.Parameter(slot, kind, default=None if slot in spare else inspect.Parameter.empty)
        for slot in slots
    ]
    function.__name__, function.__annotations__ = name, {"return": outcomes}
    vars(function)["__signature__"] = inspect.Signature(parameters, return_annotation=outcomes)
    return function


def forms() -> Iterator[tuple[str, Blueprint]]:
    for verified in (False, True):
        front = ", after verifying" if verified else ""
        yield f"20 optional slots{front}", optional(20, verified=verified)
        yield f"20 optional slots with defaults{front}", optional(20, True, verified)
        for way in WAYS:
            yield f"30 slots, 10 branches ({way}){front}", branching(10, way, verified)
