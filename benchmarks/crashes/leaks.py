"""Searches all that a process wrote or sent for the secrets that were typed to it."""

import json
import os
import re
import subprocess
import sys
import threading
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks.crashes import planting, search
from benchmarks.servers import Postgres

_TEXT = re.compile(rb"[ -~]{12,}")
_UNHELPFUL = {"array": [], "string": ""}


class Listener(ThreadingHTTPServer):
    """Stands in for a model's server and for LangSmith, and keeps each request's body."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.bodies: dict[str, list[bytes]] = defaultdict(list)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def think(self) -> dict[str, Any]:
        """The fields of the model's answer that are not to be empty."""
        return {}


class _Handler(BaseHTTPRequestHandler):
    server: Listener

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_model = self.path.endswith("/chat/completions")
        self.server.bodies["model requests" if is_model else "traces"].append(body)
        answer: dict[str, Any] = {}
        if is_model:
            thought = self.server.think()
            # With no command from the model, what the local parsers read stands.
            fields = json.loads(body)["response_format"]["json_schema"]["schema"]["properties"]
            empty = {name: _UNHELPFUL[each["type"]] for name, each in fields.items()}
            content = json.dumps(empty | thought)
            choice = {"index": 0, "message": {"role": "assistant", "content": content}}
            answer = {"id": "1", "model": "mock", "choices": [choice | {"finish_reason": "stop"}]}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_GET = do_PATCH = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """The bodies are the log."""


def _plant(folder: Path, model: str, stride: int, store: str) -> dict[str, list[bytes]]:
    home, snapshots = folder / "home", folder / "snapshots"
    snapshots.mkdir(parents=True)
    listener = Listener()
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("HANDRAIL_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_"))
    }
    settings = {
        "HANDRAIL_HOME": str(home),
        "HANDRAIL_STORE": store,
        "OPENAI_BASE_URL": listener.url,
        "OPENAI_API_KEY": "none",
        "LANGSMITH_ENDPOINT": listener.url,
        "LANGSMITH_API_KEY": "none",
        "LANGSMITH_TRACING": "true" if model else "false",
        "LANGSMITH_DISABLE_RUN_COMPRESSION": "true",
    }
    try:
        command = [sys.executable, "-m", planting.__name__, model, str(snapshots), str(stride)]
        done = subprocess.run(command, env=inherited | settings, capture_output=True, timeout=900)
    finally:
        listener.shutdown()
        listener.server_close()
    if done.returncode:
        raise SystemExit(done.stderr.decode()[-3000:])
    places = listener.bodies
    places["replies"], places["logs and standard error"] = [done.stdout], [done.stderr]
    places["write-ahead logs"] = [file.read_bytes() for file in snapshots.iterdir()]
    for file in filter(Path.is_file, home.rglob("*")):
        in_memory = file.is_relative_to(home / "memory")
        places["long-term memory" if in_memory else "home folder"].append(file.read_bytes())
    return places


def _written(postgres: Postgres) -> list[bytes]:
    """The text in its files that a new cluster lacks, since catalogues hold all kinds of digits."""
    postgres.run("CHECKPOINT")
    with Postgres() as empty:
        stock = {text for data in empty.files() for text in _TEXT.findall(data)}
    return list({text for data in postgres.files() for text in _TEXT.findall(data)} - stock)


def campaign(
    folder: Path, models: list[str], stride: int = 1, postgres: Postgres | None = None
) -> dict[str, Any]:
    """Runs every `stride`th script with each model. An empty name is embedded mode."""
    places: dict[str, list[bytes]] = defaultdict(list)
    for number, model in enumerate(models):
        store = postgres.fresh() if postgres else ""
        for place, parts in _plant(folder / str(number), model, stride, store).items():
            places[place] += parts
    if postgres:
        places["PostgreSQL"] = _written(postgres)
    lines = [json.loads(line) for line in b"".join(places["replies"]).splitlines()]
    scripts = [line for line in lines if "script" in line]
    leaks = [
        f"{place}: {found!r}"
        for place, parts in places.items()
        for secret in planting.SECRETS
        for found in search.occurrences(secret, b"\n".join(parts))
    ]
    watched = ["PostgreSQL"] if postgres else ["home folder", "write-ahead logs"]
    watched += ["long-term memory"]
    watched += ["model requests", "traces"] if any(models) else []
    blind = [p for p in watched if not search.occurrences(planting.CANARY, b"".join(places[p]))]
    astray = [script["script"] for script in scripts if not script["went_as_planned"]]
    faults = Counter(
        {"leaks": len(leaks), "places without the canary": len(blind), "astray": len(astray)}
    )
    return {
        "conversations": len(scripts),
        "messages": len(lines) - len(scripts),
        "model requests": len(places["model requests"]),
        "bytes searched": {place: sum(map(len, parts)) for place, parts in places.items()},
        "examples": [*leaks[:20], *blind, *astray],
        "faults": dict(faults),
    }
