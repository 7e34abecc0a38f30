from handrail import Definition
from handrail.definition import loader
from handrail.machine.commands import Act, Start
from tests.machine.play import BOOK, BUY, VERIFIED, Play


def at_confirm():
    return Play(BUY).start("buy", a=3, b=1)


def test_an_edit_that_leaves_the_trail_valid_carries_on():
    play = at_confirm().upgrade(BUY.replace("Bought.", "Thanks!")).hear(Act.AFFIRM)
    assert (play.tools, play.said[0]) == (["look", "pay"], "Thanks!")


def test_a_yes_to_the_old_wording_is_not_a_yes_to_the_new():
    play = at_confirm().upgrade(BUY.replace("Buy {a}?", "Buy {a}, no refunds?")).hear(Act.AFFIRM)
    assert (play.state, play.tools) == ("CONFIRM", ["look"])
    assert "Buy {a}, no refunds?" in play.said


def test_a_new_step_and_rule_are_not_skipped_and_the_slots_are_kept():
    edited = BUY.replace("ok: CONFIRM", "ok: TERMS").replace("[LOOK.ok,", "[TERMS.next, LOOK.ok,")
    edited = edited.replace(
        "      AGAIN:", "      TERMS: {collect: [c], next: CONFIRM}\n      AGAIN:"
    )
    play = at_confirm().upgrade(edited).hear(Act.AFFIRM)
    assert (play.at, play.slots) == (("TERMS", "c"), {"a": 3, "b": 1})
    assert play.hear(c="x").hear(Act.AFFIRM).tools == ["look", "pay"]


def test_renamed_states_go_back_to_the_last_valid_point():
    play = at_confirm().upgrade(BUY.replace("LOOK", "STOCK")).hear(Act.AFFIRM)
    assert (play.state, play.tools) == ("CONFIRM", ["look", "look"])


def test_writes_are_not_repeated_when_a_step_is_added_before_them():
    play = Play(BOOK).start("book", a=1, b=1).hear(Act.AFFIRM)
    edited = BOOK.replace("next: HOLD", "next: NEW").replace("PAY", "CHARGE")
    edited = edited.replace("      HOLD:", "      NEW: {collect: [c], next: HOLD}\n      HOLD:")
    assert play.upgrade(edited).hear(Act.REPEAT).at == ("NEW", "c")
    assert "cannot_undo" in play.hear(a=2).said
    assert (play.hear(c="x").state, play.tools) == ("BOOKED", ["hold", "pay"])


def test_an_event_that_arrives_first_after_an_edit_is_not_lost():
    play = Play(BOOK).start("book", a=1, b=1).hear(Act.AFFIRM)
    play.upgrade(BOOK.replace("HOLD", "RESERVE"))
    assert "Used." in play.signal("used").said
    assert play.tools == ["hold", "pay"]


def test_an_old_yes_does_not_cover_a_new_write():
    play = Play(BOOK).start("book", a=1, b=1).hear(Act.AFFIRM)
    edited = BOOK.replace("yes: PAY", "yes: SHIP").replace("ASK:", "START:")
    edited = edited.replace("      PAY:", "      SHIP: {call: ship, on: {ok: PAY}}\n      PAY:")
    play.upgrade(edited + "    rules: [{before: SHIP, require: [CONFIRM.yes]}]").hear(Act.REPEAT)
    assert play.tools == ["hold", "pay"]


def test_a_kept_end_does_not_survive_a_stricter_flow():
    play = Play(VERIFIED).start("send", a=1, pin="1")
    edited = VERIFIED.replace("ok: OK", "ok: MORE")
    edited = edited.replace("      OK:", "      MORE: {collect: [c], next: OK}\n      OK:")
    play.upgrade(edited).hear(b=5)
    assert (play.at, play.tools) == (("ID", "pin"), ["auth"])
    assert play.hear(pin="1").hear(c="x").tools == ["auth", "auth", "pay"]


def test_a_removed_flow_ends_and_one_that_wrote_calls_a_person():
    assert at_confirm().upgrade(BOOK).hear(Start("book")).at == ("ASK", "a")
    wrote = Play(BOOK).start("book", a=1, b=1).upgrade(BUY)
    assert (wrote.state, wrote.snapshot.status) == (None, "handed_off")


def test_rewording_or_reordering_options_sends_nobody_back():
    def stamps(options):
        slots = {"c": {"type": "choice", "options": options, "ask": "C?"}}
        states = {"ASK": {"collect": ["c"], "next": "END"}, "END": {"end": "done"}}
        definition = Definition(name="x", slots=slots, flows={"go": {"states": states}})
        return loader.build(definition, {}).stamps

    assert stamps(["x", "y"]) == stamps([{"value": "y", "aliases": ["why"]}, "x"]) != stamps(["x"])
