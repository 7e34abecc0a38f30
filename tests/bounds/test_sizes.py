"""Expressions, files and tools that would take time, memory or threads without end."""

import re
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handrail import Agent, DefinitionError, tool
from handrail.slots.types.matching import Expression
from handrail.tools import overdue
from handrail.tools.execution import execute
from tests.support import talk, write_agent

CODES = """
name: codes
slots:
  code: {type: pattern, pattern: '%s', ask: "Which code?"}
flows:
  track:
    examples: [track a parcel]
    states:
      ASK: {collect: [code], next: DONE}
      DONE: {say: "Got {code}.", end: done}
"""


@pytest.mark.parametrize(
    "pattern",
    [r"([A-Z0-9]+-?)+\d", r"(A|AA|[A-Z])+\d", r"(?=(\w+)+\d)\w+", r"(A+)+\1\d", r"(\w*){1,30}\d"],
)
def test_a_near_miss_of_an_ambiguous_pattern_is_refused(tmp_path, pattern):
    with Agent.load(write_agent(tmp_path / "codes", CODES % pattern), store="memory") as agent:
        assert talk(agent, "track a parcel", "A" * 60).asking == "code"
        assert agent.send("c", "AAAA7").text.startswith("Got AAAA7.")


_ATOMS = st.sampled_from(["a", "b", "A", ".", "[ab]", "[^a]", r"\d", r"\b", "^", "$", "(?<!a)", ""])
_AROUND = [
    "(?:%s)*",
    "(?:%s)+",
    "(?:%s)?",
    "(?:%s)+?",
    "(?:%s){2,3}",
    "(?=%s)",
    "(?!%s)",
    "(?i:%s)",
]
_EXPRESSIONS = st.recursive(
    _ATOMS,
    lambda inner: (
        st.builds(str.__mod__, st.sampled_from([*_AROUND, "(?>%s)"]), inner)
        | st.builds(str.format, st.sampled_from(["{}{}", "(?:{}|{})"]), inner, inner)
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(_EXPRESSIONS, _EXPRESSIONS, st.sampled_from(["", r"\1", "(?(1)a|b)", "a*+b"]))
def test_it_matches_what_python_does(first, second, last):
    # The opening matches nothing here, and makes the expression one with many ways.
    pattern = f"(?:z+)*({first})?{second}{last}"
    ours, theirs = Expression(pattern), re.compile(pattern)
    for text in ["", "a", "b", "aa", "ab", "ba", "aA", "a1", "aab", "abab", "aaaa", "b1b"]:
        assert ours.fullmatch(text) == bool(theirs.fullmatch(text)), text


@pytest.mark.parametrize("use", ["*long", "{*long : 1}"])
def test_aliases_that_expand_too_far_are_refused(tmp_path, use):
    yaml = f"name: big\ndescription: &long {'word ' * 40_000}\nx: [{', '.join([use] * 50)}]"
    with pytest.raises(DefinitionError, match=r"Aliases .* 4,000,000 characters"):
        Agent.load(write_agent(tmp_path / "big", yaml))


@pytest.mark.parametrize(("rest", "most"), [(600, overdue.REST_FROM), (0, overdue.MOST)])
def test_hung_calls_are_capped_until_they_return(monkeypatch, rest, most):
    monkeypatch.setattr(overdue, "REST_SECONDS", rest)
    released, returned = threading.Event(), threading.Semaphore(0)

    @tool(timeout=0.001)
    def stuck():
        released.wait()

    add = overdue.add

    def watched(function, call):
        add(function, call)
        call.add_done_callback(lambda _: returned.release())

    monkeypatch.setattr(overdue, "add", watched)
    try:
        attempts = [execute(stuck, {}) for _ in range(300)]
        assert execute(tool(lambda: None), {}).outcome == "ok"
    finally:
        released.set()
    assert [each.outcome for each in attempts] == ["unknown"] * most + ["error"] * (300 - most)
    assert f"{most} earlier calls have not returned" in attempts[-1].error
    assert all(returned.acquire(timeout=30) for _ in range(most))
    assert execute(stuck, {}).outcome != "error"
