"""The store as a LangGraph checkpointer, and DynamoDB in its place."""

import asyncio
from datetime import timedelta

import boto3
import moto
import pytest
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.conformance import checkpointer_test, validate
from langgraph.checkpoint.conformance.report import ProgressCallbacks
from langgraph.types import Command, interrupt
from langgraph_checkpoint_aws import DynamoDBSaver

from handrail import InputError, StoreError
from handrail.store import checkpoints
from tests.execution.parts import TIMED, Crash, Shop, all_bytes
from tests.graphs.parts import PIN, THREAD, Guarded, chain, chat, says
from tests.support import ROOT, talk

NEED_HISTORY = {
    "get_tuple_specific_checkpoint_id",
    "list_all",
    "list_before",
    "list_by_thread",
    "list_combined_thread_and_filter",
    "list_limit",
    "list_limit_plus_before",
    "list_metadata_custom_keys",
    "list_metadata_filter_single_key",
    "list_metadata_filter_step",
    "list_ordering",
    "put_incremental_channel_update",
    "put_multiple_checkpoints_same_thread",
}


def test_the_conformance_suite_fails_only_where_it_reads_an_earlier_checkpoint():
    results = {}

    @checkpointer_test(name="Handrail")
    async def saver():
        with Shop(store="memory").agent as agent:
            yield agent.graph.checkpointer

    def note(capability, name, passed, error):
        results[name.removeprefix("test_")] = passed

    asyncio.run(validate(saver, progress=ProgressCallbacks(on_test_result=note)))
    assert {name for name, passed in results.items() if not passed} == NEED_HISTORY
    figure = f"{sum(results.values())} of {len(results)}"
    assert figure in (ROOT / "docs/benchmarks.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("store", ["sqlite", "postgres", "redis"])
def test_namespaces_are_kept_apart_and_deleting_a_thread_leaves_its_ledger(store, request):
    shop = Shop(TIMED, store=None if store == "sqlite" else request.getfixturevalue(store).fresh())
    with shop.agent as agent:
        saver, child = agent.graph.checkpointer, {"thread_id": "t", "checkpoint_ns": "child"}
        agent.send("t", "pay a bill")
        saver.put({"configurable": child}, checkpoint := empty_checkpoint(), {}, {})
        assert agent.send("t", "20").status == "waiting"
        assert saver.get({"configurable": child})["id"] == checkpoint["id"]
        assert len([*saver.list(None)]) == 2
        steps = agent.steps("t")
        saver.delete_thread("t")
        shop.clock.now += timedelta(hours=2)
        assert ([*saver.list(THREAD)], agent.tick(), agent.steps("t")) == ([], [], steps)
        assert agent.send("t", "pay a bill").asking == "amount"
        assert agent.verify("t") > len(steps)


def test_it_carries_another_graph_through_an_interrupt_in_a_subgraph(home, monkeypatch):
    monkeypatch.setenv("HANDRAIL_KEY", "a long and random key")
    inner = chain(lambda _: says("first"), lambda _: says(interrupt("And?")))
    with Shop().agent as agent:
        graph = chain(inner, saver=agent.graph.checkpointer)
        chat(graph, "zebra")
        assert graph.get_state(THREAD).interrupts[0].value == "And?"
        result = asyncio.run(graph.ainvoke(Command(resume="second"), THREAD))
        assert [message.text for message in result["messages"]] == ["zebra", "first", "second"]
        assert b"zebra" not in all_bytes(home)
        with pytest.raises(InputError, match="thread_id"):
            agent.graph.invoke(says("hello"))


def test_checkpoints_of_a_newer_format_are_refused(monkeypatch):
    with Shop(store="memory").agent as agent:
        with monkeypatch.context() as patch:
            patch.setattr(checkpoints, "FORMAT", checkpoints.FORMAT + 1)
            chat(agent.graph, "pay a bill")
        with pytest.raises(StoreError, match="newer Handrail"):
            agent.send("t", "20")


def test_dynamodb_holds_conversations_through_workers_a_crash_and_erasure(caplog):
    with moto.mock_aws():
        session = boto3.Session("testing", "testing", region_name="us-east-1")
        client = session.client("dynamodb")
        client.create_table(
            TableName="checkpoints",
            KeySchema=[
                {"AttributeName": "PK", "KeyType": "HASH"},
                {"AttributeName": "SK", "KeyType": "RANGE"},
            ],
            AttributeDefinitions=[{"AttributeName": n, "AttributeType": "S"} for n in ("PK", "SK")],
            BillingMode="PAY_PER_REQUEST",
        )
        shop = Guarded(idempotent=True, checkpointer=DynamoDBSaver("checkpoints", session=session))
        assert "DynamoDBSaver, but the ledger is on this machine only" in caplog.text
        other = shop.another(checkpointer=DynamoDBSaver("checkpoints", session=session))
        talk(shop.agent, "pay a bill", PIN)
        assert other.send("c", "20").text == "Pay $20.00?"
        shop.crash_in("charge")
        with pytest.raises(Crash):
            shop.agent.send("c", "yes", message_id="m")
        assert other.send("c", "yes", message_id="m").text == "Paid as R2."
        assert len(set(shop.keys)) == 1
        stored = repr(client.scan(TableName="checkpoints")["Items"])
        assert "Paid as R2." in stored
        assert PIN not in stored
        other.erase("c")
        assert client.scan(TableName="checkpoints")["Items"] == []
