"""What every store promises, on real servers."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from datetime import timedelta

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.postgres import PostgresSaver

from handrail import InputError, StoreError
from handrail.store import port
from tests.execution import workers
from tests.execution.parts import TIMED, Crash, Shop, entries
from tests.support import talk

SHARED = ["sqlite", "postgres", "redis"]
EVERY = [*SHARED, "memory", "sqlite with InMemorySaver", "postgres with PostgresSaver"]
everywhere = pytest.mark.parametrize("options", EVERY, indirect=True)
between_processes = pytest.mark.parametrize("options", SHARED, indirect=True)


@pytest.fixture
def options(request, tmp_path):
    kind, _, saver = request.param.partition(" with ")
    local = {"sqlite": str(tmp_path / "store"), "memory": "memory"}
    chosen = {"store": local.get(kind) or request.getfixturevalue(kind).fresh()}
    with ExitStack() as stack:
        if saver == "InMemorySaver":
            chosen["checkpointer"] = InMemorySaver()
        if saver == "PostgresSaver":
            opened = PostgresSaver.from_conn_string(chosen["store"])
            chosen["checkpointer"] = stack.enter_context(opened)
            chosen["checkpointer"].setup()
        yield chosen


@pytest.fixture
def shop(options):
    shop = Shop(**options)
    with shop.agent:
        yield shop


@everywhere
def test_a_conversation_and_its_ledger_are_kept(shop):
    name = "ünï/çødé '; DROP TABLE %s ? 会話"
    talk(shop.agent, "pay a bill", "123456789012.34", "yes", conversation=name)
    assert shop.agent.send(name, "no").text == "Thank you."
    assert entries(shop.agent, "tool", name)[0].input == {"amount": "123456789012.34"}
    assert shop.agent.verify(name) == len(shop.agent.steps(name)) > 10
    assert shop.agent.steps("other") == []


@everywhere
def test_racing_threads_lose_no_turn_and_repeat_no_write(shop):
    agent = shop.at_confirmation()
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: agent.send("c", "yes", message_id="m"), range(8)))
        list(pool.map(lambda n: agent.send("c", "thanks", message_id=f"m{n}"), range(16)))
    assert replies == [replies[0]] * 8
    assert shop.calls == ["charge"]
    assert len(entries(agent, "reply")) == 3 + 16
    assert agent.verify("c")


@everywhere
def test_an_interrupted_write_is_unknown_until_it_is_settled(shop):
    agent, store = shop.at_confirmation(), shop.agent._engine.store
    shop.crash_in("charge")
    with pytest.raises(Crash):
        agent.send("c", "yes", message_id="m")
    assert agent.send("c", "yes", message_id="m").status == "handed_off"
    for need, count in {"unknown": 1, "handed_off": 1, "waiting": 0}.items():
        assert len(store.select(need=need)) == count
    with pytest.raises(InputError, match="reads reference of this result"):
        agent.settle("c", "ok")
    assert "Paid as R7." in agent.settle("c", "ok", {"reference": "R7"}).text
    assert (shop.calls, store.select(need="unknown")) == (["charge"], [])


@everywhere
def test_an_abandoned_turn_is_finished_by_a_tick(shop):
    agent = shop.at_confirmation()
    shop.crash_in("charge")
    with pytest.raises(Crash):
        agent.send("c", "yes")
    assert agent.tick() == []
    shop.clock.now += timedelta(minutes=2)
    assert [reply.status for reply in agent.tick()] == ["handed_off"]
    assert agent.tick() == []


@everywhere
def test_racing_ticks_fire_a_timer_once(options):
    shop = Shop(TIMED, **options)
    with shop.agent as agent, ThreadPoolExecutor(4) as pool:
        talk(agent, "pay a bill", "20")
        assert agent.tick() == []
        shop.clock.now += timedelta(hours=1)
        replies = [reply for found in pool.map(lambda _: agent.tick(), range(4)) for reply in found]
    assert ([reply.conversation for reply in replies], shop.calls) == (["c"], ["charge"])


@everywhere
def test_conversations_are_listed_and_erased(shop):
    agent, store = shop.agent, shop.agent._engine.store
    for name, user in {"a": "ann", "b": "bo", "c": "ann", "d": "di"}.items():
        agent.send(name, "pay a bill", user=user)
        shop.clock.now += timedelta(days=1)
    assert [(c.conversation, c.user, c.state) for c in store.select(limit=2)] == [
        ("d", "di", "pay.AMOUNT"),
        ("c", "ann", "pay.AMOUNT"),
    ]
    assert agent.erase(user="ann") == 2
    assert agent.erase(older_than=timedelta(days=2)) == 1
    assert [each.conversation for each in store.select()] == ["d"]
    assert agent.steps("a") == []
    assert agent.send("a", "20").state is None


@everywhere
def test_a_busy_conversation_is_a_clear_error_and_holds_up_no_other(shop, monkeypatch):
    inside, release = threading.Event(), threading.Event()
    shop.during["charge"] = lambda: (inside.set(), release.wait(60))
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(shop.at_confirmation().send, "c", "yes")
        assert inside.wait(60)
        shop.at_confirmation("other")
        monkeypatch.setattr(port, "LOCK_SECONDS", 0.05)
        with pytest.raises(StoreError, match="Another turn has held"):
            shop.agent.send("c", "no")
        release.set()
        assert "Paid" in turn.result().text


@between_processes
def test_a_holder_that_lost_its_lock_cannot_write(shop, monkeypatch):
    def overtake():
        with shop.another() as other:
            monkeypatch.setattr(other._engine.store._database, "lock", lambda *_: nullcontext())
            assert other.send("c", "yes").status == "handed_off"

    agent, shop.during["charge"] = shop.at_confirmation(), overtake
    with pytest.raises(StoreError, match="Another worker"):
        agent.send("c", "yes")
    assert [step.status for step in entries(agent, "tool")] == ["unknown"]
    assert agent.verify("c")


@between_processes
def test_processes_set_a_store_up_at_once_and_take_turns(shop, options):
    assert workers.in_processes(3, workers.say_thanks, options["store"]) == [0] * 3
    assert len(entries(shop.agent, "reply")) == 30
    assert shop.agent.verify("c")


@between_processes
def test_a_dead_holders_lock_frees_itself(shop, options):
    agent = shop.at_confirmation()
    assert workers.in_processes(1, workers.die_in_charge, options["store"]) == [-signal.SIGKILL]
    assert agent.send("c", "yes").status == "handed_off"
    assert shop.calls == []


@between_processes
def test_agents_share_a_store_without_seeing_each_other(shop):
    shop.at_confirmation()
    with Shop(shop.yaml.replace("shop", "stall"), **shop.options).agent as other:
        assert (other.steps("c"), other._engine.store.select()) == ([], [])
        with pytest.raises(InputError, match="no conversation"):
            other.signal("c", "resume")


@between_processes
def test_a_store_keeps_to_its_key(options, monkeypatch):
    monkeypatch.setenv("HANDRAIL_KEY", "one")
    Shop(**options).at_confirmation().close()
    with Shop(**options).agent as same:
        assert "Paid" in same.send("c", "yes").text
    monkeypatch.setenv("HANDRAIL_KEY", "two")
    with Shop(**options).agent as other, pytest.raises(StoreError, match="not the key"):
        other.send("c", "no")


@pytest.mark.parametrize("kind", ["postgres", "redis"])
@pytest.mark.parametrize("key", ["", "a passphrase"])
def test_with_a_key_no_byte_of_a_servers_files_is_plain_text(request, monkeypatch, kind, key):
    server, word = request.getfixturevalue(kind), f"walnuts{len(key)}"
    monkeypatch.setenv("HANDRAIL_KEY", key)
    with Shop(store=server.fresh()).agent as agent:
        agent.send(f"ticket-{word}", f"I am allergic to {word}", user=word, message_id=word)
    assert any(word.encode() in data for data in server.files()) == (not key)


@pytest.mark.parametrize("kind", ["postgres", "redis"])
def test_a_server_that_restarts_during_a_write_loses_nothing(request, kind):
    server = request.getfixturevalue(kind)
    shop = Shop(store=server.fresh())
    shop.during["charge"] = lambda: (server.stop(), server.start())
    with shop.at_confirmation() as agent:
        assert "Paid as R1." in agent.send("c", "yes").text
        assert agent.send("c", "no").text == "Thank you."
        assert agent.verify("c")


@pytest.mark.parametrize("kind", ["postgres", "redis"])
def test_a_server_that_is_down_stops_the_write_and_hides_the_password(request, monkeypatch, kind):
    server = request.getfixturevalue(kind)
    monkeypatch.setattr(port, "BUSY_SECONDS", 1)
    shop = Shop(store=(url := server.fresh()))
    with shop.at_confirmation() as agent:
        server.stop()
        try:
            with pytest.raises(StoreError, match="cannot be used"):
                agent.send("c", "yes")
            secret = url.replace("handrail@", "").replace("//", "//me:hunter2@")
            with pytest.raises(StoreError, match=r"127\.0\.0\.1") as raised:
                shop.another(store=secret).steps("c")
        finally:
            server.start()
        assert "hunter2" not in str(raised.value)
        assert shop.calls == []
        assert "Paid as R1." in agent.send("c", "yes").text


def test_redis_lets_a_conversation_expire_but_not_a_timer_or_a_doubt(redis):
    url = f"{redis.fresh()}?expiry=2s"
    timed, doubted = Shop(TIMED, store=url), Shop(store=url)
    talk(timed.agent, "pay a bill", "20", conversation="timed")
    doubted.at_confirmation("doubted")
    doubted.crash_in("charge")
    with pytest.raises(Crash):
        doubted.agent.send("doubted", "yes")
    doubted.agent.send("doubted", "hello?")
    timed.agent.send("brief", "pay a bill")
    for _ in range(300):
        if not timed.agent.steps("brief"):
            break
        time.sleep(0.1)
    assert {c.conversation for c in timed.agent._engine.store.select()} == {"timed", "doubted"}


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("mysql://127.0.0.1/db", "cannot start with mysql"),
        ("redis://127.0.0.1?expiry=soon", "no duration"),
        ("postgresql://me:hunter2@127.0.0.1/db?colour=red", "not one that libpq reads"),
    ],
)
def test_a_wrong_url_is_a_clear_error(url, complaint):
    with pytest.raises(StoreError, match=complaint) as raised:
        Shop(store=url)
    assert "hunter2" not in str(raised.value)
