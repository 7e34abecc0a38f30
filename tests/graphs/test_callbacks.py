"""What LangChain's callbacks and OpenTelemetry are told of a turn."""

import asyncio
import uuid

import pytest
from langchain_core.callbacks import AsyncCallbackHandler, get_usage_metadata_callback
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langgraph.checkpoint.memory import InMemorySaver
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from handrail import InputError
from handrail.runtime import telemetry
from tests.execution.parts import Shop, entries
from tests.graphs.parts import PIN, THREAD, Guarded, Recorder, chain, chat, says
from tests.support import ScriptedModel, commands

USAGE = {"input_tokens": 11, "output_tokens": 7, "total_tokens": 18}


class Metered(ScriptedModel):
    def _get_ls_params(self, **_):
        return {"ls_provider": "google_genai", "ls_model_name": "flash", "ls_temperature": 0.0}

    def _generate(self, *arguments, **named):
        result = super()._generate(*arguments, **named)
        message = result.generations[0].message
        message.usage_metadata = USAGE
        message.response_metadata = {"model_name": "flash-002", "finish_reason": "stop"}
        return result

    def _stream(self, *_, **__):
        raise AssertionError("A handler has changed how the model is called.")


class Fees(BaseRetriever):
    def _get_relevant_documents(self, query):
        return [Document("The late fee is 9 dollars.", metadata={"source": "fees.md"})]


def modelled(*outputs):
    model = Metered(outputs=[*outputs] or [commands(["start", "pay"])])
    return Guarded(store="memory", model=model, retriever=Fees(), read_only=False)


def tree(run):
    return [(run.run_type, run.name), *(each for child in run.child_runs for each in tree(child))]


@pytest.mark.parametrize("way", ["send", "asend", "subgraph", "hosted"])
def test_model_retriever_and_tool_runs_are_in_one_trace_without_the_secret(way):
    shop, runs = modelled(), RunCollectorCallbackHandler()
    agent, config = shop.agent, {"callbacks": [runs], "tags": ["web"], "metadata": {"site": "eu"}}
    hosted = agent.hosted_graph.builder.compile(InMemorySaver())
    say = {
        "send": lambda text: agent.send("t", text, config=config),
        "asend": lambda text: asyncio.run(agent.asend("t", text, config=config)),
        "subgraph": lambda text: agent.subgraph.invoke(says(text), config | THREAD),
        "hosted": lambda text: hosted.invoke(says(text), config | THREAD),
    }[way]
    say(f"I have a bill to settle, and my PIN is {PIN}")
    (root,) = runs.traced_runs
    assert {("retriever", "manuals"), ("llm", "Metered"), ("tool", "check")} <= {*tree(root)}
    leaves = {leaf.run_type: leaf for node in root.child_runs for leaf in node.child_runs}
    assert leaves["tool"].inputs == {"pin": "[secret]"}
    assert leaves["tool"].outputs["output"] == {
        "outcome": "ok",
        "output": {"note": "[secret] is right"},
    }
    assert leaves["retriever"].outputs["documents"][0].metadata["source"] == "fees.md"
    assert "a bill to settle" in repr(leaves["llm"].inputs)
    for leaf in (leaves[kind] for kind in ("tool", "retriever", "llm")):
        assert ("web" in leaf.tags, leaf.metadata["site"]) == (True, "eu")
        assert PIN not in repr(vars(leaf))
    assert shop.pins == [PIN]


def test_no_event_of_a_sent_turn_has_the_secret_and_the_config_cannot_move_the_thread():
    shop, recorder, run_id = modelled(), Recorder(), uuid.uuid4()
    config = {"callbacks": [recorder], "configurable": {"thread_id": "x"}, "recursion_limit": 1}
    shop.agent.send("c", "I have a bill", config=config | {"run_id": run_id, "run_name": "turn"})

    def fail():
        raise ValueError(f"{PIN} is locked")

    shop.during["check"] = fail
    shop.agent.send("c", f"is it {PIN} or what is the late fee?", config=config)
    assert recorder.of("retriever_start")[-1][0][1] == "[secret]"
    (((error,), _),) = recorder.of("tool_error")
    assert str(error) == "check ended as error. ValueError: [secret] is locked"
    assert PIN not in repr(recorder.events)
    first = recorder.of("chain_start")[0][1]
    assert (first["run_id"], first["name"], shop.agent.steps("x")) == (run_id, "turn", [])
    with pytest.raises(InputError, match="RunnableConfig"):
        shop.agent.send("c", "hello", config=[recorder])


