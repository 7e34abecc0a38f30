"""What other processes do in the tests of locking."""

import fcntl
import multiprocessing
import os
import signal
import time

from handrail.store.databases.sqlite import Sqlite
from tests.execution.parts import Shop


def in_processes(count, work, place):
    """Forked from a clean process, as this one has threads that a fork would not survive."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    line = context.Barrier(count, timeout=120)
    processes = [context.Process(target=work, args=(place, line)) for _ in range(count)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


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


def say_thanks(store, line):
    os.environ["HANDRAIL_KEY"] = ""
    with Shop(store=store).agent as agent:
        line.wait()
        for _ in range(10):
            agent.send("c", "thanks")


def die_in_charge(store, line):
    os.environ["HANDRAIL_KEY"] = ""
    shop = Shop(store=store)
    shop.during["charge"] = lambda: os.kill(os.getpid(), signal.SIGKILL)
    shop.agent.send("c", "yes")
