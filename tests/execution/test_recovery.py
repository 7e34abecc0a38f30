"""A write happens once, wherever its turn stops."""

import itertools
import sqlite3
from contextlib import closing

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver

from handrail import InputError, tool
from tests.execution.parts import SHOP, Clock, Crash, Shop, all_bytes, build, entries
from tests.support import talk, write_agent

TWO_WRITES = SHOP.replace(', confirm: "Add a tip?", on: {yes: TIP, no: DONE}', ", next: TIP")
WITH_PIN = """
name: safe
slots:
  pin: {type: pattern, pattern: '\\d{7}', secret: true, ask: "Your PIN?"}
flows:
  open:
    examples: [open the safe]
    states:
      OPEN: {collect: [pin], call: unlock, on: {ok: DONE}}
      DONE: {say: It is open., end: opened}
"""


def interrupt(shop, name, text="yes", **options):
    shop.crash_in(name)
    with pytest.raises(Crash):
        shop.agent.send("c", text, **options)


def test_a_repeated_message_id_gets_the_stored_reply(shop):
    first = shop.at_confirmation().send("c", "yes", message_id="m1")
    shop.agent.send("c", "no", message_id="m2")
    before = shop.agent.steps("c")
    with shop.another() as other:
        assert other.send("c", "yes", message_id="m1") == first
    assert (shop.calls, shop.agent.steps("c")) == (["charge"], before)


def test_a_message_id_belongs_to_one_conversation(shop):
    shop.agent.send("a", "pay a bill", message_id="m1")
    assert shop.agent.send("b", "pay a bill", message_id="m1").conversation == "b"


def test_an_interrupted_idempotent_write_runs_again_with_its_key():
    shop = Shop(idempotent=True)
    shop.at_confirmation()
    interrupt(shop, "charge", message_id="m1")
    reply = shop.another().send("c", "yes", message_id="m1")
    assert reply.text == "Paid as R2.\nAdd a tip?"
    assert shop.keys == [shop.keys[0]] * 2
    assert reply.steps[0].details["retries"] == 1
    assert shop.agent.send("c", "yes", message_id="m1") == reply
    assert shop.agent.send("c", "yes", message_id="m2").text == "Thank you."


def test_a_tool_that_always_takes_its_process_down_is_given_up():
    shop = Shop(idempotent=True)
    shop.at_confirmation()
    for _ in range(5):
        interrupt(shop, "charge", message_id="m1")
    assert shop.agent.send("c", "yes", message_id="m1").status == "handed_off"
    assert len(shop.calls) == 5


def test_any_other_interrupted_write_is_unknown_until_it_is_settled(shop):
    agent = shop.at_confirmation()
    interrupt(shop, "charge")
    reply = agent.send("c", "yes")
    assert (reply.status, reply.steps[0].status) == ("handed_off", "unknown")
    assert "Said: yes" in reply.summary
    with pytest.raises(InputError, match="still unknown"):
        agent.signal("c", "resume")
    with pytest.raises(InputError, match="Did you mean 'ok'"):
        agent.settle("c", "okk")
    assert agent.settle("c", "ok", {"reference": "X9"}).text == "Paid as X9.\nAdd a tip?"
    assert shop.calls == ["charge"]
    with pytest.raises(InputError, match="No write"):
        agent.settle("c", "ok")


def test_a_write_settled_as_an_error_ends_the_flow(shop):
    shop.at_confirmation()
    interrupt(shop, "charge")
    reply = shop.agent.settle("c", "error")
    assert (reply.status, shop.calls) == ("idle", ["charge"])
    assert "something went wrong, so I had to stop" in reply.text


@pytest.mark.parametrize("saver", [None, InMemorySaver])
def test_a_yes_never_answers_an_unseen_question_wherever_two_crashes_fall(saver):
    shop = Shop(idempotent=True, store="memory", checkpointer=saver and saver())
    for fuse in itertools.count(1):
        name = f"c{fuse}"
        agent = shop.at_confirmation(name)
        shop.crash_in("charge")
        with pytest.raises(Crash):
            agent.send(name, "yes")
        shop.clock.fuse = fuse
        try:
            agent.send(name, "yes")
            break
        except Crash:
            reply = agent.send(name, "yes")
        assert reply.text.count("Paid as") == 1
        assert reply.text.endswith("Add a tip?")
        assert "tip" not in shop.calls
    assert fuse > 8


@pytest.mark.parametrize("other", ["event", "old message", "another user"])
def test_a_call_that_only_finishes_the_turn_does_not_make_its_question_seen(other):
    shop = Shop(idempotent=True)
    agent = shop.agent
    agent.send("c", "pay a bill", user="u1", message_id="m0")
    agent.send("c", "20")
    interrupt(shop, "charge")
    if other == "old message":
        assert agent.send("c", "pay a bill", message_id="m0").text == "How much?"
    else:
        with pytest.raises(InputError):
            agent.signal("c", "x") if other == "event" else agent.send("c", "yes", user="u2")
    assert "Paid as R2." in agent.send("c", "yes").text
    assert "tip" not in shop.calls


def test_two_writes_of_one_turn_happen_once_wherever_it_stops():
    shop = Shop(TWO_WRITES, store="memory")
    for fuse in itertools.count(1):
        name, shop.calls = f"c{fuse}", []
        agent = shop.at_confirmation(name)
        shop.clock.fuse = fuse
        try:
            agent.send(name, "yes", message_id="m")
            break
        except Crash:
            reply = agent.send(name, "yes", message_id="m")
        if reply.status == "handed_off":
            reply = agent.settle(name, "ok", {"reference": "R1"})
        else:
            assert [step.tool for step in reply.steps] == ["charge", "tip"]
        assert (shop.calls, reply.status) == (["charge", "tip"], "idle")
        assert len(entries(agent, "consent", name)) == 1
        agent.verify(name)
    assert fuse > 10


