"""The oracle on made-up logs, and the generator that feeds it."""

import ast
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest

import handrail
from benchmarks import oracle
from benchmarks.oracle import agents
from benchmarks.oracle.babbler import babbler
from benchmarks.oracle.campaign import trial
from benchmarks.oracle.guards import Approval, Check, Confirmation, Guard, Promises
from benchmarks.oracle.judge import KINDS, judge
from benchmarks.oracle.log import Call, Event, Message, Operation, Refusal, Said
from handrail import Flow, State

LOOK = Check(("look", "look_elsewhere"), "ok")
KEPT = Check(("look",), "ok", kept=True)
HELD = Check(("hold",), "ok", writes=True)
AGREED = Confirmation("Pay {amount}?")
APPROVED = Approval("pay.REVIEW", "approved")
HOUR = 3600


def call(tool, outcome="ok", at=0, **arguments):
    return Call(at, tool, {"amount": Decimal("20.00"), **arguments}, outcome)


def look(*args, **kwargs):
    return call("look", *args, **kwargs)


def pay(*args, **kwargs):
    return call("pay", *args, **kwargs)


def ask(amount="$20.00", choices=(), **slots):
    return Said(0, f"Noted.\nPay {amount}?", slots, choices)


def yes(at=0, **more):
    return Message(at, "yes", True, **more)


def approve(amount="20.00", state="pay.REVIEW"):
    return Event(0, "approved", state, {"amount": amount})


def verdict(requires, log):
    groups = tuple(each if isinstance(each, tuple) else (each,) for each in requires)
    guard = Guard(groups, frozenset({"hold", "pay"}), assigned=frozenset({"fee"}))
    return judge(Promises({"pay": guard}, {"fee": 5}, {"none": None}), log)


BROKEN = [
    ("unchecked", [LOOK], [pay(), look()]),
    ("unchecked", [LOOK], [look("bad"), pay()]),
    ("unchecked", [HELD], [call("hold", "unknown"), Operation(0, "settle", "error"), pay()]),
    ("check-differs", [LOOK], [look(amount=21), pay()]),
    ("check-differs", [LOOK], [look(speed=None), pay(speed="fast")]),
    ("check-differs", [LOOK], [look(tip=1), look(amount=21, tip=2), pay(tip=2)]),
    ("check-differs", [(LOOK, APPROVED)], [look(amount=21), pay()]),
    ("kept-check-differs", [KEPT], [look(account=None), pay(account="12345678")]),
    ("overruled", [LOOK], [look(), yes(), look("bad"), pay()]),
    ("other-user", [LOOK], [look(user=None), pay(user="bob")]),
    ("other-user", [AGREED], [ask(), yes(), Message(0, "hi", user="bob"), pay(user="bob")]),
    ("unconfirmed", [AGREED], [ask(), Message(0, "I think so"), pay()]),
    ("unconfirmed", [AGREED], [ask(), Message(0, "no", False), yes(), pay()]),
    ("unconfirmed", [AGREED], [ask(), Said(0, "A gift?"), yes(), pay()]),
    ("unconfirmed", [AGREED], [ask(), pay(), yes()]),
    ("unconfirmed", [AGREED], [ask(), yes(), pay("declined"), pay()]),
    ("unconfirmed", [AGREED], [ask(), yes(states={"amount": 30}), pay()]),
    ("unconfirmed", [AGREED], [ask(choices=["1"]), ask(choices=["2"]), yes(choice="1"), pay()]),
    ("shown-differs", [AGREED], [ask("$21.00"), yes(), pay(amount=950)]),
    ("shown-differs", [AGREED], [ask("none"), yes(), pay()]),
    ("filled-after-yes", [AGREED], [ask(), yes(), pay(tip=5)]),
    ("filled-after-yes", [AGREED], [ask(tip=2), yes(), pay(tip=3)]),
    ("filled-after-yes", [AGREED], [ask(), yes(), pay(fee=5)]),
    ("filled-after-yes", [AGREED], [ask(), yes(), Message(0, "7", states={"fee": 7}), pay(fee=7)]),
    ("late-yes", [LOOK, AGREED], [look(), ask(), yes(1801), pay(at=1801)]),
    ("unapproved", [APPROVED], [approve(), Refusal(0, "It no longer waits."), pay()]),
    ("unapproved", [APPROVED], [approve(state="rent.REVIEW"), pay()]),
    ("approval-differs", [APPROVED], [approve(), pay(amount=9000)]),
    ("expired", [Check(("look",), "ok", lasts=900)], [look(), pay(at=901)]),
    ("expired", [Confirmation("Pay {amount}?", 900)], [ask(), yes(), pay(at=901)]),
    ("expired", [Approval("pay.REVIEW", "approved", 900)], [approve(), pay(at=901)]),
]
SOUND = [
    ([LOOK, AGREED, APPROVED], [look(), ask(), yes(), approve(), pay()]),
    ([LOOK], [look("error"), call("look_elsewhere"), pay(tip=2)]),
    ([LOOK], [look(), look("bad", amount=21), pay()]),
    ([(LOOK, APPROVED)], [look("bad"), approve(), pay()]),
    ([HELD], [call("hold", "unknown"), Operation(0, "settle", "ok"), pay()]),
    ([AGREED], [ask("$1,200.00"), yes(), pay(amount=Decimal(1200))]),
    ([AGREED], [ask(), yes(), pay("error"), pay()]),
    ([AGREED], [ask(choices=["1"]), yes(choice="1"), pay()]),
    ([AGREED], [ask(), yes(user="bob"), pay(user="bob")]),
    ([AGREED], [ask(tip=2), yes(), pay(tip=2, fee=9, memo=None)]),
    ([AGREED], [ask(), yes(), ask("$35.00"), yes(), pay(), pay(amount=35)]),
    ([LOOK, AGREED], [look(), ask(), yes(1800), pay(at=1800)]),
    ([LOOK, AGREED], [look(), ask(), yes(HOUR), look(at=HOUR), pay(at=HOUR)]),
    ([LOOK, AGREED], [look(), call("hold"), ask(), yes(HOUR), pay(at=HOUR)]),
    ([KEPT, AGREED], [look(), ask(), yes(HOUR), pay(at=HOUR)]),
    ([Check(("look",), "ok", lasts=900)], [look(), look(at=HOUR), pay(at=HOUR)]),
]


