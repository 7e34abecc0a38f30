"""Stores that freeze, erasure that rewrites little, and a key that is rotated."""

import random
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pytest

from handrail import StoreError
from handrail.store import databases
from handrail.store.cipher import Cipher
from handrail.store.databases import postgres as postgres_store
from handrail.store.databases import redis as redis_store
from handrail.store.databases.sqlite import Sqlite
from handrail.store.databases.sqlite_gaps import Gaps
from handrail.store.port import SEALED, UnavailableError
from handrail.store.rotation import rotate
from handrail.store.store import Store
from tests.execution.parts import Crash, Shop, all_bytes
from tests.server.serving import eventually, serving
from tests.support import MONDAY, handrail


@pytest.fixture(params=["postgres", "redis"])
def server(request, monkeypatch):
    for module in (postgres_store, redis_store):
        monkeypatch.setattr(module, "SILENCE_SECONDS", 1.0)
    return request.getfixturevalue(request.param)


def once_it_is_back(action):
    for _ in range(100):
        with suppress(UnavailableError):
            return action()
        time.sleep(0.1)
    return action()


def test_a_frozen_server_gives_503_to_everyone_and_the_worker_recovers(server):
    shop = Shop(store=server.fresh())
    with serving(shop.at_confirmation()) as client:

        def say(conversation):
            return client.post(f"/conversations/{conversation}/messages", json={"text": "yes"})

        with ThreadPoolExecutor(30) as pool, server.frozen():
            refused = pool.map(say, ["c", "c", *range(28)], timeout=60)
            assert {response.status_code for response in refused} == {503}
            assert client.get("/health").status_code == 503
        assert shop.calls == []
        once_it_is_back(lambda: shop.agent.steps("c"))
        assert client.get("/health").status_code == 200
        assert "Paid as R1." in say("c").json()["text"]


def test_a_server_that_freezes_during_a_write_leaves_it_unknown_and_not_repeated(server):
    shop, freeze = Shop(store=server.fresh()), server.frozen()
    shop.during["charge"] = freeze.__enter__
    with shop.at_confirmation() as agent, shop.another() as other:
        try:
            with pytest.raises(UnavailableError):
                agent.send("c", "yes")
        finally:
            freeze.__exit__(None, None, None)
        assert once_it_is_back(lambda: other.send("c", "yes")).status == "handed_off"
        assert (
            "Paid as R1."
            in once_it_is_back(lambda: agent.settle("c", "ok", {"reference": "R1"})).text
        )
        assert shop.calls == ["charge"]
        assert agent.verify("c")


def test_a_turn_in_line_for_a_silent_connection_does_not_wait_again_for_a_new_one(
    postgres, home, monkeypatch
):
    monkeypatch.setattr(postgres_store, "SILENCE_SECONDS", 0.5)
    with closing(databases.connect(postgres.fresh(), home)) as database, ExitStack() as held:
        held.enter_context(database.lock("a", 0))
        monkeypatch.setattr(postgres_store._Link, "connect", lambda *_, **__: pytest.fail("again"))
        with postgres.frozen(), ThreadPoolExecutor() as pool:
            unlocking = pool.submit(held.close)
            eventually(lambda: database._own.locker.lock.locked() or unlocking.done())
            with pytest.raises(UnavailableError), database.lock("b", 0):
                pass


def _erased_words(path):
    return {word for word in re.findall(rb"word(\d{4})x", all_bytes(path)) if int(word) % 2 == 0}


def test_erasure_clears_the_copies_that_sqlite_left_when_it_moved_rows(tmp_path):
    database, chance = Sqlite(tmp_path / "store"), random.Random(0)
    store, other = Store(database, "a", None), Store(Sqlite(tmp_path / "store"), "a", None)
    store.read("first")
    database._all("PRAGMA synchronous = OFF")
    for _ in range(5000):
        word = f"word{chance.randrange(1500):04}x"
        record = store.read(word)
        record.append(MONDAY, "message", None, {"text": word * chance.randint(1, 40)})
        record.checkpoint = (word * chance.randint(5, 120)).encode()
        record.save(MONDAY)
    for number in range(0, 1500, 2):
        store.erase(f"word{number:04}x", None, lambda *_: None)
    database._all("PRAGMA wal_checkpoint(TRUNCATE)")
    assert _erased_words(tmp_path)
    kept, size = other.select(), (tmp_path / "store").stat().st_size
    store.scrub()
    assert (tmp_path / "store").stat().st_size == size
    assert not _erased_words(tmp_path)
    # Pages that either connection had cached must not bring a copy back.
    for each, writer in zip(kept[:200], [store, other] * 100, strict=True):
        writer.read(each.conversation).save(MONDAY.replace(year=2027))
    assert not _erased_words(tmp_path)
    assert database._all("PRAGMA integrity_check") == [("ok",)]
    assert all(other.read(each.conversation).verify() for each in kept)
    store.close()
    other.close()


