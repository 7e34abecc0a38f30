"""On generated agents: the engine against the oracle, and the checker against the engine."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from benchmarks.oracle import agents
from benchmarks.oracle.backend import Backend
from benchmarks.oracle.campaign import Tally, trial
from handrail import InputError
from handrail.checker.check import Checker
from handrail.checker.inputs import Returned
from handrail.machine import Machine
from handrail.machine.snapshot import Result
from handrail.runtime import thread
from handrail.testing.bench import Bench
from handrail.testing.generated import injection
from handrail.tools.execution import Attempt
from tests.checker import random_agents

AGENTS = int(os.environ.get("HANDRAIL_TEST_AGENTS", "12"))


def snapshot_of(bench, conversation):
    values = bench.engine.graph.get_state({"configurable": {"thread_id": conversation}}).values
    return thread.load(values["saved"]).snapshot if values else None


def hostile_conversation(bench, machine, plan, random):
    backend = Backend(plan.signatures.values())
    backend.begin(random)
    tools = dict(zip(plan.signatures, backend.tools, strict=True))

    def execute(tool, arguments):
        outcome = tools[tool.name](**arguments)
        return Attempt(outcome.name, outcome.fields)

    with bench.conversation(execute) as conversation:
        for _ in range(30):
            snapshot = snapshot_of(bench, conversation) or machine.begin()
            with suppress(InputError):
                bench.engine.inject(
                    conversation, injection(random_agents.next_input(random, machine, snapshot))
                )
        return bench.engine.steps(conversation)


def replay(bench, beats):
    forced = [beat.given for beat in beats if isinstance(beat.given, Returned) and beat.given.tool]

    def execute(tool, arguments):
        result = forced.pop(0).result if forced else Result("error")
        return Attempt(result.outcome, result.fields)

    with bench.conversation(execute) as conversation:
        for beat in beats:
            if not isinstance(beat.given, Returned):
                bench.engine.inject(conversation, injection(beat.given))
        return bench.engine.steps(conversation)


def blocked(steps):
    return [step for step in steps if step.details.get("code") == "blocked"]


def test_what_is_written_was_checked_shown_and_agreed():
    tally = Tally()

    @settings(max_examples=2 * AGENTS, phases=[Phase.generate])
    @given(st.integers(min_value=0))
    def play(seed):
        result = trial(seed, 0, conversations=4)
        assert not result.violations, "\n\n".join(result.examples.values())
        tally.add(result)

    play()
    assert {"check", "kept check", "typed yes", "late yes", "user", "any"} <= set(tally.judged)


@settings(max_examples=AGENTS, phases=[Phase.generate])
@given(st.randoms(use_true_random=True))
def test_proved_rules_are_never_broken_and_counterexamples_are_real(random):
    with tempfile.TemporaryDirectory() as folder:
        plan = agents.generate(random, flows=2, steps=2)
        with Bench(random_agents.write(plan, Path(folder))) as bench:
            checker = Checker(bench.blueprint, max_moves=8000, forceable=True)
            assume(all(proof.finished for proof in checker.prove()))
            checker = Checker(bench.blueprint, forceable=True)
            report = checker.check()
            machine = Machine(bench.blueprint, checker.scene)
            unproved = {
                state
                for state, node in bench.blueprint.nodes.items()
                if any(report.rules[rule] != "proved" for rule in node.rules)
            }
            for _ in range(3):
                steps = hostile_conversation(bench, machine, plan, random)
                assert {step.state for step in blocked(steps)} <= unproved
            for finding in report.findings:
                if finding.problem.code == "rule" and finding.severity == "error":
                    steps = replay(bench, finding.beats)
                    stop = blocked(steps)[-1]
                    assert f"violated at {stop.state}" in finding.problem.message
                    assert not [
                        s
                        for s in steps[stop.number :]
                        if s.kind == "claim" and s.state == stop.state
                    ]
