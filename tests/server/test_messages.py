"""A customer's messages, whole and streamed."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from handrail import Agent
from handrail.server import dispatch
from handrail.server.limits import RateLimit
from handrail.server.refusals import Refusal
from handrail.store import port
from tests.execution.parts import SHOP, Shop, entries
from tests.server.serving import events, eventually, say, serving
from tests.support import ScriptedModel, commands, handrail

STREAM = {"Accept": "text/event-stream"}
TALKATIVE = SHOP.replace("CHARGE: {call", "CHARGE: {say: One moment., call")


def test_the_reply_is_that_of_chat_json():
    request = {"text": "send Bob $20", "user": "u7", "message_id": "m1"}
    with serving(Agent.load("bank", store="memory")) as client:
        reply = client.post("/conversations/c/messages", json=request).json()
    line = json.dumps({"conversation": "c", **request})
    assert reply == json.loads(handrail("chat", "bank", "--json", stdin=line).stdout)


def test_racing_messages_wait_their_turn():
    shop = Shop()
    with serving(shop.at_confirmation()) as client, ThreadPoolExecutor(20) as pool:
        same = list(pool.map(lambda _: say(client, "yes", message_id="m").json(), range(10)))
        others = list(pool.map(lambda _: say(client, "thanks").status_code, range(20)))
        assert len(entries(shop.agent, "reply")) == 23
    assert (same, others, shop.calls) == ([same[0]] * 10, [200] * 20, ["charge"])


def test_an_authored_sentence_is_streamed_before_its_tool_ends():
    shop, release = Shop(TALKATIVE), threading.Event()
    shop.during["charge"] = lambda: release.wait(60)
    with serving(shop.at_confirmation()) as client:
        body = {"text": "yes", "message_id": "m"}
        with client.stream("POST", "/conversations/c/messages", json=body, headers=STREAM) as sent:
            stream = events(sent)
            assert next(stream) == ("text", {"text": "One moment."})
            assert entries(shop.agent, "tool") == []
            release.set()
            *parts, (name, reply) = stream
        again = list(events(say(client, "yes", message_id="m", headers=STREAM)))
    assert [part["text"] for _, part in parts] == ["\nPaid as R1.", "\nAdd a tip?"]
    assert (name, reply["text"]) == ("reply", "One moment.\nPaid as R1.\nAdd a tip?")
    assert again == [("text", {"text": reply["text"]}), ("reply", reply)]


def test_the_streamed_parts_are_always_the_replys_text():
    texts = ["hi", "thanks", "what is the overdraft fee?", "send Bob 20 dollars", "why?", "blah"]
    texts += ["12345678", "4321", "say that again", "yes but 30", "cancel", "a person", "hello"]
    with serving(Agent.load("bank")) as client:
        for text in texts:
            *parts, (_, reply) = events(say(client, text, headers=STREAM))
            assert "".join(part["text"] for _, part in parts) == reply["text"] != ""


def test_an_answer_that_validation_replaces_is_never_streamed():
    answer = {"answer": "The fee is $999.", "excerpts": [1]}
    model = ScriptedModel(outputs=[commands(["question"]), answer])
    with serving(Agent.load("bank", model=model)) as client:
        streamed = say(client, "what is the overdraft fee?", headers=STREAM).text
    assert model.outputs == []
    assert "$35" in streamed
    assert "999" not in streamed


def test_a_question_is_not_streamed_if_its_turn_cannot_be_saved(monkeypatch):
    shop = Shop(TALKATIVE)
    store = shop.at_confirmation()._engine.store._database
    save = store.save

    def failing(row, *rest):
        if row.checkpoint:
            raise port.unusable("here", "the disk is full")
        return save(row, *rest)

    monkeypatch.setattr(store, "save", failing)
    with serving(shop.agent) as client:
        *parts, (name, last) = events(say(client, "yes", headers=STREAM))
    assert "".join(part["text"] for _, part in parts) == "One moment.\nPaid as R1."
    assert (name, "Send this again" in last["error"]) == ("error", True)


def test_a_turn_ends_though_its_caller_has_gone():
    shop, release = Shop(TALKATIVE), threading.Event()
    shop.during["charge"] = lambda: release.wait(60)
    with serving(shop.at_confirmation()) as client:
        with client.stream(
            "POST", "/conversations/c/messages", json={"text": "yes"}, headers=STREAM
        ) as sent:
            next(events(sent))
        release.set()
        eventually(lambda: client.get("/conversations/c").json()["state"] == "pay.OFFER")
    assert shop.calls == ["charge"]


def test_a_yes_does_not_answer_a_question_that_was_not_shown():
    shop = Shop()
    with serving(shop.agent) as client:
        say(client, "pay a bill", "20")
        assert say(client, "yes", seen="How much?").json()["text"].endswith("Pay $20.00?")
        assert shop.calls == []
        assert "Paid" in say(client, "yes", seen=" pay  $20.00? ").json()["text"]


class Meeting(ScriptedModel):
    """Answers only once a hundred callers are waiting for it."""

    everyone: object

    def _generate(self, *_, **__):
        self.everyone.wait()
        message = AIMessage(json.dumps(commands(["start", "pay"])))
        return ChatResult(generations=[ChatGeneration(message=message)])


def hundred(monkeypatch):
    monkeypatch.setenv("HANDRAIL_MODEL_TIMEOUT", "100")
    return Shop(model=Meeting(everyone=threading.Barrier(100, timeout=90)))


def test_a_hundred_conversations_wait_for_a_model_at_once(monkeypatch, postgres):
    monkeypatch.setenv("HANDRAIL_STORE", postgres.fresh())
    shop = hundred(monkeypatch)
    with serving(shop.agent) as client, ThreadPoolExecutor(100) as pool:
        list(pool.map(lambda n: say(client, "I owe you", conversation=n), range(100)))
        calls = [entries(shop.agent, "model", str(n))[0].status for n in range(100)]
    assert calls == ["ok"] * 100


def test_so_do_a_hundred_calls_of_asend(monkeypatch):
    async def together(agent):
        await asyncio.gather(*(agent.asend(str(n), "I owe you") for n in range(100)))

    with hundred(monkeypatch).agent as agent:
        asyncio.run(together(agent))
        assert {entries(agent, "model", str(n))[0].status for n in range(100)} == {"ok"}


@pytest.mark.parametrize(
    ("request_", "status", "complaint"),
    [
        ({"json": {}}, 400, "`text`: Field required"),
        ({"json": {"text": 4321}}, 400, "`text`: Input should be a valid string"),
        ({"json": {"text": "4321", "txt": "4321"}}, 400, "no field `txt`"),
        ({"json": ["4321"]}, 400, "needs a JSON object"),
        ({"json": {"text": "  "}}, 400, "empty"),
        ({"json": {"text": "4321" * 6000}}, 400, "too long"),
        ({"json": {"text": "4321", "user": "a\nb"}}, 400, "control characters"),
        ({"content": b'{"text": "4321'}, 400, "not JSON"),
        ({"content": b'{"text": "4321\\ud800"}'}, 400, "text"),
        ({"content": b'{"text": "4321\xff"}'}, 400, "body"),
        ({"content": b"[" * 100_000}, 400, "body"),
        ({"content": b"4321" * 300_000}, 413, "1,000,000 bytes"),
        ({"content": iter([b"4321" * 1000] * 300)}, 413, "1,000,000 bytes"),
        ({"content": b"{}", "headers": {"Content-Type": "text/plain"}}, 415, "Content-Type"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause_and_not_quoted(request_, status, complaint):
    with serving(Shop().agent) as client:
        options = {"headers": {"Content-Type": "application/json"}} | request_
        response = client.post("/conversations/c/messages", **options)
        assert client.get("/conversations").json() == []
    assert response.status_code == status
    assert complaint in response.json()["error"]
    assert "4321" not in response.text


def test_an_id_can_hold_any_printable_text():
    with serving(Shop().agent) as client:
        name = "a%2Fb%20%25%3F%E4%BC%9A"
        assert say(client, "pay a bill", conversation=name).json()["conversation"] == "a/b %?会"
        assert client.get(f"/conversations/{name}").json()["asking"] == "amount"
        for bad in ("%00", "%ff", "x" * 300):
            assert say(client, "hi", conversation=bad).status_code == 400


def test_too_many_messages_are_refused_for_that_conversation_only(monkeypatch):
    monkeypatch.setenv("HANDRAIL_RATE_LIMIT", "2")
    with serving(Shop().agent) as client:
        refused = say(client, "pay a bill", "20", "yes")
        assert say(client, "hi", conversation="other").status_code == 200
    assert (refused.status_code, int(refused.headers["Retry-After"]) > 0) == (429, True)
    assert "2 messages a minute" in refused.json()["error"]


def test_the_rate_limit_lifts_after_a_minute():
    limit = RateLimit(1, "Only {}.", clock=iter([0, 60, 119]).__next__)
    limit.count("c")
    limit.count("c")
    with pytest.raises(Refusal, match="Wait 1 s"):
        limit.count("c")


def test_a_full_worker_says_so(monkeypatch):
    monkeypatch.setattr(dispatch, "MAX_IN_FLIGHT", 1)
    shop = Shop()
    with serving(shop.at_confirmation()) as client:
        during = []
        shop.during["charge"] = lambda: during.append(say(client, "hi", conversation="other"))
        assert say(client, "yes").status_code == 200
    assert during[0].status_code == 503
