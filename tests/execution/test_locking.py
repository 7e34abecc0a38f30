"""SQLite's locks, which are files."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from handrail import StoreError
from tests.execution import workers


def held_in_charge(shop, pool):
    inside, release = threading.Event(), threading.Event()
    shop.during["charge"] = lambda: (inside.set(), release.wait(60))
    turn = pool.submit(shop.at_confirmation().send, "c", "yes")
    assert inside.wait(60)
    return turn, release


def test_unlinking_the_locks_file_never_lets_two_holders_in(tmp_path):
    assert workers.in_processes(5, workers.take_turns, tmp_path) == [0] * 5
    assert list((tmp_path / "store-locks").iterdir()) == []


def test_processes_can_set_up_one_store_at_once(tmp_path):
    assert workers.in_processes(4, workers.open_stores, tmp_path) == [0] * 4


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
