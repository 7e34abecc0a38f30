"""What other processes do in the tests of locking."""

import fcntl
import os
import signal
import time

from handrail.store.databases.sqlite import Sqlite
from tests.execution.parts import Shop


def take_turns(folder, line):
    """Pauses between opening the lock's file and locking it, where its holder may unlink it."""
    flock = fcntl.flock

    def late(*arguments):
        time.sleep(0.002)
        flock(*arguments)

    fcntl.flock, store = late, Sqlite(folder / "store")
    line.wait()
    for _ in range(40):
        with store.lock("c", 60):
            (folder / "inside").mkdir()
            time.sleep(0.003)
            (folder / "inside").rmdir()


def open_stores(folder, line):
    os.environ["HANDRAIL_KEY"] = ""
    for number in range(15):
        with Shop(store=folder / str(number) / "store").agent as agent:
            line.wait()
            assert agent.steps("c") == []


def die_in_charge(folder, line):
    shop = Shop(store=folder / "store")
    shop.during["charge"] = lambda: os.kill(os.getpid(), signal.SIGKILL)
    shop.agent.send("c", "yes")
