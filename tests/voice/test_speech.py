"""Figures as they are said, and keys as they are read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handrail.voice.keypad import Keypad
from handrail.voice.speech import spoken


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Send $40.00?", "Send forty dollars?"),
        ("$1,250.50", "one thousand two hundred and fifty dollars and fifty cents"),
        ("$1.00, €0.01, £2.05", "one dollar, one cent, two pounds and five pence"),
        ("-$5.00 or 40.00 USD", "minus five dollars or forty dollars"),
        ("CHF\N{NO-BREAK SPACE}12.50", "twelve Swiss francs fifty"),
        ("the TOP 10", "the TOP ten"),
        ("Friday, March 6 at 7:05 PM.", "Friday, March sixth at seven oh five P M."),
        ("Friday 6 March", "Friday the sixth of March"),
        ("2027-01-21", "January twenty-first, twenty twenty-seven"),
        ("03/06/2026", "March sixth, twenty twenty-six"),
        ("12:00 PM, 19:00, 9 a.m. or 7pm", "noon, seven P M, nine A M or seven P M"),
        ("3-5 days, 15%, 10000 points", "three to five days, fifteen percent, ten thousand points"),
        ("JK-84B8.", "J, K, eight four, B, eight."),
        ("#W2378156", "W, two three seven eight, one five six"),
        ("ending 4242", "ending four two four two"),
        ("account 12345678", "account one two three four, five six seven eight"),
        ("(415) 555-0132", "four one five, five five five, zero one three two"),
        ("ann.lee9@example.com.", "ann dot lee nine at example dot com."),
        ("- **Dogs** are [welcome](https://example.com) [1]", "Dogs are welcome"),
    ],
)
def test_english_is_put_in_words(written, said):
    assert spoken(written, "en_US") == said


@pytest.mark.parametrize(
    ("locale", "written", "said"),
    [
        ("en_GB", "03/06/2026", "the third of June, twenty twenty-six"),
        ("en_CA", "$3.00", "three Canadian dollars"),
        ("es", "20,00 € y JK-84B", "20 euros y J, K, 8 4, B"),
        ("fr", "1 250,00 $US", "1 250 dollars des États-Unis"),
    ],
)
def test_the_locale_decides(locale, written, said):
    assert spoken(written, locale) == said


@given(st.text("0123456789$€:/.,-# %AMPJKm", max_size=40))
def test_english_keeps_no_digit_whatever_the_text(text):
    assert not any(map(str.isdigit, spoken(text, "en_US")))


@pytest.mark.parametrize(
    ("asked", "keys", "text"),
    [
        ("pattern", "12*4321#", "4321"),
        ("money", "20*50#", "20.50"),
        ("money", "*5#", "0.5"),
        ("time", "1930#", "19:30"),
        ("date", "0306#", "03/06"),
        ("card", "4242424242424242#1234#123#", "4242424242424242 12/34 123"),
        ("card", "42424242424242421234123#", "4242424242424242 12/34 123"),
        ("card", "37828224631000512341234#", "378282246310005 12/34 1234"),
    ],
)
def test_keys_become_what_the_question_takes(asked, keys, text):
    keypad = Keypad(asked)
    for key in keys:
        assert not keypad.is_complete
        keypad.press(key)
    assert keypad.is_complete and keypad.take() == text
