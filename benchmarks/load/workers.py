"""Two workers on a store and Chroma. One is killed, the store crashes, and both servers freeze."""

import os
import re
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks import servers
from benchmarks.load.customers import BOOKING, Customers, request
from handrail import Agent, StoreError

FROZEN_SECONDS = 15
PROMISED_SECONDS = 10


def _freeze(server: servers.Server, port: int, name: str) -> dict[str, Any]:
    """Beside the customers, asks for health and for an answer for as long as it is frozen."""
    question = {"text": "is there parking?", "user": name}
    asked = {"/health": None, f"/conversations/{name}/messages": question}

    def ask(path: str) -> dict[str, Any]:
        seconds, statuses = [], set()
        while (started := time.monotonic()) < thaw - 1:
            statuses.add(request(port, path, asked[path])[0])
            seconds.append(time.monotonic() - started)
            time.sleep(0.5)
        return {"statuses": sorted(statuses), "slowest s": round(max(seconds), 1)}

    with ThreadPoolExecutor() as pool:
        with server.frozen():
            thaw = time.monotonic() + FROZEN_SECONDS
            answers = pool.map(ask, asked)
            time.sleep(FROZEN_SECONDS)
        return dict(zip(("health", "message"), answers, strict=True))


def _megabytes(server: servers.Server) -> int:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) // 1024


def _cpu_seconds(server: servers.Server) -> float:
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _judge(store: str, customers: Customers, bookings: Path) -> Counter[str]:
    written = Counter(line.split()[0] for line in bookings.read_text().splitlines())
    faults = Counter({"lost turns": 0, "doubled writes": 0, "not booked": 0, "broken chains": 0})
    with Agent.load(BOOKING, store=store, model="") as agent:
        for name, replies in customers.acknowledged.items():
            stored, message = [], None
            for step in agent.steps(name):
                message = step.details["message_id"] if step.kind == "message" else message
                stored += [(message, step.details["text"])] if step.kind == "reply" else []
            faults["lost turns"] += sum(turn not in stored for turn in replies.items())
            faults["doubled writes"] += written[name] > 1
            faults["not booked"] += written[name] == 0
            try:
                agent.verify(name)
            except StoreError:
                faults["broken chains"] += 1
    return faults


def campaign(conversations: int, at_once: int, kind: str = "postgres") -> dict[str, Any]:
    with ExitStack() as stack:
        database = servers.Postgres() if kind == "postgres" else servers.Redis()
        stack.enter_context(database)
        chroma = stack.enter_context(servers.chroma())
        store, bookings = database.fresh(), chroma.folder / "bookings"
        bookings.touch()
        shared = {"HANDRAIL_STORE": store, "HANDRAIL_CHROMA": chroma.url, "HANDRAIL_MODEL": ""}
        shared |= {"HANDRAIL_HOME": "home", "BOOKINGS": str(bookings)}
        lasting, killed = (stack.enter_context(servers.worker(BOOKING, **shared)) for _ in "12")
        customers, memory = Customers([lasting.port, killed.port], bookings), []
        victims, frozen = {3: killed, 6: database}, {}
        freezes = {4: ("chroma", chroma), 8: (kind, database)}
        started, cpu = time.monotonic(), _cpu_seconds(lasting)
        with ThreadPoolExecutor(at_once) as pool:
            booked = [pool.submit(customers.book, number) for number in range(conversations)]
            for tenth in range(1, 11):
                booked[max(conversations * tenth // 10 - 1, 0)].result()
                memory.append(_megabytes(lasting))
                if victim := victims.get(tenth):
                    # Just after the back end has written, which is the worst moment.
                    size = bookings.stat().st_size
                    while bookings.stat().st_size == size and not booked[-1].done():
                        time.sleep(0.001)
                    victim.stop()
                    victim.start()
                if tenth in freezes:
                    name, server = freezes[tenth]
                    frozen[name] = _freeze(server, lasting.port, name)
            for each in booked:
                each.result()
        seconds, percentiles = (
            time.monotonic() - started,
            statistics.quantiles(customers.seconds, n=100),
        )
        cpu = (_cpu_seconds(lasting) - cpu) / customers.answers[lasting.port]
        waits = [each["slowest s"] for answers in frozen.values() for each in answers.values()]
        faults = _judge(store, customers, bookings)
        faults["late while frozen"] = sum(wait > PROMISED_SECONDS for wait in waits)
        return {
            "turns": len(customers.seconds),
            "turns a second": round(len(customers.seconds) / seconds, 1),
            "CPU ms an answer, of the lasting worker": round(cpu * 1000),
            "load average of the machine": round(os.getloadavg()[1], 1),
            "p50 ms": round(percentiles[49] * 1000),
            "p99 ms": round(percentiles[98] * 1000),
            "MB of the lasting worker, at each tenth": memory,
            "MB of the restarted worker": _megabytes(killed),
            **customers.counts,
            "while frozen": frozen,
            "faults": faults,
        }
