"""How long the checker takes, and how many unsafe mutants it catches.

Arguments name the samples to mutate. Without any, all are, which takes hours.
"""

import sys
import time

from benchmarks.checker import large, shapes
from benchmarks.checker.mutants import unsafe_mutants
from handrail import settings
from handrail.checker.check import Checker, Report
from handrail.definition import loader


def _is_caught(report: Report) -> bool:
    shown = any(finding.conversation for finding in report.findings)
    return shown and set(report.rules.values()) != {"proved"}


def main() -> int:
    names = sorted(path.parent.name for path in settings.bundled("graphs").glob("*/agent.yaml"))
    bundled = {name: loader.load(name) for name in names}
    generated = loader.build(large.definition(), loader.named(large.TOOLS))
    for name, blueprint in {**bundled, "generated": generated, **dict(shapes.forms())}.items():
        checker, started = Checker(blueprint), time.process_time()
        report = checker.check()
        proved = list(report.rules.values()).count("proved")
        print(
            f"{name}: {len(blueprint.nodes)} states, {proved}/{len(report.rules)} rules proved, "
            f"{report.positions} positions, {checker.moves} moves, "
            f"{time.process_time() - started:.2f} s of CPU",
            flush=True,
        )
    missed = 0
    for name in sys.argv[1:] or names:
        blueprint = loader.load(name)
        reports = {label: Checker(mutant).check() for label, mutant in unsafe_mutants(blueprint)}
        escaped = [label for label, report in reports.items() if not _is_caught(report)]
        violated = sum("violated" in report.rules.values() for report in reports.values())
        print(
            f"{name}: {len(reports) - len(escaped)}/{len(reports)} unsafe mutants caught, "
            f"{violated} by a violated rule and the rest by a missing value on the way to it",
            *escaped,
            sep="\n  ",
            flush=True,
        )
        missed += len(escaped)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
