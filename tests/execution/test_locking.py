"""One turn at a time for each conversation."""

import multiprocessing
import shutil
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from handrail import StoreError
from handrail.store import database
from tests.execution import workers
from tests.execution.parts import Shop, entries


def in_processes(count, work, folder):
    """Forked from a clean process, as this one has threads that a fork would not survive."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([workers.__name__])
    line = context.Barrier(count, timeout=120)
    processes = [context.Process(target=work, args=(folder, line)) for _ in range(count)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


def held_in_charge(shop, pool):
    inside, release = threading.Event(), threading.Event()
    shop.during["charge"] = lambda: (inside.set(), release.wait(60))
    turn = pool.submit(shop.at_confirmation().send, "c", "yes")
    assert inside.wait(60)
    return turn, release


@pytest.mark.parametrize("store", [None, "memory"])
def test_threads_lose_no_turn_and_repeat_no_write(store):
    shop = Shop(store=store)
    agent = shop.at_confirmation()
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: agent.send("c", "yes", message_id="m"), range(8)))
        list(pool.map(lambda n: agent.send("c", "thanks", message_id=f"m{n}"), range(16)))
    assert replies == [replies[0]] * 8
    assert shop.calls == ["charge"]
    assert len(entries(agent, "reply")) == 3 + 16
    assert agent.verify("c")


def test_unlinking_the_locks_file_never_lets_two_holders_in(tmp_path):
    assert in_processes(5, workers.take_turns, tmp_path) == [0] * 5
    assert list((tmp_path / "store-locks").iterdir()) == []


def test_processes_can_set_up_one_store_at_once(tmp_path):
    assert in_processes(4, workers.open_stores, tmp_path) == [0] * 4


def test_a_dead_holders_lock_is_free(tmp_path):
    shop = Shop(store=tmp_path / "store")
    agent = shop.at_confirmation()
    assert in_processes(1, workers.die_in_charge, tmp_path) == [-signal.SIGKILL]
    assert agent.send("c", "yes").status == "handed_off"
    assert shop.calls == []


def test_a_busy_conversation_is_a_clear_error_and_holds_up_no_other(shop, monkeypatch):
    with ThreadPoolExecutor() as pool:
        turn, release = held_in_charge(shop, pool)
        shop.at_confirmation("other")
        monkeypatch.setattr(database, "LOCK_SECONDS", 0.05)
        with pytest.raises(StoreError, match="Another turn has held"):
            shop.agent.send("c", "no")
        release.set()
        assert "Paid" in turn.result().text


def test_a_slow_holder_that_lost_its_lock_cannot_write(shop, home):
    with ThreadPoolExecutor() as pool:
        turn, release = held_in_charge(shop, pool)
        shutil.rmtree(home / "handrail.sqlite-locks")
        assert shop.another().send("c", "yes").status == "handed_off"
        after = shop.agent.steps("c")
        release.set()
        with pytest.raises(StoreError, match="Another worker"):
            turn.result()
    assert (shop.agent.steps("c"), shop.calls) == (after, ["charge"])
    assert shop.agent.verify("c")
