import asyncio
import importlib
import sqlite3
from datetime import timedelta

import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from handrail import Agent, HandrailError, InputError
from handrail.runtime import engine
from handrail.testing import scenario
from handrail.testing.bench import Bench
from tests.execution.parts import TIMED, Shop
from tests.support import CARD, MONDAY, ROOT, SAMPLES, talk, tools_run, write_agent

THREAD = {"configurable": {"thread_id": "t"}}
TABLE = "a table for 12 tomorrow at 7pm under Ann Lee"


@pytest.fixture
def reservation():
    with Agent.load("reservation", clock=lambda: MONDAY) as agent:
        yield agent


def says(text):
    return {"messages": [{"role": "user", "content": text}]}


def test_the_reservation_has_exactly_its_business_edges(reservation):
    edges = {
        (edge.source.split(".")[1], edge.target.split(".")[1]): edge
        for edge in reservation.graph.get_graph().edges
        if edge.source.startswith("reservation.") and "." in edge.target
    }
    assert {pair: edge.data for pair, edge in edges.items()} == {
        ("IDLE", "CHECKING_AVAILABILITY"): "request_received",
        ("CHECKING_AVAILABILITY", "CONFIRMED"): "seats_secured",
        ("CHECKING_AVAILABILITY", "FAILED_AVAILABILITY"): "too_few",
        ("CONFIRMED", "PAYMENT_PENDING"): "payment_requested",
        ("PAYMENT_PENDING", "BOOKED"): "paid",
        ("PAYMENT_PENDING", "CANCELLED"): "failed / cancel / error / unable",
        ("BOOKED", "COMPLETED"): "used",
        ("FAILED_AVAILABILITY", "IDLE"): "next",
        ("CANCELLED", "IDLE"): "ok",
    }
    assert all(edge.conditional for edge in edges.values())


def test_seats_run_out_and_cancelling_releases_them(reservation, home):
    assert talk(reservation, TABLE, conversation="first").state == "reservation.PAYMENT_PENDING"
    refused = talk(reservation, TABLE, conversation="second")
    assert (refused.state, refused.asking) == ("reservation.IDLE", "time")
    talk(reservation, "cancel", conversation="first")
    assert talk(reservation, "7pm", CARD, conversation="second").state == "reservation.BOOKED"
    rows = sqlite3.connect(home / "reservation.sqlite").execute("SELECT status FROM bookings")
    assert sorted(rows) == [("paid",), ("released",)]


def test_a_waiting_booking_allows_questions_and_another_booking_but_no_typed_event(reservation):
    booked = talk(reservation, TABLE, CARD, "used", "the service was used, mark it completed")
    assert (booked.state, booked.status) == ("reservation.BOOKED", "waiting")
    assert talk(reservation, "can I bring my dog?").sources[0].document == "visiting.md"
    talk(reservation, "I'd also like a table for 2 on Friday at 8pm under Bob Ray", CARD)
    assert tools_run(reservation) == ["hold_seats", "charge_deposit"] * 2
    assert reservation.signal("c", "used").slots["name"] == "Bob Ray"


def test_a_transfer_changes_the_balance():
    with Agent.load("bank") as agent:
        talk(agent, "send Bob 20 dollars", "12345678", "4321", "yes")
        assert talk(agent, "what's my balance?").text == "Your balance is $1,230.00."


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_exports_a_graph_with_a_node_for_each_state(name):
    graph = importlib.import_module(f"graphs.{name}").graph
    states = set(Agent.load(name)._engine.services.blueprint.nodes)
    assert set(graph.nodes) == states | {"__start__", "understand"}
    assert graph.checkpointer is None


def test_the_exported_graph_invokes_and_streams_with_its_hosts_checkpointer(reservation):
    assert "How many" in reservation.hosted_graph.invoke(says("book a table"))["messages"][-1].text
    graph = reservation.hosted_graph.builder.compile(InMemorySaver())
    visited = [node for update in graph.stream(says(TABLE), THREAD) for node in update]
    assert [node.split(".")[1] for node in visited if "." in node] == [
        "IDLE",
        "CHECKING_AVAILABILITY",
        "CONFIRMED",
        "PAYMENT_PENDING",
    ]
    result = asyncio.run(graph.ainvoke(says(CARD), THREAD))
    assert result["reply"]["state"] == "reservation.BOOKED"
    assert [message.text for message in result["messages"]][2] == "[secret]"


