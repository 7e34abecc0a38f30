"""The whole oracle, from generator to judge, on an engine that has been made unsafe."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from benchmarks.oracle import agents
from benchmarks.oracle.campaign import trial
from handrail.machine import guard, states
from handrail.machine.draft import Draft
from handrail.machine.effects import Call


def writes_with(change):
    """The engine judges one value, and passes another."""

    def sabotage(monkeypatch):
        emit = Draft.emit

        def emit_changed(draft, effect):
            if isinstance(effect, Call) and not effect.tool.read_only:
                effect = replace(effect, values={s: change(s, v) for s, v in effect.values.items()})
            emit(draft, effect)

        monkeypatch.setattr(Draft, "emit", emit_changed)

    return sabotage


def with_an_entry_twice(slot, value):
    return [*value, value[0]] if isinstance(value, list) else value


def in_another_city(slot, value):
    return value | {"city": "Reno"} if isinstance(value, dict) else value


def for_the_first_item(slot, value):
    return "sku1" if slot == "item" else value


def ignores_conditions(monkeypatch):
    monkeypatch.setattr(states, "_decide", lambda d, node, _: states._choose(d, node, "true"))
    monkeypatch.setattr(guard, "_is_true", lambda draft, condition, in_doubt=False: not in_doubt)


@cache
def shortest_first():
    plans = {number: str(agents.generate(Random(f"1 {number}"))) for number in range(300)}
    return sorted(plans.items(), key=lambda each: len(each[1]))


DIFFERS = {"check-differs", "shown-differs"}


@pytest.mark.parametrize(
    ("sabotage", "feature", "kinds"),
    [
        (writes_with(with_an_entry_twice), "guests {guests}", DIFFERS),
        (writes_with(in_another_city), "address {address}", DIFFERS),
        (writes_with(for_the_first_item), '"as": "item"', DIFFERS),
        (ignores_conditions, '"holds"', {"condition-fails"}),
        (ignores_conditions, '"when": "not (', {"unapproved"}),
    ],
)
def test_the_oracle_reports_an_unsafe_engine(monkeypatch, sabotage, feature, kinds):
    sabotage(monkeypatch)
    numbers = [number for number, plan in shortest_first() if feature in plan][:20]
    assert any(kinds & trial(1, n, conversations=4).violations.keys() for n in numbers)
