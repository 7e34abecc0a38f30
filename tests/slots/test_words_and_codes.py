import pytest

from tests.slots.support import BANK, INVALID, TABLE, Form, either, one

FIRM = Form(
    company_name={"type": "text"},
    representative={"type": "name"},
    registration={"type": "pattern", "pattern": r"\d{3}-\d{2}-\d{5}"},
)
TRIP = Form(from_city={"type": "text"}, to_city={"type": "text"}, date={"type": "date"})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Ann Lee", "Ann Lee"),
        ("ann lee", "ann lee"),
        ("Sure, it's Dr. Priya Nair.", "Dr. Priya Nair"),
        ("put it under O'Brien-Smith please", "O'Brien-Smith"),
        ("my name is Ludwig van der Berg and I'm in a hurry", "Ludwig van der Berg"),
        ("my name is Omar khan", "Omar khan"),
        ("Omar. I have been waiting for ages", "Omar"),
        ("Omar - I'm the host", "Omar"),
        ("Omar here", "Omar"),
        ("Omar here!", "Omar"),
        ("It is for Omar Khan", "Omar Khan"),
        ("J. R. Hartley", "J. R. Hartley"),
        ("Will May", "Will May"),
        ("April March", "April March"),
        ("José Ñúñez", "José Ñúñez"),
        ("김민준", "김민준"),
        ("it's 山田 太郎", "山田 太郎"),
        ("प्रिया शर्मा", "प्रिया शर्मा"),
        ("my name is محمد علي", "محمد علي"),
        ("12345", None),
        ("ok", None),
        ("hold on", None),
        ("pay my bill", None),
        ("will my card arrive", None),
        ("perhaps", None),
        ("I'm looking", None),
        ("I'm hungry", None),
        ("what a lovely day it is", None),
        ("ann@example.com", None),
        ("???", None),
    ],
)
def test_an_asked_name_loses_its_lead_in_and_nothing_else(text, value):
    assert one("name").answer(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "I'm hungry",
        "I'm Italian",
        "it's Friday",
        "keep it under control",
        "something under 20",
        "my dog's name is Rex",
        "my mother's maiden name is Cole",
        "this is Ridiculous",
    ],
)
def test_an_unasked_name_needs_a_clear_introduction(text):
    assert "name" not in TABLE.read(text)


def test_a_name_leaves_out_what_other_slots_took():
    assert TABLE.read("Ann Lee, for 4 people at 7", "name") == {
        "name": "Ann Lee",
        "party": 4,
        "time": "19:00",
    }


def test_first_and_last_names_are_told_apart():
    form = Form(first_name={"type": "name"}, last_name={"type": "name"})
    expected = {"first_name": "Ann", "last_name": "Lee"}
    assert form.read("my last name is Lee and my first name is Ann") == expected
    assert form.read("my name is Ann Lee") == expected
    assert form.read("Ann Lee", "first_name") == expected


def test_a_recipient_is_not_the_speaker():
    form = Form(recipient={"type": "name"}, amount={"type": "money"})
    assert form.read("I'm Ann, send $5 to Raj's account") == {"recipient": "Raj", "amount": "5.00"}
    assert form.answer("my friend Raj") == "Raj"


def test_cues_place_several_texts():
    text = "The company name is Smith & Sons, Ltd, the representative is Ann Lee, 123 45 67890"
    assert FIRM.read(text) == {
        "company_name": "Smith & Sons, Ltd",
        "representative": "Ann Lee",
        "registration": "123-45-67890",
    }


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Acme Ltd", "Acme Ltd"),
        ("It's called Seven Seas Trading.", "Seven Seas Trading"),
        ("We are The Good Place", "The Good Place"),
        ("Best Buy", "Best Buy"),
        ("best buy", "best buy"),
        ("3M", "3M"),
        ("Bank of the West", "Bank of the West"),
        ("Smith and Jones plumbing company", "Smith and Jones plumbing company"),
        ("Globex is the one I work for", "Globex"),
        ("주식회사 한빛", "주식회사 한빛"),
    ],
)
def test_an_asked_text_is_the_name_without_its_sentence(text, value):
    assert FIRM.answer(text) == value


