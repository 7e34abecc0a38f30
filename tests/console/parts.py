"""A shop behind a real server, and its console in a tab of real Chromium."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.server.serving import eventually

KEY, API_KEY = "operator-key-for-the-console", "api-key-for-the-console"
PIN = "90417"
MARKUP = "<img src=x onerror=alert(1)><b id=planted>bold</b>"
QUESTION = "how long does a refund take?"
OFFLINE = ("background-networking", "component-update", "sync", "quic")
AGENT = r"""
name: shop
knowledge: manuals
slots:
  pin: {type: pattern, pattern: '\d{5}', secret: true, label: PIN, ask: "What is your PIN?"}
  amount: {type: money, currency: USD, ask: "How much?"}
flows:
  verify:
    description: Verify yourself
    states:
      IDENTIFY: {collect: [pin], next: VERIFIED}
      VERIFIED: {end: verified}
  refund:
    description: Get a refund
    examples: ["I want a refund", "refund 20 dollars"]
    states:
      AUTH: {run: verify, on: {verified: AMOUNT}}
      AMOUNT: {collect: [amount], next: CONFIRM}
      CONFIRM: {confirm: "Refund {amount}?", on: {yes: PAY, no: STOP}}
      PAY: {call: pay, on: {ok: REVIEW}}
      REVIEW:
        say: "Filed as {pay.reference}."
        wait: 3d
        on: {approved: DONE, rejected: STOP, timeout: STOP}
      DONE: {say: Your refund is approved., end: refunded}
      STOP: {say: Nothing was refunded., end: stopped}
    rules:
      - {before: PAY, require: [AUTH.verified, CONFIRM.yes]}
"""
TOOLS = f"""
@tool()
def pay(amount: Decimal) -> Outcome[Literal["ok"]]:
    return Outcome("unknown") if amount == 13 else Outcome("ok", reference={MARKUP!r})
"""
MANUAL = f"# Refunds\n\n## Timing\n\nA refund takes five business days `{MARKUP}` to arrive.\n"


class Console:
    """A tab, and the API through which customers and colleagues act behind its back."""

    def __init__(self, page, api):
        self.page, self.api, self.url = page, api, str(api.base_url)
        self.log = page.get_by_role("log")
        self.box = page.locator(".entries :is(textarea, input)").first
        self.reply = page.get_by_label("Reply to the customer")
        self.errors, self.requests, self.tolerated = [], [], None
        page.on("console", lambda message: self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request))

    def open(self, name, conversation=""):
        signed_in = {"handrail.key": KEY, "handrail.operator": "Zoe"}
        self.page.add_init_script(f"Object.assign(sessionStorage, {signed_in})")
        path = "/".join(filter(None, [name, quote(conversation, safe="")]))
        self.page.goto(f"{self.url}/#/{path}")

    def post(self, conversation, route, **body):
        path = f"/conversations/{quote(conversation, safe='')}/{route}"
        return self.api.post(path, json=body).raise_for_status().json()

    def customer(self, conversation, *messages, **body):
        return [self.post(conversation, "messages", text=text, **body) for text in messages][-1]

    def steps(self, conversation, kind):
        steps = self.api.get(f"/conversations/{conversation}/steps").json()
        return [step for step in steps if step["kind"] == kind]

    def only_conversation(self):
        (listed,) = self.api.get("/conversations").json()
        return listed["conversation"]

    def say(self, *messages):
        for text in messages:
            before = self.log.locator(".message").count()
            self.box.fill(text)
            self.box.press("Enter")
            expect(self.log.locator(".message")).to_have_count(before + 2)

    def next_message(self, handle):
        """A route that ends after one use can let go of its request, or hang another."""
        handlers = [handle]
        self.page.route(
            "**/messages", lambda route: handlers.pop()(route) if handlers else route.fallback()
        )

    def hold(self, send):
        """The route of the message that `send` sends, which goes no further until it is told to."""
        held = []
        self.next_message(held.append)
        send()
        eventually(lambda: self.page.evaluate("0") or held)
        return held[0]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def state(self, name):
        return self.page.locator(f'[data-state="{name}"]')

    def poll(self):
        """Coming back to a tab polls at once, which saves waiting for the timer."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def tab_to(self, target, key="Tab"):
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("element => element.matches(':focus')"):
                return
            self.page.keyboard.press(key)
        pytest.fail(f"Tab does not reach {target}.")
