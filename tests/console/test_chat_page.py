import re

from playwright.sync_api import expect

from tests.console.parts import PIN, QUESTION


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


def test_a_secret_that_arrived_is_not_asked_for_again(console):
    page, console.tolerated = console.page, "ERR_FAILED"
    console.open("chat")
    console.say("I want a refund")
    held = []
    page.route("**/messages", lambda route: held.append(route), times=1)
    console.box.fill(PIN)
    with page.expect_request("**/messages"):
        console.box.press("Enter")
    expect(page.locator(".pending")).to_be_visible()
    sent = held[0].request.post_data_json
    held[0].abort()
    retry = page.get_by_text("Type it again to retry.")
    expect(retry).to_be_visible()
    # The server had the message all along, and only now finishes the turn.
    console.post(console.only_conversation(), "messages", **sent)
    console.poll()
    expect(console.log).to_contain_text("How much?")
    expect(retry).to_be_hidden()
    console.say(PIN)
    expect(console.log).to_contain_text("That looked like your PIN")
    assert PIN not in page.content()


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
