import pytest

from tests.slots.support import BANK, INVALID, TABLE, Form, summary

CARD = {"number": "4242424242424242", "expiry": "12/28", "code": "123"}


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("4155", "[secret]"),
        ("4 1 5 5", "[secret]"),
        ("41-55", "[secret]"),
        ("4, 1, 5, 5", "[secret]"),
        ("４１５５", "[secret]"),
        ("41\u200b55", "[secret]"),
        ("four one double five", "[secret]"),
        ("forty-one fifty-five", "[secret]"),
        ("pin:4155", "pin:[secret]"),
        ("fouronefivefive", "[secret]"),
        ("pin4155", "pin[secret]"),
        ("one moment... ok it's 4155, thanks", "one moment... ok it's [secret], thanks"),
        ("4155 and send Carmen $20", "[secret] and send Carmen $20"),
        ("account 12345678 pin 4155", "account 12345678 pin [secret]"),
        ("9999, no wait, 4155", "[secret], no wait, [secret]"),
    ],
)
def test_an_asked_pin_is_found_and_masked_however_it_is_typed(text, masked):
    cut = BANK.cut(text, "pin")
    assert (cut.text, summary(cut.readings)) == (masked, {"pin": "4155"})
    assert "4155" in cut.raw


@pytest.mark.parametrize("text", ["415", "41556", "4155 or 9999", "41a55", "12:345", "$4155x9"])
def test_a_failed_attempt_is_masked_too(text):
    cut = BANK.cut(text, "pin")
    assert not any(character.isdigit() for character in cut.text)
    assert summary(cut.readings) == {"pin": INVALID}


@pytest.mark.parametrize("text", ["sorry, my account is 12345678", "I forgot it", "cancel"])
def test_other_words_stay_readable_while_a_secret_is_asked(text):
    cut = BANK.cut(text, "pin")
    assert (cut.text, cut.readings, cut.raw) == (text, (), ())


@pytest.mark.parametrize(
    "text",
    [
        "4242 4242 4242 4242 12/28 123",
        "4242424242424242, 12/2028, 123",
        "cvv 123, exp 12-28, number 4242-4242-4242-4242",
        "123 12/28 4242424242424242",
        "4242 4242 4242 4242 1228 123",
        "4242 4242 4242 4242 12 28 123",
        "4242424242424242 expires December 2028 code 123",
        "four two " * 8 + "expiry twelve twenty eight code one two three",
    ],
)
def test_a_cards_parts_come_in_any_order(text):
    cut = BANK.cut(text, "card")
    assert summary(cut.readings) == {"card": CARD}
    assert not any(part in cut.text for part in ("1", "2", "four", "twelve", "December"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("4242 4242 4242 4241 12/28 123", "card number isn't valid"),
        ("4242 4242 4242 4242", "expiry date and the security code are missing"),
        ("4242 4242 4242 4242 12/28", "security code is missing"),
        ("4242 4242 4242 4242 cvv 123", "expiry date is missing"),
        ("4242 4242 4242 4242 02/26 123", "has expired"),
        ("4242 4242 4242 4242 13/28 123", "expiry date isn't valid"),
    ],
)
def test_a_refused_card_says_which_part_is_at_fault(text, reason):
    (reading,) = BANK.cut(text, "card").readings
    assert reason in reading.reason


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("my PIN is 4321", "my PIN is [secret]"),
        ("my pin number is four three two one", "my pin number is [secret]"),
        ("I remembered my PIN. It is 5380", "I remembered my PIN. It is [secret]"),
        ("4321 is my pin", "[secret] is my pin"),
        ("the pin is either 4321 or 1234", "the pin is either [secret] or [secret]"),
        ("try 4321 or 1234 for the PIN", "try [secret] or [secret] for the PIN"),
        ("my pin is 4321. Yes, 4321.", "my pin is [secret]. Yes, [secret]."),
        ("my PIN, scribbled on a note, says 4321", "my PIN, scribbled on a note, says [secret]"),
        ("cvv 123", "cvv [secret]"),
        ("password is hunter2, ok", "password is [secret], ok"),
        ("my password: Tr0ub4dor&3", "my password: [secret]"),
        ("my password is swordfish", "my password is [secret]"),
        ("use 4242 4242 4242 4242 12/28 123 at 7 pm", "use [secret] at 7 pm"),
        ("4242424242424242 exp 12/28 cvc 123 for 4", "[secret] for 4"),
        ("amex 3782 822463 10005", "amex [secret]"),
    ],
)
def test_unasked_secrets_are_masked_even_where_no_slot_is_secret(text, masked):
    assert TABLE.cut(text).text == masked


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my PIN but my account is 12345678",
        "I forgot my pin, 12345678",
        "my password is not working",
        "my password is expired",
        "I need a new PIN and want to send $2000",
        "my pin was stolen in 2024",
        "call +44 20 7946 0958",
    ],
)
def test_what_is_no_secret_survives(text):
    assert BANK.cut(text, "account").text == text


def test_an_unasked_secret_fills_its_slot_unless_it_is_in_doubt():
    assert summary(BANK.cut("12345678, pin 4321", "account").readings) == {"pin": "4321"}
    assert BANK.cut("my pin is 4321 or 1234").readings == ()
    assert summary(BANK.cut("pay with 4242424242424242 12/28 123").readings) == {"card": CARD}


def test_an_asked_number_that_looks_like_a_card_survives():
    form = Form(parcel={"type": "pattern", "pattern": r"\d{16}"})
    assert form.cut("4242424242424242", "parcel").text == "4242424242424242"
    assert form.cut("4242424242424242").text == "[secret]"


def test_a_secret_text_is_the_whole_message():
    form = Form(first_pet={"type": "text", "secret": True})
    for text in ("Mr. Biscuit 2!", "my first pet was Mr. Biscuit 2!"):
        cut = form.cut(text, "first_pet")
        assert (cut.text, summary(cut.readings)) == ("[secret]", {"first_pet": "Mr. Biscuit 2!"})


def test_a_secret_with_letters_is_hidden_whole_and_taken_as_typed():
    form = Form(passcode={"type": "pattern", "pattern": r"\S{8,}", "secret": True})
    for text, value in (("hunter22!", "hunter22!"), ("short", INVALID)):
        cut = form.cut(text, "passcode")
        assert (cut.text, summary(cut.readings)) == ("[secret]", {"passcode": value})


def test_a_validators_reason_cannot_repeat_the_secret():
    def strong(pin):
        raise ValueError(f"{pin} is too easy")

    slot = {"type": "pattern", "pattern": r"\d{4}", "secret": True, "validate": "strong"}
    (reading,) = Form({"strong": strong}, pin=slot).cut("1111", "pin").readings
    assert "1111" not in reading.reason


def test_printing_shows_no_secret():
    cut = BANK.cut("4242 4242 4242 4242 12/28 123", "card")
    card = BANK.slots.python("card", cut.readings[0].value)
    assert card.last4 == "4242"
    assert "42" not in f"{cut} {cut!r} {card} {card!r}"


def test_the_mask_is_no_answer_but_stays_in_a_report():
    assert TABLE.read("[secret]", "name") == {}
    text = "someone used my card [secret] at a shop yesterday"
    assert Form(report={"type": "text"}).answer(text) == text
