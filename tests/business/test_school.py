"""A school's office, where parents answer a confirmation with words about one child or club."""

import pytest

from handrail import Agent
from tests.support import talk, tools_run, write_agent

OFFICE = """
name: school
slots:
  child: {type: name, label: name, ask: "What is the child's name?"}
  age: {type: integer, min: 4, max: 16, ask: "How old is {child}?"}
  meal: {type: choice, options: [chicken, vegetarian, fish], ask: "Which meal?"}
  children: {type: list, of: [child, age, meal], show: "{child} ({age}, {meal})", ask: More?}
  clubs: {type: choice, many: true, options: [chess, drama, choir], ask: "Which clubs?"}
  club: {type: choice, options: [chess, drama, choir]}
  old: {type: choice, options: "{sessions.booked}", ask: "Which session is to go?"}
  new: {type: choice, options: "{sessions.free}", ask: "Which one instead?"}
  amount: {type: money, ask: "How much?"}
  auto_top_up: {type: boolean, label: auto top-up, ask: "Do you want auto top-up?"}
flows:
  trip:
    examples: [sign my kids up for the trip]
    states:
      WHO: {collect: [children], next: CONFIRM}
      CONFIRM: {confirm: "Sign up {children}?", on: {yes: END, no: END}}
      END: {end: over}
  withdraw:
    description: Withdraw a child from clubs
    examples: [withdraw my daughter from a club]
    states:
      PICK: {collect: [clubs], next: CONFIRM}
      CONFIRM: {confirm: "Withdraw Emma from {clubs}?", on: {yes: EACH, no: END}}
      EACH: {run: leave, each: clubs, as: club, next: END}
      END: {end: over}
  leave:
    states:
      CONFIRM: {confirm: "Withdraw Emma from {club}?", on: {yes: WRITE, no: END}}
      WRITE: {call: write, on: {ok: END}}
      END: {end: over}
  swap:
    examples: [swap a session]
    states:
      LOAD: {call: sessions, on: {ok: PICK}}
      PICK: {collect: [old, new], next: CONFIRM}
      CONFIRM:
        confirm: "Swap {old} on {old.day} for {new} on {new.day}?"
        on: {yes: WRITE, no: END}
      WRITE: {call: write, on: {ok: END}}
      END: {end: over}
  lunch:
    examples: [top up lunch money]
    states:
      PICK: {collect: [amount, auto_top_up], next: CONFIRM}
      CONFIRM: {confirm: "Add {amount}, with auto top-up: {auto_top_up}?", on: {yes: END, no: END}}
      END: {end: over}
"""
TOOLS = """
def lessons(**days): return [{"value": k, "label": k, "day": v} for k, v in days.items()]
@tool(read_only=True)
def sessions() -> Outcome[Literal["ok"]]:
    booked, free = lessons(piano="Monday", judo="Tuesday"), lessons(tennis="Friday", art="Thursday")
    return Outcome("ok", booked=booked, free=free)
@tool
def write() -> Literal["ok"]: return "ok"
"""
TRIP = ("sign my kids up for the trip", "Emma", "9", "chicken", "yes", "Noah", "7", "fish", "no")
CLUBS = ("withdraw my daughter from a club", "chess and drama")
SWAP = ("swap a session", "piano", "tennis")
LUNCH = ("top up lunch money", "$20", "yes")
EMMA, NOAH = "Emma (9, chicken)", "Noah (7, fish)"


@pytest.fixture
def office(tmp_path):
    with Agent.load(write_agent(tmp_path, OFFICE, TOOLS)) as agent:
        yield agent


@pytest.mark.parametrize(
    ("said", "is_yes"),
    [
        ("yes swap piano on Monday for tennis on Friday", True),
        ("yes swap tennis for piano", False),
        ("yes tennis on Monday", False),
        ("yes piano on Friday", False),
        ("yes, Monday please", False),
    ],
)
def test_a_yes_that_mixes_up_the_questions_values_is_none(office, said, is_yes):
    talk(office, *SWAP, said)
    assert ("write" in tools_run(office)) == is_yes


