import copy

import pytest

from handrail.machine.commands import Act, Clarify, ClearSlot, InvalidValue, SetSlot, TakeExit
from tests.machine.play import BUY, Play


def at_confirm(flows=BUY):
    return Play(flows).start("buy", a=3, b=1)


def test_only_empty_slots_are_asked_for():
    assert Play(BUY).start("buy", a=3).at == ("ASK", "b")


def test_a_move_leaves_the_snapshot_that_it_was_given_as_it_was():
    play = at_confirm()
    before, saved = play.snapshot, copy.deepcopy(play.snapshot)
    play.hear(a=30).hear(Act.AFFIRM)
    assert before == saved


def test_a_correction_runs_the_check_and_the_confirmation_again():
    play = at_confirm().hear(a=30)
    assert play.calls == [("look", {"a": 3}), ("look", {"a": 30})]
    assert play.state == "CONFIRM"
    assert play.hear(Act.AFFIRM).calls[-1] == ("pay", {"a": 30, "b": 1})


@pytest.mark.parametrize(
    "also",
    [
        SetSlot("a", 30),
        ClearSlot("b"),
        InvalidValue("a", "Too many."),
        Clarify("Which?"),
        SetSlot("total", 1),
        Act.DENY,
        Act.CANCEL,
        Act.BACK,
    ],
)
def test_a_yes_does_not_count_in_a_message_that_does_anything_else(also):
    assert "pay" not in at_confirm().hear(Act.AFFIRM, also).tools


def test_a_yes_that_repeats_a_value_counts():
    assert "pay" in at_confirm().hear(Act.AFFIRM, a=3).tools


def test_a_yes_before_the_question_does_not_count():
    play = Play(BUY).start("buy", a=3).hear(Act.AFFIRM, b=1)
    assert (play.state, play.tools) == ("CONFIRM", ["look"])


def test_a_yes_to_a_clarifying_question_is_not_consent():
    play = at_confirm().hear(Clarify("Did you mean 3 or 4?")).hear(Act.AFFIRM)
    assert (play.state, play.tools) == ("CONFIRM", ["look"])


def test_commands_cannot_fill_private_slots_or_take_exits():
    play = at_confirm().hear(TakeExit("yes"), total=5)
    assert play.state == "CONFIRM"
    assert "total" not in play.slots
    assert play.decisions.count("refused") == 2


def test_a_write_spends_the_yes():
    flows = BUY.replace("declined: STOP", "declined: MEMO").replace(
        "      DONE: {say: B", "      MEMO: {collect: [memo], next: PAY}\n      DONE: {say: B"
    )
    play = at_confirm(flows)
    play.outcomes["pay"] = ["declined"]
    play.hear(Act.AFFIRM).hear(memo="again")
    assert play.tools.count("pay") == 1
    assert "blocked" in play.decisions


def test_a_yes_covers_arguments_that_the_question_did_not_mention():
    flows = BUY.replace("yes: PAY", "yes: BUMP").replace(
        "      PAY:", "      BUMP: {set: {b: 99}, next: PAY}\n      PAY:"
    )
    play = at_confirm(flows).hear(Act.AFFIRM)
    assert "pay" not in play.tools
    assert "blocked" in play.decisions


def test_an_argument_given_after_the_yes_brings_the_question_back():
    flows = BUY.replace("[a, b]", "[a]").replace("yes: PAY", "yes: LATE")
    flows = flows.replace("      PAY:", "      LATE: {collect: [b], next: PAY}\n      PAY:")
    play = Play(flows).start("buy", a=3).hear(Act.AFFIRM).hear(b=5)
    assert (play.state, play.tools) == ("CONFIRM", ["look"])
    assert play.hear(Act.AFFIRM).tools == ["look", "pay"]


CLEARING = """
flows:
  f:
    examples: [f]
    states:
      ASK: {collect: [a, b], next: LOOK}
      LOOK: {call: look, on: {ok: PRICE, bad: DONE}}
      PRICE: {set: {total: "{look.price}"}, next: AGREE}
      AGREE: {confirm: "{total}?", on: {yes: CLEAR, no: DONE}}
      CLEAR: {clear: [SLOT], collect: [SLOT], next: DONE}
      DONE: {end: done}
    rules:
      - {before: DONE, require: [AGREE.yes]}
"""


