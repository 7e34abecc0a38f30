"""The desk, for conversations that come through a LangGraph or a chat that runs ahead."""

from datetime import timedelta

from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver

from tests.desk.parts import PERSON, Lender, listed, post
from tests.graphs.parts import THREAD, chain, chat
from tests.server.serving import eventually, serving

LOAN = ("take a loan", "200", "yes")


def test_a_nodes_requests_and_handoffs_are_dealt_with_and_told_once(receiver):
    lender = Lender(store="memory")
    graph = chain(lender.agent.subgraph, saver=InMemorySaver())

    def deliver(count):
        eventually(lambda: len(receiver.accepted) == count)
        text = receiver.accepted[-1]["data"]["text"]
        graph.update_state(THREAD, {"messages": [AIMessage(text)]})
        return text

    with serving(lender.agent) as client:
        chat(graph, *LOAN)
        (request,) = listed(client)
        post(client, "t", "events", event="approved", request=request["id"])
        assert deliver(2) == "$200.00 is yours."
        assert chat(graph, "take a loan")["reply"]["text"] == "How much?"

        chat(graph, "300", PERSON)
        assert [item["kind"] for item in listed(client)] == ["handoff"]
        post(client, "t", "replies", text="Kim here.")
        assert deliver(4) == "Kim here."
        assert "Kim" not in chat(graph, "thanks")["reply"]["text"]
        post(client, "t", "events", event="resume")
        assert deliver(5).endswith("Borrow $300.00 for $30.00?")
        assert chat(graph, "yes")["reply"]["text"] == "Under review."

        lender.clock.now += timedelta(days=2)
        assert deliver(7) == "Nobody decided in time."
        assert listed(client) == []


def test_a_hosts_conversation_is_told_of_and_an_event_for_it_says_what_to_use(receiver):
    lender = Lender(store="memory")
    chat(lender.agent.hosted_graph.builder.compile(InMemorySaver()), *LOAN)
    lender.agent.tick()
    assert [notice["type"] for notice in receiver.accepted] == ["request.waiting"]
    with serving(lender.agent) as client:
        for refused in (
            post(client, "t", "events", event="approved"),
            post(client, "t", "takeover"),
        ):
            assert refused.status_code == 400
            assert "`agent.subgraph`" in refused.json()["error"]


def test_a_deleted_thread_leaves_the_inbox():
    lender = Lender(store="memory")
    lender.borrows("t", 200)
    with serving(lender.agent) as client:
        assert len(listed(client)) == 1
        lender.agent.graph.checkpointer.delete_thread("t")
        assert listed(client) == []


def test_a_message_typed_before_a_reply_came_does_not_bring_that_reply_again():
    lender = Lender(store="memory")
    seen = lender.says("t", "take a loan", "200").text
    with serving(lender.agent) as client:
        replies = [
            post(client, "t", "messages", text=text, seen=seen) for text in ("yes", "thanks")
        ]
    assert ["Under review." in reply.json()["text"] for reply in replies] == [True, False]
    assert "unheard" not in [step.details.get("code") for step in lender.agent.steps("t")]
