import re

from playwright.sync_api import expect

from tests.console.parts import API_KEY, KEY, PIN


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
    assert acts == [("takeover", "Zoe"), ("claim", "Zoe"), ("reply", "Zoe")]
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
    expect(console.button("Hand back")).to_be_visible()


def test_a_conversation_is_found_and_erased_only_after_asking(console):
    page = console.page
    console.customer("kept", "I want a refund")
    console.customer("erased", "I want a refund", user="ann")
    console.open("conversations")
    for search, found in ((" kept ", "kept"), ("ann ", "erased")):
        page.get_by_role("searchbox").fill(search)
        page.keyboard.press("Enter")
        expect(page.get_by_role("rowheader")).to_have_text([found])
    page.get_by_role("link", name="erased").click()
    console.button("Erase the conversation").click()
    expect(console.button("Keep it")).to_be_focused()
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


def test_the_inbox_does_not_say_all_clear_while_it_cannot_be_read(console):
    console.tolerated = "ERR_FAILED"
    console.open("inbox")
    expect(console.region("Inbox")).to_contain_text("All clear")
    console.page.route("**/inbox?*", lambda route: route.abort())
    console.poll()
    expect(console.region("Inbox")).to_contain_text("cannot be read")
    expect(console.region("Inbox")).not_to_contain_text("All clear")


def test_on_a_phone_a_request_shows_its_own_values_and_its_buttons_decide_it_alone(console):
    page = console.page
    page.set_viewport_size({"width": 375, "height": 600})
    for amount in (20, 9000):
        console.customer("c", f"refund {amount} dollars", PIN, "yes")
    console.customer("c", "I want a refund")
    console.open("inbox")
    rows = console.region("Inbox").get_by_role("link")
    expect(rows).to_have_text([re.compile(r"Get a refund.*\$20.00"), re.compile(r"\$9,000.00")])
    rows.last.click()
    expect(console.region("Get a refund")).to_contain_text("$9,000.00")
    expect(console.region("Slots")).to_have_count(0)
    expect(console.button("Rejected")).to_be_in_viewport(ratio=1)
    console.button("Rejected").dblclick()
    expect(page.get_by_text("Sent the event")).to_be_visible()
    (waiting,) = console.api.get("/conversations/c").json()["waiting"]
    assert waiting["slots"] == {"amount": "20.00"}
    page.get_by_role("link", name="Get a refund").click()
    expect(console.region("Get a refund")).to_contain_text("$20.00")
    console.post("c", "events", event="approved", request=waiting["request"])
    console.poll()
    expect(page.get_by_text("This request no longer waits.")).to_be_visible()


def test_an_operator_takes_the_longest_waiting_and_keeps_a_draft_until_it_is_sent(console):
    page, rows = console.page, console.region("Inbox").get_by_role("link")
    for name in ("kims", "first", "second"):
        console.customer(name, "I want to talk to a person")
    console.post("kims", "claim", operator="Kim")
    console.customer("first", "hello??")
    console.open("inbox")
    console.button("Take next handoff").click()
    expect(rows.nth(1)).to_have_text(re.compile("first.*UnansweredYours"))
    console.reply.fill("Half a rep")
    rows.first.click()
    expect(page.get_by_text("Kim has claimed this conversation.")).to_be_visible()
    expect(console.reply).to_be_hidden()
    rows.nth(1).click()
    page.get_by_role("link", name="Diagram").click()
    expect(console.region("State diagram")).to_be_visible()
    expect(console.reply).to_have_value("Half a rep")
    console.reply.press("Enter")
    expect(console.reply).to_have_value("")
    page.go_back()
    expect(rows.last).to_have_text(re.compile(r"first.*person\.Yours"))
    expect(console.reply).to_have_value("")
    page.get_by_label("Unanswered", exact=True).check()
    expect(rows).to_have_text([re.compile("kims.*With Kim"), re.compile("second")])


def test_an_erased_transcript_leaves_a_background_tab_and_its_id_can_be_used_again(console):
    page, console.tolerated = console.page, "404"
    page.clock.install()
    console.customer("c", "refund 13 dollars", PIN, "yes")
    console.open("conversations", "c")
    console.button("Erase the conversation").click()
    expect(page.get_by_role("dialog")).to_contain_text("A write is still unknown (pay)")
    console.button("Keep it").click()
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    console.api.delete("/conversations/c")
    console.customer("c", "hello", "I want a refund", "cancel", "thanks", "a fresh start")
    for _ in range(100):
        page.clock.fast_forward(10_000)
        if "a fresh start" in console.log.inner_text():
            break
    expect(console.log.locator(".message")).to_have_count(10)
    expect(console.log).not_to_contain_text("13")


def test_the_diagram_shows_the_run_at_hand_and_follows_it_after_a_click(console):
    console.customer("c", "refund 20 dollars", PIN, "yes", "I want a refund", PIN)
    console.open("conversations", "c")
    expect(console.state("refund.AMOUNT")).to_have_class(re.compile("current"))
    expect(console.state("refund.PAY")).not_to_have_class(re.compile("visited"))
    console.state("refund.STOP").click()
    console.customer("c", "cancel", "I want a refund")
    console.poll()
    expect(console.state("verify.IDENTIFY")).to_be_focused()
