"""`agent.subgraph` in graphs that its users would write."""

import asyncio
import operator
import sqlite3
from contextlib import closing
from datetime import timedelta
from typing import Annotated, TypedDict

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.types import Command, RetryPolicy, Send, interrupt
from pydantic import BaseModel

from handrail import InputError
from tests.execution.parts import SHOP, TIMED, Shop, all_bytes, entries
from tests.graphs.parts import PIN, THREAD, Guarded, Recorder, State, chain, chat, says
from tests.support import ScriptedModel, commands

OPENING, QUESTION = "pay a bill of $20", "Pay $20.00?"


@pytest.fixture
def shop():
    shop = Shop(store="memory")
    with shop.agent:
        yield shop


def texts(state):
    return [message.text for message in state["messages"]]


@pytest.mark.parametrize("saver", [None, InMemorySaver])
@pytest.mark.parametrize("is_async", [False, True])
def test_it_keeps_each_threads_conversation_on_any_worker(saver, is_async):
    shop, saver = Shop(), saver and saver()
    workers = [chain(agent.subgraph, saver=saver) for agent in (shop.agent, shop.another())]

    def say(worker, text, thread=THREAD):
        if is_async:
            return asyncio.run(workers[worker].ainvoke(says(text), thread))
        return workers[worker].invoke(says(text), thread)

    assert say(0, "pay a bill")["reply"]["asking"] == "amount"
    assert say(1, "20", {"configurable": {"thread_id": 7, "user_id": ""}})["reply"]["state"] is None
    assert texts(say(1, "20"))[-1] == QUESTION
    result = say(0, "yes")
    assert texts(result)[-2:] == ["yes", "Paid as R1.\nAdd a tip?"]
    assert len(result["messages"]) == (6 if saver else 2)
    assert shop.agent.verify("t")


class Typed(BaseModel):
    messages: Annotated[list[AnyMessage], add_messages]


class Appended(TypedDict):
    messages: Annotated[list, operator.add]


@pytest.mark.parametrize("state", [Typed, Appended])
def test_other_kinds_of_state_work_and_a_second_visit_is_no_second_turn(shop, state):
    graph = chain(shop.agent.subgraph, shop.agent.subgraph, saver=InMemorySaver(), state=state)
    assert chat(graph, OPENING, "yes")["messages"][-1].text.endswith("Add a tip?")
    assert (shop.calls, len(entries(shop.agent, "message", "t"))) == (["charge"], 2)


def test_it_works_two_graphs_deep_and_past_twenty_messages(shop):
    graph = chain(chain(shop.agent.subgraph), saver=InMemorySaver())
    assert len(chat(graph, *["hello"] * 11, OPENING, "yes")["messages"]) == 26
    assert shop.calls == ["charge"]


def test_two_agents_share_a_thread_and_a_yes_goes_only_to_the_one_that_asked_last():
    first, second = Shop(), Shop(SHOP.replace("name: shop", "name: other"))
    builder = StateGraph(State).add_node(first.agent.subgraph).add_node(second.agent.subgraph)
    builder.add_conditional_edges(START, lambda _, config: config["configurable"]["to"])
    graph = builder.compile(InMemorySaver())
    for to, text in [("shop", OPENING), ("other", OPENING), ("shop", "yes")]:
        result = chat(graph, text, config={"configurable": {"thread_id": "t", "to": to}})
    assert (result["reply"]["state"], first.calls) == ("pay.CONFIRM", [])
    chat(graph, "yes", config={"configurable": {"thread_id": "t", "to": "shop"}})
    assert (first.calls, second.calls) == (["charge"], [])


@pytest.mark.parametrize(
    "words",
    [
        [AIMessage("yes")],
        [HumanMessage("yes", name="supervisor")],
        [HumanMessage("yes")],
        [AIMessage("", tool_calls=[{"name": "go", "args": {}, "id": "1"}])],
        [ToolMessage("yes", tool_call_id="1")],
    ],
    ids=["assistant", "named", "posing", "tool call", "tool"],
)
def test_words_that_a_supervisor_adds_are_no_consent(shop, words):
    def supervisor(state):
        is_due = state["messages"][-1].text == "thanks"
        return {"messages": [each.model_copy() for each in words if is_due]}

    graph = chain(supervisor, shop.agent.subgraph, saver=InMemorySaver())
    assert texts(chat(graph, OPENING, "thanks"))[-1].endswith(QUESTION)
    assert shop.calls == []
    chat(graph, "yes")
    assert shop.calls == ["charge"]