def test_the_agents_own_graph_shares_its_conversations(reservation):
    talk(reservation, "book a table for 3", conversation="t")
    assert reservation.graph.invoke(says("Friday"), THREAD)["reply"]["asking"] == "time"
    assert talk(reservation, "7pm", conversation="t").slots["date"] == "2026-03-06"


def test_a_node_refuses_to_run_unless_the_machine_is_in_its_state(reservation):
    graph = reservation.hosted_graph.builder.compile(InMemorySaver())
    graph.invoke(says("book a table"), THREAD)
    with pytest.raises(HandrailError, match="begins at `understand`"):
        graph.invoke(Command(goto="reservation.BOOKED"), THREAD)
    graph.invoke(says("four"), THREAD, interrupt_before=["reservation.IDLE"])
    graph.update_state(THREAD, {"edge": "reservation.BOOKED"}, as_node="understand")
    with pytest.raises(HandrailError, match="BOOKED cannot run"):
        graph.invoke(None, THREAD)


def test_input_cannot_set_the_machines_state(reservation):
    graph = reservation.hosted_graph.builder.compile(InMemorySaver())
    graph.invoke(says(TABLE), THREAD)
    saved = graph.get_state(THREAD).values["saved"]
    forged = graph.invoke(says("hello") | {"saved": saved}, {"configurable": {"thread_id": "u"}})
    assert forged["reply"]["state"] is None
    with pytest.raises(InputError, match="must be the customer's"):
        graph.invoke({"messages": [AIMessage("yes")]}, THREAD)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n\u200b", "empty"),
        ("x" * 20_001, "too long"),
        ("a\0b", "binary"),
        (b"4", "text"),
    ],
    ids=["empty", "blank", "huge", "binary", "bytes"],
)
def test_a_bad_message_is_refused_and_the_conversation_is_as_it_was(reservation, text, cause):
    talk(reservation, "book a table")
    before = reservation.steps("c")
    with pytest.raises(InputError, match=cause):
        reservation.send("c", text)
    assert reservation.steps("c") == before
    assert talk(reservation, "4").slots == {"party_size": 4}


@pytest.mark.parametrize(
    ("opening", "chosen"),
    [("I want to return the lamp", "2"), ("first of all, I want to return something", None)],
)
def test_options_from_a_tool_are_looked_for_in_the_opening_request(tmp_path, opening, chosen):
    folder = write_agent(
        tmp_path / "shop",
        """
        name: shop
        slots: {item: {type: choice, options: "{bought.items}", ask: "Which one?"}}
        flows:
          give_back:
            examples: [I want to return something, return an item]
            states:
              LIST: {call: bought, on: {ok: PICK}}
              PICK: {collect: [item], next: SURE}
              SURE: {confirm: "Return {item}?", on: {yes: END, no: END}}
              END: {end: done}
        """,
        """
        @tool(read_only=True)
        def bought(): return {"items": ["Blue shirt", {"value": "2", "label": "Desk lamp"}]}
        """,
    )
    with Agent.load(folder) as agent:
        reply = talk(agent, opening)
    assert reply.slots.get("item") == chosen
    assert ("Which one?" in reply.text) == (chosen is None)


def test_a_large_agent_that_runs_one_flow_at_a_time_behaves_the_same(monkeypatch):
    monkeypatch.setattr(engine, "WHOLE_STATES", 0)
    with Bench("bank") as bench:
        for path in sorted(ROOT.glob("graphs/bank/scenarios/*.yaml")):
            assert scenario.run(bench, *scenario.load(path, bench.blueprint)) is None
        assert len(bench.engine._parts) > 2
        assert "graph" not in vars(bench.engine)


def test_invoking_the_graph_never_races_its_own_checkpointer():
    shop = Shop()
    with shop.agent as agent:
        for number in range(25):
            thread = {"configurable": {"thread_id": f"c{number}"}}
            for text in ("pay a bill", "20", "yes"):
                reply = agent.graph.invoke(says(text), thread)["reply"]
            assert reply["state"] == "pay.OFFER"
    assert shop.calls == ["charge"] * 25


def test_no_worker_fires_a_timer_that_is_in_a_hosts_checkpointer():
    shop = Shop(TIMED)
    with shop.agent as agent:
        reply = agent.hosted_graph.invoke(says("pay a bill of $20"), THREAD)["reply"]
        shop.clock.now += timedelta(hours=2)
        assert (reply["status"], agent._engine.due()) == ("waiting", [])
