"""Timers, fired by `tick` or by the next message."""

import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from tests.execution.parts import TIMED, Crash, Shop
from tests.support import talk


def test_tick_fires_each_timer_once_and_only_when_it_is_due():
    shop = Shop(TIMED)
    talk(shop.agent, "pay a bill", "20")
    shop.clock.now += timedelta(minutes=59)
    assert shop.agent.tick() == []
    shop.clock.now += timedelta(minutes=1)
    (reply,) = shop.another().tick()
    assert (reply.conversation, reply.text) == ("c", "Paid as R1.\nAdd a tip?")
    assert shop.agent.tick() == []
    assert shop.agent.send("c", "yes").text == "Thank you."


def test_a_message_fires_an_overdue_timer_first_and_does_not_answer_its_question():
    shop = Shop(TIMED)
    talk(shop.agent, "pay a bill", "20")
    shop.clock.now += timedelta(hours=2)
    assert "Paid as R1." in shop.agent.send("c", "yes").text
    assert shop.calls == ["charge"]


def test_the_next_tick_finishes_an_interrupted_one():
    shop = Shop(TIMED)
    talk(shop.agent, "pay a bill", "20")
    shop.clock.now += timedelta(hours=2)
    shop.crash_in("charge")
    with pytest.raises(Crash):
        shop.agent.tick()
    (reply,) = shop.agent.tick()
    assert (reply.status, shop.calls) == ("handed_off", ["charge"])
    assert "Step: charge" in reply.summary


def test_a_conversation_that_cannot_be_saved_holds_up_no_other_timer(home, caplog):
    shop = Shop(TIMED)
    talk(shop.agent, "pay a bill", "20", conversation="zelda@example.com")
    with closing(sqlite3.connect(home / "handrail.sqlite")) as database, database:
        database.execute("UPDATE handrail_conversations SET length = 2")
    talk(shop.agent, "pay a bill", "20")
    shop.clock.now += timedelta(hours=2)
    assert [reply.conversation for reply in shop.agent.tick()] == ["c"]
    assert "could not fire" in caplog.text
    assert "zelda" not in caplog.text
