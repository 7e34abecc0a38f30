"""A model that cannot work says so, and the agent goes on."""

import json
import socket
import sys

import httpx
import pytest
from langchain.chat_models import base

from benchmarks.servers import worker
from handrail import Agent
from handrail.errors import InputError
from handrail.understanding.model import RECOMMENDED
from tests.providers.standins import Ollama, OpenAI, Refusal
from tests.support import commands, handrail, talk

WRONG_KEY = Refusal(401, "Incorrect API key provided.")
BOOK = "I'd like to book a table for my family"
UNDERSTOOD = json.dumps(commands(("start", "reservation")))


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("OPTIONS", "{api_key: sk-private}", "not JSON, at character 2"),
        ("OPTIONS", '["sk-private"]', "not a JSON object"),
        ("CONTEXT", "8k", "not a number of tokens"),
        ("CONTEXT", "0", "not a number of tokens"),
    ],
)
def test_a_bad_setting_is_named_and_no_key_is_quoted(serve, monkeypatch, variable, value, cause):
    serve(OpenAI, RECOMMENDED)
    monkeypatch.setenv(f"HANDRAIL_MODEL_{variable}", value)
    with pytest.raises(InputError, match=f"HANDRAIL_MODEL_{variable} .*{cause}") as raised:
        Agent.load("bank")
    assert "sk-private" not in str(raised.value)


def test_an_option_that_the_client_rejects_is_named(connect):
    with pytest.raises(InputError, match="temperature: Input should be a valid number"):
        connect(OpenAI, "openai:any", {"temperature": "warm"})


def test_the_context_is_a_setting(serve, monkeypatch):
    serve(OpenAI, RECOMMENDED)
    for given, context in (("", 8000), ("2048", 2048)):
        monkeypatch.setenv("HANDRAIL_MODEL_CONTEXT", given)
        with Agent.load("bank") as agent:
            assert agent._engine.services.model.context == context


def test_a_missing_client_names_the_command_that_installs_it(connect, monkeypatch):
    base._get_chat_model_creator.cache_clear()
    monkeypatch.setitem(sys.modules, "langchain_ollama", None)
    with pytest.raises(InputError, match="pip install langchain-ollama"):
        connect(Ollama, "ollama:any")


@pytest.mark.parametrize("name", ["openai:any", "anthropic:any", "google_genai:any", "ollama:any"])
def test_a_server_that_never_answers_times_out(monkeypatch, caplog, name):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        options = {"base_url": f"http://127.0.0.1:{silent.getsockname()[1]}", "api_key": "dummy"}
        monkeypatch.setenv("HANDRAIL_MODEL_OPTIONS", json.dumps(options))
        monkeypatch.setenv("HANDRAIL_MODEL_TIMEOUT", "0.5")
        with Agent.load("reservation", model=name) as agent:
            assert talk(agent, BOOK).state.startswith("reservation.")
    assert "embedded mode" in caplog.text


def test_chat_gives_the_cause_before_any_message(serve):
    serve(OpenAI, "openai:gpt-4.1-mini", faults=[WRONG_KEY])
    done = handrail("chat", "--json")
    assert (done.returncode, done.stdout) == (0, "")
    for words in ("deprecated", "does not work", "HTTP 401", "Incorrect API key"):
        assert words in done.stderr


def test_chat_says_nothing_of_a_model_that_works(serve):
    server = serve(OpenAI, RECOMMENDED)
    assert "warning" not in handrail("chat", "--json").stderr
    assert len(server.requests) == 1


def test_a_server_starts_in_an_outage_and_shows_its_fallbacks(serve):
    serve(OpenAI, RECOMMENDED, faults=[WRONG_KEY] * 2, content=UNDERSTOOD)
    cause = "The model failed: OpenAIAuthenticationError (HTTP 401)"
    with worker("reservation") as server, httpx.Client(base_url=server.url, timeout=120) as client:

        def after(conversation):
            client.post(f"/conversations/{conversation}/messages", json={"text": BOOK})
            return client.get("/health").raise_for_status().json()

        first, second = after("a"), after("b")
        figures = client.get("/internal/statistics").json()["model"]
        assert "Incorrect API key" in server.log
    assert first == {
        "status": "ok",
        "model": {"status": "failing", "calls": 1, "fallbacks": 1, "cause": cause},
    }
    assert second["model"] == {"status": "ok", "calls": 2, "fallbacks": 1, "cause": cause}
    assert figures == {"calls": 2, "fallbacks": 1, "causes": [{"cause": cause, "count": 1}]}
