"""Each pass of a loop has facts of its own."""

import pytest

from handrail.project.drawing import draw
from handrail.testing import generated
from handrail.testing.bench import Bench
from tests.business.parts import CANCEL, EXCHANGE, ORDERS, SLOTS, TRIP, Store, transfer
from tests.support import write_agent

LOOP = "flows:" + CANCEL
TICKETS = """
flows:
  trip:
    description: Book a trip
    examples: [book a trip]
    states:
      WHO: {collect: [party], next: EACH}
      EACH: {run: one, each: party, next: DONE}
      DONE: {end: done}
  one:
    rules: [{before: WRITE, when: "age < 18", require: [ALONE.yes]}]
    states:
      CHILD: {branch: "age < 18", on: {true: ALONE, false: WRITE}}
      ALONE: {confirm: "May {traveller}, {age}, travel?", on: {yes: WRITE, no: END}}
      WRITE: {call: ticket, on: {ok: END}}
      END: {end: done}
"""
HANDOFF = """
  callback:
    states:
      NUMBER: {say: Nobody is in., collect: [phone], next: NOTE}
      NOTE: {call: call_back, on: {ok: PERSON}}
      PERSON: {handoff: true}
handoff: callback
"""


def test_each_order_is_checked_and_agreed_alone():
    store = Store(LOOP)
    reply = store("cancel my order", "all of them")
    assert reply.text.endswith("Order W1 has left.\nCancel Order W2?")
    assert store("yes").text == "Order W2 is cancelled.\nCancel Order W3?"
    assert store("no").text == "That is all of them."
    assert store.writes == [("cancel", "W2")]


def test_a_yes_from_an_earlier_pass_proves_nothing():
    skipping = LOOP.replace("{pending: CONFIRM, else: LATE}", "{pending: BIG, else: LATE}") + (
        '      BIG: {branch: "order.total > 20", on: {true: WRITE, false: CONFIRM}}'
    )
    store = Store(skipping)
    assert list(store.check().rules.values()) == ["violated"]
    store("cancel my order", "W2 and W3", "yes")
    assert store.writes == [("cancel", "W2")]


def test_undo_takes_back_every_pass_last_first():
    store = Store(LOOP)
    store("cancel my order", "both pending orders", "yes", "yes", "undo that", "yes")
    assert store.writes[2:] == [("reinstate", "W3"), ("reinstate", "W2")]


def test_a_pass_that_wrote_is_not_made_again_after_a_correction():
    store = Store(LOOP)
    store("cancel my order", "W2 and W3", "yes", "go back")
    assert [write for write in store.writes if write[0] == "cancel"] == [("cancel", "W2")]


def test_a_loop_over_a_list_fills_its_parts():
    store = Store(TICKETS)
    assert list(store.check().rules.values()) == ["proved"]
    reply = store("book a trip", "Ann", "40", "yes", "Tom", "9", "yes", "Sue", "7", "no", "yes")
    assert reply.text == "May Sue, 7, travel?"
    store("no")
    assert store.writes == [("ticket", "Ann", 40), ("ticket", "Tom", 9)]


def test_a_loop_goes_on_after_an_upgrade(tmp_path):
    path = str(tmp_path / "store.db")
    before = Store(LOOP, store=path)
    before("cancel my order", "W2 and W3", "yes")
    before.agent.close()
    after = Store(LOOP.replace("That is all of them.", "Done."), store=path)
    assert after("yes").text.endswith("Done.")
    assert before.writes + after.writes == [("cancel", "W2"), ("cancel", "W3")]


def test_the_handoff_flow_runs_before_a_person_gets_the_conversation():
    store = Store(TRIP + HANDOFF)
    assert [f for f in store.check().findings if f.severity != "warning"] == []
    reply = store("book a trip", "Ann Lee", "40", "I want to talk to a person")
    assert (reply.status, reply.asking) == ("active", "phone")
    reply = store("415 555 0199")
    assert (reply.status, store.writes) == ("handed_off", [("call_back", "+14155550199")])
    assert "Ann Lee" in reply.summary
    assert "asked for a person" in reply.summary


NARROWER = '  open: {type: choice, many: true, options: "{list_orders.open}", ask: "Which?"}\n'
NARROWER += LOOP.replace("[orders]", "[open]").replace("each: orders", "each: open")


@pytest.mark.parametrize(
    "flows",
    [LOOP, NARROWER, TICKETS, EXCHANGE, TRIP + HANDOFF, transfer("amount > 500")],
    ids=range(6),
)
def test_generated_conversations_cover_everything(flows, tmp_path):
    tools = "from tests.business.parts import Store\n"
    tools += "globals().update({each.name: each for each in Store.tools(None)})"
    outcomes = generated.run(Bench(write_agent(tmp_path / "store", SLOTS + flows, tools)))
    assert (outcomes.failures, outcomes.goals - outcomes.covered) == ({}, set())


def test_a_diagram_shows_the_loop():
    diagram = draw(Store(LOOP).blueprint, ["cancel_orders", "cancel_one"])
    assert "cancel_one for each of orders" in diagram


@pytest.mark.parametrize("text", ["not W3", "not the order with the kettle"])
def test_an_entry_that_is_still_to_come_can_be_dropped_after_a_write(text):
    pending = [{**order, "status": "pending"} for order in ORDERS]
    store = Store(LOOP, pending)
    reply = store("cancel my order", "all of them", "yes", text)
    assert (reply.slots["orders"], reply.state) == (["W1", "W2"], "cancel_one.CONFIRM")
    assert store("yes").text.endswith("That is all of them.")
    assert store.writes == [("cancel", "W1"), ("cancel", "W2")]


@pytest.mark.parametrize(
    "messages",
    [
        ["cancel all my orders but W3"],
        ["cancel my order", "all my orders but W3"],
        ["cancel my order", "everything apart from W3"],
        ["cancel my order", "everything except W3"],
    ],
)
def test_all_but_one_does_not_pick_that_one(messages):
    assert Store(LOOP)(*messages).slots["orders"] == ["W1", "W2"]


def test_an_exception_that_is_not_understood_is_not_the_pick():
    assert Store(LOOP)("cancel all my orders but the kettle").slots.get("orders") != ["W3"]


def test_an_entry_that_is_added_after_an_approval_is_approved_again():
    waits = "next: OK}\n      OK: {wait: forever, on: {approved: EACH}}"
    store = Store(LOOP.replace("[orders], next: EACH}", f"[orders], {waits}"))
    store("cancel my order", "W2")
    store.agent.signal("c", "approved")
    assert [each["slots"]["orders"] for each in store("add W3 too").waiting] == [["W2", "W3"]]
