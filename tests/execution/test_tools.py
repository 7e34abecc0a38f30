"""Python and LangChain tools: outcomes, failures, retries and fallbacks."""

import asyncio
import errno
import functools
import smtplib
import subprocess
import sys
import threading
from typing import Literal

import httpx
import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import ToolException
from langchain_core.tools import tool as langchain_tool
from mcp import MCPError
from pydantic import BaseModel, computed_field

from handrail import Outcome, tool
from tests.execution.parts import build, call, calling, entries
from tests.support import ScriptedModel, commands, talk


def run(function, outcomes=("ok",), extra=""):
    name = getattr(function, "name", None) or function.__name__
    with build(calling(name, outcomes, extra), function, store="memory") as agent:
        return call(agent)


def plain(amount: int) -> Outcome[Literal["many", "few"]]:
    return Outcome("many" if amount > 2 else "few", twice=amount * 2)


async def awaited(amount: int) -> Outcome[Literal["many", "few"]]:
    await asyncio.sleep(0)
    return plain(amount)


@functools.wraps(awaited)
def decorated(**arguments):
    return awaited(**arguments)


@pytest.mark.parametrize("function", [plain, awaited, decorated])
def test_a_function_gives_its_outcome_and_fields(function):
    reply = run(function, ("many", "few"))
    assert (reply.text, reply.steps[0].output) == ("many", {"twice": 6})


@pytest.mark.parametrize("is_async", [False, True])
def test_a_langchain_tools_field_is_mapped_to_an_outcome(is_async):
    def count(amount: int) -> dict:
        """Counts."""
        return {"size": "many", "twice": amount * 2}

    async def acount(amount: int) -> dict:
        """Counts."""
        return count(amount)

    declared = "tools: {count: {outcomes: [many, few], outcome_field: size}}"
    reply = run(langchain_tool("count")(acount if is_async else count), ("many", "few"), declared)
    assert (reply.text, reply.steps[0].output["twice"]) == ("many", 6)


def test_a_langchain_tool_that_handles_its_error_has_still_failed():
    @langchain_tool
    def count(amount: int) -> str:
        """Counts."""
        raise ToolException("no stock")

    count.handle_tool_error = True
    assert run(count).text == "error"


@pytest.mark.parametrize(
    ("form", "result", "ending"),
    [
        ("content_and_artifact", ({"id": 1}, b"receipt"), "ok"),
        ("content_and_artifact", "paid", "unknown"),
        ("content", ToolMessage("it broke", tool_call_id="1", status="error"), "unknown"),
    ],
)
def test_a_langchain_tool_that_ran_to_its_end_has_not_certainly_failed(form, result, ending):
    @langchain_tool(response_format=form)
    def count(amount: int):
        """Counts."""
        return result

    (step,) = run(count).steps
    assert (step.status, step.output) == (ending, {"id": 1} if ending == "ok" else {})


@pytest.mark.parametrize("make", [tool, langchain_tool])
def test_a_write_whose_result_cannot_be_read_is_unknown(make):
    class Receipt(BaseModel):
        @computed_field
        def total(self) -> int:
            raise ValueError("no lines")

    def write():
        """Writes."""
        return Receipt()

    assert run(make(write)).text == "unknown"


@pytest.mark.parametrize(("read_only", "ending"), [(False, "unknown"), (True, "error")])
def test_a_result_over_the_limit_is_dropped(read_only, ending):
    @tool(read_only=read_only)
    def dump():
        return {"text": "x" * 1_000_000}

    (step,) = run(dump).steps
    assert (step.status, step.output) == (ending, {})
    assert "1,000,000 characters" in step.details["error"]


def carrying(**attributes):
    error = RuntimeError("the payment failed")
    vars(error).update(attributes)
    return error


def relabelled():
    error = RuntimeError("the payment failed")
    error.__cause__, error.__context__ = ValueError(), TimeoutError()
    return error


def wrapped():
    error = RuntimeError("the payment failed")
    error.__cause__ = httpx.ReadTimeout("slow")
    return error


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    ("error", "ending"),
    [
        (ValueError("no"), "error"),
        (SystemExit(3), "error"),
        (TimeoutError(), "unknown"),
        (ConnectionResetError(), "unknown"),
        (httpx.RemoteProtocolError("cut"), "unknown"),
        (wrapped(), "unknown"),
        (ExceptionGroup("tasks", [ValueError(), BrokenPipeError()]), "unknown"),
        (asyncio.CancelledError(), "unknown"),
        (relabelled(), "unknown"),
        (carrying(http_status=402), "error"),
        (carrying(http_status=500), "unknown"),
        (carrying(response={"ResponseMetadata": {"HTTPStatusCode": 503}}), "unknown"),
        (OSError(errno.EHOSTUNREACH, "no route"), "unknown"),
        (smtplib.SMTPServerDisconnected(), "unknown"),
        (subprocess.CalledProcessError(1, "pay"), "error"),
        (subprocess.CalledProcessError(-9, "pay"), "unknown"),
        (MCPError(-32600, "server answered a request with 202 Accepted"), "unknown"),
    ],
)
def test_a_write_that_raises_runs_once_and_is_unknown_if_contact_was_lost(error, ending, is_async):
    calls = []

    def write():
        calls.append(1)
        raise error

    async def awrite():
        write()

    assert (run(awrite if is_async else write).text, calls) == (ending, [1])


