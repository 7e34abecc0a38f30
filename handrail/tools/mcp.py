"""Calls tools on an MCP server, and tells a failure from a call whose fate is unknown."""

import asyncio
import atexit
import contextlib
import logging
import os
import re
import sys
from collections.abc import Callable, Coroutine, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from handrail.tools import background, mcp_http
from handrail.tools.failures import InDoubtError, NotRunError, RefusedError

if TYPE_CHECKING:
    from mcp import Client

_VARIABLE = re.compile(r"\$\{(\w+)\}")
START_SECONDS = 15.0
"""A server has this long to start, or its tool's timeout if that is longer."""
_PING_SECONDS = 5.0
_GOODBYE_SECONDS = 3.0
_CLOSE_SECONDS = 30.0
_ours = ContextVar("ours", default=False)
# JSON-RPC's "no such method" and "invalid parameters". Its "invalid request" proves nothing: the
# SDK makes that up for a reply that it cannot use, and for a question that the tool asks midway.
_REJECTED = (-32601, -32602)
# HTTP statuses that turn a request away at the door. A 404 is also how a session expires.
_TRY_AGAIN = (404, 429)
_TURNED_AWAY = (401, 403, 405, 406, 407, 411, 413, 414, 415, 431, *_TRY_AGAIN)


def _expand(text: str) -> str:
    return _VARIABLE.sub(lambda match: os.environ.get(match[1], ""), text)


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__


def _is_not_ours(_: logging.LogRecord) -> bool:
    return not _ours.get()


def _silence_sdk() -> None:
    """The SDK logs whole messages, and those may hold secrets. Its other users keep their logs."""
    _ours.set(True)
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] == "mcp" or name == "client":
            logging.getLogger(name).addFilter(_is_not_ours)


class _Connection:
    """The SDK's client must be opened and closed by one task, so a task holds it."""

    def __init__(self) -> None:
        import anyio

        self.client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self.closing = asyncio.Event()
        # Unlike `Task.cancel`, a scope lets the SDK stop its child process on the way out.
        self.scope = anyio.CancelScope()
        self.retired = False
        self.calls = 0
        self.required: dict[str, list[str]] = {}
        """The required parameters of each tool that the server lists."""

    async def list_tools(self, client: "Client") -> None:
        tools = (await client.list_tools()).tools
        self.required = {tool.name: tool.input_schema.get("required") or [] for tool in tools}

    def could_not_run(self, tool: str, arguments: Mapping[str, Any], complaint: str) -> bool:
        """Servers report a call that cannot start as they do a tool that failed halfway."""
        if tool not in self.required:
            return bool(re.search(rf"(?i)unknown tool|tool \W?{re.escape(tool)}\W? not", complaint))
        return any(name not in arguments and name in complaint for name in self.required[tool])

    def retire(self) -> None:
        """It takes no new call, and closes once other conversations' calls have ended."""
        self.retired = True
        if not self.calls:
            self.close()

    def close(self) -> None:
        if not self.closing.is_set():
            self.retired = True
            self.closing.set()
            grace = _GOODBYE_SECONDS if self.client.done() else 0
            self.scope.deadline = asyncio.get_running_loop().time() + grace


