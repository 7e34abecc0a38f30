"""Small purpose-built parts that several test files use."""

import json
import os
import subprocess
import sys
import textwrap
from datetime import UTC, datetime
from pathlib import Path

import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

ROOT = Path(__file__).parent.parent
SAMPLES = sorted(path.parent.name for path in ROOT.glob("graphs/*/agent.yaml"))
MONDAY = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)
CARD = "4242 4242 4242 4242 12/34 123"
TOOLS_HEADER = """\
from decimal import Decimal
from typing import Literal
from handrail import Outcome, tool
"""


def write_agent(folder, yaml, tools=None, **manuals):
    """An agent's folder. Each keyword is a Markdown manual in `manuals/`."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "agent.yaml").write_text(textwrap.dedent(yaml).lstrip("\n"), encoding="utf-8")
    if tools is not None:
        (folder / "tools.py").write_text(TOOLS_HEADER + textwrap.dedent(tools), encoding="utf-8")
    for name, text in manuals.items():
        (folder / "manuals").mkdir(exist_ok=True)
        (folder / "manuals" / f"{name}.md").write_text(textwrap.dedent(text), encoding="utf-8")
    return folder


def talk(agent, *messages, conversation="c"):
    """Sends each message, and returns the last reply."""
    return [agent.send(conversation, message) for message in messages][-1]


def tools_run(agent, conversation="c"):
    return [step.tool for step in agent.steps(conversation) if step.kind == "tool"]


def needs(found, reason):
    if not found and os.environ.get("CI"):
        pytest.fail(reason)
    if not found:
        pytest.skip(reason)
    return found


def handrail(*arguments, stdin=b"", cwd=ROOT):
    """Runs the real command in a process of its own."""
    done = subprocess.run(
        [sys.executable, "-m", "handrail", *map(str, arguments)],
        input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        capture_output=True,
        cwd=cwd,
        timeout=300,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def commands(*proposed, language=""):
    """A model's reading of a message. Each is `do`, `name`, `value`, `quote`."""
    listed = [dict(zip(("do", "name", "value", "quote"), each, strict=False)) for each in proposed]
    return {"commands": listed, "language": language}


class ScriptedModel(BaseChatModel):
    """Gives its outputs in turn, raising those that are exceptions, and keeps the prompts."""

    outputs: list = []  # noqa: RUF012
    prompts: list = []  # noqa: RUF012

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append("\n".join(message.content for message in messages))
        output = self.outputs.pop(0)
        if isinstance(output, Exception):
            raise output
        text = output if isinstance(output, str) else json.dumps(output)
        return ChatResult(generations=[ChatGeneration(message=AIMessage(text))])