def test_a_supervisors_handoff_does_not_hide_the_customers_yes(shop):
    def supervisor(state):
        call = {"name": "transfer_to_shop", "args": {}, "id": "1"}
        return {
            "messages": [AIMessage("Hm.", tool_calls=[call]), ToolMessage("", tool_call_id="1")]
        }

    chat(chain(supervisor, shop.agent.subgraph, saver=InMemorySaver()), OPENING, "yes")
    assert shop.calls == ["charge"]


@pytest.mark.parametrize("saver", [None, InMemorySaver])
def test_a_node_cannot_answer_a_question_in_the_run_that_asked_it(shop, saver):
    graph = chain(
        shop.agent.subgraph, lambda _: says("yes"), shop.agent.subgraph, saver=saver and saver()
    )
    assert (chat(graph, OPENING)["reply"]["state"], shop.calls) == ("pay.CONFIRM", [])


@pytest.mark.parametrize(("typed", "calls"), [("hm, what?", []), ("yes", ["charge"])])
def test_a_task_that_a_supervisor_words_gives_values_and_no_consent(shop, typed, calls):
    tasks = [OPENING, "yes"]
    builder = StateGraph(State).add_node("shop", shop.agent.subgraph)
    builder.add_conditional_edges(START, lambda _: Send("shop", says(tasks.pop(0))))
    graph = builder.compile(InMemorySaver())
    assert texts(chat(graph, "I owe you twenty"))[-1] == QUESTION
    chat(graph, typed)
    assert shop.calls == calls


@pytest.mark.parametrize(("typed", "calls"), [("hm, what?", []), ("yes", ["charge"])])
def test_as_a_models_tool_it_takes_only_the_yes_that_the_customer_typed(shop, typed, calls):
    class Supervisor(GenericFakeChatModel):
        def bind_tools(self, *_, **__):
            return self

    def billing(request: str) -> str:
        """Pays bills."""
        return shop.agent.subgraph.invoke(says(request))["reply"]["text"]

    def calling(request):
        call = {"name": "billing", "args": {"request": request}, "id": request}
        return AIMessage("", tool_calls=[call])

    script = [calling(OPENING), f"Of course. {QUESTION}", calling("yes"), "Done."]
    graph = create_agent(Supervisor(messages=iter(script)), [billing], checkpointer=InMemorySaver())
    chat(graph, "I owe you twenty", typed)
    assert shop.calls == calls


@pytest.mark.parametrize(
    ("added", "calls"),
    [
        ("Would you like our newsletter?", []),
        (f"{QUESTION} And would you like our newsletter?", []),
        ("Pay $2,000?", []),
        (f"So, to be sure: **{QUESTION}**", ["charge"]),
    ],
)
def test_a_yes_answers_the_last_thing_that_was_said(shop, added, calls):
    graph = chain(
        shop.agent.subgraph, lambda _: {"messages": [AIMessage(added)]}, saver=InMemorySaver()
    )
    chat(graph, OPENING, "yes")
    assert shop.calls == calls


def test_a_yes_to_someone_elses_question_fills_no_boolean():
    yaml = SHOP.replace("flows:", "  terms: {type: boolean, ask: Do you accept?}\nflows:")
    shop = Shop(yaml.replace("[amount]", "[terms, amount]"), store="memory")
    graph = chain(shop.agent.subgraph, saver=InMemorySaver())
    chat(graph, "pay a bill")
    graph.update_state(THREAD, {"messages": [AIMessage("Nice day?")]})
    assert chat(graph, "yes")["reply"]["asking"] == "terms"
    assert chat(graph, "yes")["reply"]["slots"] == {"terms": True}