@dataclass(eq=False)
class McpServer:
    name: str
    folder: Path
    command: Sequence[str] | None
    env: Mapping[str, str]
    url: str | None
    headers: Mapping[str, str]
    _connection: _Connection | None = None
    _holders: dict[asyncio.Task[None], _Connection] = field(default_factory=dict)
    _process: int = field(default_factory=os.getpid)

    def function(self, tool: str) -> Callable[..., Coroutine[Any, Any, Any]]:
        async def call(**arguments: Any) -> Any:
            return await self._call(tool, to_jsonable_python(arguments))

        return call

    async def _call(self, tool: str, arguments: dict[str, Any]) -> Any:
        _ours.set(True)
        statuses: list[int] = []
        mcp_http.statuses.set(statuses)
        connection = self._connection
        if connection is None or connection.retired or not connection.client.done():
            raise NotRunError(f"MCP server {self.name!r} was lost before the call.")
        connection.calls += 1
        try:
            result = await connection.client.result().call_tool(tool, arguments)
        except asyncio.CancelledError:
            # It timed out. A hung server is of no use to the next call either.
            connection.retired = True
            raise
        except Exception as error:
            if refusal := self._refusal(error, statuses):
                raise refusal from None
            connection.retired = True
            cause = f"HTTP {statuses[-1]}: {_cause(error)}" if statuses else _cause(error)
            raise InDoubtError(f"MCP server {self.name!r} gave no result: {cause}") from None
        finally:
            connection.calls -= 1
            if connection.retired:
                connection.retire()
        text = "\n".join(block.text for block in result.content if block.type == "text")
        if result.is_error:
            certain = connection.could_not_run(tool, arguments, text)
            raise RefusedError(text) if certain else InDoubtError(text)
        return text if result.structured_content is None else result.structured_content

    def _refusal(self, error: Exception, statuses: list[int]) -> RefusedError | None:
        from mcp import MCPError

        # After a second request, the tool may have run in the first.
        if not isinstance(error, MCPError) or (not self.command and len(statuses) != 1):
            return None
        status = None if self.command else statuses[0]
        if status in _TURNED_AWAY:
            kind = NotRunError if status in _TRY_AGAIN else RefusedError
            return kind(f"MCP server {self.name!r} refused the call: HTTP {status}: {error}")
        if error.code in _REJECTED and status in (None, 200, 400):
            return RefusedError(_cause(error))
        return None

    async def connect(self, seconds: float) -> None:
        """Leaves a live client. One that died or hung while idle is replaced."""
        import mcp.client.streamable_http  # noqa: F401 (its loggers must exist to be silenced)

        _silence_sdk()
        self._leave_to_parent()
        if (old := self._connection) and not old.retired and old.client.done():
            try:
                await asyncio.wait_for(old.list_tools(old.client.result()), _PING_SECONDS)
                return
            except Exception:
                old.retire()
        if self._connection is None or self._connection.retired:
            self._connection = _Connection()
            holder = asyncio.create_task(self._hold(self._connection))
            self._holders[holder] = self._connection
            holder.add_done_callback(self._holders.pop)
            atexit.unregister(self.close)
            atexit.register(self.close)
        connection, seconds = self._connection, max(seconds, START_SECONDS)
        if not (await asyncio.wait([connection.client], timeout=seconds))[0]:
            connection.retire()
            raise TimeoutError(f"MCP server {self.name!r} did not start in {seconds:g} s.")
        if error := connection.client.exception():
            raise NotRunError(f"MCP server {self.name!r} cannot be reached: {_cause(error)}")

    async def _hold(self, connection: _Connection) -> None:
        from mcp import Client

        failure: Exception = ConnectionError("it was closed while it started")
        try:
            with connection.scope:
                async with contextlib.AsyncExitStack() as stack:
                    transport = await self._transport(stack)
                    client = await stack.enter_async_context(Client(transport, cache=None))
                    await connection.list_tools(client)
                    connection.client.set_result(client)
                    await connection.closing.wait()
        except Exception as error:
            failure = error
        finally:
            connection.retired = True
            if not connection.client.done():
                connection.client.set_exception(failure)
                # Or asyncio would log it where nobody waits any more.
                connection.client.exception()

    async def _transport(self, stack: contextlib.AsyncExitStack) -> Any:
        if self.command:
            from mcp import StdioServerParameters, stdio_client

            program, *arguments = map(_expand, self.command)
            parameters = StdioServerParameters(
                command=sys.executable if program == "python" else program,
                args=arguments,
                env={name: value for name, text in self.env.items() if (value := _expand(text))},
                cwd=self.folder,
            )
            # A server's log may repeat its arguments, and those may be secrets.
            return stdio_client(parameters, stack.enter_context(Path(os.devnull).open("w")))
        from mcp.client.streamable_http import streamable_http_client

        headers = {name: _expand(value) for name, value in self.headers.items()}
        http = await stack.enter_async_context(mcp_http.client(headers))
        return streamable_http_client(_expand(self.url or ""), http_client=http)

    def _leave_to_parent(self) -> None:
        """A connection must not cross a fork."""
        if self._process != os.getpid():
            self._process, self._connection, self._holders = os.getpid(), None, {}

    def close(self) -> None:
        """Returns when every child process has ended."""
        atexit.unregister(self.close)
        self._leave_to_parent()
        if self._holders:
            background.on_loop(self._close()).result()

    async def _close(self) -> None:
        for connection in self._holders.values():
            connection.close()
        if self._holders:
            await asyncio.wait(self._holders, timeout=_CLOSE_SECONDS)
