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

from handrail.tools import background

if TYPE_CHECKING:
    from mcp import Client

_VARIABLE = re.compile(r"\$\{(\w+)\}")
START_SECONDS = 15.0
"""A server has this long to start, or its tool's timeout if that is longer."""
_PING_SECONDS = 5.0
_GOODBYE_SECONDS = 3.0
_CLOSE_SECONDS = 30.0
_ours = ContextVar("ours", default=False)
# JSON-RPC: the request was invalid, or named no method, or had invalid parameters.
_REJECTED = (-32600, -32601, -32602)


class NotRunError(Exception):
    """The request never reached the tool, so it is safe to send again."""


class ToolFailedError(Exception):
    """The server reported that the tool failed."""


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
        from mcp import MCPError

        _ours.set(True)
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
            if isinstance(error, MCPError) and error.code in _REJECTED:
                raise ToolFailedError(_cause(error)) from None
            connection.retired = True
            raise ConnectionError(f"MCP server {self.name!r} was lost: {_cause(error)}") from None
        finally:
            connection.calls -= 1
            if connection.retired:
                connection.retire()
        text = "\n".join(block.text for block in result.content if block.type == "text")
        if result.is_error:
            raise ToolFailedError(text)
        return text if result.structured_content is None else result.structured_content

    async def connect(self, seconds: float) -> None:
        """Leaves a live client. One that died or hung while idle is replaced."""
        import mcp.client.streamable_http  # noqa: F401 (its loggers must exist to be silenced)

        _silence_sdk()
        self._leave_to_parent()
        if (old := self._connection) and not old.retired and old.client.done():
            try:
                await asyncio.wait_for(old.client.result().list_tools(), _PING_SECONDS)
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
                    await client.list_tools()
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
        import httpx2
        from mcp.client.streamable_http import streamable_http_client

        headers = {name: _expand(value) for name, value in self.headers.items()}
        http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=None))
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