def test_a_yes_from_an_earlier_point_of_the_parents_history_is_not_for_todays_question(shop):
    graph = chain(shop.agent.subgraph, saver=InMemorySaver())
    chat(graph, OPENING)
    earlier = graph.get_state(THREAD).config
    chat(graph, "make it $900")
    assert texts(chat(graph, "yes", config=earlier))[-1].endswith("Pay $900.00?")
    assert shop.calls == []


def test_a_correction_beside_a_yes_is_heard(shop):
    graph = chain(shop.agent.subgraph, saver=InMemorySaver())
    chat(graph, OPENING)
    result = graph.invoke({"messages": ["make it $30", "yes"]}, THREAD)
    assert (result["reply"]["slots"], shop.calls) == ({"amount": "30.00"}, [])


@pytest.mark.parametrize("is_one_node", [False, True])
def test_a_yes_can_come_through_an_interrupt_on_another_worker(is_one_node):
    shop, saver = Shop(), InMemorySaver()

    def worker(agent):
        def ask(state):
            return says(interrupt(state["messages"][-1].text))

        def both(state):
            return agent.subgraph.invoke(ask(state))

        rest = [both] if is_one_node else [ask, agent.subgraph]
        return chain(agent.subgraph, *rest, saver=saver)

    assert chat(worker(shop.agent), OPENING)["__interrupt__"][0].value == QUESTION
    result = worker(shop.another()).invoke(Command(resume="yes"), THREAD)
    assert (result["reply"]["state"], shop.calls) == ("pay.OFFER", ["charge"])


def test_a_node_that_is_retried_repeats_no_write(shop):
    failures = [ConnectionError()]

    def flaky(state):
        update = shop.agent.subgraph.invoke(state)
        if shop.calls and failures:
            raise failures.pop()
        return update

    builder = StateGraph(State).add_node(
        flaky, retry_policy=RetryPolicy(initial_interval=0, jitter=False)
    )
    graph = builder.add_edge(START, "flaky").add_edge("flaky", END).compile(InMemorySaver())
    assert texts(chat(graph, OPENING, "yes"))[-1] == "Paid as R1.\nAdd a tip?"
    assert shop.calls == ["charge"]


def test_choices_users_events_and_timers_reach_the_conversation():
    shop = Shop(TIMED, store="memory")
    graph = chain(shop.agent.subgraph, saver=InMemorySaver())
    config = {"configurable": {"thread_id": "t", "user_id": "u7"}}
    graph.invoke({"messages": [HumanMessage(OPENING, name="u7")]}, config)
    yes = shop.agent.signal("t", "early").choices[0]
    press = {"role": "user", "content": yes["label"], "choice": yes["id"]}
    assert graph.invoke({"messages": [press]}, config)["reply"]["state"] == "pay.OFFER"
    with pytest.raises(InputError, match="another user"):
        chat(graph, "yes", config={"configurable": {"thread_id": "t", "user_id": "u8"}})
    chat(graph, OPENING, config={"configurable": {"thread_id": "later"}})
    shop.clock.now += timedelta(hours=2)
    assert [reply.conversation for reply in shop.agent.tick()] == ["later"]
    assert shop.agent.erase(user="u7") == 1


@pytest.mark.parametrize("state", [State, Appended])
def test_during_a_handoff_each_message_is_recorded_once(shop, state):
    said = ["get me a person", "hello?", "anyone?", "please"]
    chat(chain(shop.agent.subgraph, saver=InMemorySaver(), state=state), *said)
    assert [step.details["text"] for step in entries(shop.agent, "message", "t")] == said


@pytest.mark.parametrize("is_async", [False, True])
def test_streams_show_each_state_and_the_reply_once_and_no_models_json(is_async):
    model = ScriptedModel(outputs=[commands(["start", "pay"], ["set", "amount", "20", "$20"])])
    graph = chain(Shop(store="memory", model=model).agent.subgraph, saver=InMemorySaver())
    options = {"stream_mode": ["messages", "updates"], "subgraphs": True}

    async def gather():
        return [part async for part in graph.astream(says(OPENING), THREAD, **options)]

    parts = asyncio.run(gather()) if is_async else [*graph.stream(says(OPENING), THREAD, **options)]
    shown = [data for _, mode, data in parts if mode == "messages"]
    assert [(said.text, about["langgraph_node"]) for said, about in shown] == [(QUESTION, "shop")]
    inner = [data for namespace, _, data in parts if namespace]
    assert [node for data in inner for node in data] == ["understand", "pay.AMOUNT", "pay.CONFIRM"]
    assert inner[-1]["pay.CONFIRM"]["slots"] == {"amount": "20.00"}
    assert model.prompts


