"""Handrail as users get it: installed with its declared dependencies only, far from a clone."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from benchmarks.servers import Http, program
from tests.support import ROOT, SAMPLES
from tests.test_servers import converse, studio

pytestmark = pytest.mark.skipif(not os.environ.get("CI"), reason="It downloads. Set CI=true.")
GREET = """
import sys, handrail
for name in sys.argv[1:]:
    print(handrail.Agent.load(name).send("c", "hi").status)
"""
PACKAGED = ("handrail", "retrieval", "graphs", "knowledge")


def run(*command, cwd, stdin=""):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        [*map(str, command)], cwd=cwd, env=environment, input=stdin, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_it_works_from_a_wheel_and_from_a_git_url(tmp_path):
    source, empty, bin_ = tmp_path / "source", tmp_path / "empty", tmp_path / "venv/bin"
    empty.mkdir()
    for name in PACKAGED:
        shutil.copytree(ROOT / name, source / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *step, cwd=source)
    uv, python, handrail = program("uv"), bin_ / "python", bin_ / "handrail"
    install = [uv, "pip", "install", "--python", python, "-c", ROOT / "constraints.txt"]
    run(uv, "venv", "--python", Path(uv).with_name("python"), "venv", cwd=tmp_path)
    run(uv, "build", "--out-dir", tmp_path, cwd=source)
    run(*install, *tmp_path.glob("*.whl"), cwd=empty)

    assert run(python, "-c", GREET, *SAMPLES, cwd=empty).split() == ["idle"] * len(SAMPLES)
    with Http([handrail, "serve", "bank"], "/health", empty) as server:
        assert httpx.get(f"{server.url}/console/index.html").status_code == 200
    for url, extra in {
        "postgresql://127.0.0.1/none": "postgres",
        "redis://127.0.0.1": "redis",
    }.items():
        load = f"import handrail; handrail.Agent.load('bank', store={url!r})"
        with pytest.raises(AssertionError, match=rf"\[{extra}\]"):
            run(python, "-c", load, cwd=empty)

    run(uv, "pip", "uninstall", "--python", python, "handrail", cwd=empty)
    run(*install, f"handrail[studio] @ git+{source.as_uri()}", cwd=empty)
    question = json.dumps({"conversation": "d", "text": "can I bring my dog?"})
    assert "visiting.md" in run(handrail, "chat", "--json", cwd=empty, stdin=question)
    run(handrail, "init", "shop", cwd=empty)
    for command in ([python, "ingest.py"], [handrail, "check", "."], [handrail, "test", "."]):
        run(*command, cwd=empty / "shop")
    with studio(empty / "shop", bin_ / "langgraph") as url:
        assert converse(url, "agent", "I want to return my order")["reply"]["asking"] == "order"