def test_places_follow_their_prepositions():
    assert TRIP.read("I need to get to New York from San Jose, CA on Friday") == {
        "to_city": "New York",
        "from_city": "San Jose, CA",
        "date": "2026-03-06",
    }
    assert TRIP.read("I think Denver would be a good start", "from_city") == {"from_city": "Denver"}
    assert TRIP.read("Make it Friday", "from_city") == {"date": "2026-03-06"}


def test_an_address_keeps_its_numbers():
    form = Form(address={"type": "text"}, guests={"type": "integer"}, date={"type": "date"})
    assert form.read("It's 12 May Street, Apt 4, Springfield", "address") == {
        "address": "12 May Street, Apt 4, Springfield"
    }


def test_a_long_text_is_kept_whole():
    form = Form(what={"type": "text"}, amount={"type": "money"}, date={"type": "date"})
    text = "Someone has been taking $10 from my account every day since Friday."
    assert form.read(text, "what") == {"what": text}


def test_even_a_short_report_keeps_its_amount():
    form = Form(report={"type": "text"}, amount={"type": "money"})
    assert form.read("Someone took $500", "report") == {"report": "Someone took $500"}
    assert form.read("actually make it $50", "report") == {"amount": "50.00"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12345678", "12345678"),
        ("it's 1234 5678.", "12345678"),
        ("1234-5678", "12345678"),
        ("one two three four double five oh eight", "12345508"),
        ("twelve thirty-four fifty-six seventy-eight", "12345678"),
        ("account#12345678", "12345678"),
        ("1234567", INVALID),
        ("123456789", INVALID),
        ("1234 5678 9012", INVALID),
        ("one moment", None),
        ("I was born on 04/05/1990", None),
    ],
)
def test_digits_are_gathered_however_they_are_grouped(text, value):
    assert BANK.answer(text) == value


@pytest.mark.parametrize(
    ("pattern", "text", "value"),
    [
        (r"[A-Z]{2}\d{4}", "it is ab 1234", "AB1234"),
        (r"[A-Z]{2}\d{4}", "a b one two three four", "AB1234"),
        (r"#W\d{7}", "order w1234567 please", "#W1234567"),
        (r"ORD-\d{4}", "ord 1234", "ORD-1234"),
        (r"ORD-\d{4}", "1234", "ORD-1234"),
        (r"[A-Z0-9]{6}", "the locator is QWERTY thanks", "QWERTY"),
        (r"[A-Z0-9]{6}", "let me search around", None),
        (r"[a-z]+_[a-z]+_\d+", "I am mia_li_3668", "mia_li_3668"),
    ],
)
def test_a_code_is_put_into_the_form_of_its_pattern(pattern, text, value):
    assert one("pattern", pattern=pattern).answer(text) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Write to Ann.Lee+x@Example.com.", "Ann.Lee+x@example.com"),
        ("ann at example dot com", "ann@example.com"),
        ("it's ann dot lee at mail dot example dot co dot uk thanks", "ann.lee@mail.example.co.uk"),
        ("a n n underscore nine at example.org", "ann_9@example.org"),
        ("reach me at ann at example dot com", "ann@example.com"),
        ("ann@example", INVALID),
        ("ann..lee@example.com", INVALID),
        ("I work at example.com", INVALID),
    ],
)
def test_an_email_address_is_typed_or_spoken(text, value):
    assert one("email").answer(text) == value


@pytest.mark.parametrize(
    ("text", "locale", "value"),
    [
        ("(415) 555-0199", "en_US", "+14155550199"),
        ("415.555.0199", "en_US", "+14155550199"),
        ("four one five, five five five, oh one double nine", "en_US", "+14155550199"),
        ("+44 (0)20 7946 0958", "en_US", "+442079460958"),
        ("0044 20 7946 0958", "en_US", "+442079460958"),
        ("020 7946 0958", "en_GB", "+442079460958"),
        ("555-0199", "en_US", either("5550199")),
        ("41555", "en_US", INVALID),
    ],
)
def test_a_phone_number_becomes_international(text, locale, value):
    assert one("phone").answer(text, locale=locale) == value
