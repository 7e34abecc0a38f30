from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handrail.slots import Found, Setting
from tests.slots.support import NOW, Form

EVERY = Form(
    count={"type": "integer"},
    weight={"type": "number"},
    amount={"type": "money", "currency": "USD", "min": 100},
    start={"type": "date"},
    end={"type": "date", "min": "+30d", "max": "+60d"},
    time={"type": "time"},
    wifi={"type": "boolean"},
    size={"type": "choice", "options": ["small", "extra large", "A"]},
    extras={"type": "choice", "options": ["ham", "egg"], "many": True},
    items={"type": "items", "options": ["Product A", "Blue Mug"]},
    email={"type": "email"},
    phone={"type": "phone"},
    code={"type": "pattern", "pattern": r"(?:[A-C]{2}|X)-\d{3,5}[^a-z\s]?"},
    name={"type": "name"},
    city={"type": "text"},
    report={"type": "text"},
    pin={"type": "pattern", "pattern": r"\d{4}", "secret": True},
    password={"type": "text", "secret": True},
    card={"type": "card"},
)
SECRETS = ("pin", "password", "card")
FILLED = {"count": 2, "start": "2026-03-06", "time": "19:00", "items": {"Blue Mug": 2}}
FILLED |= {"extras": ["ham"], "name": "Ann", "amount": "200.00"}
WORDS = """
    0 1 2 12 31 2026 4242424242424242 99999999999999999999999 one twenty hundred oh double half
    first 3rd a and or not no to from at of the my is in for me I Ann name city pin password
    may Friday next week ago pm night $ dollars cents ham mug product more dot point million
    . , : / - + @ ( ) ? ' # [secret] ² ½ İ 東 \u0301 \u200b
"""
PIECES = [*WORDS.split(), "\n"]
TEXTS = st.one_of(
    st.text(max_size=40),
    st.builds(
        str.join, st.sampled_from([" ", " ", ""]), st.lists(st.sampled_from(PIECES), max_size=12)
    ),
)
QUICK = settings(max_examples=200, derandomize=True, deadline=None, database=None)


@QUICK
@given(TEXTS, st.sampled_from([None, *EVERY.names]), st.sampled_from([{}, FILLED]))
def test_any_text_gives_separate_readings_of_separate_slots(text, asking, values):
    readings = EVERY.readings(EVERY.cut(text, asking).text, asking, values=values)
    assert all(left.span[1] <= right.span[0] for left, right in pairwise(readings))
    slots = [reading.slot for reading in readings if hasattr(reading, "slot")]
    assert len(slots) == len(set(slots))
    for reading in readings:
        if isinstance(reading, Found):
            assert EVERY.slots.accept(reading.slot, reading.value, Setting(NOW)) == reading.value


@QUICK
@given(
    st.one_of(
        st.tuples(st.just("count"), st.integers(0, 10**9)),
        st.tuples(st.just("amount"), st.integers(10**4, 10**9).map(lambda c: f"{c / 100:.2f}")),
        st.tuples(st.just("start"), st.dates(date(1900, 1, 1), date(2099, 1, 1)).map(str)),
        st.tuples(st.just("time"), st.times().map(lambda time: f"{time:%H:%M}")),
        st.tuples(
            st.just("items"),
            st.dictionaries(
                st.sampled_from(["Product A", "Blue Mug"]), st.integers(1, 999), min_size=1
            ),
        ),
    )
)
def test_what_is_shown_reads_back(pair):
    slot, value = pair
    assert EVERY.read(EVERY.slots.show(slot, value, Setting(NOW)), slot) == {slot: value}


@QUICK
@given(st.from_regex(r"[0-9]{4}", fullmatch=True), st.sampled_from(["", " ", "-", ". "]))
def test_no_digit_of_an_asked_pin_is_left(pin, separator):
    cut = EVERY.cut(f"it is {separator.join(pin)} I think", "pin")
    assert (cut.text, cut.readings[0].value) == ("it is [secret] I think", pin)


@pytest.mark.parametrize("slot", EVERY.names)
def test_examples_are_distinct_valid_answers(slot):
    values = []
    for n in range(2):
        text = EVERY.slots.example(slot, Setting(NOW), n)
        (reading,) = (
            EVERY.cut(text, slot).readings if slot in SECRETS else EVERY.readings(text, slot)
        )
        assert reading.slot == slot
        values.append(reading.value)
    assert values[0] != values[1]


@pytest.mark.parametrize("piece", ["1 ", "9", "a", "one ", "a@", "1-", "may 1 ", "pin is ", "Ann "])
def test_the_longest_message_is_read(piece):
    text = (piece * 4000)[:4000]
    assert "start" not in EVERY.read(text, "start")
    assert not any(map(str.isdigit, EVERY.cut(text, "pin").text))