def test_events_stream_from_an_async_parent_and_the_model_is_called_as_ever():
    graph, tools = chain(modelled().agent.subgraph), []

    class Handler(AsyncCallbackHandler):
        async def on_tool_start(self, serialized, *_, **__):
            tools.append(serialized["name"])

    async def gather():
        opening = says(f"I have a bill to settle, and my PIN is {PIN}")
        return [e async for e in graph.astream_events(opening, THREAD | {"callbacks": [Handler()]})]

    ends = {event["event"]: event["data"].get("output") for event in asyncio.run(gather())}
    assert ends["on_chat_model_end"].usage_metadata == USAGE
    assert (ends["on_tool_end"]["outcome"], len(ends["on_retriever_end"])) == ("ok", 1)
    assert tools == ["check"]


def test_langchains_own_counter_counts_the_tokens_once():
    with get_usage_metadata_callback() as counter:
        modelled().agent.send("c", "I have a bill")
    assert counter.usage_metadata == {"flash-002": USAGE}


def test_a_handler_that_raises_after_a_write_does_not_lose_its_result():
    class Broken(Recorder):
        def __getattribute__(self, name):
            return (
                (lambda *_, **__: 1 / 0)
                if name == "on_tool_end"
                else super().__getattribute__(name)
            )

    shop = Shop(store="memory")
    agent = shop.at_confirmation()
    with pytest.raises(ZeroDivisionError):
        agent.send("c", "yes", message_id="m", config={"callbacks": [Broken()]})
    assert agent.send("c", "yes", message_id="m").text == "Paid as R1.\nAdd a tip?"
    assert [step.status for step in entries(agent, "tool")] == ["ok"]


def test_send_inside_a_node_adds_nothing_to_its_graphs_messages():
    agent = Shop(store="memory").agent

    def node(state):
        return {"messages": [("ai", agent.send("c", state["messages"][-1].text).text)]}

    graph = chain(node)
    assert [*graph.stream(says("pay a bill"), stream_mode="messages")] == []
    assert chat(graph, "20")["messages"][-1].text == "Pay $20.00?"


def test_model_spans_follow_the_genai_conventions_and_hold_no_content(monkeypatch):
    provider, exporter, recorder = TracerProvider(), InMemorySpanExporter(), Recorder()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(telemetry, "_tracer", provider.get_tracer("test"))
    agent = modelled(commands(["start", "pay"]), OSError("zebra is too long")).agent
    agent.send("c", f"a zebra's bill, and my PIN is {PIN}")
    agent.send("d", "a zebra's bill", config={"callbacks": [recorder]})
    spans = exporter.get_finished_spans()
    good, bad = (span for span in spans if span.name == "chat flash")
    assert good.kind is trace.SpanKind.CLIENT
    assert dict(good.attributes) == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "gcp.gemini",
        "gen_ai.request.model": "flash",
        "gen_ai.request.temperature": 0.0,
        "gen_ai.output.type": "json",
        "gen_ai.response.model": "flash-002",
        "gen_ai.response.finish_reasons": ("stop",),
        "gen_ai.usage.input_tokens": 11,
        "gen_ai.usage.output_tokens": 7,
    }
    assert (bad.attributes["error.type"], bad.status.is_ok) == ("OSError", False)
    assert [str(error) for (error,), _ in recorder.of("llm_error")] == ["The model failed: OSError"]
    exported = "".join(span.to_json() for span in spans)
    assert "zebra" not in exported
    assert PIN not in exported