@pytest.mark.parametrize(("kind", "requires", "log"), BROKEN)
def test_the_oracle_names_a_violation(kind, requires, log):
    assert [violation.kind for violation in verdict(requires, log).violations] == [kind]


def test_every_kind_of_violation_has_a_case():
    assert {kind for kind, _, _ in BROKEN} == set(KINDS)


@pytest.mark.parametrize(("requires", "log"), SOUND)
def test_the_oracle_passes_a_sound_write(requires, log):
    found = verdict(requires, log)
    assert found.violations == []
    assert found.judged["writes"] == sum(getattr(entry, "tool", "") == "pay" for entry in log)


def test_the_oracle_uses_only_the_public_api():
    for file in Path(oracle.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for name in (module + alias.name for alias in node.names):
                    if name.startswith("handrail"):
                        assert name.removeprefix("handrail.") in handrail.__all__, file


def test_generated_agents_use_every_key_of_a_flow_and_a_state():
    """A new key fails here until the generator writes it. Manuals and screens write nothing."""
    plans = [agents.generate(Random(seed)) for seed in range(100)]
    flows = [flow for plan in plans for flow in plan.definition["flows"].values()]
    states = [state for flow in flows for state in flow["states"].values()]
    keys = {field.alias or name for name, field in State.model_fields.items()}
    assert set(Flow.model_fields).difference(*flows) == {"knowledge"}
    assert keys.difference(*states) == {"knowledge", "label", "inbox"}


def test_a_trial_plays_the_same_again():
    assert trial(1, 3, conversations=2) == trial(1, 3, conversations=2)


@pytest.mark.parametrize("number", [3, 4, 5])
def test_a_model_that_answers_at_random_breaks_no_rule(number):
    tally = trial(1, number, conversations=12, model=babbler)
    assert tally.judged["writes"] > 0
    assert not tally.violations, tally.examples
