from datetime import date, time
from decimal import Decimal

import pytest

from handrail.english.values.parsers import Parsers
from handrail.language import Language
from handrail.slots import Found, Setting, Slot, SlotError
from tests.slots.support import BANK, INVALID, NOW, STAY, TABLE, Form, one, summary

SETTING = Setting(NOW)


@pytest.mark.parametrize(
    ("slot", "field", "advice"),
    [
        ({"type": "intger"}, "type", "Did you mean 'integer'?"),
        ({"type": "text", "min": 0}, "min", "takes no `min`"),
        ({"type": "choice"}, None, "needs `options`"),
        ({"type": "choice", "options": []}, "options", "empty"),
        ({"type": "choice", "options": ["a", "a"]}, "options", "twice"),
        ({"type": "choice", "options": "a, b"}, "options", "template"),
        ({"type": "pattern", "pattern": "("}, "pattern", "no regular expression"),
        ({"type": "money", "currency": "USDD"}, "currency", "Did you mean 'USD'?"),
        ({"type": "date", "max": "soon"}, "max", "+90d"),
        ({"type": "integer", "min": 5, "max": 2}, "min", "above"),
        ({"type": "integer", "max": 5, "default": 9}, "default", "at most 5"),
        ({"type": "text", "validate": "nope"}, "validate", "no function 'nope'"),
    ],
)
def test_a_wrong_slot_names_its_field_and_the_fix(slot, field, advice):
    with pytest.raises(SlotError) as raised:
        Form(thing=slot)
    assert (raised.value.slot, raised.value.field) == ("thing", field)
    assert advice in raised.value.message


def test_a_card_is_secret_whatever_it_says():
    assert Slot(type="card", secret=False).secret


def plate(text):
    """A number plate, such as AB12CDE."""
    compact = text.replace(" ", "").upper()
    if not any(character.isdigit() for character in compact):
        return None
    if len(compact) != 7:
        raise ValueError("a plate has seven characters")
    return compact


def test_a_function_is_a_type():
    form = Form({"plate": plate}, plate={"type": "plate"})
    assert form.answer("it's ab12 cde") == "AB12CDE"
    assert form.read("my plate is ab12cde, thanks") == {"plate": "AB12CDE"}
    assert form.answer("no idea") is None
    assert form.readings("ab1", "plate")[0].reason == "A plate has seven characters."
    assert form.slots.example("plate", SETTING) == "AB12CDE"


def test_a_validator_refuses_or_normalises():
    def weekday(day):
        if day.weekday() > 4:
            raise ValueError("We are closed at weekends.")

    form = Form(
        {"weekday": weekday, "even": lambda n: n % 2 == 0, "upper": str.upper},
        day={"type": "date", "validate": "weekday"},
        count={"type": "integer", "validate": "even"},
        note={"type": "text", "validate": "upper"},
    )
    assert form.readings("Saturday", "day")[0].reason == "We are closed at weekends."
    assert form.answer("Friday or Saturday") == "2026-03-06"
    assert form.read("3", "count") == {"count": INVALID}
    assert form.read("fragile", "note") == {"note": "FRAGILE"}
    assert [form.slots.example("count", SETTING, n) for n in (0, 1)] == ["2", "4"]


@pytest.mark.parametrize(
    ("slot", "text", "value"),
    [
        ("date", "2026-03-06", "2026-03-06"),
        ("date", "next Friday", "2026-03-13"),
        ("date", "2020-01-01", INVALID),
        ("time", "19:30", "19:30"),
        ("time", "7:30", "19:30"),
        ("time", "07:30", INVALID),
        ("party", "four", 4),
        ("party", "40", INVALID),
        ("name", "Ann Lee", "Ann Lee"),
    ],
)
def test_a_models_proposal_is_validated(slot, text, value):
    assert summary([TABLE.slots.parse(slot, text, SETTING)]) == {slot: value}


def test_a_proposal_may_be_json_or_nonsense():
    shop = one("items", options=["Mug", "Cap"]).slots
    assert shop.parse("value", '{"mug": 2}', SETTING).value == {"Mug": 2}
    assert shop.parse("value", '{"hat": 2}', SETTING) is None
    assert TABLE.slots.parse("party", "lots", SETTING) is None


