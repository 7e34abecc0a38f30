"""A lender with a desk, its workers, and the receiver of its webhook."""

import json
import os
import signal
import threading
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook

from handrail import Outcome, tool
from handrail.store.outbox import Outbox
from tests.execution.parts import Clock, build
from tests.support import ScriptedModel, commands

SECRET = "whsec_c2VjcmV0LW9mLXRoZS1kZXNrLXRlc3Rz"
PIN = "90417"
LENDER = r"""
name: lender
memory: false
slots:
  pin: {type: pattern, pattern: '\d{5}', secret: true, ask: "Your PIN?"}
  amount: {type: money, currency: USD, ask: "How much?"}
flows:
  borrow:
    description: Borrow money
    examples: [take a loan]
    states:
      AMOUNT: {collect: [amount], next: QUOTE}
      QUOTE: {call: quote, on: {ok: CONFIRM}}
      CONFIRM: {confirm: "Borrow {amount} for {quote.fee:amount}?", on: {yes: REVIEW, no: STOP}}
      REVIEW: {say: Under review., wait: 1d, on: {approved: LENT, rejected: STOP, timeout: LATE}}
      LENT: {say: "{amount} is yours.", end: lent}
      LATE: {say: Nobody decided in time., end: late}
      STOP: {say: Nothing was lent., end: stopped}
  visit:
    examples: [book a visit]
    states:
      BOOKED: {say: Booked., wait: forever, on: {came: DONE}}
      DONE: {say: Thanks for coming., end: done}
  repay:
    examples: [pay a bill]
    states:
      PAY: {collect: [amount, pin], call: pay, on: {ok: HELD}}
      HELD: {branch: "{pay.held}", on: {true: LATER, false: MORE}}
      LATER: {say: It is held., end: held}
      MORE: {say: "Paid as {pay.reference}.", confirm: "Anything else?", on: {yes: END, no: END}}
      END: {end: paid}
"""
PERSON = "I want to talk to a person"
READINGS = {
    "take a loan": ("start", "borrow"),
    "book a visit": ("start", "visit"),
    "pay a bill": ("start", "repay"),
    PERSON: ("person",),
}


@tool(read_only=True)
def quote(amount: Decimal):
    return Outcome("ok", fee=amount / 10)


@tool
def pay(amount: Decimal, pin: str):
    raise TimeoutError(f"No answer for the PIN {pin}")


class Lender:
    """With `with_model`, a scripted model reads each request."""

    def __init__(self, yaml=LENDER, with_model=False, **options):
        self.clock, self.model = Clock(), ScriptedModel(outputs=[], prompts=[])
        options |= {"model": self.model} if with_model else {}
        self.yaml, self.options = yaml, {"clock": self.clock, **options}
        self.agent = self.another()

    def another(self, yaml=None):
        return build(yaml or self.yaml, quote, pay, **self.options)

    def says(self, conversation, *texts, user=None):
        """Each message comes a minute after the last."""
        for text in texts:
            self.clock.now += timedelta(minutes=1)
            self.model.outputs[:] = [commands(READINGS.get(text, ("question", "", text))), {}]
            reply = self.agent.send(conversation, text, user=user)
        return reply

    def borrows(self, conversation, amount, user=None):
        return self.says(conversation, "take a loan", str(amount), "yes", user=user)

    def pays(self, conversation, user=None):
        return self.says(conversation, "pay a bill", "$20", PIN, user=user)


def post(client, conversation, route, **body):
    return client.post(f"/conversations/{conversation}/{route}", json=body)


def listed(client, kind=None, **query):
    items = client.get("/inbox", params=query).raise_for_status().json()["items"]
    return [item for item in items if kind in (None, item["kind"])]


class _Receiving(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver, body = self.server, self.rfile.read(int(self.headers["content-length"]))
        Webhook(SECRET).verify(body, dict(self.headers))
        receiver.tries.append((self.headers["webhook-id"], body))
        status = receiver.answer(json.loads(body))
        if status == 204:
            receiver.accepted.append(json.loads(body))
        if status:
            self.send_response(status)
            self.send_header("location", "/elsewhere")
            self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def receiving():
    """It checks each signature. `answer` gives the status, or None to hang up."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Receiving) as receiver:
        receiver.tries, receiver.accepted, receiver.answer = [], [], lambda notice: 204
        receiver.url = f"http://127.0.0.1:{receiver.server_port}/hook"
        threading.Thread(target=receiver.serve_forever, args=(0.01,), daemon=True).start()
        yield receiver
        receiver.shutdown()


def die_while_sending(settings, line):
    """In another process: the receiver has accepted, and the store has not heard of it."""
    os.environ.update(settings)
    Outbox.dismiss = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
    Lender().agent.tick()
