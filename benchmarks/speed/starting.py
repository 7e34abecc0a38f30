"""How long the command takes to start, against importing the two libraries that it stands on."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

_HANDRAIL = [sys.executable, "-m", "handrail"]
_COMMANDS = {
    "imports": [sys.executable, "-c", "import langgraph.graph, chromadb; print(flush=True)"],
    "--help": [*_HANDRAIL, "--help"],
    "chat": [*_HANDRAIL, "chat", "--json"],
}


def _first_line(command: list[str], conversation: str) -> float:
    request = json.dumps({"conversation": conversation, "text": "I'd like to book a table"})
    pipe, started = subprocess.PIPE, time.perf_counter()
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin and process.stdout
        print(request, file=process.stdin, flush=True)
        line, taken = process.stdout.readline(), time.perf_counter() - started
        process.communicate()
    if process.returncode or not line or "error" in line:
        raise SystemExit(f"{command} failed: {line}")
    return taken


def start(_: Path, __: int) -> dict[str, Any]:
    """The first round indexes the manuals, and is left out."""
    rounds = [{k: _first_line(c, f"c{n}") for k, c in _COMMANDS.items()} for n in range(8)][1:]
    seconds = {name: statistics.median(each[name] for each in rounds) for name in _COMMANDS}
    return {"seconds": seconds, **{n: seconds[n] / seconds["imports"] for n in ("--help", "chat")}}
