"""Puts `handrail serve` under load, and prints the figures as JSON. Exits with 1 on any fault."""

import argparse
import json
from pathlib import Path

from benchmarks.load import slow_model, workers


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("--conversations", type=int, default=1000)
    parser.add_argument("--at-once", type=int, default=50)
    parser.add_argument("--store", choices=["postgres", "redis"], default="postgres")
    parser.add_argument("--waiting", type=int, default=100, help="on a model that takes 2 s")
    parser.add_argument("--rounds", type=int, default=3, help="of such bursts")
    parser.add_argument("--released", type=Path, help="other code, to take the bursts too")
    options = parser.parse_args()
    results = {}
    if options.conversations:
        results["workers"] = workers.campaign(options.conversations, options.at_once, options.store)
    if options.waiting:
        results["slow model"] = slow_model.campaign(
            options.waiting, options.rounds, options.released
        )
    print(json.dumps(results, indent=2))
    return int(any(any(result["faults"].values()) for result in results.values()))


if __name__ == "__main__":
    raise SystemExit(main())