@pytest.mark.parametrize("idempotent", [False, True])
def test_an_interrupted_write_that_took_a_secret_is_unknown(idempotent, home):
    clock, seen = Clock(), []

    @tool(idempotent=idempotent)
    def unlock(pin):
        seen.append(pin)
        clock.fuse = 1

    with build(WITH_PIN, unlock, clock=clock) as agent:
        with pytest.raises(Crash):
            talk(agent, "open the safe", "7391582")
        # The customer has seen no reply, so they type it again.
        reply = agent.send("c", "7391582")
        assert (seen, reply.status) == (["7391582"], "handed_off")
        assert b"7391582" not in all_bytes(home)
        assert agent.settle("c", "ok").text == "It is open."


def test_a_write_whose_state_is_gone_after_the_crash_is_unknown_and_can_be_settled():
    shop = Shop(idempotent=True)
    shop.at_confirmation()
    interrupt(shop, "charge")
    shop.yaml = SHOP.replace("CHARGE", "BILL")
    agent = shop.another()
    reply = agent.send("c", "yes")
    assert (reply.status, reply.steps[0].status) == ("handed_off", "unknown")
    agent.settle("c", "ok")
    assert (agent.signal("c", "resume").status, shop.calls) == ("idle", ["charge"])


def test_repeating_an_interrupted_settle_does_not_settle_the_next_write():
    shop = Shop(TWO_WRITES)
    agent = shop.at_confirmation()
    interrupt(shop, "charge")
    shop.crash_in("tip")
    with pytest.raises(Crash):
        agent.settle("c", "ok", {"reference": "R1"})
    assert agent.settle("c", "ok", {"reference": "R1"}).status == "handed_off"
    assert [step.tool for step in entries(agent, "settled")] == ["charge"]
    assert agent.settle("c", "ok").text == "Thank you."


def test_repeating_an_interrupted_undo_does_not_undo_a_second_write():
    shop = Shop()
    for _ in range(2):
        talk(shop.at_confirmation(), "yes", "no")
    shop.during["refund"] = lambda: setattr(shop.clock, "fuse", 3)
    with pytest.raises(Crash):
        shop.agent.undo("c")
    assert shop.agent.undo("c").text == "That's undone."
    assert shop.calls == ["charge", "charge", "refund"]
    shop.agent.undo("c")
    assert shop.calls.count("refund") == 2


def test_an_undo_that_is_interrupted_inside_its_tool_goes_to_a_person(shop):
    agent = shop.at_confirmation()
    agent.send("c", "yes")
    shop.crash_in("refund")
    with pytest.raises(Crash):
        agent.undo("c")
    assert agent.undo("c").status == "handed_off"
    agent.settle("c", "ok")
    assert agent.signal("c", "resume").status == "idle"
    assert shop.calls == ["charge", "refund"]


def test_a_recovered_reply_keeps_its_sources(tmp_path):
    fees = "# Fees\n\nThe late fee is 9 dollars a month.\n"
    manuals = write_agent(tmp_path / "agent", "", fees=fees) / "manuals"
    yaml = SHOP.replace("next: CONFIRM", "next: CHARGE").replace("STOP: {end: stopped}", "")
    yaml = "\n".join(line for line in yaml.splitlines() if "CONFIRM" not in line)
    shop = Shop(f"{yaml}\nknowledge: {manuals}", idempotent=True)
    with shop.agent as agent:
        agent.send("c", "pay a bill")
        interrupt(shop, "charge", "$20. What is the late fee?", message_id="m")
        reply = agent.send("c", "$20. What is the late fee?", message_id="m")
    assert "9 dollars" in reply.text
    assert [source.document for source in reply.sources] == ["fees.md"]


def test_a_callers_checkpointer_carries_a_conversation_through_a_crash(tmp_path):
    with closing(sqlite3.connect(tmp_path / "own.db", check_same_thread=False)) as connection:
        saver, thread = SqliteSaver(connection), {"configurable": {"thread_id": "c"}}
        shop = Shop(checkpointer=saver)
        shop.at_confirmation()
        interrupt(shop, "charge", message_id="m")
        with shop.another() as agent:
            assert agent.send("c", "yes", message_id="m").status == "handed_off"
            agent.settle("c", "ok", {"reference": "R1"})
            assert agent.send("c", "yes").text == "Thank you."
            assert agent.graph.get_state(thread).values["reply"]["text"] == "Thank you."
            agent.erase("c")
        assert saver.get(thread) is None
    assert shop.calls == ["charge", "tip"]


def test_a_host_does_not_lose_the_message_that_finds_an_interrupted_turn():
    shop, thread = Shop(idempotent=True), {"configurable": {"thread_id": "c"}}
    with shop.at_confirmation() as agent:
        interrupt(shop, "charge")
        result = agent.graph.invoke({"messages": [("user", "get me a person")]}, thread)
        assert result["reply"]["status"] == "handed_off"
        assert result["reply"]["text"].startswith("Paid as R")
        assert result["messages"][-2].content == "get me a person"
        assert agent.verify("c") == len(agent.steps("c"))


def test_an_event_or_an_undo_with_the_same_id_happens_once(shop):
    agent = shop.at_confirmation()
    agent.send("c", "yes")
    assert agent.undo("c", message_id="u1") == agent.undo("c", message_id="u1")
    assert shop.calls == ["charge", "refund"]