def test_a_secret_is_replaced_in_the_parents_state_and_is_in_nothing_of_ours(home):
    shop, saver, recorder = Guarded(), InMemorySaver(), Recorder()
    graph = chain(shop.agent.subgraph, saver=saver)
    result = chat(
        graph, "pay a bill", PIN, config=THREAD | {"callbacks": [recorder]}, durability="exit"
    )
    assert (texts(result)[2:], shop.pins) == (["[secret]", "How much?"], [PIN])
    assert PIN.encode() not in all_bytes(home)
    assert PIN not in repr((saver.storage, saver.blobs, saver.writes))
    starts = [named for arguments, named in recorder.of("chain_start") if PIN in repr(arguments)]
    # The parent's own run, and its own node's.
    assert [named["name"] for named in starts] == ["LangGraph", "shop"]
    assert PIN not in repr([event for event in recorder.events if event[0] != "chain_start"])
    assert len(recorder.of("tool_end")) == 1


def test_the_parents_earlier_checkpoints_do_keep_a_secret():
    graph = chain(Guarded(store="memory").agent.subgraph, saver=InMemorySaver())
    chat(graph, "pay a bill")
    assert texts(graph.invoke({"messages": [PIN, "thanks"]}, THREAD))[2:4] == ["[secret]", "thanks"]
    assert PIN in repr([state.values for state in graph.get_state_history(THREAD)])


@pytest.mark.parametrize(
    ("state", "config", "cause"),
    [
        (says("hello"), {}, "thread_id"),
        ({"question": "hello"}, THREAD, "reads `messages`"),
        ({"messages": [AIMessage("yes")]}, THREAD, "none of the customer's"),
        ({"messages": [HumanMessage("yes", name="planner")]}, THREAD, "a model's words"),
        ({"messages": [7391582]}, THREAD, "no message"),
        (says(" "), THREAD, "empty"),
    ],
)
def test_bad_input_is_refused_with_its_cause(shop, state, config, cause):
    with pytest.raises(InputError, match=cause):
        shop.agent.subgraph.invoke(state, config)


def test_a_refused_message_does_not_spoil_the_next(shop):
    graph = chain(shop.agent.subgraph, saver=InMemorySaver())
    chat(graph, OPENING)
    with pytest.raises(InputError, match="too long"):
        chat(graph, "x" * 20_001)
    assert chat(graph, "yes")["reply"]["state"] == "pay.OFFER"


def test_a_checkpointer_that_is_also_the_parents_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "own.db", check_same_thread=False)) as connection:
        own = SqliteSaver(connection)
        node = Shop(store="memory", checkpointer=own).agent.subgraph
        apart = {"configurable": {"thread_id": "apart"}}
        assert (
            texts(chat(chain(node, saver=InMemorySaver()), "pay a bill", "20", config=apart))[-1]
            == QUESTION
        )
        twin = SqliteSaver(connection)
        twin.lock = own.lock
        for parents in (own, twin):
            with pytest.raises(InputError, match="overwrite each other"):
                chat(chain(node, saver=parents), "pay a bill", "20")


@pytest.mark.parametrize("saver", [None, InMemorySaver])
@pytest.mark.parametrize("name", ["graph", "hosted_graph"])
def test_the_other_graphs_say_what_to_use_as_a_node(shop, name, saver):
    with pytest.raises(InputError, match=r"Use `agent\.subgraph`"):
        chat(chain(getattr(shop.agent, name), saver=saver and saver()), "pay a bill")


def test_the_hosted_graph_is_a_node_when_it_is_compiled_to_keep_its_state(shop):
    graph = chain(shop.agent.hosted_graph.builder.compile(True), saver=InMemorySaver())
    chat(graph, *["hello"] * 11, OPENING, "yes")
    assert shop.calls == ["charge"]
