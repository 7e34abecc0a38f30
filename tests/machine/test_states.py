import pytest

from handrail import InputError
from handrail.machine.commands import Act, ClearSlot, DontKnow, Question, SmallTalk, Start
from handrail.machine.effects import Ask, Converse
from tests.machine.play import BOOK, BUY, Play

EITHER = """
flows:
  f:
    examples: [f]
    states:
      WHO: {collect: {one: [c], two: [a, b]}, on: {one: ONE, two: TWO, unable: NEITHER}}
      ONE: {confirm: "One?", on: {yes: END, no: END}}
      TWO: {confirm: "Two?", on: {yes: END, no: END}}
      NEITHER: {say: Neither., end: neither}
      END: {end: done}
"""


def test_the_alternative_that_is_nearest_to_complete_is_asked_for():
    assert Play(EITHER).start("f").at == ("WHO", "c")
    assert Play(EITHER).start("f", b=1).at == ("WHO", "a")


def test_unable_comes_only_when_every_alternative_is_given_up():
    play = Play(EITHER).start("f").hear(DontKnow())
    assert play.at == ("WHO", "a")
    assert "Neither." in play.hear(DontKnow()).said


def test_completing_another_alternative_later_takes_it_instead():
    play = Play(EITHER).start("f", c="x")
    assert play.hear(a=1).state == "ONE"
    assert play.hear(b=2).state == "TWO"


OPTIONAL = """
flows:
  f:
    examples: [f]
    states:
      ASK: {collect: [size, memo], next: SURE}
      SURE: {confirm: "{size}, {memo}?", on: {yes: END, no: END}}
      END: {end: done}
"""


def test_a_default_is_not_asked_for_and_an_optional_slot_can_be_passed_over():
    play = Play(OPTIONAL).start("f")
    assert play.at == ("ASK", "memo")
    assert play.hear(Act.DENY).slots == {"size": 2, "memo": None}
    assert play.state == "SURE"


def test_a_default_is_asked_for_when_the_customer_wants_to_change_it():
    play = Play(OPTIONAL).start("f", memo="m").hear(ClearSlot("size"))
    assert play.at == ("ASK", "size")
    assert play.hear(size=5).slots["size"] == 5


@pytest.mark.parametrize(
    ("subject", "keys", "said"),
    [
        ("c", "y: FIRST, else: SECOND", "second"),
        ("c", "x: FIRST, y: SECOND", "first"),
        ("is_large", "true: FIRST, false: SECOND", "first"),
        ("is_large", "no: FIRST, yes: SECOND", "second"),
        ("a", "7: FIRST, 8: SECOND", "unhandled_error"),
    ],
)
def test_branches(subject, keys, said):
    play = Play(f"""
flows:
  f:
    examples: [f]
    states:
      ASK: {{collect: [a, c], next: PICK}}
      PICK: {{branch: {subject}, on: {{{keys}}}}}
      FIRST: {{say: first, end: first}}
      SECOND: {{say: second, end: second}}
""")
    assert play.start("f", a=1, c="x").said[0] == said


@pytest.mark.parametrize("message", [Act.UNCLEAR, Question("why?"), SmallTalk("thanks"), Act.WHY])
def test_no_question_repeats_without_bound(message):
    play = Play(BUY).start("buy")
    rephrased = False
    for _ in range(12):
        play.hear(message)
        rephrased |= any(isinstance(effect, Ask) and effect.rephrase for effect in play.effects)
    assert rephrased
    assert play.snapshot.status == "handed_off"


def test_an_answer_restores_patience():
    play = Play(BUY).start("buy").hear(Act.UNCLEAR).hear(Act.UNCLEAR).hear(a=1)
    assert play.hear(Act.UNCLEAR).hear(Act.UNCLEAR).at == ("ASK", "b")


def test_a_person_has_the_conversation_until_they_hand_it_back():
    play = Play(BUY).start("buy", a=1, b=1).hear(Act.PERSON).hear(Act.AFFIRM)
    assert (play.snapshot.status, play.tools) == ("handed_off", ["look"])
    assert "Buy {a}?" in play.signal("resume").said
    assert "pay" in play.hear(Act.AFFIRM).tools


def test_an_unhandled_error_ends_the_flow_and_an_unknown_write_hands_off():
    play = Play(BUY)
    play.outcomes = {"look": ["error"], "pay": ["unknown"]}
    assert play.start("buy", a=1, b=1).said == ["unhandled_error"]
    assert play.state is None
    assert play.start("buy", a=1, b=1).hear(Act.AFFIRM).snapshot.status == "handed_off"
    with pytest.raises(InputError, match="Settle"):
        play.signal("resume")


def booked():
    return Play(BOOK).start("book", a=1, b=1).hear(Act.AFFIRM)


def test_only_a_declared_signal_moves_a_waiting_state():
    play = booked().hear(Act.AFFIRM)
    assert (play.state, play.snapshot.status) == ("BOOKED", "waiting")
    with pytest.raises(InputError, match="Did you mean 'used'"):
        play.signal("use")
    assert "Used." in play.signal("used").said


def test_a_timer_is_set_from_the_clock():
    play = booked()
    assert play.snapshot.timer == play.machine.world.timestamp + 24 * 3600
    assert "Stopped." in play.follow(play.machine.fire_timer(play.snapshot)).said


def test_a_signal_goes_to_the_oldest_run_that_waits_for_it():
    play = booked().start("book", a=2, b=2).hear(Act.AFFIRM).signal("used")
    assert [run.slots["a"] for run in play.snapshot.runs] == [2]


def test_an_outside_event_never_puts_its_question_before_a_pending_one():
    flows = BOOK.replace("used: DONE", "used: TIP").replace(
        "      DONE:", '      TIP: {confirm: "Tip?", on: {yes: DONE, no: DONE}}\n      DONE:'
    )
    play = Play(flows).start("book", a=1, b=1).hear(Act.AFFIRM).start("book", a=2, b=2)
    assert play.signal("used").said == ["Pay?"]
    assert play.hear(Act.AFFIRM).calls[-1] == ("pay", {"a": 2, "b": 2})
    assert play.state == "TIP"


def test_an_open_state_takes_up_the_request_that_started_the_flow():
    play = Play("""
flows:
  f:
    examples: [f]
    states:
      ASK: {collect: [a], next: TALK}
      TALK: {open: Help., on: {finished: END}}
      END: {end: done}
""")
    play.hear(Start("f", {}, "why this charge?")).hear(a=1)
    assert [e.message for e in play.effects if isinstance(e, Converse)] == ["why this charge?"]
