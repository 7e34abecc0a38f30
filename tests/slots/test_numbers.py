import pytest

from tests.slots.support import INVALID, TABLE, Form, either, one


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("4", 4),
        ("４", 4),
        ("four, please", 4),
        ("twenty-one", 21),
        ("two hundred and five", 205),
        ("3 hundred and 21", 321),
        ("a thousand", 1000),
        ("1,250", 1250),
        ("12k", 12000),
        ("half a dozen", 6),
        ("three dozen", 36),
        ("a couple", 2),
        ("just one", 1),
        ("one would be fine", 1),
        ("none", 0),
        ("one two five", 125),
        ("3 bottles", 3),
        ("2.5", INVALID),
        ("-3", INVALID),
        ("two thirds", INVALID),
        ("3 or 4", either(3, 4)),
        ("3-4", either(3, 4)),
        ("5, no wait, 6", 6),
    ],
)
def test_an_integer_is_read_as_people_write_it(text, value):
    assert one("integer").answer(text) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2.75", 2.75),
        ("two point five", 2.5),
        ("three and a half", 3.5),
        ("five and a quarter", 5.25),
        ("three quarters", 0.75),
        ("half a million", 500_000),
        ("minus 4", -4),
    ],
)
def test_a_number_may_have_a_fraction_or_a_sign(text, value):
    assert one("number").answer(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "one moment",
        "give me one second",
        "that one",
        "the cheaper one please",
        "my 2 kids love it",
        "I live at 12 Oak Street",
        "I'm 11 years old",
        "hold on 5 minutes",
        "we're in room 7",
        "no one told me",
        "which one is it",
        "I have one more question",
        "call me on 415 555 0199",
    ],
)
def test_a_number_that_belongs_to_something_else_is_not_an_answer(text):
    assert TABLE.read(text, "party") == {}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("there will be five of us", 5),
        ("just me", 1),
        ("my wife and I", 2),
        ("me and 3 friends", 4),
        ("2 adults and 3 kids", 5),
        ("a party of six", 6),
        ("6ppl", 6),
        ("just the one seat", 1),
    ],
)
def test_people_are_counted_however_they_are_listed(text, count):
    assert TABLE.read(text, "party") == {"party": count}


def test_a_value_out_of_range_gets_the_reason():
    (reading,) = TABLE.readings("30", "party")
    assert reading.reason == "The party can be at most 12."


def test_a_week_is_seven_nights():
    assert Form(nights={"type": "integer"}).read("I'd like to stay for a week") == {"nights": 7}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("20", "20.00"),
        ("$1,200.50", "1200.50"),
        ("USD 40", "40.00"),
        ("40$", "40.00"),
        ("seven hundred and five bucks", "705.00"),
        ("twenty dollars and fifty cents", "20.50"),
        ("15 dollars 50.", "15.50"),
        ("99 cents", "0.99"),
        ("12 000", "12000.00"),
        ("a grand", "1000.00"),
        ("$2.5k", "2500.00"),
        ("30 dolars", "30.00"),
        ("twelve fifty", either("12.50", "1250.00")),
        ("20 euros", INVALID),
        ("$1.005", INVALID),
        ("-$5", INVALID),
        ("$-5", INVALID),
    ],
)
def test_money_is_read_in_the_slots_currency(text, value):
    assert one("money", currency="USD").answer(text) == value


def test_separators_follow_the_locale():
    euros = one("money", currency="EUR")
    assert euros.answer("1.200 €", locale="de_DE") == "1200.00"
    assert euros.answer("12,50", locale="de_DE") == "12.50"
    assert euros.answer("1,200", locale="en_IE") == "1200.00"


def test_a_currency_without_cents_has_no_decimals():
    assert one("money", currency="JPY").answer("5000 yen") == "5000"
