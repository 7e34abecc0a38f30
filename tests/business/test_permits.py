"""A desk that issues and cancels permits, where "cancel" picks a thing and does not spare it."""

import pytest

from handrail import Agent
from tests.support import MONDAY, talk, tools_run, write_agent

DESK = r"""
name: permits
slots:
  day: {type: date, ask: "On which date is the party?"}
  gear: {type: items, options: [barrier, table, tent], ask: "What equipment do you need?"}
  resident: {type: pattern, pattern: 'R-\d{5}', ask: "What is your resident number?"}
  pin: {type: pattern, pattern: '\d{4}', secret: true, label: PIN, ask: "And your PIN?"}
  permits: {type: choice, many: true, options: "{list_permits.permits}", ask: "Which ones?"}
flows:
  apply:
    description: Apply for a street-party permit
    examples: [I need a permit for a party, new permit application]
    states:
      DETAILS: {collect: [day, gear], next: CONFIRM}
      CONFIRM: {confirm: "Apply for {day} with {gear}?", on: {yes: CLERK, no: END}}
      CLERK: {wait: 3d, on: {approved: ISSUE, timeout: END}}
      ISSUE: {call: issue, on: {ok: END}}
      END: {end: over}
  cancel_permits:
    description: Cancel a permit
    examples: [cancel my permit, I no longer need my permit]
    states:
      WHO: {collect: [resident, pin], call: list_permits, on: {ok: PICK}}
      PICK: {collect: [permits], next: CONFIRM}
      CONFIRM: {confirm: "Cancel {permits}?", on: {yes: CANCEL, no: END}}
      CANCEL: {call: revoke, on: {ok: END}}
      END: {end: over}
"""
TOOLS = """
PERMITS = [
    {"value": "P1", "label": "filming permit", "street": "Oak Street"},
    {"value": "P2", "label": "scaffolding permit", "street": "Mill Lane"},
    {"value": "P3", "label": "parking permit", "street": "Oak Street"},
]
@tool(read_only=True)
def list_permits(resident: str, pin: str) -> Outcome[Literal["ok"]]:
    return Outcome("ok", permits=PERMITS)
@tool
def revoke(permits: list[str]) -> Literal["ok"]: return "ok"
@tool
def issue(day: object, gear: dict) -> Literal["ok"]: return "ok"
"""
TO_PICK = ("cancel my permit", "R-10001", "7391")
ONE, TWO = "the parking permit", "both Oak Street ones"
TO_GEAR = ("I need a permit for a party", "May 16")
APPLIED = (*TO_GEAR, "2 tables", "yes")


@pytest.fixture
def desk(tmp_path):
    with Agent.load(write_agent(tmp_path, DESK, TOOLS), clock=lambda: MONDAY) as agent:
        yield agent


@pytest.mark.parametrize(
    ("picked", "said", "permits"),
    [
        (ONE, "yes, cancel the scaffolding permit", ["P2"]),
        (ONE, "yes, cancel the Mill Lane permit", ["P2"]),
        (ONE, "yes and cancel the scaffolding permit too", ["P3", "P2"]),
        (TWO, "only cancel the parking permit", ["P3"]),
        (TWO, "yes, cancel the parking permit", ["P3"]),
        (TWO, "keep the parking permit", ["P1"]),
    ],
)
def test_the_flows_own_verb_picks_a_permit(desk, picked, said, permits):
    reply = talk(desk, *TO_PICK, picked, said)
    assert (reply.state, reply.slots["permits"]) == ("cancel_permits.CONFIRM", permits)
    assert "revoke" not in tools_run(desk)


def test_a_yes_that_names_the_permit_on_screen_cancels_it(desk):
    talk(desk, *TO_PICK, ONE, "yes, cancel the parking permit")
    assert "revoke" in tools_run(desk)


def test_a_permit_that_is_not_to_be_cancelled_is_left_out(desk):
    text = talk(desk, *TO_PICK, TWO, "don't cancel the parking permit").text
    assert "filming permit?" in text
    assert "parking" not in text


def test_naming_one_entry_does_not_take_the_list_that_is_offered(desk):
    assert "Did you mean" in talk(desk, *TO_GEAR, "4 barriers, 2 tables and a bouncy castle").text
    assert "gear" not in talk(desk, "forget the tables").slots


def test_a_permit_that_they_do_not_hold_starts_no_application(desk):
    assert talk(desk, *TO_PICK, "the busking permit").asking == "permits"


@pytest.mark.parametrize("said", [("cancel my permit", "7391"), ("cancel my permit R-10001 7391",)])
def test_a_pin_that_comes_early_is_not_stored(desk, said):
    talk(desk, *said)
    texts = [s.details["text"] for s in desk.steps("c", personal=True) if s.kind == "message"]
    assert texts[-1].endswith("[secret]")


def test_a_code_beside_a_pin_is_still_read(desk):
    assert talk(desk, "cancel my permit, I'm R-10001, my PIN is 7391").asking == "permits"


def test_a_wish_beside_a_pin_is_mentioned(desk):
    reply = talk(desk, *TO_PICK[:2], "7391 but make it the other account")
    assert "haven't acted on “but make it the other account”" in reply.text


def test_a_size_is_no_quantity(desk):
    assert "gear" not in talk(desk, *TO_GEAR, "a 10 foot tent and 2 tables").slots


@pytest.mark.parametrize("said", ["make it the 17th", "not the 16th, the 17th"])
def test_a_day_alone_stays_in_the_month_that_is_held(desk, said):
    assert talk(desk, *TO_GEAR, "2 tables", said).slots["day"] == "2026-05-17"


def test_a_day_alone_that_is_nearer_in_the_next_month_is_asked_about(desk):
    text = talk(desk, TO_GEAR[0], "May 30", "2 tables", "make it the 2nd").text
    assert "May 2" in text
    assert "June 2" in text


def test_a_waiting_request_takes_an_addition(desk):
    assert talk(desk, *APPLIED, "add a tent").slots["gear"] == {"table": 2, "tent": 1}


def test_a_waiting_request_is_known_by_its_place(desk):
    talk(desk, *APPLIED, "I need another permit for a party on June 6", "1 tent", "yes")
    slots = talk(desk, "change the first one to May 17").slots
    assert (slots["day"], slots["gear"]) == ("2026-05-17", {"table": 2})


def test_a_question_that_an_approval_brings_back_says_why(desk):
    talk(desk, *APPLIED, *TO_PICK, ONE, "yes")
    assert "need to check again.\nApply for" in desk.signal("c", "approved").text
