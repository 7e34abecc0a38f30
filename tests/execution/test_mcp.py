"""Tools on a real MCP server, which fails in each way that a server can."""

import json
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from handrail.tools import mcp
from tests.execution.parts import build, call, calling
from tests.support import talk

SERVER = str(Path(__file__).with_name("mcp_server.py"))
FAIL, DIE, HANG, STALL, WAIT = 11, 12, 13, 14, 15
PATIENT = """
  gift:
    examples: [send flowers]
    states:
      CALL: {collect: [amount], call: patient, on: {paid: DONE, declined: DONE}}
      DONE: {end: sent}
"""


def shop(server, timeout=60, **options):
    common = {
        "server": "till",
        "name": "charge",
        "parameters": {"cents": "amount", "key": "idempotency_key"},
        "outcomes": ["paid", "declined"],
        "outcome_field": "status",
    }
    tools = {"charge": common | {"timeout": timeout, **options}, "patient": common}
    extra = f"servers: {json.dumps({'till': server})}\ntools: {json.dumps(tools)}"
    yaml = calling("charge", ("paid", "declined"), extra)
    return build(yaml.replace("flows:\n", f"flows:{PATIENT}"), store="memory")


def stdio(folder, *arguments):
    return {"command": ["python", SERVER, *arguments], "env": {"FOLDER": str(folder)}}


def noted(file):
    return [int(line) for line in file.read_text().split()] if file.exists() else []


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(mcp, "START_SECONDS", 120)
    yield tmp_path
    left = list(filter(is_running, noted(tmp_path / "pids")))
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    assert left == []


@pytest.fixture
def http(folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    started = []

    def is_listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    def start():
        command, env = [sys.executable, SERVER, str(port)], os.environ | {"FOLDER": str(folder)}
        started.append(subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL))
        until(is_listening)
        return started[-1]

    yield start, {"url": f"http://127.0.0.1:{port}/mcp"}
    for process in started:
        process.kill()
        process.wait()


def test_over_stdio_results_become_outcomes_and_a_dead_server_is_replaced(folder):
    with shop(stdio(folder)) as agent:
        (step,) = call(agent).steps
        assert (step.details["outcome"], step.output["key"]) == ("paid", step.details["key"])
        assert [call(agent, cents).text for cents in (500, FAIL)] == ["declined", "unknown"]
        (pid,) = noted(folder / "pids")
        os.kill(pid, signal.SIGKILL)
        assert [call(agent, cents).text for cents in (4, DIE, 5)] == ["paid", "unknown", "paid"]
    assert noted(folder / "calls") == [3, 500, FAIL, 4, DIE, 5]


@pytest.mark.parametrize("mistake", [{"name": "chrage"}, {"parameters": {"cents": "amount"}}])
def test_a_call_that_the_server_cannot_start_has_certainly_not_written(folder, mistake):
    with shop(stdio(folder), **mistake) as agent:
        assert call(agent).text == "error"
    assert noted(folder / "calls") == []


def test_a_server_that_hangs_in_a_call_is_stopped_and_replaced(folder):
    with shop(stdio(folder), timeout=3) as agent:
        assert call(agent, HANG).text == "unknown"
        assert call(agent).text == "paid"
        until(lambda: not is_running(noted(folder / "pids")[0]))
    assert noted(folder / "calls") == [HANG, 3]


def test_a_server_that_never_starts_has_certainly_not_written(folder, monkeypatch):
    monkeypatch.setattr(mcp, "START_SECONDS", 0)
    pid_first = f'echo $$ > "{folder}/pids"; exec sleep 600'
    with shop({"command": ["sh", "-c", pid_first]}, timeout=1) as agent:
        (step,) = call(agent).steps
    assert (step.status, step.details["retries"]) == ("error", 0)
    assert "did not start" in step.details["error"]


@pytest.mark.parametrize("command", [["./no-such-program"], ["python", "no-such-file.py"]])
def test_a_missing_server_is_an_error_that_names_it(command):
    with shop({"command": command}, retries=0) as agent:
        (step,) = call(agent).steps
    assert step.status == "error"
    assert "MCP server 'till' cannot be reached" in step.details["error"]


def test_one_calls_timeout_spares_another_conversations_call(folder):
    with shop(stdio(folder), timeout=0.5) as agent, ThreadPoolExecutor() as pool:
        waiting = pool.submit(talk, agent, "send flowers", str(WAIT), conversation="other")
        until(lambda: noted(folder / "calls"))
        assert call(agent, STALL).text == "unknown"
        (folder / "go").touch()
        assert waiting.result().steps[0].status == "ok"


def test_over_http_each_failure_is_told_apart_and_no_argument_is_logged(folder, http, caplog):
    start, server = http
    caplog.set_level(logging.DEBUG)
    with shop(server, timeout=3, retries=0) as agent:
        assert call(agent).text == "error"
        first = start()
        endings = [call(agent, cents).text for cents in (4, 7391582, FAIL, STALL, 5)]
        assert endings == ["paid", "declined", "unknown", "unknown", "paid"]
        first.kill()
        first.wait()
        assert call(agent).text == "error"
        start()
        assert [call(agent, cents).text for cents in (6, DIE)] == ["paid", "unknown"]
    assert noted(folder / "calls") == [4, 7391582, FAIL, STALL, 5, 6, DIE]
    assert "7391582" not in caplog.text
