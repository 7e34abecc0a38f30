import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from handrail import Agent, Reply

MINA = ("mina@example.com", "246810")
COMPANY = ("Hanbit Trading", "123-45-67891", "Mina Park")
UP_TO_CONSENT = ("register my company", *MINA, *COMPANY)
CONSENT = (
    "Do you declare that you are authorised to act for this company, accept the Seller Terms, and "
    "consent to Marubridge Market collecting and using these details to review the application?"
)


@pytest.fixture
def agent(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Agent]:
    monkeypatch.setenv("HANDRAIL_HOME", str(tmp_path))
    monkeypatch.delenv("HANDRAIL_MODEL", raising=False)
    with Agent.load("onboarding") as loaded:
        yield loaded


def talk(agent: Agent, *messages: str, conversation: str = "c1") -> Reply:
    return [agent.send(conversation, message) for message in messages][-1]


def applications(home: Path) -> list[tuple[str, str]]:
    with closing(sqlite3.connect(home / "onboarding.sqlite")) as db:
        return db.execute("SELECT email, status FROM applications").fetchall()


@pytest.mark.parametrize("decision", ["approved", "rejected"])
def test_the_decision_comes_only_from_outside(agent: Agent, tmp_path: Path, decision: str) -> None:
    assert CONSENT in talk(agent, *UP_TO_CONSENT).text
    assert talk(agent, "I agree", decision).status == "waiting"
    assert applications(tmp_path) == [(MINA[0], "pending")]
    assert decision in agent.signal("c1", decision).text
    assert applications(tmp_path) == [(MINA[0], decision)]
    for file in filter(Path.is_file, tmp_path.iterdir()):
        assert MINA[1].encode() not in file.read_bytes()


def test_an_application_with_no_decision_expires(agent: Agent, tmp_path: Path) -> None:
    talk(agent, *UP_TO_CONSENT, "yes")
    with Agent.load("onboarding", clock=lambda: datetime.now(UTC) + timedelta(days=4)) as later:
        (reply,) = later.tick()
    assert "expired" in reply.text
    assert applications(tmp_path) == [(MINA[0], "expired")]


def test_nothing_is_submitted_without_consent(agent: Agent, tmp_path: Path) -> None:
    assert talk(agent, *UP_TO_CONSENT, "maybe").state == "onboarding.CONSENT"
    assert talk(agent, "no").state is None
    assert applications(tmp_path) == []


def test_only_a_number_with_a_wrong_check_digit_is_asked_again(agent: Agent) -> None:
    details = "company name is Hanbit Trading, BRN 123-45-67890, CEO is Mina Park"
    reply = talk(agent, "register my company", *MINA, details)
    assert ("check digit" in reply.text, reply.asking) == (True, "registration_number")
    assert talk(agent, "1234567891").state == "onboarding.CONSENT"


def test_an_unlisted_person_returns_to_sign_in_and_the_details_stay(
    agent: Agent, tmp_path: Path
) -> None:
    reply = talk(agent, "register my company", "joon@example.com", "135790", *COMPANY)
    assert (reply.state, reply.asking) == ("sign_in.IDENTIFY", "email")
    assert talk(agent, MINA[0], "135790").asking == "access_code"
    assert talk(agent, MINA[1]).state == "onboarding.CONSENT"
    talk(agent, "yes")
    assert applications(tmp_path) == [(MINA[0], "pending")]


def test_three_wrong_codes_lock_the_conversation(agent: Agent) -> None:
    talk(agent, "register my company", MINA[0], "111111", "222222", "333333")
    reply = talk(agent, "register my company")
    assert ("can't sign you in" in reply.text, reply.state) == (True, None)


def test_a_company_applies_once(agent: Agent, tmp_path: Path) -> None:
    talk(agent, *UP_TO_CONSENT, "yes")
    assert "already applied" in talk(agent, *UP_TO_CONSENT, "yes", conversation="c2").text
    talk(agent, "cancel", "yes")
    assert applications(tmp_path) == [(MINA[0], "withdrawn")]
