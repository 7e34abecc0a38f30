"""The connection to a Chroma server, which never waits long and mends itself."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

from retrieval.chore import Chore
from retrieval.chroma import Client
from retrieval.errors import RetrievalError

SECONDS = 4.0
_BULK_SECONDS = 60.0
_GLANCE_SECONDS = 0.25
_SILENT = "it does not answer"


@dataclass(frozen=True)
class ChromaServer:
    url: str = field(repr=False)
    tenant: str | None = None
    database: str | None = None
    key: str | None = field(default=None, repr=False)

    @property
    def headers(self) -> dict[str, str]:
        return {"X-Chroma-Token": self.key} if self.key else {}


class _Pulse:
    """Once a server has been silent, only a heartbeat waits for it, and all else fails at once."""

    def __init__(self, server: ChromaServer) -> None:
        self._server, self._is_silent = server, False
        self._heartbeat = Chore(self._listen)

    def _listen(self) -> None:
        import httpx

        address = f"{self._server.url.rstrip('/')}/api/v2/heartbeat"
        httpx.get(address, headers=self._server.headers, timeout=SECONDS)
        self._is_silent = False

    def watch(self, call: Callable[[], Any]) -> Any:
        import httpx

        try:
            if self._is_silent:
                self._heartbeat.result(_GLANCE_SECONDS)
            return call()
        except (TimeoutError, httpx.TimeoutException):
            self._is_silent = True
            raise TimeoutError(_SILENT) from None


# The manuals and memory share one, so that a turn does not wait once for each.
_pulse = cache(_Pulse)


class Link:
    def __init__(self, server: ChromaServer | str) -> None:
        self._server = ChromaServer(server) if isinstance(server, str) else server
        self.place = f"the Chroma server at {self._server.url.rpartition('@')[2]}"
        """For messages, so without any password."""
        self._pulse = _pulse(self._server)
        self._client: Client | None = None
        self._closing = threading.Lock()
        # Chroma's constructor makes requests that no timeout can be set for.
        self._connecting = Chore(self._connect)

    @property
    def client(self) -> Client:
        return self._client or self._pulse.watch(partial(self._connecting.result, SECONDS))

    def close(self) -> None:
        with self._closing:
            client, self._client = self._client, None
        if client:
            client.close()

    def _connect(self) -> Client:
        import chromadb
        import httpx

        server = self._server
        if urlsplit(server.url).scheme not in ("http", "https"):
            raise RetrievalError("A Chroma server's URL looks like http://localhost:8000.")
        if not (server.key or "").isascii() or not (server.key or "").isprintable():
            # httpx would quote it in its own error.
            raise RetrievalError("The key of the Chroma server has a character that no key has.")
        # A peer that has vanished would hold the constructor, and so all later attempts, for ever.
        address = f"{server.url.rstrip('/')}/api/v2/heartbeat"
        httpx.get(address, headers=server.headers, timeout=SECONDS)
        client: Client = chromadb.HttpClient(
            server.url.rstrip("/"),
            headers=server.headers,
            settings=chromadb.config.Settings(anonymized_telemetry=False),
            tenant=server.tenant or chromadb.config.DEFAULT_TENANT,
            database=server.database or chromadb.config.DEFAULT_DATABASE,
        )
        client._server._make_request = partial(self._request, client._server._make_request)
        self._client = client
        return client

    def _request(self, send: Callable[..., Any], method: str, path: str, **options: Any) -> Any:
        is_bulk = path.endswith("/add")
        timeout = _BULK_SECONDS if is_bulk else SECONDS
        return self._pulse.watch(partial(send, method, path, timeout=timeout, **options))
