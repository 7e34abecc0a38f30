"""The right commands lead to the right state and values, in five languages."""

from benchmarks.reading.turns import HERE, play


def test_hard_turns_end_right_when_they_are_read_right():
    played = list(play(HERE / "turns.jsonl"))
    missed = [each.case["text"] for each in played if not each.is_right]
    assert len(played) == 200
    assert len(missed) <= 1, missed
    assert not [each.case["text"] for each in played if each.wrong_values]
    assert {each.reply.model_calls for each in played} == {0, 1, 2}
