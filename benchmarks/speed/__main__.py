"""Measures what a turn and a start cost, and prints the figures as JSON."""

import argparse
import json
import os
import tempfile
from pathlib import Path

from benchmarks.speed import prompts, starting, turns

MEASURES = {
    measure.__name__: measure
    for measure in (turns.frameworks, turns.length, turns.scale, prompts.model, starting.start)
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--bookings", type=int, default=200)
    options = parser.parse_args()
    for name in options.only:
        with tempfile.TemporaryDirectory(prefix="handrail-speed-") as scratch:
            os.environ["HANDRAIL_HOME"] = scratch
            figures = json.dumps({name: MEASURES[name](Path(scratch), options.bookings)})
        print(json.dumps(json.loads(figures, parse_float=lambda x: round(float(x), 2))), flush=True)


if __name__ == "__main__":
    main()
