import pytest

from handrail.english.values.parsers import Parsers
from handrail.language import Language
from handrail.slots import Setting, Slot
from tests.slots.support import NOW, Form

CHECK = Form(credit_check={"type": "boolean", "ask": "May we run a credit check?"})
LETTER = Form(newsletter={"type": "boolean", "ask": "Would you like the newsletter?"})


@pytest.mark.parametrize(
    "said",
    [
        "ok, let me think about it",
        "sure, later",
        "yeah right",
        "yes, after I talk to my wife",
        "I hate the credit check",
        "ok, make it Thursday",
        "yeah sorry I meant the Focus",
        "yes Thursday is better",
    ],
)
def test_a_reservation_is_no_consent(said):
    assert CHECK.answer(said) is None


@pytest.mark.parametrize(
    "said", ["yes", "sure, go ahead", "confirmed", "no problem", "I agree", "yes, run it"]
)
def test_consent(said):
    assert CHECK.answer(said) is True


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("I hate the newsletter", None),
        ("I have a problem with the newsletter", None),
        ("ok, let me think about it", None),
        ("newsletter please", True),
        ("I have no problem with the newsletter", True),
        ("no newsletter", False),
    ],
)
def test_naming_the_subject_is_not_always_a_yes(said, value):
    assert LETTER.answer(said) is value


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ("I withdraw my consent to the credit check", {"credit_check": False}),
        ("don't withdraw the credit check", {}),
        ("I want to withdraw some cash", {}),
    ],
)
def test_consent_can_be_withdrawn_unasked(said, read):
    assert CHECK.read(said, values={"credit_check": True}) == read


def test_an_agents_own_yes_counts_for_a_boolean_too():
    slots = Parsers({"x": Slot(type="boolean")}, Language(added={"yes": ["jawohl"]}), {})
    assert slots.read("jawohl", ["x"], Setting(NOW, asking="x"))[0].value is True