@pytest.mark.parametrize("said", ["no, the one with Mr Brown", "Thursday not Friday"])
def test_a_no_that_names_something_else_does_not_end_the_flow(office, said):
    assert talk(office, *SWAP, said).state == "swap.CONFIRM"


@pytest.mark.parametrize(
    ("said", "clubs"),
    [
        ("only withdraw her from chess", ["chess"]),
        ("she only wants to quit chess", ["chess"]),
        ("keep her in drama", ["chess"]),
        ("yes and keep choir", ["chess", "drama"]),
        ("not chess", ["drama"]),
    ],
)
def test_clubs_to_leave_are_not_read_backwards(office, said, clubs):
    reply = talk(office, *CLUBS, said)
    assert (reply.state, reply.slots["clubs"]) == ("withdraw.CONFIRM", clubs)


def test_a_yes_may_name_the_entry_that_a_loop_has_come_to(office):
    reply = talk(office, *CLUBS, "yes", "yes withdraw Emma from chess")
    assert (tools_run(office), reply.text) == (["write"], "Withdraw Emma from drama?")


@pytest.mark.parametrize(
    ("said", "children", "unheard"),
    [
        ("Emma is 10 and Noah is 8", "Emma (10, chicken); Noah (8, fish)", None),
        ("Emma is 10 and vegetarian", f"Emma (10, vegetarian); {NOAH}", None),
        ("Emma wants fish", f"Emma (9, fish); {NOAH}", None),
        ("vegetarian for both", "Emma (9, vegetarian); Noah (7, vegetarian)", None),
        ("keep Emma, drop Noah", EMMA, None),
        ("Noah is 8. Do they need a coat?", f"{EMMA}; Noah (8, fish)", None),
        ("remove Noah and change our address", EMMA, "change our address"),
        ("Emma's ok, remove the other one", f"{EMMA}; {NOAH}", "remove the other one"),
        ("remove everyone except Noah", f"{EMMA}; {NOAH}", "remove everyone except Noah"),
        ("Emma, not Noah, is 8", f"{EMMA}; {NOAH}", "not Noah, is 8"),
    ],
)
def test_each_change_goes_to_its_own_entry_or_is_mentioned(office, said, children, unheard):
    text = talk(office, *TRIP, said).text
    assert text.endswith(f"Sign up {children}?")
    assert f"acted on “{unheard}”" in text if unheard else "acted on" not in text


@pytest.mark.parametrize("said", ["Emma is allergic to fish", "Emma hates fish", "Emma not Noah"])
def test_a_change_that_is_not_understood_is_not_made(office, said):
    before = talk(office, *TRIP).slots["children"]
    assert talk(office, said).slots.get("children", before) == before


@pytest.mark.parametrize("verb", ["cancel", "turn off", "remove"])
def test_what_is_not_to_be_turned_off_stays_on(office, verb):
    reply = talk(office, *LUNCH, f"don't {verb} auto top-up")
    assert (reply.state, reply.slots["auto_top_up"]) == ("lunch.CONFIRM", True)


@pytest.mark.parametrize("said", ["yes, with 20 auto top-up", "no that's right"])
def test_a_muddled_yes_changes_and_ends_nothing(office, said):
    before = talk(office, *LUNCH)
    reply = talk(office, said)
    assert (reply.state, reply.slots) == (before.state, before.slots)


def test_a_name_that_a_correction_leaves_over_is_mentioned(office):
    assert "haven't acted on “for Liam”" in talk(office, *LUNCH, "$30 for Liam").text


def test_finding_fault_with_a_guess_does_not_take_it(office):
    assert "Did you mean $20.00?" in talk(office, LUNCH[0], "at least 20").text
    assert "amount" not in talk(office, "20 is too much").slots
