"""Lets pytest collect each `scenarios/*.yaml` that stands beside an agent.yaml."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    folder = file_path.parent
    is_scenario = file_path.suffix in (".yaml", ".yml") and folder.name == "scenarios"
    if is_scenario and (folder.parent / "agent.yaml").is_file():
        return _ScenarioFile.from_parent(parent, path=file_path)
    return None


class _ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield _Scenario.from_parent(self, name=self.path.stem)


class _Scenario(pytest.Item):
    def runtest(self) -> None:
        # Here, because pytest imports this module in every project that has Handrail installed.
        from handrail.errors import HandrailError
        from handrail.testing import scenario
        from handrail.testing.bench import Bench

        try:
            with Bench(self.path.parent.parent) as bench:
                failure = scenario.run(bench, *scenario.load(self.path, bench.blueprint))
        except HandrailError as error:
            failure = str(error)
        if failure:
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name
