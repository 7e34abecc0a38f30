import pytest

from handrail import InputError
from handrail.machine.commands import Act
from tests.machine.play import BOOK, BUY, Play


def booked(flows=BOOK):
    play = Play(flows).start("book", a=1, b=1).hear(Act.AFFIRM)
    play.calls.clear()
    return play


def test_go_back_puts_the_previous_question():
    play = Play(BUY).start("buy").hear(a=1).hear(b=2)
    assert play.hear(Act.BACK).at == ("ASK", "b")
    assert play.hear(Act.BACK).at == ("ASK", "a")
    assert "nothing_before" in play.hear(Act.BACK).said


def test_a_correction_past_writes_asks_first_then_undoes_newest_first():
    play = booked().hear(a=2)
    assert (play.said, play.calls, play.slots["a"]) == (["confirm_undo"], [], 1)
    play.hear(Act.AFFIRM)
    assert play.calls == [("refund", {"a": 1}), ("release", {"a": 1}), ("hold", {"a": 2})]
    assert play.state == "CONFIRM"


@pytest.mark.parametrize("answer", [[Act.DENY], [Act.UNCLEAR] * 3])
def test_anything_but_a_yes_leaves_the_writes_alone(answer):
    play = booked().hear(Act.CANCEL)
    for command in answer:
        play.hear(command)
    assert (play.state, play.snapshot.status, play.calls) == ("BOOKED", "waiting", [])


def test_a_yes_to_undoing_is_not_a_yes_to_the_pending_confirmation():
    play = Play(BOOK).start("book", a=1, b=1).hear(Act.CANCEL).hear(Act.AFFIRM)
    assert (play.tools, play.state) == (["hold", "release"], None)


def test_a_write_with_no_undo_refuses_the_change():
    play = Play(BOOK.replace("call: hold", "call: ship")).start("book", a=1, b=1)
    for command, values in (([], {"a": 2}), ([Act.CANCEL], {}), ([Act.RESTART], {})):
        assert play.hear(*command, **values).said == ["cannot_undo", "Pay?"]
    assert (play.slots["a"], play.tools) == (1, ["ship"])


@pytest.mark.parametrize("outcome", ["too_late", "error"])
def test_a_failed_undo_refuses_the_change(outcome):
    play = booked()
    play.outcomes["refund"] = [outcome]
    play.hear(a=2).hear(Act.AFFIRM)
    assert (play.state, play.slots["a"], play.tools) == ("BOOKED", 1, ["refund"])


@pytest.mark.parametrize("outcomes", [{"release": ["error"]}, {"refund": ["unknown"]}])
def test_an_undo_that_breaks_halfway_ends_the_run_and_calls_a_person(outcomes):
    play = booked()
    play.outcomes = outcomes
    play.hear(a=2).hear(Act.AFFIRM)
    assert (play.state, play.snapshot.status) == (None, "handed_off")
    assert "pay" not in play.signal("resume").tools


def test_a_state_that_handles_cancel_takes_its_own_transition():
    play = booked(BOOK.replace("timeout: STOP", "timeout: STOP, cancel: STOP")).hear(Act.CANCEL)
    assert (play.said[0], play.calls) == ("Stopped.", [])


def test_the_end_of_a_called_flow_commits_its_writes():
    play = Play("""
flows:
  inner:
    states: {HOLD: {call: hold, on: {ok: END}}, END: {end: held}}
  f:
    examples: [f]
    states:
      ASK: {collect: [a], next: RUN}
      RUN: {run: inner, on: {held: MORE}}
      MORE: {collect: [b], next: END}
      END: {end: done}
""").start("f", a=1)
    assert "cannot_undo" in play.hear(a=2).said
    assert (play.hear(Act.CANCEL).state, play.tools) == (None, ["hold"])


def test_undo_lands_on_the_question_before_the_write():
    play = booked().hear(Act.UNDO).hear(Act.AFFIRM)
    assert (play.state, play.tools) == ("CONFIRM", ["refund"])


def test_undo_reverses_a_finished_run_and_redo_asks_for_consent_again():
    play = Play(BUY).start("buy", a=1, b=1).hear(Act.AFFIRM).hear(Act.UNDO).hear(Act.AFFIRM)
    assert (play.state, play.tools) == (None, ["look", "pay", "refund"])
    assert (play.hear(Act.REDO).state, play.tools[3:]) == ("CONFIRM", ["look"])


def test_nothing_is_undone_twice_or_after_the_world_has_acted_on_it():
    play = Play(BUY).start("buy", a=1, b=1).hear(Act.AFFIRM).hear(Act.UNDO).hear(Act.AFFIRM)
    assert "nothing_to_undo" in play.hear(Act.UNDO).said
    assert "cannot_undo" in booked().signal("used").hear(Act.UNDO).said


def test_an_operator_goes_back_to_a_named_state_without_asking():
    play = booked()
    with pytest.raises(InputError, match=r"Did you mean 'book\.HOLD'"):
        play.machine.undo(play.snapshot, "book.HLD")
    play.follow(play.machine.undo(play.snapshot, "book.HOLD"))
    assert (play.tools, play.at) == (["refund", "release"], ("ASK", "b"))