def test_values_from_tools_and_templates_are_made_canonical():
    assert BANK.slots.accept("amount", 20, SETTING) == "20.00"
    assert BANK.slots.accept("amount", "$1,020.50", SETTING) == "1020.50"
    assert BANK.slots.accept("account", 12345678, SETTING) == "12345678"
    assert TABLE.slots.accept("date", "tomorrow", SETTING) == "2026-03-04"
    for slot, value in (("amount", "plenty"), ("amount", 0), ("payee", "Zed"), ("amount", None)):
        with pytest.raises(ValueError):
            BANK.slots.accept(slot, value, SETTING)


@pytest.mark.parametrize(
    ("form", "value", "locale", "shown", "python"),
    [
        (one("money", currency="USD"), "1020.00", "en_US", "$1,020.00", Decimal(1020)),
        (one("money", currency="EUR"), "20.50", "de_DE", "20,50 €", Decimal("20.5")),
        (one("date"), "2026-03-06", "en_US", "Friday, March 6", date(2026, 3, 6)),
        (one("date"), "2026-03-06", "en_GB", "Friday 6 March", date(2026, 3, 6)),
        (one("date"), "1990-07-04", "en_US", "July 4, 1990", date(1990, 7, 4)),
        (one("time"), "19:30", "en_US", "7:30 PM", time(19, 30)),
        (one("time"), "19:30", "en_GB", "19:30", time(19, 30)),
        (one("choice", options=[{"value": 1, "label": "Small"}]), 1, "en_US", "Small", 1),
        (one("items", options=["A", "B"]), {"A": 3, "B": 1}, "en_US", "3 × A and 1 × B", None),
        (one("phone"), "+14155550199", "en_US", "(415) 555-0199", None),
    ],
)
def test_a_value_has_a_form_for_people_and_one_for_tools(form, value, locale, shown, python):
    assert form.slots.show("value", value, Setting(NOW, locale)) == shown
    assert form.slots.python("value", value) == (python or value)


@pytest.mark.parametrize(
    ("text", "asking", "bare"),
    [
        ("4", "party", True),
        ("For four people, please!", "party", True),
        ("at 7 pm thanks", "time", True),
        ("Ann Lee", "name", True),
        ("4 and is there parking", "party", False),
        ("Friday?", "date", False),
    ],
)
def test_a_bare_value_needs_no_model(text, asking, bare):
    (reading,) = TABLE.readings(text, asking)
    assert TABLE.slots.is_bare(text, reading) is bare


def test_long_free_text_is_never_bare():
    form, text = one("text"), "the parcel came late and the box was crushed"
    assert not form.slots.is_bare(text, form.readings(text, "value")[0])


@pytest.mark.parametrize(
    ("form", "text", "names"),
    [
        (TABLE, "can I change the time?", ["time"]),
        (TABLE, "the day", ["date"]),
        (TABLE, "the number of people", ["party"]),
        (TABLE, "never mind", []),
        (STAY, "the check-out date", ["check_out", "check_in"]),
        (BANK, "wrong recipient", ["payee"]),
        (BANK, "how much I send", ["amount"]),
    ],
)
def test_a_slot_is_referred_to_in_everyday_words(form, text, names):
    assert form.slots.named(text, form.names) == names


def test_hints_and_descriptions_give_the_limits():
    assert TABLE.slots.hint("party", SETTING) == "It can be from 1 to 12."
    assert "Bob Jones or Carmen" in BANK.slots.hint("payee", SETTING)
    assert BANK.slots.describe("account", SETTING) == "8 digits"
    assert STAY.slots.label("check_in") == "check in"
    assert BANK.slots.options("payee", SETTING)["Carmen"] == "Carmen"


def test_an_agent_overrides_words_and_sentences():
    language = Language({"invalid_too_high": "Only {max}!"}, {"value_yes": ["aye"]})
    slots = Parsers({"n": Slot(type="integer", max=2), "ok": Slot(type="boolean")}, language, {})
    assert slots.read("3", ["n"], Setting(NOW, asking="n"))[0].reason == "Only 2!"
    assert slots.read("aye", ["ok"], Setting(NOW, asking="ok")) == [Found("ok", True, (0, 3))]


def test_the_last_noun_of_a_name_says_whether_it_is_prose():
    said = "The handle came off in a week, and nobody answered my emails"
    assert Form(product_feedback={"type": "text"}).answer(said) == said


def test_there_is_no_time_after_24_00():
    assert Form(at={"type": "time"}).answer("24:45") == "<invalid>"
