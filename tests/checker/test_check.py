import json
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from benchmarks.checker import shapes
from benchmarks.checker.mutants import unsafe_mutants
from handrail.checker.check import Checker
from handrail.cli import progress
from handrail.definition import loader
from tests.machine.play import BUY, SLOTS, TOOLS, blueprint_of
from tests.support import ROOT, SAMPLES, handrail, write_agent


def check(flows, **options):
    return Checker(blueprint_of(flows), **options).check()


def errors(report):
    return {finding.problem.code for finding in report.findings if finding.severity == "error"}


def said(report, who="customer"):
    (finding,) = [finding for finding in report.findings if finding.problem.code == "rule"]
    return [text for speaker, text in finding.conversation if speaker == who]


def flow(states, rules="[]"):
    states = f"{{{states}, END: {{end: done}}}}"
    return f"flows: {{f: {{examples: [go], rules: {rules}, states: {states}}}}}"


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_is_proved_with_no_finding(name):
    report = Checker(loader.load(name)).check()
    assert set(report.rules.values()) == {"proved"}
    assert [finding.problem for finding in report.findings] == []


@pytest.mark.parametrize("name", ["reservation", "order", "lead"])
def test_unsafe_mutants_are_caught(name):
    blueprint = loader.load(name)
    if name == "reservation":
        # Searching its other flows again for each mutant takes minutes.
        alone = {"flows": {name: blueprint.definition.flows[name]}, "rules": []}
        definition = blueprint.definition.model_copy(update=alone)
        blueprint = replace(blueprint, definition=definition, _covered={}, _askable={})
    mutants = dict(unsafe_mutants(blueprint))
    assert len(mutants) >= 4
    for mutant in list(mutants.values())[::2]:
        report = Checker(mutant).check()
        assert any(finding.conversation for finding in report.findings)
        assert set(report.rules.values()) != {"proved"}


def test_a_skipped_check_gets_the_shortest_conversation():
    report = check(BUY.replace("bad: AGAIN", "bad: CONFIRM"))
    assert len(said(report)) == 3
    assert said(report, "tool") == ["look → bad"]
    assert said(report, "FAULT") == ["buy.PAY is due, and buy.LOOK.ok does not hold."]


@pytest.mark.parametrize(
    ("edit", "replacement", "telltale"),
    [
        ("yes: PAY, no: STOP", "yes: PAY, no: STOP, cancel: PAY", "cancel"),
        ("yes: PAY, no: STOP", "yes: PAY, no: STOP, unable: PAY", "???"),
        ("bad: AGAIN", "bad: AGAIN, error: CONFIRM", "look → error"),
        ("declined: STOP", "declined: STOP, unknown: PAY", "pay → unknown"),
        ("times: 2, then: STOP", "times: 2, then: CONFIRM", "—limit→"),
    ],
)
def test_side_doors_are_found(edit, replacement, telltale):
    flows = (
        BUY.replace(edit, replacement)
        .replace("Buy {a}?", "Buy?")
        .replace("clear: [a]", "clear: [b]")
    )
    report = check(flows)
    (finding,) = [finding for finding in report.findings if finding.problem.code == "rule"]
    assert any(telltale in text for _, text in finding.conversation)


def test_a_timeout_is_explored():
    states = """A: {collect: [a], next: W}, W: {wait: 1h, on: {approved: S, timeout: S}},
      S: {call: ship, on: {ok: END}}"""
    assert said(check(flow(states, "[{before: S, require: [W.approved]}]")), "event") == ["timeout"]


def test_a_fault_that_needs_an_earlier_run_is_found():
    report = check("""
flows:
  terms:
    keep: [agreed]
    states:
      ASK: {confirm: "Agree?", on: {yes: OK, no: NO}}
      OK: {end: agreed}
      NO: {end: refused}
  f:
    examples: [go]
    states:
      TERMS: {run: terms, on: {agreed: SHIP, refused: END}}
      SHIP: {say: Shipping., next: END}
      END: {end: done}
    rules: [{before: SHIP, require: [terms.ASK.yes]}]
""")
    assert said(report) == ["go", "yes", "go"]


def test_two_branches_on_one_value_agree():
    states = """A: {collect: [a, c], next: B1}, B1: {branch: c, on: {x: LOOK, y: B2}},
      LOOK: {call: look, on: {ok: B2, bad: END}}, B2: {branch: c, on: {x: SHIP, y: END}},
      SHIP: {call: ship, on: {ok: END}}"""
    assert check(flow(states, "[{before: SHIP, require: [LOOK.ok]}]")).exit_code == 0


def test_a_value_that_is_given_early_is_tried():
    states = """A: {collect: [a], next: C}, C: {confirm: "Sure?", on: {yes: SET, no: B}},
      B: {collect: [b], next: END}, SET: {set: {b: 7}, next: PAY},
      PAY: {call: pay, on: {ok: END, declined: END}}"""
    assert "the b is" in " ".join(said(check(flow(states, "[{before: PAY, require: [C.yes]}]"))))


