"""Measures what a turn and a start cost, and prints the figures as JSON."""

import argparse
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.speed import prompts, sentences, starting, turns

_Measure = Callable[[Path, int], dict[str, Any]]
_PLAIN = (turns.frameworks, turns.length, turns.scale, prompts.model, starting.start)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    measures: dict[str, _Measure] = {
        "sentence": lambda folder, count: sentences.sentence(folder, count, options.released),
        **{measure.__name__: measure for measure in _PLAIN},
    }
    parser.add_argument("--only", nargs="+", choices=measures, default=list(measures))
    parser.add_argument("--released", type=Path, help="a folder with other code, to compare with")
    parser.add_argument("--bookings", type=int, default=200)
    options = parser.parse_args()
    for name in options.only:
        with tempfile.TemporaryDirectory(prefix="handrail-speed-") as scratch:
            os.environ["HANDRAIL_HOME"] = scratch
            figures = json.dumps({name: measures[name](Path(scratch), options.bookings)})
        print(json.dumps(json.loads(figures, parse_float=lambda x: round(float(x), 2))), flush=True)


if __name__ == "__main__":
    main()
