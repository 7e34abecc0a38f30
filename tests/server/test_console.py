"""The console in real Chromium, against a real server."""

import os
import re
import shutil
from urllib.parse import quote

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import worker
from handrail.definition import loader
from handrail.server.views import outline
from tests.support import SAMPLES, needs, write_agent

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


@pytest.fixture(scope="module")
def browser():
    chromium = needs(shutil.which("chromium"), "Install chromium to test the console.")
    with sync_playwright() as playwright:
        arguments = [f"--disable-{feature}" for feature in OFFLINE]
        expect.set_options(timeout=20_000)
        yield playwright.chromium.launch(executable_path=chromium, args=arguments)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    settings = {name: "" for name in os.environ if name.startswith("HANDRAIL_")}
    settings |= {"HANDRAIL_API_KEY": API_KEY, "HANDRAIL_OPERATOR_KEY": KEY}
    settings |= {"HANDRAIL_HOME": str(folder / "home")}
    with worker(write_agent(folder / "shop", AGENT, TOOLS, refunds=MANUAL), **settings) as running:
        yield running


class Console:
    """A tab, and the API through which customers and colleagues act behind its back."""

    def __init__(self, page, api):
        self.page, self.api, self.url = page, api, str(api.base_url)
        self.log = page.get_by_role("log")
        self.box = page.get_by_label("Message", exact=True)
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

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def state(self, name):
        return self.page.locator(f'[data-state="{name}"]')

    def poll(self):
        """Coming back to a tab polls at once, which saves waiting for the timer."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def tab_to(self, target):
        expect(target).to_be_visible()
        for _ in range(60):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {target}.")


@pytest.fixture
def console(browser, server):
    headers = {"Authorization": f"Bearer {KEY}"}
    with (
        httpx.Client(base_url=server.url, headers=headers, timeout=60) as api,
        browser.new_context(viewport={"width": 1440, "height": 900}) as context,
    ):
        for listed in api.get("/conversations").json():
            api.delete(f"/conversations/{quote(listed['conversation'], safe='')}")
        tab = Console(context.new_page(), api)
        yield tab
    assert [e for e in tab.errors if not (tab.tolerated and re.search(tab.tolerated, e))] == []
    assert [r.url for r in tab.requests if not r.url.startswith(f"{server.url}/")] == []


def test_the_diagram_slots_excerpts_and_timeline_follow_a_chat(console):
    console.open("chat")
    console.say("refund 20 dollars")
    expect(console.state("verify.IDENTIFY")).to_contain_class("current")
    console.button("refund").click()
    expect(console.state("refund.AUTH")).to_contain_class("running")
    console.say(PIN, QUESTION)
    expect(console.state("refund.CONFIRM")).to_contain_class("current")
    expect(console.page.locator(".state.visited .title")).to_have_text(["AUTH", "AMOUNT"])
    expect(console.page.locator(".edge.taken")).to_have_count(2)
    expect(console.state("refund.PAY")).to_have_accessible_name(re.compile("writes, guarded"))
    expect(console.region("Slots")).to_contain_text("Amount20.00")
    expect(console.region("Excerpts used")).to_contain_text("five business days")
    console.say("yes")
    expect(console.page.locator(".step.is-tool")).to_have_text(re.compile(r"pay → ok.*\d m?s"))
    console.page.reload()
    expect(console.state("refund.REVIEW")).to_contain_class("current")


def test_a_secret_is_hidden_and_never_kept_even_when_sending_fails(console):
    page, console.tolerated = console.page, "ERR_FAILED"
    console.open("chat")
    console.say("I want a refund")
    expect(console.box).to_have_attribute("type", "password")
    held = []
    page.route("**/messages", lambda route: held.append(route), times=1)
    console.box.fill(PIN)
    with page.expect_request("**/messages"):
        console.box.press("Enter")
    expect(page.locator(".pending")).to_contain_text("Secret, not stored")
    assert PIN not in page.content()
    held[0].abort()
    expect(page.get_by_text("Type it again to retry.")).to_be_visible()
    expect(console.box).to_have_value("")
    console.say(PIN)
    expect(console.box).to_have_attribute("type", "text")
    assert PIN not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")


def test_half_a_secret_does_not_show_when_a_person_steps_in_and_nothing_is_said_twice(console):
    console.open("chat")
    console.say("I want a refund")
    console.box.fill(PIN[:3])
    conversation = console.only_conversation()
    console.post(conversation, "takeover")
    console.post(conversation, "replies", text="Kim here.")
    expect(console.log).to_contain_text("Kim here.")
    expect(console.box).to_have_value("")
    console.post(conversation, "events", event="resume")
    console.poll()
    expect(console.box).to_have_attribute("type", "password")
    console.say(PIN)
    assert console.steps(conversation, "reply")[-1]["text"] == "How much?"


def test_a_message_whose_reply_was_lost_is_taken_once(console):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    console.tolerated = "ERR_FAILED"
    console.open("chat")
    console.page.route("**/messages", lose_the_reply, times=1)
    console.button("I want a refund").click()
    expect(console.box).to_have_value("I want a refund")
    console.box.press("Enter")
    expect(console.log).to_contain_text("What is your PIN?")
    assert len(console.steps(console.only_conversation(), "message")) == 1


def test_a_person_takes_over_replies_and_hands_back(console):
    console.customer("c", "refund 20 dollars", PIN)
    console.open("conversations")
    console.page.get_by_role("link", name="c", exact=True).click()
    expect(console.button("Take over")).to_be_visible()
    expect(console.page.get_by_role("textbox")).to_have_count(0)
    console.button("Take over").click()
    console.reply.fill("Let me look.")
    console.button("Send reply").click()
    expect(console.log.locator(".person")).to_have_text(re.compile("Zoe.*Let me look."))
    console.button("Hand back").click()
    expect(console.button("Take over")).to_be_visible()
    acts = [(step["action"], step["operator"]) for step in console.steps("c", "operator")]
    assert acts == [("takeover", "Zoe"), ("reply", "Zoe")]
    assert len(console.steps("c", "message")) == 2


def test_no_address_opens_a_customers_conversation_for_typing(console):
    console.customer("c", "I want a refund")
    console.open("chat", "c")
    console.say("I want a refund")
    assert len(console.steps("c", "message")) == 1


def test_polling_leaves_a_draft_the_focus_and_the_scroll_alone(console):
    console.customer("c", "I want to talk to a person", "Hello?\n" * 60)
    console.open("inbox", "c")
    console.reply.fill("Half a rep")
    transcript = console.page.locator(".transcript")
    transcript.evaluate("t => new Promise(done => { t.onscroll = done; t.scrollTop = 40 })")
    console.customer("c", "Are you there?")
    console.customer("another", "I want to talk to a person")
    console.poll()
    expect(console.log).to_contain_text("Are you there?")
    expect(console.region("Inbox").get_by_role("link")).to_have_count(2)
    expect(console.reply).to_be_focused()
    expect(console.reply).to_have_value("Half a rep")
    assert transcript.evaluate("element => element.scrollTop") == 40


def test_a_waiting_request_is_approved_by_keyboard_alone(console):
    page, keys = console.page, console.page.keyboard
    console.open("chat")
    console.tab_to(console.box)
    for turn, text in enumerate(["refund 20 dollars", PIN, "yes"], 1):
        keys.type(f"{text}\n")
        expect(console.log.locator(".message")).to_have_count(2 * turn)
    console.tab_to(console.state("refund.REVIEW"))
    keys.press("ArrowUp")
    expect(page.locator(".about")).to_contain_text("refund.PAY requires")
    console.poll()
    for name in (re.compile(r"Inbox\s*1"), re.compile("test-")):
        console.tab_to(page.get_by_role("link", name=name))
        keys.press("Enter")
    console.tab_to(console.button("Approved"))
    expect(console.button("Timeout")).to_be_hidden()
    keys.press("Enter")
    expect(console.log).to_contain_text("Your refund is approved.")
    expect(page.get_by_text("Sent the event")).to_be_focused()
    expect(console.region("Inbox")).to_contain_text("All clear")


def test_an_unknown_write_is_settled_with_its_result(console):
    console.customer("c", "refund 13 dollars", PIN, "yes")
    console.open("inbox")
    console.page.locator(".group.unknown a").click()
    form = console.page.get_by_role("form", name="Settle pay")
    expect(form).to_contain_text(console.steps("c", "claim")[0]["key"])
    expect(console.button("Hand back")).to_have_count(0)
    form.get_by_label("Outcome").select_option("ok")
    console.button("Settle").click()
    expect(form.get_by_label("Reference")).to_be_focused()
    console.page.keyboard.type("0012")
    console.button("Add a result field").click()
    form.get_by_label("Field").fill("items")
    form.get_by_label("Value").fill("[1, 2]")
    console.customer("c", "Any news?")
    console.poll()
    expect(console.log).to_contain_text("Any news?")
    console.button("Settle").click()
    expect(console.log).to_contain_text("Filed as 0012.")
    (settled,) = console.steps("c", "settled")
    assert (settled["operator"], settled["output"]) == (
        "Zoe",
        {"reference": "0012", "items": [1, 2]},
    )


def test_a_conversation_is_found_and_erased_only_after_asking(console):
    page = console.page
    console.customer("kept", "I want a refund")
    console.customer("erased", "I want a refund", user="ann")
    console.open("conversations")
    for search, found in (("kept", "kept"), ("ann", "erased")):
        page.get_by_role("searchbox").fill(search)
        page.keyboard.press("Enter")
        expect(page.get_by_role("rowheader")).to_have_text([found])
    page.get_by_role("link", name="erased").click()
    console.button("Erase the conversation").click()
    page.keyboard.press("Enter")
    assert console.api.get("/conversations/erased").status_code == 200
    console.button("Erase the conversation").click()
    console.button("Erase").click()
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    assert console.only_conversation() == "kept"
    console.tolerated = "404"


def test_the_charts_give_their_figures_as_text(console):
    def row(chart, name):
        rows = console.region(chart).get_by_role("row").filter(has_text=name)
        return rows.locator(".figure")

    console.open("insights")
    expect(console.page.get_by_text("Nothing to chart yet")).to_be_visible()
    console.customer("a", "refund 20 dollars", PIN, "yes")
    console.customer("b", "refund 20 dollars", PIN, "cancel")
    console.customer("c", "I want a refund", PIN, "purple")
    console.customer("d", "who painted the Mona Lisa?", "I want to talk to a person")
    console.button("Refresh").click()
    expect(console.page.locator(".tile").filter(has_text="Contained")).to_contain_text("75%")
    console.page.get_by_text("Show as a table").click()
    expect(console.region("Containment").locator("tbody .figure")).to_have_text(["3", "1"])
    expect(row("Completion and drop-off", "CONFIRM")).to_have_text(["50%", "1", "0", "0", "2"])
    expect(row("Repeated questions", "Amount")).to_have_text(["1", "2"])
    expect(row("Tool latency", "pay")).to_have_text([re.compile(r"\d m?s")] * 2)
    expect(row("Unanswered questions", "Mona Lisa")).to_have_text(["1"])


def test_only_the_operator_key_signs_in(console):
    page, console.tolerated = console.page, "40[13]"
    page.goto(f"{console.url}/#/inbox")
    for key, answer in (("wrong", "not accepted"), (API_KEY, "OPERATOR_KEY"), (KEY, "All clear")):
        page.get_by_label("Your name").fill("Kim")
        page.get_by_label("Key").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_text(answer)).to_be_visible()
    console.button("Kim").click()
    console.button("Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert KEY not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_an_outage_is_shown_and_then_clears(console):
    page, console.tolerated = console.page, "ERR_FAILED"
    console.customer("c", "I want a refund")
    console.open("conversations", "c")
    expect(console.log).to_contain_text("What is your PIN?")
    page.route("**/conversations/c", lambda route: route.abort())
    console.poll()
    expect(page.get_by_text("The server cannot be reached.")).to_be_visible()
    page.unroute("**/conversations/c")
    console.poll()
    expect(page.get_by_text("The server cannot be reached.")).to_be_hidden()


def test_markup_stays_text_and_long_words_fit_a_phone(console):
    page, long = console.page, "W" * 120
    name = f"{MARKUP}/../?#%2F 한{long}"
    # The manual has the other markup in it, and so would answer a question that quoted it.
    unanswerable = f"who painted the <marquee>Mona Lisa</marquee> {long}?"
    messages = ("refund 20 dollars", PIN, QUESTION, unanswerable, "yes")
    console.customer(name, *messages, user=MARKUP + long)
    console.post(name, "takeover", operator=MARKUP)
    console.post(name, "replies", text=MARKUP + long, operator=MARKUP + long)
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")

    def check(*parts, text=MARKUP):
        for part in parts:
            expect(part).to_contain_text(text)
        assert page.locator("#planted, main img, marquee").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 375

    console.open("chat")
    console.say(unanswerable)
    check(console.log, text=unanswerable)
    console.open("insights")
    check(console.region("Unanswered questions"), text=unanswerable)
    console.open("conversations")
    check(page.get_by_role("table"))
    console.open("inbox")
    check(console.region("Inbox"))
    console.region("Inbox").get_by_role("link").click()
    check(console.log.locator(".person .bubble"), console.log.locator(".person .byline"))
    page.get_by_role("link", name="Diagram").click()
    expect(console.state("refund.REVIEW")).to_be_visible()
    page.locator(".step.is-tool summary").click()
    tool, title = page.locator(".step.is-tool"), page.locator(".titles .name")
    check(tool, title, console.region("Excerpts used"), console.log.get_by_text("Filed as"))


COLLISIONS = """async (flows) => {
  const { drawing } = await import("/console/diagram/drawing.js");
  return flows.flatMap((flow) => {
    const { element, width } = drawing(flow);
    element.style.width = `${width}px`;
    document.body.replaceChildren(element);
    const all = (selector) => [...element.querySelectorAll(selector)];
    const owner = (part) => part.parentNode;
    const shapes = all(".state .body, .edge rect").map((s) => [s, s.getBoundingClientRect()]);
    const points = all(".edge .line").flatMap((line) =>
      Array.from({ length: 40 }, (_, index) => {
        const along = line.getPointAtLength((line.getTotalLength() * (index + 1)) / 42);
        const { x, y } = along.matrixTransform(line.getScreenCTM());
        return [line, new DOMRect(x, y)];
      }),
    );
    const meet = (a, b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const spills = ([shape, box]) =>
      [...owner(shape).querySelectorAll("text")].some((t) => t.getBBox().width > box.width);
    const isHit = ([shape, box]) =>
      [...shapes, ...points].some(([other, at]) => owner(other) !== owner(shape) && meet(box, at));
    const faulty = shapes.filter((each) => spills(each) || isHit(each));
    const lost = all(".state").length === flow.states.length ? [] : [flow.name];
    return [...lost, ...faulty.map(([shape]) => `${flow.name}: ${owner(shape).textContent}`)];
  });
}"""


def test_no_sample_flow_has_a_state_or_label_that_something_else_runs_into(console):
    flows = [flow for name in SAMPLES for flow in outline(loader.load(name))["flows"]]
    loops = {"again": "odd.A", "next": "odd.B"}
    states = [
        {"id": f"odd.{name}", "kind": "say", "subject": "", "rules": [], "on": loops}
        for name in ("A", "B", "UNREACHED")
    ]
    console.open("chat")
    expect(console.state("refund.AUTH")).to_be_visible()
    assert console.page.evaluate(COLLISIONS, [*flows, {"name": "odd", "states": states}]) == []
