import re

import pytest
from playwright.sync_api import expect

from tests.console.parts import API_KEY, KEY, PIN, QUESTION
from tests.execution.parts import Shop
from tests.server.serving import serving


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
    console.box.fill(PIN)
    held = console.hold(lambda: console.box.press("Enter"))
    expect(page.locator(".pending")).to_contain_text("Secret, not stored")
    assert PIN not in page.content()
    held.abort()
    expect(page.get_by_text("Type it again to retry.")).to_be_visible()
    expect(console.box).to_have_value("")
    console.say(PIN)
    expect(console.box).to_have_accessible_name("Message")
    assert PIN not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")


def test_a_secret_that_arrived_is_not_asked_for_again(console):
    page, console.tolerated = console.page, "ERR_FAILED"
    console.open("chat")
    console.say("I want a refund")
    console.box.fill(PIN)
    held = console.hold(lambda: console.box.press("Enter"))
    expect(page.locator(".pending")).to_be_visible()
    sent = held.request.post_data_json
    held.abort()
    retry = page.get_by_text("Type it again to retry.")
    expect(retry).to_be_visible()
    page.keyboard.type(PIN[:2])
    # The server had the message all along, and only now finishes the turn.
    console.post(console.only_conversation(), "messages", **sent)
    console.poll()
    expect(console.log).to_contain_text("How much?")
    expect(retry).to_be_hidden()
    page.keyboard.type(PIN[2:])
    expect(console.box).to_have_value("")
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


def lose_the_reply(route):
    route.fetch()
    route.abort()


@pytest.mark.parametrize("secret", [False, True])
def test_a_retry_after_a_lost_reply_is_taken_once_and_shown_once(console, secret):
    page, console.tolerated = console.page, "ERR_FAILED"
    console.open("chat")
    console.say(*["I want a refund"] * secret)
    expect(console.box).to_be_editable()
    console.next_message(lose_the_reply)
    page.route("**/widget/conversations/*", lambda route: route.abort())
    text = PIN if secret else "I want a refund"
    console.box.fill(text)
    console.box.press("Enter")
    expect(page.get_by_text("again to retry.")).to_be_visible()
    expect(console.box).to_have_value("" if secret else text)
    console.box.fill(text)
    with page.expect_response("**/messages"):
        console.box.press("Enter")
    page.unroute("**/widget/conversations/*")
    console.poll()
    expect(console.log).to_contain_text("How much?" if secret else "What is your PIN?")
    expect(page.locator(".message")).to_have_count(2 + 2 * secret)
    assert len(console.steps(console.only_conversation(), "message")) == 1 + secret


def test_a_reply_that_was_lost_is_fetched_with_no_retry(console):
    console.tolerated = "ERR_FAILED"
    console.open("chat")
    console.next_message(lose_the_reply)
    console.button("I want a refund").click()
    expect(console.log).to_contain_text("What is your PIN?")
    expect(console.page.locator(".message")).to_have_count(2)
    expect(console.page.get_by_text("again to retry.")).to_be_hidden()


def test_a_reload_during_the_first_turn_keeps_the_chat(console):
    page = console.page
    console.open("chat")
    sent = console.hold(console.button("I want a refund").click).request
    url, body = sent.url, sent.post_data_json
    page.reload()
    expect(page.locator(".pending .message")).to_be_visible()
    console.api.post(url, json=body)
    console.poll()
    expect(console.log).to_contain_text("What is your PIN?")
    expect(console.state("verify.IDENTIFY")).to_contain_class("current")


def test_a_tab_takes_up_the_agent_of_a_restarted_server(console):
    def forward(route):
        url = route.request.url.replace(console.url, str(edited.base_url))
        route.fulfill(response=route.fetch(url=url))

    console.open("chat")
    expect(console.state("refund.AUTH")).to_be_visible()
    with serving(Shop().agent, API_KEY, KEY) as edited:
        console.page.route("**/*", forward)
        console.poll()
        expect(console.state("pay.CHARGE")).to_be_visible()
        console.button("pay a bill").click()
        expect(console.log).to_contain_text("How much?")
        # From here the tab asks the first server, which never had this chat.
        console.tolerated = "404"
        console.page.unroute_all(behavior="wait")
