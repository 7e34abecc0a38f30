"""The Inbox, claims, erasure and Insights: two workers on each store, and with a model."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

import ormsgpack
import psycopg
import pytest
from redis import Redis

from handrail import Agent
from handrail.store.databases import sql
from tests.desk.parts import LENDER, PERSON, PIN, Lender, listed, post
from tests.execution.parts import Clock
from tests.release.storing import DESK, KEYS
from tests.server.serving import serving

PAYING = "{collect: [amount, pin], call: pay, on: {ok: DONE}"
SETUPS = [("sqlite", True), ("postgres", False), ("redis", False)]
everywhere = pytest.mark.parametrize(("store", "with_model"), SETUPS, indirect=["store"])


@pytest.fixture
def desk(store, with_model):
    """A lender, and a client for each of two workers."""
    lender = Lender(store=store, with_model=with_model)
    with serving(lender.agent) as one, serving(lender.another()) as two:
        yield lender, one, two
    assert bool(lender.model.prompts) == with_model


@everywhere
def test_each_request_is_listed_with_its_own_values_until_it_is_decided(desk):
    lender, one, two = desk
    lender.borrows("c", 20)
    lender.borrows("c", 9000)
    lender.says("table", "book a visit")
    assert lender.says("c", "pay a bill").status == "active"
    small, large = listed(two)
    assert (small["title"], small["events"]) == (
        "Borrow money",
        ["approved", "rejected", "timeout"],
    )
    assert small["values"] == {"Fee": "$2.00", "Amount": "$20.00"}
    assert large["values"] == {"Fee": "$900.00", "Amount": "$9,000.00"}
    assert (small["since"], large["since"]) == ("2026-03-02T09:03:00Z", "2026-03-02T09:06:00Z")

    def decide(client):
        return post(client, "c", "events", event="rejected", request=large["id"]).status_code

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(decide, (one, two))) == [200, 400]
    assert listed(one) == [small]
    lender.clock.now += timedelta(days=1)
    lender.agent.send("c", "$5")
    assert listed(two) == []


@everywhere
def test_handoffs_go_to_one_operator_each_and_the_longest_waiting_first(desk):
    lender, one, two = desk

    def queue(**query):
        items = listed(one, **query)
        return [(i["conversation"], i["claimed_by"], bool(i["unanswered_since"])) for i in items]

    def take(client, operator):
        return client.post("/inbox/next", json={"operator": operator}).json()

    for name in "abc":
        lender.says(name, PERSON)
    lender.says("a", "hello??")
    assert queue(limit=2) == [("a", None, True), ("b", None, True)]
    assert one.get("/inbox?limit=2").json()["counts"] == {"unknown": 0, "handoff": 3, "request": 0}
    with ThreadPoolExecutor() as pool:
        taken = {i["conversation"]: i["claimed_by"] for i in pool.map(take, (one, two), "XY")}
    assert (sorted(taken), sorted(taken.values())) == (["a", "b"], ["X", "Y"])
    first, second = taken["a"], taken["b"]

    barred = {"replies": {"text": "Hi"}, "events": {"event": "resume"}, "claim": {}, "release": {}}
    for route, body in barred.items():
        refused = post(two, "a", route, operator=second, **body)
        assert (refused.status_code, refused.json()["error"][:1]) == (409, first)
    post(two, "a", "replies", operator=first, text="Hello, I'm here.")
    assert queue() == [("b", second, True), ("c", None, True), ("a", first, False)]
    lender.says("a", "it's about my loan")
    post(one, "b", "release", operator=second)
    post(one, "a", "claim", operator="Z", force=True)
    assert queue() == [("b", None, True), ("c", None, True), ("a", "Z", True)]

    post(one, "a", "events", event="resume", operator="Z")
    assert "Take it over first" in post(one, "a", "claim", operator="Z").json()["error"]
    lender.says("a", PERSON)
    assert [take(two, "X")["conversation"] for _ in "bca"] == ["b", "c", "a"]
    assert take(two, "X") is None


@everywhere
def test_insights_count_what_any_worker_stored_and_erasure_reaches_them_and_the_inbox(desk):
    lender, one, two = desk
    lender.borrows("loan", 20, user="ann")
    lender.pays("doubt", user="ann")
    lender.says("kept", "do you sell llamas?", PERSON)
    assert [item["kind"] for item in listed(two)] == ["request", "unknown", "handoff", "handoff"]
    assert PIN not in two.get("/inbox").text
    figures = two.get("/internal/statistics").json()
    assert figures["days"][-1] == {"day": "2026-03-02", "contained": 1, "handed_off": 2}
    assert [(t["tool"], t["failed"]) for t in figures["tools"]] == [("pay", 1), ("quote", 0)]
    assert figures["unanswered"] == [{"question": "do you sell llamas?", "count": 1}]
    assert figures["model"]["calls"] == len(lender.model.prompts)

    assert one.delete("/users/ann").json() == {"erased": 2}
    assert [item["conversation"] for item in listed(two)] == ["kept"]
    assert two.get("/internal/statistics").json()["tools"] == []
    two.delete("/conversations/kept")
    lender.says("kept", "book a visit")
    assert (listed(one), one.get("/internal/statistics").json()["unanswered"]) == ([], [])


@pytest.mark.parametrize(
    ("wait", "is_listed"),
    [
        ("wait: forever, on: {came: DONE}", False),
        ("wait: 30d, on: {came: DONE, timeout: DONE}", False),
        ("wait: 1h, on: {timeout: DONE}", False),
        ("wait: 1d, on: {came: DONE, timeout: DONE}", True),
        ("wait: forever, on: {came: DONE, missed: DONE}", True),
        (f"wait: forever, on: {{came: PAY}}}}\n      PAY: {PAYING}", True),
        ("wait: forever, inbox: true, on: {came: DONE}", True),
        ("wait: forever, inbox: false, on: {came: DONE, missed: DONE}", False),
    ],
)
def test_a_wait_is_listed_if_it_needs_somebody(wait, is_listed):
    yaml = LENDER.replace("wait: forever, on: {came: DONE}", wait)
    with (lender := Lender(yaml, store="memory")).agent as agent:
        assert lender.says("c", "book a visit").waiting
        assert len(list(agent._engine.store.inboxes())) == is_listed


@pytest.mark.parametrize("store", ["sqlite", "redis"], indirect=True)
def test_an_edit_to_the_agent_reaches_what_waits_already(store):
    lender = Lender(store=store)
    lender.borrows("loan", 20)
    lender.says("table", "book a visit")
    edited = LENDER.replace("wait: forever", "inbox: true, wait: forever")
    lender.clock.now += timedelta(hours=1)
    with lender.agent, serving(lender.another(edited.replace("Borrow money", "Get a loan"))) as new:
        assert [item["title"] for item in listed(new)] == ["Get a loan", "Visit"]
        assert new.get("/conversations/table").json()["updated"] == "2026-03-02T09:04:00Z"


def as_on_a_server(file, url):
    """Copies a release's SQLite store as that release would have written it to a server."""
    with ExitStack() as stack:
        source = sqlite3.connect(file)
        stack.callback(source.close)
        source.row_factory = sqlite3.Row
        tables = {
            name: [dict(row) for row in source.execute(f"SELECT * FROM handrail_{name}")]
            for name in ("meta", "conversations", "ledger")
        }
        if url.startswith("postgres"):
            target = stack.enter_context(psycopg.connect(url))
            for statement in sql._TABLES:
                target.execute(statement)
            for name, rows in tables.items():
                insert = f"INSERT INTO handrail_{name} VALUES ({', '.join(['%s'] * len(rows[0]))})"
                target.cursor().executemany(insert, [list(row.values()) for row in rows])
            return
        client, pack = stack.enter_context(Redis.from_url(url)), ormsgpack.packb
        client.set("handrail:meta", pack({row["name"]: row["value"] for row in tables["meta"]}))
        for row in tables["conversations"]:
            fields = {"seal": row["seal"], "checkpoint": row.pop("checkpoint")}
            fields["rest"] = pack({name: row.pop(name) for name in ("pending", "unseen")})
            client.hset(f"handrail:conversation:{row['id']}", mapping=fields | {"row": pack(row)})
            client.zadd("handrail:by-expiry:desk", {row["id"]: float("inf")})
        for entry in tables["ledger"]:
            key = f"handrail:conversation:{entry.pop('conversation')}"
            client.hset(key, entry["number"], pack(entry))


