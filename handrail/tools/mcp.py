"""Calls tools on an MCP server, and tells a failure from a call whose fate is unknown."""

import asyncio
import contextlib
import os
import re
import sys
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from handrail.tools import background

if TYPE_CHECKING:
    from mcp import Client

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_CLOSE_SECONDS = 10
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


@dataclass
class _Connection:
    """The SDK's client must be opened and closed by one task, so a task holds it."""

    client: "asyncio.Future[Client]"
    closing: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass(eq=False)
class McpServer:
    name: str
    folder: Path
    command: Sequence[str] | None
    env: Mapping[str, str]
    url: str | None
    headers: Mapping[str, str]
    _connection: _Connection | None = None
    _holders: set[asyncio.Task[None]] = field(default_factory=set)

    def function(self, tool: str) -> Callable[..., Coroutine[Any, Any, Any]]:
        async def call(**arguments: Any) -> Any:
            return await self._call(tool, to_jsonable_python(arguments))

        return call

    async def _call(self, tool: str, arguments: dict[str, Any]) -> Any:
        from mcp import MCPError

        connection, client = await self._connect()
        try:
            result = await client.call_tool(tool, arguments)
        except asyncio.CancelledError:
            # It timed out. A hung server is of no use to the next call either.
            connection.closing.set()
            raise
        except Exception as error:
            if isinstance(error, MCPError) and error.code in _REJECTED:
                raise ToolFailedError(_cause(error)) from None
            connection.closing.set()
            raise ConnectionError(f"MCP server {self.name!r} was lost: {_cause(error)}") from None
        text = "\n".join(block.text for block in result.content if block.type == "text")
        if result.is_error:
            raise ToolFailedError(text)
        return text if result.structured_content is None else result.structured_content

    async def _connect(self) -> tuple[_Connection, "Client"]:
        """A live client. One that died while idle is replaced before anything is sent."""
        for _ in range(2):
            if self._connection is None or self._connection.closing.is_set():
                self._connection = _Connection(asyncio.get_running_loop().create_future())
                holder = asyncio.create_task(self._hold(self._connection))
                self._holders.add(holder)
                holder.add_done_callback(self._holders.discard)
            connection = self._connection
            try:
                client = await asyncio.shield(connection.client)
                await client.list_tools()
                return connection, client
            except asyncio.CancelledError:
                connection.closing.set()
                raise
            except Exception as error:
                connection.closing.set()
                cause = _cause(error)
        raise NotRunError(f"MCP server {self.name!r} cannot be reached: {cause}")

    async def _hold(self, connection: _Connection) -> None:
        from mcp import Client

        try:
            async with contextlib.AsyncExitStack() as stack:
                transport = await self._transport(stack)
                client = await stack.enter_async_context(Client(transport, cache=None))
                connection.client.set_result(client)
                await connection.closing.wait()
        except Exception as error:
            if not connection.client.done():
                connection.client.set_exception(error)
        finally:
            connection.closing.set()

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

    def close(self) -> None:
        if self._holders:
            background.on_loop(self._close()).result(_CLOSE_SECONDS)

    async def _close(self) -> None:
        if self._connection:
            self._connection.closing.set()
        if self._holders:
            _, stuck = await asyncio.wait(self._holders, timeout=_CLOSE_SECONDS / 2)
            for holder in stuck:
                holder.cancel()
