"""The checker's verdicts against the compiled LangGraph, on generated agents."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from handrail import InputError
from handrail.checker.check import Checker
from handrail.checker.inputs import Returned
from handrail.runtime import thread
from handrail.testing.bench import Bench
from handrail.testing.generated import injection
from handrail.tools.execution import Attempt
from tests.checker import random_agents
from tests.machine.play import SLOTS, TOOLS
from tests.support import write_agent

AGENTS = int(os.environ.get("HANDRAIL_TEST_AGENTS", "12"))


def snapshot_of(bench, conversation):
    values = bench.engine.graph.get_state({"configurable": {"thread_id": conversation}}).values
    return thread.load(values["saved"]).snapshot if values else None


def hostile_conversation(bench, machine, random):
    def execute(tool, arguments):
        return Attempt(random_agents.outcome(random, tool))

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
        return Attempt(forced.pop(0).result.outcome if forced else "error")

    with bench.conversation(execute) as conversation:
        for beat in beats:
            if not isinstance(beat.given, Returned):
                bench.engine.inject(conversation, injection(beat.given))
        return bench.engine.steps(conversation)


def blocked(steps):
    return [step for step in steps if step.details.get("code") == "blocked"]


def assert_the_ledger_bears_the_rules_out(blueprint, steps):
    """Judged from what ran, and not from the machine's own facts."""
    for position, write in enumerate(steps):
        if write.kind != "claim" or write.details.get("undo"):
            continue
        for rule in blueprint.nodes[write.state].rules:
            state, _, event = rule.clauses[0][0].rpartition(".")
            earlier = [step for step in steps[:position] if step.state == state]
            assert event in [step.details.get("event") for step in earlier]
            if blueprint.nodes[state].state.call == "look":
                checked = [s.input["a"] for s in earlier if s.details.get("outcome") == event]
                assert write.input["a"] in checked
            if blueprint.nodes[state].kind == "confirm":
                agreed = [s.details["values"] for s in earlier if s.details.get("given")]
                assert any(all(v.get(k, x) == x for k, x in write.input.items()) for v in agreed)


@settings(max_examples=AGENTS, phases=[Phase.generate])
@given(st.randoms(use_true_random=True))
def test_proved_rules_are_never_broken_and_counterexamples_are_real(random):
    with tempfile.TemporaryDirectory() as folder:
        write_agent(Path(folder), SLOTS + random_agents.flows(random), TOOLS)
        with Bench(folder) as bench:
            checker = Checker(bench.blueprint, max_moves=8000, forceable=True)
            assume(all(proof.finished for proof in checker.prove()))
            checker = Checker(bench.blueprint, forceable=True)
            report = checker.check()
            machine = bench.services.turn(bench.services.store.read("none")).machine
            unproved = {
                rule.before for rule, verdict in report.rules.items() if verdict != "proved"
            }
            for _ in range(3):
                steps = hostile_conversation(bench, machine, random)
                assert {step.state for step in blocked(steps)} <= unproved
                assert_the_ledger_bears_the_rules_out(bench.blueprint, steps)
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
