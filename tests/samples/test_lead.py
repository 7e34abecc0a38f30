import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from handrail import Agent, Reply

EVERYTHING = "I'd like a demo, I'm Ann Lee, ann@example.com, team of 8"


@pytest.fixture
def agent(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Agent]:
    monkeypatch.setenv("HANDRAIL_HOME", str(tmp_path))
    monkeypatch.delenv("HANDRAIL_MODEL", raising=False)
    with Agent.load("lead") as loaded:
        yield loaded


def talk(agent: Agent, *messages: str) -> Reply:
    return [agent.send("c1", message) for message in messages][-1]


def leads(home: Path) -> list[tuple[str, str, int | None]]:
    if not (home / "lead.sqlite").exists():
        return []
    with closing(sqlite3.connect(home / "lead.sqlite")) as db:
        return db.execute("SELECT name, contact, team_size FROM leads").fetchall()


def test_open_questions_turn_into_a_lead(agent: Agent, tmp_path: Path) -> None:
    reply = talk(agent, "tell me about Shiftwren", "is there a free trial?")
    assert (reply.state, reply.sources[0].document) == ("explore.QUESTIONS", "pricing.md")
    assert "21 days" in reply.text
    assert talk(agent, "great, I'm interested").asking == "name"
    assert talk(agent, "Ann Lee", "ann at example dot com", "12", "yes").state is None
    assert leads(tmp_path) == [("Ann Lee", "ann@example.com", 12)]


def test_what_was_said_earlier_is_not_asked_again(agent: Agent, tmp_path: Path) -> None:
    talk(agent, "Hi, I'm Ann Lee", "tell me about your product", "I run a cafe with 12 employees")
    reply = talk(agent, "my email is ann@example.com", "sounds good, sign me up")
    assert (reply.state, leads(tmp_path)) == ("contact.CONSENT", [])
    talk(agent, "yes")
    assert leads(tmp_path) == [("Ann Lee", "ann@example.com", 12)]


def test_a_phone_will_do_and_the_team_size_is_optional(agent: Agent, tmp_path: Path) -> None:
    assert talk(agent, "I want a demo", "Bob", "I don't have email").asking == "phone"
    talk(agent, "415 555 0199", "skip", "yes")
    assert leads(tmp_path) == [("Bob", "+14155550199", None)]


def test_nothing_is_saved_without_consent(agent: Agent, tmp_path: Path) -> None:
    assert talk(agent, EVERYTHING, "maybe").state == "contact.CONSENT"
    assert (talk(agent, "no").state, leads(tmp_path)) == (None, [])


def test_a_correction_needs_consent_again(agent: Agent, tmp_path: Path) -> None:
    reply = talk(agent, EVERYTHING, "yes but my email is lee@example.com")
    assert ("at lee@example.com" in reply.text, leads(tmp_path)) == (True, [])
    talk(agent, "yes")
    assert leads(tmp_path) == [("Ann Lee", "lee@example.com", 8)]
    talk(agent, "undo that", "yes")
    assert leads(tmp_path) == []


def test_a_visitor_who_is_not_interested_is_asked_for_nothing(agent: Agent) -> None:
    reply = talk(agent, "tell me about Shiftwren", "not for us")
    assert (reply.state, reply.text) == (None, "Thank you for your interest in Shiftwren.")