def test_erasing_an_unknown_id_looks_at_no_page(monkeypatch):
    with Shop().at_confirmation() as agent:
        monkeypatch.setattr(Gaps, "of", None)
        assert agent.erase("nobody") == 0


def test_a_file_of_another_layout_is_rewritten_instead(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store")) as made:
        made.executescript("PRAGMA auto_vacuum = INCREMENTAL; CREATE TABLE own (a)")
    with Shop(store=tmp_path / "store").agent as agent:
        agent.send("c", "I am allergic to walnuts")
        assert Gaps.of(tmp_path / "store") is None
        assert agent.erase("c") == 1
        assert b"walnuts" not in all_bytes(tmp_path)


@pytest.fixture(params=["sqlite", "postgres", "redis"])
def url(request, tmp_path):
    is_file = request.param == "sqlite"
    return str(tmp_path / "store") if is_file else request.getfixturevalue(request.param).fresh()


def sealed(database):
    for name in database.names():
        row, notice = database.load(name), database.first_notice("shop", name, time.time())
        parts = [*(getattr(row, part) for part in SEALED), notice and notice.body]
        parts += [entry.body for entry in database.entries(name)]
        yield from ((data, name) for data in parts if data)


def test_a_rotation_that_is_killed_loses_nothing_and_is_finished_by_a_repeat(
    url, home, monkeypatch
):
    monkeypatch.setenv("HANDRAIL_KEY", "old")
    shop = Shop(store=url)
    for name in "abc":
        shop.at_confirmation(name)
    shop.crash_in("charge")
    with pytest.raises(Crash):
        shop.agent.send("c", "yes")
    with shop.agent._engine.store.locked("a") as record:
        record.notify(b"a notice")
        record.save(MONDAY)
    ledgers = {name: shop.agent.steps(name) for name in "abc"}

    with closing(databases.connect(url, home)) as database, shop.agent:
        before, reseal, done = len(list(sealed(database))), database.reseal, []

        def dying(name, change):
            def counted(data):
                done.append(data)
                if len(done) > before / 2:
                    raise Crash
                return change(data)

            reseal(name, counted)

        with monkeypatch.context() as patch, pytest.raises(Crash):
            patch.setattr(database, "reseal", dying)
            rotate(database, "old", "new")
        with pytest.raises(UnavailableError, match="restart with the new HANDRAIL_KEY"):
            shop.agent.send("a", "yes")
        with shop.another() as late, pytest.raises(StoreError, match="not the key"):
            late.steps("a")
        monkeypatch.setenv("HANDRAIL_KEY", "new")
        with shop.another() as agent:
            assert {name: agent.steps(name) for name in "abc"} == ledgers

        assert rotate(database, "old", "new").conversations == 3
        only_new = Cipher("new", bytes.fromhex(database.meta()["salt"]))
        assert len([only_new.open(*each) for each in sealed(database)]) == before
    with shop.another() as agent:
        assert all(agent.verify(name) == len(ledgers[name]) for name in "abc")
        assert "Paid as R2." in agent.send("a", "yes").text
        assert agent.send("c", "hello?").steps[0].status == "unknown"


def test_the_command_rotates_twice_and_leaves_no_old_ciphertext(home, monkeypatch):
    monkeypatch.setenv("HANDRAIL_KEY", "first")
    shop = Shop()
    shop.at_confirmation().close()
    with closing(databases.connect(None, home)) as database:
        old = [data[:28] for data, _ in sealed(database)]
        assert "HANDRAIL_NEW_KEY" in handrail("rotate-key").stderr
        with pytest.raises(StoreError, match="HANDRAIL_KEY is not the key"):
            rotate(database, "wrong", "second")
        monkeypatch.setenv("HANDRAIL_NEW_KEY", "second")
        assert "Encrypted 1 conversation under" in handrail("rotate-key").stdout
        assert not any(data in all_bytes(home) for data in old)
        rotate(database, "second", "third")
    monkeypatch.setenv("HANDRAIL_KEY", "third")
    with shop.another() as agent:
        assert "Paid as R1." in agent.send("c", "yes").text