@pytest.mark.parametrize(
    ("code", "states"),
    [
        ("unreachable", "A: {next: END}, B: {next: END}"),
        (
            "no-end",
            "A: {confirm: Sure, on: {yes: END, no: B}}, B: {confirm: Again, on: {yes: B, no: B}}",
        ),
        ("no-pause", "A: {collect: [a], next: B}, B: {call: look, on: {ok: END, bad: A}}"),
        ("unhandled-outcome", "A: {collect: [a], call: look, on: {ok: END}}"),
        ("unhandled-outcome", "A: {collect: [c], next: B}, B: {branch: c, on: {x: END}}"),
        ("unhandled-outcome", "A: {wait: 1h, on: {done: END}}"),
        ("read-before-set", "A: {say: '{a}', next: B}, B: {collect: [a], next: END}"),
        ("read-before-set", "A: {say: '{look.price}', next: END}"),
        ("read-before-set", "A: {call: look, on: {ok: END, bad: END}}"),
        ("bad-value", "A: {set: {a: many}, next: END}"),
        ("empty-scope", "A: {knowledge: [fees.md], next: END}"),
        (
            "secret-outlives-turn",
            "A: {collect: [pin], next: B}, B: {collect: [a], call: auth, on: {ok: END, bad: END}}",
        ),
    ],
)
def test_each_fault_is_found_and_nothing_else(code, states):
    assert errors(check(flow(states))) == {code}


def test_a_loop_with_a_limit_is_no_fault():
    states = """A: {collect: [a], next: B},
      B: {call: look, limit: {times: 50, then: END}, on: {ok: END, bad: A}}"""
    assert check(flow(states)).findings == []


def test_an_unguarded_write_is_only_a_warning():
    report = check(BUY.replace("Buy {a}?", "Buy {a} and {b}?"))
    assert [(f.problem.code, f.severity) for f in report.findings] == [
        ("unguarded-write", "warning")
    ]
    assert report.exit_code == 0


def test_forks_that_join_again_do_not_double_the_search():
    forks = [
        f"F{n}: {{call: look, on: {{ok: F{n + 1}, bad: S{n}}}}}, S{n}: {{say: Hm, next: F{n + 1}}}"
        for n in range(30)
    ]
    states = ", ".join(["A: {collect: [a], next: F0}", *forks, "F30: {collect: [b], next: END}"])
    assert check(flow(states), max_moves=20_000).complete


@pytest.mark.parametrize("defaults", [False, True])
def test_optional_slots_do_not_double_the_search(defaults):
    report = Checker(shapes.optional(20, defaults, verified=True), max_moves=4_000).check()
    assert list(report.rules.values()) == ["proved"]


@pytest.mark.parametrize("way", shapes.WAYS)
def test_branches_that_join_again_do_not_double_the_search(way):
    report = Checker(shapes.branching(10, way), max_moves=8_000).check()
    assert list(report.rules.values()) == ["proved"]


def test_a_handled_cancel_does_not_double_the_search():
    slots = {f"s{n}": {"type": "text", "optional": True} for n in range(20)}
    states = {"ASK": {"collect": list(slots), "next": "CHECK", "on": {"cancel": "STOP"}}}
    assert Checker(shapes.agent(slots, states, [], False), max_moves=2_000).check().complete


def test_long_work_shows_progress_on_standard_error_only(monkeypatch, capsys):
    with progress.shown(lambda: "Quick"):
        pass
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.001)
    told = threading.Event()
    with progress.shown(lambda: told.set() or "Searching"):
        assert told.wait(60)
    output, error = capsys.readouterr()
    assert (output, error.split()[0]) == ("", "Searching")


def test_the_command_gives_file_line_and_exit_code(tmp_path):
    text = SLOTS + BUY.replace("bad: AGAIN", "bad: CONFIRM")
    folder = write_agent(tmp_path / "agent", text, TOOLS)
    line = (
        text.lstrip("\n")
        .splitlines()
        .index("      - {before: PAY, require: [LOOK.ok, CONFIRM.yes]}")
    )
    done = handrail("check", folder)
    assert done.returncode == 1
    assert f"agent.yaml:{line + 1}: error: The rule" in done.stdout
    report = json.loads(handrail("check", folder, "--json").stdout)
    assert (report["ok"], report["rules"][0]["verdict"]) == (False, "violated")
    assert report["findings"][-1]["conversation"][0] == {"speaker": "customer", "text": "buy"}


def test_a_search_that_is_cut_short_proves_nothing():
    done = handrail("check", "bank", "--max-moves", 200)
    assert done.returncode == 2
    assert "proved" not in done.stdout


def test_a_definition_error_is_a_finding(tmp_path):
    folder = write_agent(
        tmp_path, "name: x\nflows: {f: {states: {A: {run: f, on: {done: B}}, B: {end: done}}}}"
    )
    done = handrail("check", folder, "--json")
    (finding,) = json.loads(done.stdout)["findings"]
    assert (done.returncode, finding["code"], finding["line"]) == (1, "recursive-run", 2)


def test_checking_loads_no_model_and_writes_nothing(home):
    program = (
        "import sys; from handrail.checker.check import Checker; "
        "from handrail.definition.loader import load; Checker(load('order')).check(); "
        "print({'onnxruntime', 'chromadb', 'langgraph', 'huggingface_hub'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert output.strip() == "set()"
    assert not home.exists()
