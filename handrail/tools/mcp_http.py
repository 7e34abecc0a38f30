"""Watches the HTTP under an MCP call, as the SDK reports a 401, a 404 and a 502 much alike."""

from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx2

statuses: ContextVar[list[int]] = ContextVar("statuses")
"""Set for one tool call, it gathers the status of each request that the call posts."""


def client(headers: dict[str, str]) -> "httpx2.AsyncClient":
    import httpx2

    moved: set[tuple[str, str]] = set()

    async def watch(response: httpx2.Response) -> None:
        call = statuses.get(None)
        if response.has_redirect_location:
            move = str(response.url), response.headers["location"]
            if call is None:
                moved.add(move)
            if move in moved:
                return
            # The handshake was not sent there, so the tool may have run. Following could repeat it.
            del response.headers["location"]
        if call is not None and response.request.method == "POST":
            call.append(response.status_code)

    return httpx2.AsyncClient(headers=headers, timeout=None, event_hooks={"response": [watch]})
