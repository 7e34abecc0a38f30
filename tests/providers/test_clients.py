"""Each provider's real client, against its stand-in."""

import json

import pytest
from langchain_anthropic import ChatAnthropic
from langchain_anthropic.data._profiles import _PROFILES as CLAUDE
from langchain_openai import ChatOpenAI

from handrail.understanding.model import RECOMMENDED, Model, ModelError, asking
from tests.providers.parts import PROMPT, RIGHT, Reading, read
from tests.providers.standins import (
    Anthropic,
    Azure,
    Gemini,
    LlamaCpp,
    LlamaCppPython,
    Ollama,
    OpenAI,
    Refusal,
)

THINKER = {"thinks": 3000, "takes_temperature": False}
EACH = [
    (OpenAI, RECOMMENDED),
    (Azure, "azure_openai:support"),
    (Anthropic, "anthropic:claude-haiku-4-5"),
    (Gemini, "google_genai:gemini-2.5-flash"),
    (Ollama, "ollama:qwen3:8b"),
]


@pytest.mark.parametrize(("kind", "name"), EACH)
def test_a_provider_takes_the_first_request_and_its_tokens_are_counted(connect, kind, name):
    model, server = connect(kind, name)
    assert model.ask(PROMPT, Reading) == (RIGHT, {"input_tokens": 11, "output_tokens": 7})
    (request,) = server.requests
    assert '"quote"' in json.dumps(request)
    assert server.cap > 1000


@pytest.mark.parametrize("name", [name for name, able in CLAUDE.items() if "temperature" in able])
def test_every_claude_model_is_asked_as_its_profile_allows(connect, name):
    able = CLAUDE[name]
    model, server = connect(
        Anthropic,
        f"anthropic:{name}",
        thinks=3000,
        takes_temperature=able["temperature"],
        takes_schema=able["structured_output"],
        takes_forced_tool=able.get("tool_choice", True),
    )
    assert read(model) == RIGHT
    (request,) = server.requests
    assert request.get("temperature") == (0 if able["temperature"] else None)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (OpenAI, "openai:gpt-6-luna"),
        (OpenAI, "openai:gpt-6-astra"),
        (Gemini, "google_genai:gemini-3-pro-preview"),
    ],
)
def test_a_known_reasoning_model_has_room_from_the_start(connect, kind, name):
    model, server = connect(kind, name, **THINKER)
    assert (read(model), len(server.requests)) == (RIGHT, 1)


@pytest.mark.parametrize(
    ("kind", "name", "traits"),
    [
        (Azure, "azure_openai:support", THINKER),
        (Azure, "azure_openai:old", {"caps": ("max_tokens",)}),
        (OpenAI, "openai:behind-a-gateway", THINKER),
        (OpenAI, "openai:gpt-5.5-pro", THINKER | {"responses_only": True}),
        (OpenAI, "openai:qwen3", {"content": f"<think>{'hm ' * 4000}</think>{OpenAI.content}"}),
        (Anthropic, "anthropic:claude-next", THINKER),
        (Anthropic, "anthropic:claude-sonnet-5-5-20990101", THINKER),
        (Gemini, "google_genai:gemini-next", {"thinks": 3000}),
        (Ollama, "ollama:gpt-oss", {"thinks": 3000}),
        (Ollama, "ollama:qwen3", {"thinks": 1490}),
    ],
)
def test_what_no_profile_tells_is_learned_within_one_call(connect, kind, name, traits):
    model, server = connect(kind, name, **traits)
    assert read(model) == RIGHT
    server.requests.clear()
    assert (read(model), len(server.requests)) == (RIGHT, 1)


@pytest.mark.parametrize(
    ("kind", "name"), [(LlamaCppPython, "openai:tiny"), (Ollama, "ollama:tiny")]
)
def test_a_model_that_rambles_is_cut_off_and_gets_no_more_room(connect, kind, name):
    model, server = connect(kind, name, content='{"commands": [' + '{"do": "set"}, ' * 9000)
    for _ in range(2):
        with pytest.raises(ModelError, match="cap on tokens"):
            read(model)
    assert server.cap == 1500


