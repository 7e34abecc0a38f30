"""Undo and redo, from the caller to the back end."""

from dataclasses import replace

import pytest

from handrail import InputError
from tests.execution.parts import Shop
from tests.support import talk


def test_undo_compensates_newest_first_and_only_adds_to_the_ledger(shop):
    agent = shop.at_confirmation()
    talk(agent, "yes", "yes")
    before = agent.steps("c")
    reply = agent.undo("c")
    assert shop.calls == ["charge", "tip", "untip", "refund"]
    assert [step.details["undo"] for step in reply.steps] == [True, True]
    assert agent.steps("c")[: len(before)] == before
    assert agent.verify("c") > len(before)


def test_redo_asks_again_and_writes_under_a_new_key(shop):
    agent = shop.at_confirmation()
    talk(agent, "yes", "no")
    agent.undo("c")
    assert agent.redo("c").text.endswith("Pay $20.00?")
    agent.send("c", "yes")
    assert shop.calls == ["charge", "refund", "charge"]
    assert len(set(shop.keys)) == 3


def test_undo_goes_back_to_a_named_state(shop):
    agent = shop.at_confirmation()
    agent.send("c", "yes")
    assert agent.undo("c", "pay.AMOUNT").asking == "amount"
    assert shop.calls == ["charge", "refund"]


def test_the_customer_is_asked_before_an_undo(shop):
    agent = shop.at_confirmation()
    assert "Shall I go ahead?" in talk(agent, "yes", "no", "undo that").text
    assert shop.calls == ["charge"]
    agent.send("c", "yes")
    assert shop.calls == ["charge", "refund"]


def test_a_write_without_an_undo_is_refused():
    shop = Shop()
    shop.tools[0] = replace(shop.tools[0], undo=None)
    shop.agent = shop.another()
    talk(shop.at_confirmation(), "yes", "no")
    with pytest.raises(InputError, match="charge, which cannot be undone"):
        shop.agent.undo("c")
    assert "can't be undone" in shop.agent.send("c", "undo that").text


def test_an_undo_that_certainly_failed_can_be_asked_for_again(shop):
    talk(shop.at_confirmation(), "yes", "no")
    shop.during["refund"] = lambda: 1 / 0
    assert "wasn't able to undo" in shop.agent.undo("c").text
    assert shop.agent.undo("c").text == "That's undone."
