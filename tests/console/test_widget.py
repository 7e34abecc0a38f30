"""The widget on another site's page."""

import re

import pytest
from playwright.sync_api import expect

from handrail.server.access import Keys
from tests.console.parts import MARKUP, PIN
from tests.console.widget_parts import KEY, Visit, site
from tests.server.cafe import DOGS, Cafe
from tests.server.serving import bearer, serving

PHONE = {"width": 320, "height": 560}


@pytest.fixture(scope="module")
def town(browser, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, site() as web:
        patch.setenv("HANDRAIL_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("HANDRAIL_VISITOR_RATE_LIMIT", "1000")
        cafe = Cafe(tmp_path_factory.mktemp("manuals"))
        with serving(cafe.agent, KEY, origins=[web.url]) as api:
            api.headers.update(bearer(KEY))
            yield cafe, api, web


@pytest.fixture
def cafe(town):
    town[0].added.clear()
    yield town[0]
    town[0].may_add.set()


@pytest.fixture
def visit(browser, town):
    with browser.new_context(reduced_motion="reduce") as context:
        tab = Visit(context.new_page(), *town[1:])
        yield tab
    # Chromium's advice on forms for passwords.
    tolerated = f"{tab.tolerated}|^\\[DOM\\]"
    assert [error for error in tab.errors if not re.search(tolerated, error)] == []


def test_an_order_with_the_keyboard_alone_on_a_hostile_page(visit, cafe):
    page, keys = visit.page, visit.page.keyboard

    def press(target, key="Enter", by="Shift+Tab"):
        visit.tab_to(target, by)
        keys.press(key)

    visit.load(hostile=True)
    press(visit.launcher, by="Tab")
    expect(visit.box).to_be_focused()
    press(visit.button("Order a coffee"))
    expect(visit.button("Large")).to_be_visible()
    visit.type("are dogs welcome?")
    press(page.get_by_text("Source: Visiting, Dogs").locator(".."))
    expect(page.locator("blockquote")).to_have_text(DOGS)
    expect(visit.messages.last).to_have_text(f"{DOGS} Which size?")
    press(visit.button("Large"), by="Tab")
    visit.expect_last("Which extras?")
    visit.type("blorp")
    listed = visit.log.get_by_text("2. Syrup, warm")
    expect(listed).to_have_css("height", "1px")
    press(page.get_by_role("checkbox", name="Cream"), "Space")
    press(page.get_by_role("checkbox", name="Ice"), "Space", "Tab")
    press(visit.button("Send selection"), by="Tab")
    visit.expect_last("A Large with Cream and Ice?")
    assert listed.bounding_box()["height"] > 10
    press(visit.button("Yes"))
    number = page.get_by_label("Card number")
    expect(number).to_be_focused()
    visit.type("3782 822463 10006")
    expect(visit.alert).to_have_text("Please check this field: Card number.")
    keys.press("Backspace")
    for part in ("5", "3/39"):
        keys.type(part)
        keys.press("Tab")
    for masked in (number, page.get_by_label("Security code")):
        expect(masked).to_have_attribute("type", "password")
    visit.type("9871")
    visit.expect_last("It is on its way.")
    assert cafe.cards == [("378282246310005", "03/39", "9871")]
    assert not re.search("822463|03/39", visit.kept())

    assert visit.window.bounding_box() == {"x": 868, "y": 20, "width": 392, "height": 608}
    looks = {"font-size": "15px", "font-style": "normal", "color": "rgb(23, 27, 33)"}
    for name, value in (looks | {"text-transform": "none", "direction": "ltr"}).items():
        expect(visit.messages.last).to_have_css(name, value)
    visit.box.click(trial=True)
    keys.press("Escape")
    expect(visit.window).to_be_hidden()
    expect(visit.launcher).to_be_focused()


def test_on_a_phone_it_fills_the_screen_and_markup_stays_text(visit):
    page, long = visit.page, "W" * 200
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    visit.load(color="#ffd400", title=long)
    expect(visit.launcher).to_be_visible()
    page.get_by_role("link", name="Help").click()
    visit.say(MARKUP + long)
    visit.post(visit.conversation, "takeover")
    visit.post(visit.conversation, "replies", text=f"{MARKUP} (https://a.example/b?c=d).")
    visit.poll()
    visit.expect_last(MARKUP)
    expect(visit.log.get_by_role("link")).to_have_attribute("href", "https://a.example/b?c=d")
    assert page.locator("#planted, img").count() == 0
    assert visit.window.bounding_box() == {"x": 0, "y": 0, **PHONE}
    assert page.locator(".transcript").evaluate("element => element.scrollWidth") <= PHONE["width"]
    expect(visit.window).to_have_css("background-color", "rgb(25, 28, 33)")
    expect(visit.messages.first).to_have_css("color", "rgb(0, 0, 0)")
    assert visit.window.evaluate("element => element.matches(':modal')")
    visit.window.get_by_role("button", name="Close the chat").click()
    expect(page.get_by_role("link", name="Help")).to_be_focused()


def test_a_slow_turn_streams_and_outlives_a_reload(visit, cafe):
    page = visit.page
    visit.start("top up", PIN, "20")
    cafe.may_add.clear()
    visit.button("Yes").click()
    expect(page.locator(".pending")).to_contain_text("One moment.")
    page.reload()
    expect(visit.window.get_by_role("status")).to_have_text("Waiting for a reply")
    expect(visit.button("Yes")).to_be_hidden()
    cafe.may_add.set()
    expect(visit.messages).to_have_count(8)
    assert cafe.added == [20]

    # What an event asks is news while the chat is closed, and can be answered at once.
    visit.launcher.click()
    visit.post(visit.conversation, "events", event="approved")
    page.reload()
    visit.button("Open the chat. New messages: 1").click()
    visit.say("yes")
    expect(visit.messages.last).to_have_text("Thank you.")

    before = visit.conversation
    visit.button("New conversation").click()
    visit.button("Start again").click()
    expect(visit.messages).to_have_count(0)
    visit.say("top up")
    assert visit.conversation != before


def test_a_yes_typed_ahead_of_its_question_is_no_consent(visit, cafe):
    visit.start("top up", PIN)
    held = visit.hold(lambda: visit.type("20"))
    visit.type("yes")
    expect(visit.page.locator(".pending .own")).to_have_count(2)
    held.continue_()
    expect(visit.messages).to_have_count(8)
    visit.expect_last("Add $20.00?")
    assert (visit.received()[-2:], cafe.added) == (["20", "yes"], [])


def test_digits_typed_ahead_of_a_secrets_question_are_masked(visit):
    visit.start()
    expect(visit.box).to_be_editable()
    held = visit.hold(lambda: visit.type("top up"))
    visit.page.keyboard.type(PIN[:3])
    held.continue_()
    expect(visit.page.get_by_label("PIN")).to_have_attribute("inputmode", "numeric")
    visit.type(PIN[3:])
    visit.expect_last("How much?")
    assert PIN[:3] not in visit.box.input_value()


def test_a_person_is_asked_for_at_a_secret_and_their_reply_comes_unasked(visit):
    visit.start("top up")
    visit.button("Write a message").click()
    visit.type("I want a person")
    expect(visit.window).to_contain_text("Passed to our team")
    visit.say("hello?")
    visit.expect_last("A person has this conversation")
    visit.post(visit.conversation, "replies", text="Kim here.", operator="kim@staff")
    expect(visit.log.locator(".person")).to_contain_text(re.compile("Team member.*Kim here."))
    visit.type("thanks, Kim")
    visit.expect_last("thanks, Kim")
    expect(visit.messages.filter(has_text="A person has")).to_have_count(1)
    assert "kim@staff" not in visit.kept()
    visit.api.delete(f"/conversations/{visit.conversation}")
    visit.poll()
    expect(visit.messages).to_have_count(0)


def test_its_words_follow_the_conversations_language(visit):
    visit.load(lang="es-MX")
    visit.button("Abrir el chat").click()
    visit.button("Pedir un café").click()
    visit.expect_last("¿Qué tamaño?")
    expect(visit.window).to_have_accessible_name("Chat del café")
    visit.customer(visit.conversation, "Small", language="en")
    visit.poll()
    expect(visit.window).to_have_accessible_name("Café chat")
    expect(visit.log.locator(".byline bdi").first).to_have_text("You")
    visit.customer(visit.conversation, "Ice", language="ar")
    visit.poll()
    expect(visit.window).to_have_css("direction", "rtl")


def test_a_back_ends_token_is_fetched_when_needed_and_again_once_it_is_old(visit):
    visit.tolerated = "401"
    old = Keys(KEY, None).token("cafe", "ann/é", "ann", 1)
    visit.hand_out(iter([old, *[visit.token("ann%2Fé", user="ann")] * 3]))
    visit.load(token_url="/token", host="127.0.0.1")
    expect(visit.launcher).to_be_visible()
    assert not [request for request in visit.requests if "token" in request.url]
    visit.launcher.click()
    visit.say("top up")
    visit.page.reload()
    expect(visit.page.get_by_label("PIN")).to_be_visible()
    assert visit.api.get("/conversations/ann%2Fé").json()["user"] == "ann"
    assert old.split(".")[0][:12] not in visit.kept()


def test_a_page_can_change_its_token_and_is_told_of_a_bad_one(visit):
    def give(token):
        visit.page.locator("handrail-chat").evaluate("(e, token) => e.dataset.token = token", token)

    visit.tolerated = "401|This is no token"
    visit.start("a coffee please", token=visit.token("first"))
    visit.box.fill("a draft")
    give(visit.token("second"))
    expect(visit.messages).to_have_count(0)
    expect(visit.box).to_have_value("")
    give(Keys(KEY, None).token("cafe", "first", None, 1))
    expect(visit.alert).to_contain_text("This chat has expired.")
    give(KEY)
    expect(visit.alert).to_have_text("The chat is not available at the moment.")
    assert not [r for r in visit.requests if KEY in r.headers.get("authorization", "")]


def test_a_site_that_is_not_listed_is_told_so(visit):
    visit.tolerated = "403|HANDRAIL_WIDGET_ORIGINS"
    visit.start(host="127.0.0.1")
    expect(visit.alert).to_have_text("The chat is not available at the moment.")
    assert any("List it in HANDRAIL_WIDGET_ORIGINS" in error for error in visit.errors)


def test_a_message_that_is_refused_stays_in_the_box(visit):
    visit.tolerated = "429"
    visit.start()
    visit.box.fill("x" * 20_001)
    visit.box.press("Enter")
    expect(visit.alert).to_contain_text("20,000 characters")
    refusal = {"status": 429, "headers": {"Access-Control-Allow-Origin": "*"}}
    visit.next_message(lambda route: route.fulfill(**refusal))
    visit.box.fill("top up")
    visit.box.press("Enter")
    expect(visit.alert).to_contain_text("Please wait a moment")
    visit.box.press("Enter")
    expect(visit.messages).to_have_text(["top up", "What is your PIN?"])


def test_the_demo_page_asks_for_the_key_and_then_chats(visit):
    visit.tolerated = "401|403"
    visit.page.goto(f"{visit.url}/demo")
    visit.page.get_by_label("Key").fill(KEY)
    visit.button("Sign in").click()
    visit.say("a coffee please")
    visit.page.get_by_label("Dark").check()
    expect(visit.page.locator("pre")).to_contain_text('data-theme="dark"')
    expect(visit.window).to_have_css("background-color", "rgb(25, 28, 33)")
    visit.expect_last("Which size?")
