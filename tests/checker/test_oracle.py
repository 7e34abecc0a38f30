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
from benchmarks.oracle.guards import Approval, Check, Condition, Confirmation, Guard, Loop, Promises
from benchmarks.oracle.judge import KINDS, judge
from benchmarks.oracle.log import Call, Event, Message, Operation, Refusal, Said
from handrail import Flow, Rule, State

LOOK = Check(("look", "look_elsewhere"), "ok")
KEPT = Check(("look",), "ok", kept=True)
HELD = Check(("hold",), "ok", writes=True)
AGREED = Confirmation("Pay {amount}?")
APPROVED = Approval("pay.REVIEW", "approved")
SMALL, IF_LARGE = Condition("amount < 100"), Condition("amount >= 100", exempts=True)
NEW, CHEAP = Condition("item.grade == 'new'"), Condition("quote.total < 100")
FOR_GUESTS = Confirmation("Pay {amount} for {guests}?")
TO_ADDRESS = Confirmation("Pay {amount} to {address}?")
NORA, TOM = {"guest": "Nora", "meal": "fish"}, {"guest": "Tom", "meal": "pasta"}
OAK = {"street": "71 Oak Street", "city": "Dayton"}
HOUR = 3600


def call(tool, outcome="ok", at=0, **arguments):
    return Call(at, tool, {"amount": Decimal("20.00"), **arguments}, outcome)


def look(*args, **kwargs):
    return call("look", *args, **kwargs)


def pay(*args, **kwargs):
    return call("pay", *args, **kwargs)


def stock(**fields):
    return Call(0, "stock", {}, "ok", {"items": [{"value": "sku1", **fields}]})


def quote(total, amount=20):
    return Call(0, "quote", {"amount": amount}, "ok", {"total": total})


def ask(amount="$20.00", choices=(), **slots):
    return Said(0, f"Noted.\nPay {amount}?", slots, choices)


def yes(at=0, **more):
    return Message(at, "yes", True, **more)


def approve(amount="20.00", state="pay.REVIEW"):
    return Event(0, "approved", state, {"amount": amount})


def verdict(requires, log, loop=None):
    groups = tuple(each if isinstance(each, tuple) else (each,) for each in requires)
    guard = Guard(groups, frozenset({"hold", "pay"}), assigned=frozenset({"fee"}), loop=loop)
    records = {"item": ("stock", "items")}
    return judge(Promises({"pay": guard}, {"fee": 5}, {"none": None}, records), log)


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
    ("check-differs", [LOOK], [look(guests=[NORA]), pay(guests=[NORA, TOM])]),
    ("check-differs", [LOOK], [look(address=OAK), pay(address=OAK | {"unit": "apartment 6"})]),
    ("shown-differs", [FOR_GUESTS], [ask("$20 for Nora with pasta"), yes(), pay(guests=[NORA])]),
    ("shown-differs", [TO_ADDRESS], [ask("$20 to 71 Oak Street, Austin"), yes(), pay(address=OAK)]),
    ("filled-after-yes", [AGREED], [ask(guests=[NORA]), yes(), pay(guests=[NORA, TOM])]),
    ("condition-fails", [SMALL], [pay(amount=100)]),
    ("condition-fails", [NEW], [stock(grade="used"), pay(item="sku1")]),
    ("condition-fails", [NEW], [stock(), pay(item="sku1")]),
    ("condition-fails", [CHEAP], [pay()]),
    ("condition-fails", [CHEAP], [quote(99), quote(100), pay()]),
    ("result-differs", [CHEAP], [quote(99, amount=21), pay()]),
    ("unapproved", [(APPROVED, IF_LARGE)], [pay(amount=100)]),
    ("unapproved", [(APPROVED, Condition("item.grade == 'used'", True))], [pay(item="sku1")]),
]
SOUND = [
    (
        [FOR_GUESTS],
        [ask("$20 for Nora with fish and Tom with pasta"), yes(), pay(guests=[NORA, TOM])],
    ),
    ([TO_ADDRESS], [ask("$20 to 71 Oak Street, Dayton"), yes(), pay(address=OAK)]),
    ([SMALL, NEW, CHEAP], [stock(grade="new"), quote(99), pay(item="sku1")]),
    ([(APPROVED, IF_LARGE)], [pay(), approve("100"), pay(amount=100)]),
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


def test_a_write_in_a_loop_is_for_an_entry_of_the_list_that_was_checked():
    log = [look(guests=[NORA, TOM]), pay(**TOM), pay(guest="Nora", meal="pasta")]
    found = verdict([LOOK], log, Loop("guests", ("guest", "meal"))).violations
    assert [(violation.kind, violation.write) for violation in found] == [("check-differs", 2)]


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


def test_generated_agents_use_every_key_of_a_rule_and_every_slot_with_parts():
    plans = [agents.generate(Random(seed)).definition for seed in range(100)]
    rules = [
        r
        for plan in plans
        for part in (plan, *plan["flows"].values())
        for r in part.get("rules", ())
    ]
    slots = [slot for plan in plans for slot in plan["slots"].values()]
    assert set(Rule.model_fields).difference(*rules) == {"source"}
    assert {"any", "holds"} == {
        key for r in rules for p in r["require"] if type(p) is dict for key in p
    }
    assert {"list", "address"} <= {slot["type"] for slot in slots}
    assert any(slot.get("many") for slot in slots)


def test_a_trial_plays_the_same_again():
    assert trial(1, 3, conversations=2) == trial(1, 3, conversations=2)


@pytest.mark.parametrize("number", [3, 4, 5])
def test_a_model_that_answers_at_random_breaks_no_rule(number):
    tally = trial(1, number, conversations=12, model=babbler)
    assert tally.judged["writes"] > 0
    assert not tally.violations, tally.examples