@pytest.mark.parametrize(
    ("kind", "name", "traits"),
    [
        (LlamaCppPython, "openai:tiny", {}),
        (OpenAI, "openai:json-only", {"formats": ("json_object",)}),
        (OpenAI, "openai:text-only", {"formats": ()}),
        (Anthropic, "anthropic:claude-old", {"takes_schema": False}),
    ],
)
def test_a_format_that_is_always_refused_is_left_out_and_tried_again_later(
    connect, monkeypatch, kind, name, traits
):
    monkeypatch.setattr(asking, "RECHECK_EVERY", 5)
    model, server = connect(kind, name, **traits)
    was_refused = []
    for _ in range(7):
        server.requests.clear()
        assert read(model) == RIGHT
        was_refused.append(len(server.requests) > 1)
    assert was_refused == [True, True, True, False, False, True, False]


@pytest.mark.parametrize(
    ("kind", "bounded"), [(LlamaCpp, True), (LlamaCppPython, True), (OpenAI, False)]
)
def test_only_llama_cpp_is_sent_a_schemas_bounds(connect, kind, bounded):
    model, server = connect(kind, "openai:tiny")
    assert read(model) == RIGHT
    assert ('"maxItems": 8' in json.dumps(server.requests)) == bounded


def test_one_odd_reply_does_not_turn_structured_output_off(connect):
    model, server = connect(OpenAI, RECOMMENDED)
    server.faults = [Refusal(400, "Failed to generate JSON that matches the schema.")]
    assert read(model) == RIGHT
    server.content = "Sorry, I cannot."
    with pytest.raises(ModelError, match="does not fit"):
        read(model)
    del server.content
    assert read(model) == RIGHT
    assert server.requests[-1]["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize(("kind", "name"), EACH)
def test_a_rate_limit_is_retried_and_a_wrong_key_is_not(connect, kind, name):
    model, server = connect(kind, name)
    server.faults = [
        Refusal(429, "Slow down."),
        Refusal(500, "No information."),
        None,
        Refusal(403, "Key?"),
    ]
    assert (read(model), len(server.requests)) == (RIGHT, 3)
    with pytest.raises(ModelError, match=r"HTTP 403.*Key\?"):
        read(model)
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("fault", "requests"),
    [
        (Refusal(429, "Slow down."), 5),
        (Refusal(429, "Slow down.", {"retry-after": "600"}), 1),
        (Refusal(429, "insufficient_quota"), 1),
    ],
)
def test_a_rate_limit_that_will_not_pass_in_time_is_given_up(connect, fault, requests):
    model, server = connect(OpenAI, RECOMMENDED, faults=[fault] * 9)
    with pytest.raises(ModelError, match="HTTP 429"):
        read(model)
    assert len(server.requests) == requests


def test_the_users_options_override_handrails(connect):
    options = {"temperature": None, "max_tokens": 99, "extra_body": {"top_k": 3}}
    model, server = connect(OpenAI, "openai:any", options)
    assert read(model) == RIGHT
    (request,) = server.requests
    assert (server.cap, request["top_k"], "temperature" in request) == (99, 3, False)


def test_a_profile_can_be_given_for_a_hidden_name(connect):
    options = {"profile": {"reasoning_output": True, "temperature": False}}
    model, server = connect(Azure, "azure_openai:support", options, **THINKER)
    assert (read(model), len(server.requests)) == (RIGHT, 1)


def test_ollamas_window_holds_the_prompt_and_the_reply(connect):
    model, server = connect(Ollama, "ollama:any")
    read(model)
    assert server.requests[0]["options"]["num_ctx"] == model.context + server.cap


@pytest.mark.parametrize(("kind", "client"), [(OpenAI, ChatOpenAI), (Anthropic, ChatAnthropic)])
def test_the_users_own_client_keeps_its_settings(serve, kind, client):
    server = serve(kind, "")
    assert read(Model(client(model="mine", temperature=0.3, **server.options()))) == RIGHT
    assert server.requests[0]["temperature"] == 0.3


def test_the_recommended_model_is_not_deprecated(connect):
    assert not connect(OpenAI, RECOMMENDED)[0].deprecated
    assert connect(OpenAI, "openai:gpt-4.1-mini")[0].deprecated
