"""Against the real `langgraph dev` and a real llama.cpp server, both on loopback."""

import json
import os
import shutil
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from benchmarks.servers import Http, program
from handrail import Agent
from tests.support import CARD, ROOT, SAMPLES, needs, talk


def request(url, body=None):
    data = None if body is None else json.dumps(body).encode()
    prepared = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    with urllib.request.urlopen(prepared, timeout=120) as response:
        return json.load(response)


@contextmanager
def studio(folder, langgraph=None):
    langgraph = needs(
        langgraph or program("langgraph"), 'LangGraph Studio needs `pip install ".[studio]"`.'
    )
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "1"}
    command = [langgraph, "dev", "--no-browser", "--no-reload"]
    with Http(command, "/ok", folder, LANGSMITH_TRACING="false", **quiet) as server:
        yield server.url


def converse(url, assistant, *texts):
    thread = request(f"{url}/threads", {})["thread_id"]
    for text in texts:
        run = {
            "assistant_id": assistant,
            "input": {"messages": [{"role": "user", "content": text}]},
        }
        result = request(f"{url}/threads/{thread}/runs/wait", run)
    return result


def test_studio_draws_every_agent_and_holds_a_conversation(tmp_path):
    # A copy, because the server writes what it is sent beside its configuration.
    for name in ("graphs", "knowledge"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "langgraph.json", tmp_path)
    with studio(tmp_path) as url:
        assistants = request(f"{url}/assistants/search", {"limit": 100})
        assert sorted(assistant["graph_id"] for assistant in assistants) == SAMPLES
        for assistant in assistants:
            blueprint = Agent.load(assistant["graph_id"])._engine.services.blueprint
            drawn = request(f"{url}/assistants/{assistant['assistant_id']}/graph")
            assert {node["id"] for node in drawn["nodes"]} > set(blueprint.nodes)
            edges = [
                edge for edge in drawn["edges"] if "." in edge["source"] and "." in edge["target"]
            ]
            assert {
                (e["source"], label, e["target"]) for e in edges for label in e["data"].split(" / ")
            } == {
                (node.id, event, target)
                for node in blueprint.nodes.values()
                for event, target in blueprint.edges(node).items()
            }
        asked = ("a table for 2 tomorrow at 7pm", "can I bring my dog?", "Ann Lee", CARD)
        result = converse(url, "reservation", *asked)
    assert "Visiting Juniper Kitchen" in result["messages"][3]["content"]
    assert result["reply"]["state"] == result["state"] == "reservation.BOOKED"
    assert "reservation.PAYMENT_PENDING.paid" in result["facts"]


def test_a_llama_cpp_server_gives_output_that_fits_the_schema(tmp_path, monkeypatch):
    advice = "llama.cpp needs `scripts/local_llm.sh 135M --prepare`."
    cache = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser() / "handrail-local-llm"
    llama, weights = cache / "env/bin/llama-server", cache / "smollm2-135M.gguf"
    needs(llama.exists() and weights.exists(), advice)
    with Http([llama, "-m", weights, "-c", "8192", "-np", "1", "-t", "1"], "/health") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("HANDRAIL_MODEL_TIMEOUT", "240")
        # Left alone, so small a model can ramble for minutes, depending on the date in its prompt.
        # Made to close whatever it opens, it is brief, and only the grammar keeps its reply valid.
        closing = {"extra_body": {"logit_bias": [["]", 100], ['"', 100]]}}
        monkeypatch.setenv("HANDRAIL_MODEL_OPTIONS", json.dumps(closing))
        with Agent.load("reservation", model="openai:smollm2") as agent:
            reply = talk(agent, "I'd like to book a table")
            call = next(step for step in agent.steps("c") if step.kind == "model")
    assert (call.status, call.details.get("error")) == ("ok", None)
    assert call.details["input_tokens"] > 100 > call.details["output_tokens"]
    assert reply.text.startswith("You are talking to the AI assistant")
