"""On random forms, the search sees the same whether or not it ignores what cannot matter."""

import os
from random import Random

import pytest

from benchmarks.checker import shapes
from handrail.checker.analysis import Analysis, Relevance
from handrail.checker.check import Checker
from handrail.checker.keys import Key

AGENTS = int(os.environ.get("HANDRAIL_TEST_AGENTS", "12"))
SLOTS = ["p", "q", "x", "y"]


def form(random):
    """Two forks. Most are detours, and the rest miss being one in some small way."""
    kinds = [{}, {}, {"optional": True}, {"optional": True, "default": "d"}, {"default": "d"}]
    slots = {name: {"type": "text", **random.choice(kinds)} for name in SLOTS}
    slots |= {b: {"type": "boolean", "optional": random.random() < 0.15} for b in ("b0", "b1")}
    states = {"ASK": {"collect": ["p", "q", *["b1"] * (random.random() < 0.3)], "next": "Q0"}}

    def step(name, onward, own):
        states[name] = random.choice(
            [
                *[{"collect": [own], "next": onward}] * 5,
                *[{"say": "So {p}.", "next": onward}] * 2,
                {"say": f"So {{{random.choice(SLOTS)}}}.", "next": onward},
                {"clear": [random.choice(SLOTS)], "next": onward},
                {"set": {random.choice(SLOTS): "k"}, "next": onward},
                {"call": "review", "on": {"ok": onward, "bad": "STOP"}},
                {"call": "submit", "on": {"ok": onward, "bad": "STOP"}},
                {"wait": "forever", "on": {"go": onward}},
            ]
        )
        return name

    for n, (own, onward) in enumerate([("x", "Q1"), ("y", "CHECK")]):
        fork = step(f"M{n}", f"IF{n}", "q") if random.random() < 0.25 else f"IF{n}"
        states[f"Q{n}"] = {"collect": [f"b{n}"], "next": fork}
        other = random.choice([onward] * 6 + ["CONFIRM", None, None])
        on = {"true": step(f"T{n}", onward, own), "false": other or step(f"F{n}", onward, own)}
        states[f"IF{n}"] = {"branch": f"b{n if random.random() < 0.85 else 0}", "on": on}
    body = shapes.agent(slots, states, ["x", "y", "b0", "b1"], False).definition
    states = dict(body.flows["form"].states)
    if random.random() < 0.4:
        # A pause after the yes, at which an argument can still be given.
        states["HOLD"] = type(states["ASK"])(wait="forever", on={"go": "WRITE"})
        on = {"yes": "HOLD", "no": random.choice(["STOP", "ASK"])}
        states["CONFIRM"] = states["CONFIRM"].model_copy(update={"on": on})
    body.flows["form"].states.update(states)
    return shapes.built(body, slots, {"x", "y", "b0", "b1", "q"})


def seen(blueprint):
    (proof,) = Checker(blueprint).prove()
    assert proof.finished
    return set(proof.sightings)


@pytest.mark.parametrize("seed", range(AGENTS))
def test_ignoring_what_cannot_matter_hides_nothing(seed, monkeypatch):
    blueprint = form(Random(seed))
    reduced = seen(blueprint)
    monkeypatch.setattr(Analysis, "relevance", lambda *_: Relevance({}, frozenset(), frozenset()))
    monkeypatch.setattr(Key, "_again", lambda _, run: run.again)
    assert reduced == seen(blueprint)
