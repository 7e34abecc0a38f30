"""`handrail test`, and scenarios under pytest."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from handrail import Agent, DefinitionError
from handrail.testing import generated, scenario
from handrail.testing.bench import Bench
from tests.support import commands, handrail, talk


@pytest.fixture
def project(tmp_path):
    assert handrail("init", tmp_path / "shop").returncode == 0
    return tmp_path / "shop"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def failure(project):
    with Bench(project) as bench:
        return scenario.run(
            bench, *scenario.load(project / "scenarios/return.yaml", bench.blueprint)
        )


@pytest.mark.parametrize("name", ["reservation", "lead", "documents"])
def test_generated_conversations_cover_everything_and_write_nothing(name, home):
    with Bench(name) as bench:
        outcomes = generated.run(bench)
    assert (outcomes.failures, outcomes.goals - outcomes.covered) == ({}, set())
    assert {goal.kind for goal in outcomes.goals} >= {"transitions", "repairs"}
    assert list(home.glob("*.sqlite")) == []


def test_a_new_project_passes_and_a_broken_rule_fails(project):
    assert handrail("check", project).returncode == 0
    done = handrail("test", project)
    assert done.returncode == 0
    assert "coverage of transitions: 6/6 (100%)" in done.stdout
    edit(project / "agent.yaml", "too_old: TOO_OLD", "too_old: CONFIRM")
    done = handrail("test", project)
    assert done.returncode == 1
    assert "CHECK.returnable does not hold" in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("state: null", "state: return_order.CONFIRM", "return.yaml:15: turns.3.state"),
        ("state: null", "slots: {order: 1}", "slots"),
        ("state: null", "never_says: R-1", "never_says"),
        ("[returns.md]", "[]", "sources"),
        ("[check_order]", "[]", "calls"),
        ("reason: damaged", "reason: late", "calls"),
        ("as damaged?", "as Damaged?", "says"),
        (
            "open_return: {outcome: ok, reference: R-1}",
            "check_order: returnable",
            "open_return writes",
        ),
        ('customer: "yes"', "event: approved", "not waiting"),
    ],
)
def test_each_kind_of_assertion_can_fail(project, old, new, cause):
    edit(project / "scenarios/return.yaml", old, new)
    assert cause in failure(project)


def test_a_mistyped_scenario_is_refused(project):
    edit(project / "scenarios/return.yaml", "outcome: ok", "outcome: okay")
    with pytest.raises(DefinitionError, match=r"return\.yaml:2:.*Did you mean 'ok'"):
        failure(project)


def test_scenarios_run_under_pytest(project):
    (project / "scenarios/wrong.yaml").write_text("turns: [{customer: hello, asking: order}]")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=project, capture_output=True, text=True
    )
    assert "1 failed, 1 passed" in done.stdout


def test_a_recorded_conversation_becomes_a_scenario_without_its_secret(project):
    edit(
        project / "agent.yaml",
        "slots:",
        "slots:\n  pin: {type: pattern, pattern: '\\d{6}', secret: true, ask: 'PIN?'}",
    )
    edit(project / "agent.yaml", "[order, reason]", "[order, reason, pin]")
    edit(project / "tools.py", "check_order(order: str)", "check_order(order: str, pin: str)")
    with Agent.load(project) as agent:
        talk(agent, "return order 10001", "is postage free?", "damaged", "why?")
        agent.send("c", choice="stale-1")
        talk(agent, "it is 91827 I think", "111111, no wait, 918273", "it was 918273", "yes")
    assert handrail("test", project, "--record", "c").returncode == 0
    path = project / "scenarios/c.yaml"
    assert "918273" not in path.read_text()
    with Bench(project) as bench:
        assert scenario.run(bench, *scenario.load(path, bench.blueprint)) is None
    edit(project / "agent.yaml", "Your return is open.", "Done.")
    with Bench(project) as bench:
        assert "says" in scenario.run(bench, *scenario.load(path, bench.blueprint))


def test_repeat_samples_a_model_and_reports_pass_rates(project, monkeypatch):
    outputs = [commands(("start", "return_order"))] * 3 + [commands(("person",))]

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            message = {"role": "assistant", "content": json.dumps(outputs.pop())}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            self.wfile.write(json.dumps({"id": "1", "model": "m", "choices": [choice]}).encode())

    (project / "scenarios/return.yaml").write_text(
        "turns: [{customer: start a return, asking: order}]"
    )
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("HANDRAIL_MODEL", "openai:any")
        done = handrail("test", project, "--repeat", 4)
        server.shutdown()
    assert done.returncode == 0
    for figure in ("3/4 passed", "pass^1 = 0.75", "pass^2 = 0.50", "pass^4 = 0.00"):
        assert figure in done.stdout