@pytest.mark.parametrize(
    ("store", "name"),
    [("sqlite", "encrypted"), ("postgres", "plain"), ("redis", "plain")],
    indirect=["store"],
)
def test_what_the_release_left_waiting_is_listed_and_decided(store, name, tmp_path, monkeypatch):
    shutil.unpack_archive(DESK.parent / "format-1.tar.xz", tmp_path / "old", filter="data")
    file = Path(tmp_path, "old", f"{name}.sqlite")
    as_on_a_server(file, store) if "://" in store else shutil.copy(file, store)
    monkeypatch.setenv("HANDRAIL_KEY", KEYS[name])
    agents = [Agent.load(DESK, store=store, clock=Clock()) for _ in range(2)]
    with serving(agents[0]) as one, serving(agents[1]) as two:
        items = {(item["conversation"], item["kind"]): item for item in listed(one)}
        assert sorted(items) == [
            ("unknown", "handoff"),
            ("unknown", "unknown"),
            ("unseen", "handoff"),
            ("unseen", "request"),
            ("waiting", "request"),
        ]
        request = items["waiting", "request"]
        assert request["values"] == {"Account": "12345678", "Amount": "$20.00"}
        decided = post(two, "waiting", "events", event="cleared", request=request["id"])
        assert decided.json()["text"] == "$20.00 has cleared."
        assert len(listed(two)) == 4
        assert agents[0].verify("unseen")


def test_redis_keeps_a_conversation_for_as_long_as_it_needs_somebody(redis, receiver):
    lender = Lender(store=(url := redis.fresh()))
    with lender.agent as agent, Redis.from_url(url) as client:

        def expires():
            (key,) = client.keys("handrail:conversation:*")
            return client.ttl(key) > 0

        lender.says("c", PERSON)
        agent.tick()
        assert not expires()
        agent.signal("c", "resume")
        lender.says("c", "thanks")
        assert not expires()
        agent.tick()
        assert expires()
