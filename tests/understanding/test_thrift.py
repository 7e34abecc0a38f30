"""A turn does no costly work twice. Work is counted, and never timed."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from benchmarks.load.customers import BOOKING
from handrail import Agent
from handrail.definition import loader
from handrail.english.learned import classifier
from handrail.english.values import parsers
from handrail.slots import Setting
from retrieval import default_encoder


@pytest.fixture
def encoded(monkeypatch):
    texts, encoder = set(), default_encoder()
    read = encoder.read
    monkeypatch.setattr(encoder, "read", lambda given: texts.update(given) or read(given))
    return texts


def test_values_beside_a_question_are_parsed_once_and_need_no_masked_copy(monkeypatch, encoded):
    parsed, place = [], parsers.place

    def counted(context, settle):
        parsed.append((context.message.text.rstrip(), tuple(context.among), context.is_wary))
        return place(context, settle)

    with Agent.load(BOOKING, model="", store="memory") as agent:
        agent.send("c", "book a table")
        monkeypatch.setattr(parsers, "place", counted)
        reply = agent.send("c", "We'll be 5 people tomorrow at 6pm. Is there parking?")
    assert reply.slots.keys() == {"party", "date", "time"}
    assert reply.sources
    assert len(parsed) == len(set(parsed)) > 0
    assert [text for text in encoded if "5 people" in text] == ["We'll be 5 people tomorrow at 6pm"]


def test_only_a_mention_in_doubt_goes_to_the_encoder(encoded):
    plain, doubtful = "I'd like a table on [MASK] at 6pm", "my sister is away on [MASK]"
    odds = classifier("mentions").odds([plain, doubtful], ("wanted", 0.9))
    assert encoded == {doubtful}
    assert odds[0]["wanted"] >= 0.9
    assert odds[1] == pytest.approx(classifier("mentions").odds([doubtful])[0], abs=1e-5)


def test_a_reading_is_not_reused_for_another_question_or_day():
    slots, among = loader.load(BOOKING).slots, ["party", "date", "time"]
    setting = Setting(datetime(2026, 3, 2, tzinfo=UTC), asking="party")
    assert [each.slot for each in slots.read("7", among, setting)] == ["party"]
    assert "party" not in [e.slot for e in slots.read("7", among, replace(setting, asking="time"))]
    later = replace(setting, now=datetime(2026, 3, 9, tzinfo=UTC))
    days = [slots.read("tomorrow", among, each)[0].value for each in (setting, later)]
    assert days == ["2026-03-03", "2026-03-10"]