def test_async_tools_still_run_after_one_has_exited():
    async def leave():
        sys.exit("bye")

    assert run(leave).steps[0].details["error"] == "SystemExit: bye"
    assert run(awaited, ("many", "few")).text == "many"


def test_an_undeclared_outcome_of_a_write_is_unknown():
    def write() -> Literal["ok"]:
        return "fine"

    reply = run(write)
    assert reply.text == "unknown"
    assert "'fine'" in reply.steps[0].details["error"]


@pytest.mark.parametrize(
    ("options", "ending", "retries"),
    [({}, "unknown", 0), ({"idempotent": True}, "unknown", 1), ({"read_only": True}, "error", 1)],
)
def test_a_tool_that_hangs_is_retried_only_where_that_is_safe(options, ending, retries):
    release = threading.Event()

    @tool(timeout=0.05, retries=1, **options)
    def hang():
        release.wait()

    reply = run(hang)
    release.set()
    assert (reply.text, reply.steps[0].details["retries"]) == (ending, retries)


def test_retries_keep_the_key():
    keys = []

    @tool(idempotent=True)
    def flaky(idempotency_key):
        keys.append(idempotency_key)
        if len(keys) < 3:
            raise ConnectionError

    reply = run(flaky)
    assert (reply.text, keys) == ("ok", [reply.steps[0].details["key"]] * 3)


def test_a_certain_failure_does_not_clear_an_earlier_doubt():
    errors = [TimeoutError(), ValueError()]

    @tool(idempotent=True, retries=1)
    def flaky():
        raise errors.pop(0)

    assert run(flaky).text == "unknown"


@pytest.mark.parametrize(
    ("error", "ending", "ran"),
    [(ValueError(), "ok", ["main", "spare"]), (TimeoutError(), "unknown", ["main"])],
)
def test_a_fallback_runs_only_after_a_certain_failure(error, ending, ran):
    def spare(amount):
        return {"amount": amount}

    @tool(fallback=spare)
    def main():
        raise error

    reply = run(main)
    assert (reply.text, [step.tool for step in reply.steps]) == (ending, ran)
    assert [step.details["fallback_for"] for step in reply.steps[1:]] == ["main"] * len(ran[1:])


def test_a_result_that_is_not_json_is_still_recorded():
    def write():
        return {"thing": object(), "bytes": b"\xff", "nan": float("nan"), "text": "\ud800"}

    reply = run(write)
    assert (reply.text, len(reply.steps[0].output)) == ("ok", 4)


def test_asend_leaves_the_callers_loop_free():
    started, release = threading.Event(), threading.Event()

    def slow():
        started.set()
        assert release.wait(30)

    async def converse(agent):
        await agent.asend("c", "pay a bill")
        turn = asyncio.create_task(agent.asend("c", "3"))
        await asyncio.to_thread(started.wait)
        release.set()
        return await turn

    with build(calling("slow"), slow) as agent:
        assert asyncio.run(converse(agent)).text == "ok"


def test_callbacks_never_see_a_secret():
    heard, given = [], []

    class Listener(BaseCallbackHandler):
        def hear(self, *arguments, **named):
            heard.append(repr((arguments, named)))

        on_chain_start = on_chain_end = on_tool_start = on_tool_end = hear

    @langchain_tool
    def unlock(pin: str) -> str:
        """Unlocks."""
        given.append(pin)
        return f"opened with {pin}"

    unlock.callbacks = [Listener()]
    secret = "pin: {type: pattern, pattern: '\\d{7}', secret: true,"
    yaml = calling("unlock").replace("amount: {type: integer,", secret).replace("amount", "pin")
    with build(yaml, unlock) as agent:
        host = RunnableLambda(lambda _: call(agent, 7391582).text)
        assert host.invoke("", {"callbacks": [Listener()]}) == "ok"
    assert given == ["7391582"]
    assert "opened with" in "".join(heard)
    assert "7391582" not in "".join(heard)


def test_an_open_states_loop_is_bounded_and_sees_its_goal_and_earlier_results():
    def reader(number):
        def read():
            return {"found": f"fact-{number}"}

        read.__name__ = f"read{number}"
        return tool(read_only=True)(read)

    yaml = """
    name: desk
    flows:
      help:
        examples: [explain my bill]
        states:
          TALK: {open: Clear up the bill., tools: [read0, read1, read2, read3, read4, read5]}
    """
    moves = [{"answer": "", "excerpts": [], "exit": "", "tool": f"read{n}"} for n in range(6)]
    model = ScriptedModel(outputs=[commands(["start", "help"]), *moves])
    with build(yaml, *map(reader, range(6)), model=model) as agent:
        reply = talk(agent, "explain my bill")
        assert [step.tool for step in reply.steps] == ["read0", "read1", "read2", "read3"]
        assert "'read4'" in entries(agent, "decision")[-1].details["reason"]
    assert all(text in model.prompts[-1] for text in ("Clear up the bill.", "fact-0", "fact-3"))
