"""On random forms, the search sees the same whether or not it ignores what cannot matter."""

import os
from dataclasses import replace
from random import Random

import pytest

from benchmarks.checker import shapes
from handrail import Definition
from handrail.checker import moves
from handrail.checker.analysis import Analysis, Relevance
from handrail.checker.check import Checker
from handrail.checker.keys import Key
from handrail.checker.search import Search
from handrail.machine.commands import Act
from handrail.machine.snapshot import Phase

AGENTS = int(os.environ.get("HANDRAIL_TEST_AGENTS", "12"))
SLOTS = ["p", "q", "x", "y"]
NO_LEFTOVERS = {"replaced": frozenset(), "constants": frozenset(), "never_talks": False}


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


def retrying(random):
    """A look-up that is tried again. Some ways read what an earlier try has left."""
    slots = {name: {"type": "text", "ask": "Which?"} for name in "pqx"} | {"k": {"type": "text"}}
    said = random.choice([None] * 5 + ["{k}", "{review.note}"])
    other = random.choice(["STOP", "ASK", "MORE", "CONFIRM"])
    event = random.choice(["bad", "error", "cancel", "unable"])
    ways = {"ASK": {"next": "LOOK"}, "LOOK": {"ok": "MORE", "bad": "RETRY"}}
    ways["ASK" if event in ("cancel", "unable") else "LOOK"][event] = other
    states = {
        "FIRST": {"collect": ["x"], "next": "ASK"},
        "ASK": {"collect": ["p"], "say": said, "on": ways["ASK"]},
        "LOOK": {"set": {"k": random.choice(["k", "k", "{p}"])}, "call": "review"},
        "RETRY": {"clear": random.sample(["p", "x", "k"], random.randint(1, 2)), "next": "FIRST"},
        "MORE": {"collect": random.choice([["q"], {"next": ["q"], "other": ["x", "p"]}])},
        "CONFIRM": {"confirm": random.choice(["Send?", "Send {review.note}?"])},
        "WRITE": {"call": "submit", "on": {"ok": "STOP", "bad": "RETRY"}},
        "STOP": {"end": "stopped"},
    }
    states["LOOK"]["on"] = ways["LOOK"]
    states["MORE"]["on"] = dict.fromkeys(
        ["next", *["other"] * ("other" in states["MORE"]["collect"])], "CONFIRM"
    )
    states["CONFIRM"]["on"] = {"yes": "WRITE", "no": random.choice(["STOP", "ASK"])}
    if random.random() < 0.25:
        states[random.choice(["LOOK", "RETRY"])]["limit"] = {"times": 2, "then": other}
    rules = [{"before": "WRITE", "require": ["LOOK.ok", "CONFIRM.yes"]}]
    flow = {"examples": ["apply"], "states": states, "rules": rules}
    body = Definition.model_validate({"name": "retry", "slots": slots, "flows": {"form": flow}})
    return shapes.built(body, slots, {"q", *random.sample(["k", "x"], random.randint(0, 2))})


def proof_of(blueprint):
    (proof,) = Checker(blueprint).prove()
    assert proof.finished
    return proof


def seen(proof):
    """A cycle is named by whichever of its states is first met twice."""
    return {each.code if each.code == "no-pause" else each for each in proof.sightings}


def visited(proof, keying):
    """While a write is in doubt, a key tells apart spare slots that it merges before and after."""
    runs = ((at, at.snapshot.run) for at in proof.resting)
    settled = (at for at, run in runs if not (run and run.phase is Phase.UNSETTLED))
    return {Search.key(keying, at)[0] for at in settled}


@pytest.mark.parametrize("seed", range(AGENTS))
@pytest.mark.parametrize("make", [form, retrying])
def test_ignoring_what_cannot_matter_hides_nothing(make, seed, monkeypatch):
    blueprint = make(Random(seed))
    reduced = proof_of(blueprint)
    all_matters = Relevance({}, frozenset(), frozenset(), **NO_LEFTOVERS)
    monkeypatch.setattr(Analysis, "relevance", lambda *_: all_matters)
    monkeypatch.setattr(Key, "_again", lambda _, run: run.again)
    assert seen(reduced) == seen(proof_of(blueprint))


@pytest.mark.parametrize("seed", range(AGENTS // 2))
@pytest.mark.parametrize("make", [form, retrying])
def test_leftovers_and_steps_back_hide_no_position(make, seed, monkeypatch):
    # Going back is a withdrawal of the latest answer, and a key does not say which that is.
    repairs = [repair for repair in moves.REPAIRS if repair.command is not Act.BACK]
    monkeypatch.setattr(moves, "REPAIRS", repairs)
    blueprint, relevance = make(Random(seed)), Analysis.relevance
    reduced = proof_of(blueprint)
    with monkeypatch.context() as patch:
        patch.setattr(Analysis, "relevance", lambda *at: replace(relevance(*at), **NO_LEFTOVERS))
        patch.setattr(Key, "_again", lambda _, run: run.again)
        patch.setattr(moves, "reached_in_steps", lambda *_: set())
        full = proof_of(blueprint)
    assert seen(reduced) == seen(full)
    assert visited(reduced, reduced) == visited(full, reduced)
