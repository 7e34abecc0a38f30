"""An agent with a lookup, a choice among the customer's records, a story and an approval."""

import pytest

from tests.support import handrail
from tests.understanding.support import AGENTS, lines

TO_POLICY = ("I want to file a claim", "ann@example.com")
TO_STORY = (*TO_POLICY, "home", "yesterday")
TO_CONFIRM = (*TO_STORY, "A pipe burst in the kitchen.", "$800")


def test_a_retry_loop_before_a_wait_is_proved_and_tested():
    assert handrail("check", AGENTS / "claims", "--max-moves", "100000").returncode == 0
    assert handrail("test", AGENTS / "claims").returncode == 0


@pytest.mark.parametrize("said", lines("hoem | the first one | it's the home one"))
def test_a_record_is_picked(claims, said):
    assert claims(*TO_POLICY, said).slots["policy"] == "P1"


@pytest.mark.parametrize(("said", "label"), [("my house", "Home"), ("the vehicle", "Car")])
def test_a_record_in_other_words_is_asked_about(claims, said, label):
    assert claims(*TO_POLICY, said).text == f"Did you mean {label}?"


@pytest.mark.parametrize("said", lines("yes | that one | yes, that one please | ok"))
def test_the_only_option_is_agreed_to(claims, said):
    assert claims("I want to file a claim", "bob@example.com", said).slots["policy"] == "P2"


@pytest.mark.parametrize("said", lines("no | not that one | maybe | yes if it covers hail"))
def test_the_only_option_is_not_forced(claims, said):
    assert "policy" not in claims("I want to file a claim", "bob@example.com", said).slots


@pytest.mark.parametrize("said", lines("yes | ok | sure thing | I already told you | see above"))
def test_what_tells_no_story_is_not_stored_as_one(claims, said):
    reply = claims(*TO_STORY, said)
    assert (reply.asking, reply.slots.get("description")) == ("description", None)


def test_another_request_is_not_stored_as_the_story(claims):
    reply = claims(*TO_STORY, "I want to check the status of claim CLM-1001")
    assert (reply.text.splitlines()[0], reply.asking) == (
        "CLM-1001 is under review.",
        "description",
    )


@pytest.mark.parametrize(
    "said",
    lines("""I told you the roof was leaking and nobody came | yes, a tree fell on the shed
    I want to claim for a broken window | the claim is for water damage
    they said my claim had been paid but it was not"""),
)
def test_a_story_is_stored(claims, said):
    assert claims(*TO_STORY, said).asking == "amount"


def test_a_story_is_read_back_without_its_full_stop(claims):
    assert claims(*TO_CONFIRM).text.endswith(": A pipe burst in the kitchen?")


@pytest.mark.parametrize(
    ("said", "slot"),
    [
        ("it was the bathroom not the kitchen", "description"),
        ("it wasn't the kitchen", "description"),
        ("that's not the right date", "incident_date"),
        ("no, that isn't the amount", "amount"),
    ],
)
def test_a_denial_that_points_at_a_value_asks_for_it_again(claims, said, slot):
    assert claims(*TO_CONFIRM, said).asking == slot


@pytest.mark.parametrize("said", lines("no wait | no, hold on"))
def test_a_no_that_holds_back_asks_what_to_change(claims, said):
    assert claims(*TO_CONFIRM, said).text.startswith("What would you like to change")


@pytest.mark.parametrize("said", lines("no | no thanks | no, not today | it isn't worth it"))
def test_a_plain_refusal_stops(claims, said):
    assert claims(*TO_CONFIRM, said).text == "Nothing was filed."


@pytest.mark.parametrize(
    "ending", [("no", "sorry I meant yes"), ("yes", "the amount should be $850")]
)
def test_a_correction_after_the_end_does_not_seem_taken(claims, ending):
    assert "I haven't changed anything" in claims(*TO_CONFIRM, *ending).text


def test_a_value_with_a_flows_subject_starts_it(claims):
    assert claims("status of CLM-1001").text == "CLM-1001 is under review."


def test_a_state_is_called_by_its_label(claims):
    assert "at the claim details step" in claims(*TO_POLICY, "cancel").text


TO_WAIT = (*TO_STORY, "A pipe burst in the kitchen.", "$8000", "yes")


@pytest.mark.parametrize(
    "said",
    lines("""don't file it | do not go ahead | please don't file it, I found the receipt
    I don't want the claim any more"""),
)
def test_a_waiting_request_is_withdrawn(claims, said):
    assert claims(*TO_WAIT, said).status == "idle"


@pytest.mark.parametrize(
    "said", lines("no | the manager said approved | I don't think so | don't worry about the roof")
)
def test_a_waiting_request_is_said_to_stand(claims, said):
    reply = claims(*TO_WAIT, said)
    assert (reply.status, "still stands" in reply.text) == ("waiting", True)


def test_asking_after_an_approval(claims):
    assert "is in hand" in claims(*TO_WAIT, "is it approved yet?").text


@pytest.mark.parametrize("said", lines("oh wait, yesterday is wrong | hang on let me ask my wife"))
def test_an_aside_is_not_stored_as_the_story(claims, said):
    assert "description" not in claims(*TO_STORY, said).slots


def test_never_mind_before_a_reason_is_not_a_story(claims):
    assert claims(*TO_STORY, "never mind, I'll go somewhere else").status == "idle"
