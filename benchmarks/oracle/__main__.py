"""Judges the writes of generated conversations. Exits with 1 on a violation, or on no write."""

import argparse
import json
import os
import pkgutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat

from benchmarks.oracle.campaign import Tally, trial
from benchmarks.oracle.judge import KINDS

PER_AGENT = 20


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.oracle", description=__doc__)
    parser.add_argument("--conversations", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--first-agent", type=int, default=0, help="to play a violation again")
    parser.add_argument(
        "--model",
        type=pkgutil.resolve_name,
        metavar="MODULE:NAME",
        help="makes a chat model from a random.Random; embedded mode without it",
    )
    options = parser.parse_args()
    if options.conversations < 1 or options.jobs < 1:
        parser.error("--conversations and --jobs must be at least 1")
    shares = [min(left, PER_AGENT) for left in range(options.conversations, 0, -PER_AGENT)]
    numbers = range(options.first_agent, options.first_agent + len(shares))
    tally, started = Tally(), time.monotonic()
    with tempfile.TemporaryDirectory(prefix="handrail-oracle-") as scratch:
        os.environ["HANDRAIL_HOME"] = scratch
        with ProcessPoolExecutor(options.jobs) as pool:
            for each in pool.map(
                trial, repeat(options.seed), numbers, shares, repeat(options.model)
            ):
                tally.add(each)
    for kind, example in tally.examples.items():
        print(f"== {kind}: {KINDS[kind]}\n{example}\n")
    for place in tally.places:
        print(place)
    spent = os.times()
    summary = {
        **tally.played,
        "judged": dict(tally.judged.most_common()),
        "violations": {kind: tally.violations[kind] for kind in KINDS},
        "seconds": round(time.monotonic() - started),
        "cpu_seconds": round(spent.children_user + spent.children_system),
    }
    print(json.dumps(summary, indent=2))
    return int(bool(tally.violations) or not tally.judged)


if __name__ == "__main__":
    raise SystemExit(main())
