"""What the business is told, and that it is told whatever happens in between."""

import base64
import os
import signal
import threading
from datetime import timedelta
from itertools import count, cycle

import pytest

from handrail import InputError
from handrail.runtime import webhook
from handrail.store.port import Notice
from tests.desk.parts import PERSON, PIN, SECRET, Lender, die_while_sending, post
from tests.execution.parts import Crash, all_bytes
from tests.execution.workers import in_processes
from tests.server.serving import eventually, serving

on_each_store = pytest.mark.parametrize("store", ["sqlite", "postgres", "redis"], indirect=True)


def told(receiver, conversation):
    own = (each for each in receiver.accepted if each["data"]["conversation"] == conversation)
    return [(each["type"], each["data"].get("text")) for each in own]


def test_it_tells_of_each_need_once_and_of_what_timers_and_people_say(receiver):
    lender = Lender()
    with serving(lender.agent) as client:
        (waiting,) = lender.borrows("loan", 20, user="ann").waiting
        lender.says("loan", "thanks", "book a visit")
        lender.pays("doubt")
        lender.says("doubt", f"my PIN is {PIN}, hello?")
        post(client, "doubt", "claim", operator="Kim")
        post(client, "doubt", "replies", operator="Kim", text="Let me look, señora.")
        fields = {"held": False, "reference": "R1"}
        post(client, "doubt", "settlements", outcome="ok", fields=fields)
        post(client, "doubt", "events", event="resume")
        lender.clock.now += timedelta(days=1)
        eventually(lambda: len(receiver.accepted) == 7)
        assert told(receiver, "loan") == [
            ("request.waiting", None),
            ("message.outgoing", "Nobody decided in time."),
        ]
        assert told(receiver, "doubt") == [
            ("write.unknown", None),
            ("handoff.started", None),
            ("message.outgoing", "Let me look, señora."),
            ("message.outgoing", "Paid as R1."),
            ("message.outgoing", "You're back with the assistant.\nAnything else?"),
        ]
        data = {each["data"].get("text", each["type"]): each["data"] for each in receiver.accepted}
        request, said = data["request.waiting"], data["Let me look, señora."]
        assert (request["id"], request["user"]) == (waiting["request"], "ann")
        assert data["write.unknown"]["input"] == {"amount": "20.00", "pin": "[secret]"}
        assert (said["speaker"], said["operator"]) == ("person", "Kim")
        read = client.get(f"/conversations/doubt/messages?after={said['number'] - 1}").json()
        assert read[0]["text"] == said["text"]
        yes, _ = data["You're back with the assistant.\nAnything else?"]["choices"]
        assert lender.agent.send("doubt", choice=yes["id"]).status == "idle"
    assert not any(secret.encode() in b for _, b in receiver.tries for secret in (PIN, SECRET[6:]))


@on_each_store
def test_two_workers_try_until_it_is_accepted_in_order_and_once(receiver, store):
    lender, answers, names = Lender(store=store), cycle([500, None, 302, 410, 204]), "abcd"
    receiver.answer = lambda notice: 503
    with serving(lender.agent) as one, serving(lender.another()) as two:
        for name in names:
            lender.says(name, PERSON)
            for client, text in zip((one, two, one), "123", strict=True):
                post(client, name, "replies", text=text)
        eventually(lambda: two.get("/inbox").json()["undelivered"] == len(names))
        receiver.answer = lambda notice: next(answers)
        eventually(lambda: len(receiver.accepted) == 4 * len(names))
        eventually(lambda: two.get("/inbox").json()["undelivered"] == 0)
    for name in names:
        assert [text for _, text in told(receiver, name)] == [None, "1", "2", "3"]
    assert len(set(receiver.tries)) == len(dict(receiver.tries)) == 4 * len(names)


@pytest.mark.parametrize("store", ["sqlite", "postgres"], indirect=True)
def test_a_worker_that_is_killed_while_sending_leaves_it_to_another(receiver, store):
    lender = Lender(store=store)
    with lender.agent as agent:
        lender.says("c", PERSON)
        settings = {k: v for k, v in os.environ.items() if k.startswith("HANDRAIL_")}
        settings |= {"HANDRAIL_STORE": store, "HANDRAIL_KEY": ""}
        assert in_processes(1, die_while_sending, settings) == [-signal.SIGKILL]
        eventually(lambda: agent.tick() or len(receiver.tries) > 1)
        agent.tick()
    first, second = receiver.tries
    assert first == second


