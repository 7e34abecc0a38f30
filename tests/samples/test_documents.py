import json
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from handrail import Agent, Reply

TEXT = (
    "The council voted to rebuild the harbour bridge. The bridge has been closed since a storm. "
    "Local shops say that trade has fallen. The council expects work on the bridge to last two "
    "years. A ferry will run in the meantime. The mayor thanked residents for their patience."
)
TRANSLATION = "Le conseil va reconstruire le pont."
ANSWER = "The mayor thanked residents for their patience."


class MockModel(BaseHTTPRequestHandler):
    """Translates, reads the original before it answers, and leaves understanding to the parsers."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        system, user = (message["content"] for message in request["messages"])
        if system.startswith("Translate"):
            content = TRANSLATION if "French" in system and "ferry" not in user else "?"
        elif "Goal:" in system:
            tool = "read_original" if "read_original" in system else ""
            content = json.dumps({"tool": tool, "exit": "", "answer": ANSWER, "excerpts": []})
        else:
            content = json.dumps({"commands": [], "reason": ""})
        choice = {"index": 0, "message": {"role": "assistant", "content": content}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"model": "mock", "choices": [choice]}).encode())


@pytest.fixture(autouse=True)
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HANDRAIL_HOME", str(tmp_path))
    monkeypatch.delenv("HANDRAIL_MODEL", raising=False)


@pytest.fixture
def model(home: None, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    with HTTPServer(("127.0.0.1", 0), MockModel) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HANDRAIL_MODEL", "openai:mock")
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        yield
        server.shutdown()


def talk(agent: Agent, *messages: str) -> Reply:
    return [agent.send("c1", message) for message in messages][-1]


def tools(agent: Agent) -> list[str | None]:
    return [step.tool for step in agent.steps("c1") if step.kind == "tool"]


def filed(home: Path) -> list[tuple[str, str]]:
    with closing(sqlite3.connect(home / "documents.sqlite")) as db:
        return db.execute("SELECT text, summary FROM documents").fetchall()


def test_it_summarises_with_no_model_and_says_that_translating_needs_one(tmp_path: Path) -> None:
    with Agent.load("documents") as agent:
        assert "too short" in talk(agent, "summarise a text", "Bridges are nice.").text
        reply = talk(agent, TEXT)
        ((text, summary),) = filed(tmp_path)
        assert text.rstrip(".") == TEXT.rstrip(".")
        assert summary in reply.text
        sentences = summary.rstrip(".").split(". ")
        assert len(sentences) == 2
        assert all("bridge" in sentence and sentence in TEXT for sentence in sentences)
        assert "Translating needs a model" in talk(agent, "French").text


@pytest.mark.parametrize(
    ("answer", "reason"),
    [("English", "already in English"), ("no translation", "wants no translation")],
)
def test_a_skipped_translation_is_recorded_with_its_reason(answer: str, reason: str) -> None:
    with Agent.load("documents") as agent:
        assert talk(agent, "summarise a text", TEXT, answer).state == "summarise.DISCUSS"
        assert tools(agent).count("summarise") == 1
        assert "translate" not in tools(agent)
        notes = [str(step.details) for step in agent.steps("c1")]
        assert any("Skipped translate" in note and reason in note for note in notes)


@pytest.mark.usefixtures("model")
def test_another_process_translates_without_summarising_again(tmp_path: Path) -> None:
    with Agent.load("documents") as agent:
        assert talk(agent, "summarise a text", TEXT).asking == "language"
    resumed = subprocess.run(
        [sys.executable, "-m", "handrail", "chat", "documents", "--json"],
        input=json.dumps({"conversation": "c1", "text": "French"}) + "\n",
        capture_output=True,
        text=True,
        check=True,
    )
    assert f"In French: {TRANSLATION}" in json.loads(resumed.stdout)["text"]
    with Agent.load("documents") as agent:
        assert (tools(agent).count("summarise"), tools(agent).count("translate")) == (1, 1)
    assert len(filed(tmp_path)) == 1


@pytest.mark.usefixtures("model")
def test_a_known_language_is_not_asked_for_and_the_model_can_read_the_original() -> None:
    with Agent.load("documents") as agent:
        assert TRANSLATION in talk(agent, "I need a summary in French", TEXT).text
        reply = talk(agent, "what did the mayor say?")
        assert [step.tool for step in reply.steps] == ["read_original"]
        assert ANSWER in reply.text
