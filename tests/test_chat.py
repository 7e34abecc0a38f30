import json
import os
import socket
import subprocess
import sys

import pytest

from tests.support import CARD, ROOT, handrail, write_agent

NOW = ("--now", "2026-03-02T09:00")


def chat(*requests, arguments=()):
    lines = b"\n".join(r if isinstance(r, bytes) else json.dumps(r).encode() for r in requests)
    done = handrail("chat", *arguments, "--json", *NOW, stdin=lines)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def message(text):
    return {"conversation": "c1", "text": text}


def test_another_process_carries_the_conversation_on():
    (opened, answered), _ = chat(message("a table for 4 on Friday"), message("can I bring my dog?"))
    assert opened["text"].startswith("You are talking to the AI assistant")
    assert {
        key: opened[key] for key in ("state", "status", "asking", "slots", "sources", "steps")
    } == {
        "state": "reservation.IDLE",
        "status": "active",
        "asking": "time",
        "slots": {"party_size": 4, "date": "2026-03-06"},
        "sources": [],
        "steps": [],
    }
    assert (answered["sources"][0]["document"], answered["model_calls"]) == ("visiting.md", 0)
    event = {"conversation": "c1", "event": "used"}
    (held, paid, used), _ = chat(message("7:30pm, under Ann Lee"), message(CARD), event)
    assert "AI assistant" not in held["text"]
    assert (paid["steps"][0]["input"]["card"], paid["steps"][0]["status"]) == ("[secret]", "ok")
    assert (paid["status"], used["status"], used["state"]) == ("waiting", "idle", None)


def test_a_bad_request_gets_an_error_and_the_run_goes_on():
    bad = {
        b"{": "not JSON",
        b"[1]": "is an object",
        b"\xff\xfe": "binary",
        b"[" * 100_000: "not JSON",
        b"x" * 3_000_000: "too long",
        b'{"text": "hi"}': "`conversation`",
        b'{"conversation": "c1"}': "either",
        b'{"conversation": "c1", "txet": "hi"}': "Did you mean 'text'",
        b'{"conversation": "c1", "text": ""}': "empty",
        b'{"conversation": "c1", "text": 4}': "must be text",
        b'{"conversation": "c1", "text": "\\ud800"}': "binary",
        b'{"conversation": "c1", "event": "used"}': "not waiting",
        b'{"conversation": "c2", "event": "used"}': "no conversation",
    }
    replies, _ = chat(message("book a table"), *bad, message("4"))
    for cause, reply in zip(bad.values(), replies[1:-1], strict=True):
        assert cause in reply["error"]
    assert replies[-1]["slots"] == {"party_size": 4}


def test_what_a_tool_prints_stays_off_standard_output(tmp_path):
    states = "{A: {call: ring, on: {ok: B}}, B: {end: rung}}"
    flows = f"flows: {{f: {{examples: [ring the bell], states: {states}}}}}"
    folder = write_agent(
        tmp_path / "a", f"name: a\n{flows}", "print('loaded')\ndef ring(): print('ding')"
    )
    (reply,), errors = chat(message("ring the bell"), arguments=[folder])
    assert reply["steps"][0]["status"] == "ok"
    assert errors.split() == ["loaded", "ding"]


def test_an_unreachable_model_is_named_and_the_turn_goes_on(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("HANDRAIL_MODEL", "openai:any")
        (reply,), errors = chat(message("book a table for 4"))
    assert reply["slots"] == {"party_size": 4}
    assert "ConnectionError. This turn uses embedded mode." in errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["chat", "nowhere"], "no folder"), (["chat", "--now", "soon"], "2026-03-01T19:30")],
)
def test_bad_arguments_get_one_line(arguments, cause):
    done = handrail(*arguments)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr


def test_help_does_not_load_the_engine():
    program = (
        "import sys, handrail.cli; print({'langgraph', 'chromadb', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"set()"


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_person_at_a_terminal_edits_quits_and_resumes():
    import pexpect

    def start():
        command = ["-m", "handrail", "chat", *NOW]
        return pexpect.spawn(sys.executable, command, cwd=ROOT, encoding="utf-8", timeout=120)

    terminal = start()
    for hint in ("HANDRAIL_MODEL", "Try:", "you> "):
        terminal.expect_exact(hint)
    terminal.sendline("table for 4\x01book a ")
    terminal.expect_exact("Which day")
    terminal.expect_exact("reservation.IDLE")
    terminal.expect_exact("you> ")
    terminal.sendeof()
    terminal.expect_exact("--conversation")
    terminal = start()
    terminal.expect_exact("you> ")
    terminal.sendline("/resume")
    terminal.expect_exact("Which day")
    terminal.sendline("Friday")
    terminal.expect_exact("At what time?")
    terminal.close()
