from handrail.machine.commands import Act, ClearSlot, DontKnow, Start
from tests.machine.play import BUY, VERIFIED, Play


def test_a_digression_starts_clean_and_the_flow_resumes_after_it():
    play = Play(BUY).start("buy", a=3, b=1).start("post")
    assert (play.at, play.slots) == (("ASK", "a"), {})
    assert play.hear(Act.CANCEL).state == "CONFIRM"
    assert play.slots == {"a": 3, "b": 1}


def test_checks_are_repeated_only_after_another_flow_wrote():
    play = Play(BUY).start("buy", a=3, b=1).start("peek", c="x")
    assert play.tools == ["look"]
    assert play.start("post", a=1).tools == ["look", "ship", "look"]
    assert play.state == "CONFIRM"


def test_a_yes_in_a_digression_is_not_for_the_suspended_flow():
    play = Play(BUY).start("buy", a=3, b=1).start("peek").hear(Act.AFFIRM, c="x")
    assert (play.state, play.tools) == ("CONFIRM", ["look"])


def test_two_requests_are_taken_in_order():
    play = Play(BUY).hear(Start("peek"), Start("post", {"a": 1}))
    assert play.tools == []
    assert play.hear(c="x").tools == ["ship"]


def test_a_yes_with_a_new_request_is_acted_on_first():
    play = Play(BUY).start("buy", a=3, b=1).hear(Act.AFFIRM, Start("post", {"a": 1}))
    assert play.tools == ["look", "pay", "ship"]


def test_a_recheck_does_not_ask_for_an_approval_again():
    flows = BUY.replace("yes: PAY", "yes: APPROVAL").replace(
        "      PAY:", "      APPROVAL: {wait: forever, on: {approved: PAY}}\n      PAY:"
    )
    play = Play(flows).start("buy", a=3, b=1).hear(Act.AFFIRM).start("post", a=1)
    assert play.signal("approved").state == "CONFIRM"
    assert play.hear(Act.AFFIRM).tools == ["look", "ship", "look", "pay"]


def test_the_customer_cannot_start_a_flow_without_examples():
    assert Play(VERIFIED).start("verify").state is None


def test_a_secret_is_asked_for_last_and_dropped_at_every_pause():
    play = Play(VERIFIED).start("send", pin="1234")
    assert (play.at, play.slots) == (("ID", "a"), {})
    assert play.hear(a=1).at == ("ID", "pin")
    assert play.hear(pin="1234").slots == {"a": 1}
    assert "1234" not in repr(play.snapshot) + repr(play.calls)


def test_a_wrong_secret_is_not_tried_again_by_a_loop():
    play = Play(VERIFIED)
    play.outcomes["auth"] = ["bad"]
    assert play.start("send", a=1, pin="1").at == ("ID", "pin")
    assert play.tools == ["auth"]


def test_a_kept_end_is_returned_at_once_and_freezes_its_slots():
    play = Play(VERIFIED).start("send", a=1, pin="1").hear(a=2).hear(ClearSlot("a")).hear(b=5)
    assert play.start("send", a=9, b=6).calls[1:] == [
        ("pay", {"a": 1, "b": 5}),
        ("pay", {"a": 1, "b": 6}),
    ]


def test_a_kept_failure_lasts():
    play = Play(VERIFIED)
    play.outcomes["auth"] = ["bad"] * 3
    play.start("send", a=1, pin="1").hear(Act.CANCEL).start("report", a=2, pin="2").hear(pin="3")
    assert "Refused." in play.start("send", a=3, pin="4").said
    assert play.tools == ["auth"] * 3


def test_going_back_into_a_flow_cannot_get_round_its_lockout():
    play = Play(VERIFIED).start("report", a=1).hear(DontKnow())
    play.outcomes["auth"] = ["bad"] * 3
    play.start("send", a=1, pin="1").hear(pin="2").hear(pin="3")
    assert play.at == ("OTHER", "c")
    assert play.hear(pin="4").tools == ["auth"] * 3
    assert play.snapshot.kept["verify"].end == "failed"


def test_a_suspended_run_takes_the_identity_that_another_verified():
    play = Play(VERIFIED).start("send", a=1, b=5).start("report", a=2, pin="1").hear(memo="m")
    assert play.calls[-1] == ("pay", {"a": 2, "b": 5})


def test_a_set_cannot_quietly_disagree_with_a_frozen_slot():
    flows = VERIFIED.replace("ASK: {collect: [b]", "ASK: {set: {a: 7}, collect: [b]")
    play = Play(flows).start("send", a=1, b=5, pin="1")
    assert (play.said, play.tools) == (["unhandled_error"], ["auth"])


def test_a_caller_handles_a_reserved_event_and_a_late_secret_goes_back():
    play = Play(VERIFIED).start("report", a=1).hear(DontKnow())
    assert play.at == ("OTHER", "c")
    assert play.hear(pin="1").at == ("ASK", "memo")


def test_an_unhandled_cancel_ends_the_callers_too():
    play = Play(VERIFIED).start("send").hear(Act.CANCEL)
    assert (play.state, play.said) == (None, ["unhandled_cancel"])
