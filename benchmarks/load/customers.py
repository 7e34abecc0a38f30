"""Customers who each book a table, and send a message again until it is answered."""

import http.client
import json
import threading
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

BOOKING = Path(__file__).parents[1] / "booking"
SCRIPT = ("book a table for {party}", "tomorrow", "is there parking?", "7pm", "Ann Lee", "yes")


def request(port: int, path: str, body: object = None) -> tuple[int, Any]:
    """The standard library's client takes the least of the two cores."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=180)
    try:
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, path, data, {"Content-Type": "application/json"})
        response = connection.getresponse()
        return response.status, json.load(response)
    finally:
        connection.close()


class Customers:
    def __init__(self, ports: Sequence[int], bookings: Path) -> None:
        self._ports, self._bookings, self._guard = ports, bookings, threading.Lock()
        self.acknowledged: dict[str, dict[str, str]] = {}
        self.seconds: list[float] = []
        self.counts, self.answers = Counter[str](), Counter[int]()

    def _count(self, what: str) -> None:
        with self._guard:
            self.counts[what] += 1

    def _insist(self, attempt: int, path: str, body: object = None) -> Any:
        deadline = time.monotonic() + 300
        while True:
            port = self._ports[attempt % len(self._ports)]
            try:
                status, answer = request(port, path, body)
            except (OSError, http.client.HTTPException, ValueError) as error:
                status, answer = 503, repr(error)
            if status == 200:
                with self._guard:
                    self.answers[port] += 1
                return answer
            if status != 503 or time.monotonic() > deadline:
                raise RuntimeError(f"{path}: {status} {answer}")
            self._count("sent again")
            attempt += 1
            time.sleep(0.02)

    def book(self, number: int) -> None:
        name, path = f"c{number}", f"/conversations/c{number}"
        replies = self.acknowledged.setdefault(name, {})
        texts = [text.format(party=2 + number % 6) for text in SCRIPT]
        for turn, text in enumerate(texts):
            body, started = {"text": text, "user": name, "message_id": f"m{turn}"}, time.monotonic()
            # Each turn goes to another worker than the last.
            reply = self._insist(number + turn, f"{path}/messages", body)
            self.seconds.append(time.monotonic() - started)
            replies[f"m{turn}"] = reply["text"]
            if reply["status"] == "handed_off":
                reply = self._settle(path)
            if turn >= len(SCRIPT) - 1 and reply["state"] == "book.CONFIRM" and turn < 12:
                texts.append("yes")
        self._count("finished")

    def _settle(self, path: str) -> Any:
        """As an operator would: asks the back end what happened under the write's key."""
        (write,) = self._insist(0, path)["unknown"]
        outcome = "ok" if write["key"] in self._bookings.read_text() else "error"
        self._count("unknown and settled")
        body = {"outcome": outcome, "key": write["key"], "message_id": write["key"]}
        return self._insist(0, f"{path}/settlements", body)