@pytest.mark.parametrize(("slot", "holds"), [("a", False), ("b", True)])
def test_clear_voids_only_what_depends_on_the_slot_and_never_jumps(slot, holds):
    play = Play(CLEARING.replace("SLOT", slot)).start("f", a=1, b=1).hear(Act.AFFIRM)
    assert play.at == ("CLEAR", slot)
    play.hear(**{slot: 2})
    assert play.tools == ["look"]
    assert ("blocked" not in play.decisions) == holds


def test_going_back_takes_back_what_was_set_on_the_way():
    play = Play(CLEARING.replace("SLOT", "b")).start("f", a=1, b=1)
    assert play.slots["total"] == 10
    assert "total" not in play.hear(ClearSlot("a")).slots
    assert play.hear(a=4).slots["total"] == 40


def test_limit_counts_survive_corrections_cancelling_and_restarting():
    play = Play(BUY)
    play.outcomes["look"] = ["bad"] * 3
    play.start("buy", a=1, b=1).hear(Act.RESTART).hear(a=2, b=1).hear(Act.CANCEL)
    assert "Stopped." in play.start("buy", a=3, b=1).said
    play.outcomes["look"] = ["bad"]
    assert play.start("buy", a=4, b=1).at == ("ASK", "a")


def test_a_loop_that_never_pauses_is_stopped():
    play = Play(
        "flows: {f: {examples: [f], states: {A: {say: a, next: B}, B: {say: b, next: A}}}}"
    ).start("f")
    assert play.state is None
    assert "no-pause" in play.decisions


def test_a_sentence_with_a_gap_is_never_spoken():
    play = Play('flows: {f: {examples: [f], states: {A: {say: "Pay {total}", end: done}}}}')
    assert play.start("f").said == ["unhandled_error"]


APPROVED = """
flows:
  buy:
    examples: [buy]
    states:
      ASK: {collect: [a, b], next: LOOK}
      LOOK: {call: look, on: {ok: APPROVAL, bad: AGAIN}}
      AGAIN: {clear: [a], next: ASK}
      APPROVAL: {wait: forever, on: {approved: CONFIRM}}
      CONFIRM: {confirm: "Buy {a}?", on: {yes: PAY, no: DONE}}
      PAY: {call: pay, on: {ok: DONE, declined: DONE}}
      DONE: {end: done}
  post:
    examples: [post]
    states:
      SHIP: {collect: [a], call: ship, on: {ok: DONE}}
      DONE: {end: done}
"""


def test_an_approval_outlasts_a_repeated_check_of_the_same_values():
    play = Play(APPROVED).start("buy", a=1, b=1).signal("approved")
    assert play.start("post", a=5).start("post", a=6).state == "CONFIRM"


def test_an_approval_never_passes_to_other_values_however_often_checks_repeat():
    play = Play(APPROVED).start("buy", a=1, b=1).signal("approved")
    play.outcomes["look"] = ["bad"]
    assert play.start("post", a=5).at == ("ASK", "a")
    assert play.hear(a=900).state == "APPROVAL"
    assert play.start("post", a=6).signal("approved").snapshot.run.replay == ()


@pytest.mark.parametrize("value", ["cancel", "unknown", "error", "other"])
def test_a_branch_takes_a_value_that_is_also_a_reserved_event(value):
    keys = ["cancel", "unknown", "error", "else"]
    ends = "".join(f"      {key.upper()}: {{say: {key}, end: done}}\n" for key in keys)
    flows = f"""
flows:
  go:
    examples: [go]
    states:
      PICK: {{branch: memo, on: {{{", ".join(f"{key}: {key.upper()}" for key in keys)}}}}}
      NEVER: {{collect: [memo], next: PICK}}
{ends}"""
    assert Play(flows).start("go", memo=value).said[0] == (value if value in keys else "else")
