"""Runs the campaigns and prints what they found as JSON. Exits with 1 on any fault."""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from benchmarks.crashes import kills, leaks, races
from benchmarks.servers import Postgres


def _secrets(folder: Path, on_postgres: bool) -> dict[str, Any]:
    with Postgres() if on_postgres else nullcontext() as postgres:
        return leaks.campaign(folder, ["", "openai:mock"], postgres=postgres)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crashes", description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--races", type=int, default=500)
    parser.add_argument("--secrets", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--control",
        action="store_true",
        help="must fail: unsafe writes are declared idempotent, and racers share no store",
    )
    parser.add_argument("--postgres", action="store_true", help="plant the secrets there")
    options = parser.parse_args()
    # The search comes last, because its server's threads must not exist when workers are forked.
    campaigns: dict[str, Callable[[Path], dict[str, Any]]] = {
        "kills": lambda at: kills.campaign(at, options.kills, options.seed, options.control),
        "races": lambda at: races.campaign(at, options.races, options.seed, options.control),
        "secrets": lambda at: _secrets(at, options.postgres),
    }
    results = {}
    with tempfile.TemporaryDirectory(prefix="handrail-crashes-") as scratch:
        os.environ["HANDRAIL_HOME"] = scratch
        for name, campaign in campaigns.items():
            if getattr(options, name):
                started = time.monotonic()
                results[name] = campaign(Path(scratch, name))
                results[name]["seconds"] = round(time.monotonic() - started)
    print(json.dumps(results, indent=2))
    return int(any(any(result["faults"].values()) for result in results.values()))


if __name__ == "__main__":
    raise SystemExit(main())