def test_wherever_a_turn_crashes_its_notices_are_neither_lost_nor_doubled(receiver):
    lender = Lender()
    with lender.agent as agent:
        for fuse in count(1):
            name = f"c{fuse}"
            lender.says(name, "take a loan", "20")
            lender.clock.fuse = fuse
            try:
                agent.send(name, "yes", message_id="m")
            except Crash:
                agent.send(name, "yes", message_id="m")
            is_past_the_end, lender.clock.fuse = lender.clock.fuse > 0, 0
            agent.tick()
            assert told(receiver, name) == [("request.waiting", None)]
            if is_past_the_end:
                break
    assert fuse > 5


@on_each_store
def test_a_slow_receiver_holds_up_no_turn_and_erasure_ends_what_is_unsent(receiver, store):
    lender, inside, release = Lender(store=store), threading.Event(), threading.Event()
    receiver.answer = lambda notice: (inside.set(), release.wait(60), 204)[-1]
    with lender.agent as agent:
        lender.pays("c")
        sending = agent._engine.services.webhook.start()
        assert inside.wait(60)
        assert lender.says("c", "hello?").status == "handed_off"
        assert agent.erase("c") == 1
        release.set()
        assert [job.result() for job in sending] == [None]
        agent.tick()
        assert (len(receiver.tries), agent._engine.store.outbox.due(9)) == (1, [])
        assert agent._engine.store.select() == []


def test_the_pause_grows_with_the_wait_and_has_a_limit(receiver, monkeypatch):
    monkeypatch.setattr(webhook, "LONGEST_PAUSE_SECONDS", 300)
    lender, pauses = Lender(), []
    receiver.answer = lambda notice: 500
    with lender.agent as agent:
        lender.says("c", PERSON)
        with monkeypatch.context() as patched:
            outbox = type(agent._engine.store.outbox)
            patched.setattr(outbox, "postpone", lambda _, name, seconds: pauses.append(seconds))
            for age in (0, 40, 86400):
                patched.setattr(Notice, "age", age)
                agent.tick()
        monkeypatch.setattr(Notice, "age", 86400)
        agent.tick()
        agent.tick()
    assert (pauses, len(receiver.tries)) == ([1, 40, 300], 4)


def test_with_a_key_the_inbox_and_the_outbox_are_encrypted(receiver, monkeypatch, home):
    monkeypatch.setenv("HANDRAIL_KEY", "a passphrase")
    lender = Lender()
    with lender.agent as agent:
        lender.borrows("walnuts", 7381.55)
        assert not any(word in all_bytes(home) for word in (b"walnuts", b"381.55"))
        agent.tick()
    assert receiver.accepted[0]["data"]["slots"] == {"amount": "7381.55"}


def test_a_secret_without_the_prefix_is_the_key_itself(receiver, monkeypatch):
    key = base64.b64decode(SECRET.removeprefix("whsec_"))
    monkeypatch.setenv("HANDRAIL_WEBHOOK_SECRET", key.decode())
    with (lender := Lender()).agent as agent:
        lender.says("c", PERSON)
        agent.tick()
    assert told(receiver, "c") == [("handoff.started", None)]


@pytest.mark.parametrize(
    ("url", "secret", "complaint"),
    [
        ("me:hunter2@127.0.0.1/hook", SECRET, "starts with https"),
        ("http://127.0.0.1:hunter2/", SECRET, "starts with https"),
        ("http://127.0.0.1/hook", "", "Set HANDRAIL_WEBHOOK_SECRET"),
        ("http://127.0.0.1/hook", "whsec_hunter2ab", "base64 must follow"),
    ],
)
def test_a_wrong_setting_is_named_and_not_quoted(monkeypatch, url, secret, complaint):
    monkeypatch.setenv("HANDRAIL_WEBHOOK_URL", url)
    monkeypatch.setenv("HANDRAIL_WEBHOOK_SECRET", secret)
    with pytest.raises(InputError, match=complaint) as raised:
        Lender()
    assert "hunter2" not in str(raised.value)
