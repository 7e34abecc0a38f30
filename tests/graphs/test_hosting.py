"""Turns that a host runs: interrupts, other workers, and what the state shows."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.postgres import PostgresSaver

from handrail import Agent, InputError
from handrail.runtime import hosting, replicas
from tests.execution.parts import Crash, Shop, all_bytes, entries
from tests.graphs.parts import GUARDED, PIN, THREAD, Guarded, chat, says

OPENING = "pay a bill of $20"


def hosted(agent, saver):
    return agent.hosted_graph.builder.compile(saver)


def two(shop, saver=None):
    saver = saver or InMemorySaver()
    return hosted(shop.agent, saver), hosted(shop.another(), saver)


def story(agent, conversation="t"):
    varying = ("seconds", "key")
    return [
        (step.kind, step.state, {k: v for k, v in step.details.items() if k not in varying})
        for step in agent.steps(conversation)
    ]


@pytest.mark.parametrize("own", [False, True])
def test_a_turn_whose_every_node_runs_on_another_worker_is_the_same_turn(own):
    shop = Shop()
    workers = [shop.agent.graph, shop.another().graph] if own else [*two(shop)]
    expected = [shop.agent.send("whole", text).text for text in (OPENING, "yes", "yes")]
    shop.calls.clear()
    replies, hops = [], 0
    for text in (OPENING, "yes", "yes"):
        workers[0].invoke(says(text), THREAD, interrupt_after="*")
        while workers[0].get_state(THREAD).next:
            workers.reverse()
            workers[0].invoke(None, THREAD, interrupt_after="*")
            hops += 1
        replies.append(workers[0].get_state(THREAD).values["reply"]["text"])
    assert (replies, shop.calls) == (expected, ["charge", "tip"])
    assert story(shop.agent) == story(shop.agent, "whole")
    assert shop.agent.verify("t")
    assert hops >= 8


def test_two_workers_share_postgres_and_resuming_on_both_at_once_writes_once(postgres, caplog):
    shop = Shop(store=(url := postgres.fresh()))
    with PostgresSaver.from_conn_string(url) as saver, shop.agent, shop.another() as other:
        saver.setup()
        workers = [hosted(shop.agent, saver), hosted(other, saver)]
        chat(workers[0], OPENING, "yes", interrupt_before=["pay.CHARGE"])
        paused, together = workers[0].get_state(THREAD).config, threading.Barrier(2)

        def resume(worker):
            together.wait(60)
            return worker.invoke(None, paused)["reply"]["text"]

        with ThreadPoolExecutor(2) as pool:
            assert [*pool.map(resume, workers)] == ["Paid as R1.\nAdd a tip?"] * 2
        assert (shop.calls, len(entries(other, "consent", "t"))) == (["charge"], 1)
        assert other.verify("t")
    assert "ledger" not in caplog.text


def test_a_secret_survives_an_interrupt_only_in_its_own_process_and_for_an_hour(monkeypatch):
    shop = Guarded()
    here, there = two(shop)
    chat(here, "pay a bill", PIN, interrupt_before=["pay.CHECK"])
    assert PIN not in repr(here.get_state(THREAD))
    assert (there.invoke(None, THREAD)["reply"]["text"], shop.pins) == ("Your PIN?", [])
    with monkeypatch.context() as patch:
        patch.setattr(hosting, "SECRET_SECONDS", -1)
        chat(here, PIN, interrupt_before=["pay.CHECK"])
    assert (here.invoke(None, THREAD)["reply"]["text"], shop.pins) == ("Your PIN?", [])
    chat(here, PIN, interrupt_before=["pay.CHECK"])
    assert asyncio.run(here.ainvoke(None, THREAD))["reply"]["text"] == "How much?"
    assert shop.pins == [PIN]


@pytest.mark.parametrize("has_secret", [False, True])
def test_a_worker_that_dies_in_a_write_leaves_it_unknown_for_the_next(has_secret):
    shop = Guarded(read_only=False) if has_secret else Shop()
    here, there = two(shop)
    chat(here, OPENING)
    shop.crash_in("check" if has_secret else "charge")
    with pytest.raises(Crash):
        chat(here, PIN if has_secret else "yes")
    reply = there.invoke(None, THREAD)["reply"]
    assert (reply["status"], reply["steps"][0]["status"]) == ("handed_off", "unknown")
    assert len(shop.pins if has_secret else shop.calls) == 1


def test_a_replay_of_a_write_that_took_a_secret_gets_its_recorded_result():
    shop = Guarded(read_only=False)
    here, there = two(shop)
    chat(here, "pay a bill", PIN)
    (before,) = (each for each in here.get_state_history(THREAD) if each.next == ("pay.CHECK",))
    assert there.invoke(None, before.config)["reply"]["text"] == "How much?"
    assert shop.pins == [PIN]


def test_a_fact_that_expires_during_an_interrupt_is_earned_again():
    shop = Guarded()
    here, there = two(shop)
    chat(here, "pay a bill", PIN, "20", "yes", interrupt_before=["pay.CHARGE"])
    shop.clock.now += timedelta(minutes=20)
    assert (there.invoke(None, THREAD)["reply"]["asking"], shop.calls) == ("pin", [])
    assert chat(there, PIN, "yes")["reply"]["text"] == "Paid as R1."


def test_a_turn_resumes_on_a_worker_with_an_edited_agent():
    shop, saver = Guarded(), InMemorySaver()
    chat(hosted(shop.agent, saver), "pay a bill", PIN, "20", interrupt_before=["pay.CONFIRM"])
    shop.yaml = GUARDED.replace("Pay {amount}?", "Shall I pay {amount}?")
    reply = hosted(shop.another(), saver).invoke(None, THREAD)["reply"]
    assert reply["text"].endswith("Shall I pay $20.00?")


def test_a_new_message_at_an_interrupt_drops_the_turn_unless_it_has_written():
    shop = Shop()
    here, there = two(shop)
    chat(here, OPENING, "yes", interrupt_before=["pay.CHARGE"])
    assert chat(there, "make it $30")["reply"]["text"].endswith("Pay $30.00?")
    chat(here, "yes", interrupt_after=["pay.CHARGE"])
    shop.clock.now += timedelta(hours=1)
    assert shop.agent.tick() == []
    # The message that finds the turn is read three nodes later, by another worker.
    chat(here, "yes", interrupt_before=["pay.OFFER"])
    result = there.invoke(None, THREAD)
    assert result["reply"]["text"].startswith("Paid as R1.")
    assert (result["reply"]["state"], shop.calls) == ("pay.OFFER", ["charge"])
    assert [message.text for message in result["messages"]][-3:-1] == ["yes", "yes"]


def test_a_hosts_graph_takes_no_other_models_yes():
    shop = Shop(store="memory")
    graph = hosted(shop.agent, InMemorySaver())
    graph.invoke({"messages": [HumanMessage(OPENING, name="Ann")]}, THREAD)
    with pytest.raises(InputError, match="must be the customer's"):
        graph.invoke({"messages": [HumanMessage("yes", name="planner")]}, THREAD)
    graph.invoke({"messages": [AIMessage("Nice day?"), HumanMessage("yes", name="Ann")]}, THREAD)
    assert shop.calls == []
    graph.invoke({"messages": [HumanMessage("yes", name="Ann")]}, THREAD)
    assert shop.calls == ["charge"]


def test_a_replica_with_its_own_ledger_says_so(caplog):
    shop, saver = Shop(store="memory"), InMemorySaver()
    chat(hosted(shop.agent, saver), "pay a bill", "20")
    assert not caplog.text
    chat(hosted(shop.another(), saver), "no")
    assert "turns that this ledger lacks" in caplog.text
    assert "HANDRAIL_STORE" in caplog.text


def test_a_local_ledger_beside_shared_checkpoints_is_warned_of_once(postgres, caplog):
    replicas._warn_once.cache_clear()
    with PostgresSaver.from_conn_string(postgres.fresh()) as saver:
        saver.setup()
        chat(hosted(Shop().agent, saver), "pay a bill", "20")
    assert caplog.text.count("PostgresSaver, but the ledger is on this machine only") == 1


def test_the_state_shows_where_the_conversation_is_and_what_it_rests_on():
    with Agent.load("bank", store="memory") as agent:
        graph = hosted(agent, InMemorySaver())
        fields = graph.get_output_jsonschema()["properties"].keys()
        assert fields == {"messages", "reply", "state", "slots", "facts", "excerpts"}
        chat(graph, "send Bob 20 dollars", "12345678")
        steps = [*graph.stream(says("4321"), THREAD, stream_mode="values")]
        assert "transfer.FUNDS" in [step["state"] for step in steps]
        state = chat(graph, "how long does a transfer take?")
        agent.send("sent", "send Bob 20 dollars")
        own = agent.graph.get_state({"configurable": {"thread_id": "sent"}}).values
    assert (state["state"], own["state"]) == ("transfer.CONFIRM", "verify.IDENTIFY")
    assert state["slots"] == {"account": "12345678", "payee": "Bob", "amount": "20.00"}
    assert {"verify.CHECK.ok", "transfer.AUTH.verified", "transfer.FUNDS.enough"} <= {
        *state["facts"]
    }
    assert not any("(" in fact for fact in state["facts"])
    assert state["excerpts"][0]["source"].startswith("transfers.md")
    assert state["excerpts"][0]["text"] == state["reply"]["sources"][0]["text"]


@pytest.mark.parametrize("durability", ["sync", "async", "exit"])
def test_the_agents_own_graph_stores_no_raw_input(home, durability):
    shop = Guarded()
    graph = shop.agent.graph
    assert chat(graph, "pay a bill", PIN, durability=durability)["reply"]["asking"] == "amount"
    with pytest.raises(InputError, match="binary"):
        chat(graph, f"{PIN}\0", durability=durability)
    chat(graph, f"my PIN is {PIN}", interrupt_before=["understand"], durability=durability)
    with pytest.raises(InputError, match="Send it again"):
        graph.invoke(None, THREAD)
    said = [message.text for message in chat(graph, "20")["messages"]]
    assert said[:4] + said[-2:] == [
        "pay a bill",
        "Your PIN?",
        "[secret]",
        "How much?",
        "20",
        "Pay $20.00?",
    ]
    assert PIN.encode() not in all_bytes(home)
