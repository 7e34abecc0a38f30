"""The connection to a Chroma server, which never waits long and mends itself."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from retrieval.chore import Chore
from retrieval.chroma import Client
from retrieval.errors import RetrievalError
from retrieval.pulse import SILENT, Pulse

SECONDS = 4.0
_BULK_SECONDS = 60.0


@dataclass(frozen=True)
class ChromaServer:
    url: str = field(repr=False)
    tenant: str | None = None
    database: str | None = None
    key: str | None = field(default=None, repr=False)

    @property
    def headers(self) -> dict[str, str]:
        return {"X-Chroma-Token": self.key} if self.key else {}

    def heartbeat(self) -> None:
        import httpx

        httpx.get(f"{self.url.rstrip('/')}/api/v2/heartbeat", headers=self.headers, timeout=SECONDS)


@cache
def _pulse(server: ChromaServer) -> Pulse:
    """The manuals and memory share one, so that a turn does not wait once for each."""
    return Pulse(server.heartbeat)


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
        if self._client is None:
            # On a busy machine this takes seconds, which are no silence of the server's.
            import_module("chromadb")
        return self._client or self._watched(partial(self._connecting.result, SECONDS))

    def close(self) -> None:
        with self._closing:
            client, self._client = self._client, None
        if client:
            client.close()

    def _connect(self) -> Client:
        import chromadb

        server = self._server
        if urlsplit(server.url).scheme not in ("http", "https"):
            raise RetrievalError("A Chroma server's URL looks like http://localhost:8000.")
        if not (server.key or "").isascii() or not (server.key or "").isprintable():
            # httpx would quote it in its own error.
            raise RetrievalError("The key of the Chroma server has a character that no key has.")
        # A peer that has vanished would hold the constructor, and so all later attempts, for ever.
        server.heartbeat()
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

    def _watched(self, call: Callable[[], Any]) -> Any:
        import httpx

        try:
            self._pulse.check()
            return call()
        except (TimeoutError, httpx.TimeoutException):
            self._pulse.is_silent = True
            raise TimeoutError(SILENT) from None

    def _request(self, send: Callable[..., Any], method: str, path: str, **options: Any) -> Any:
        is_bulk = path.endswith("/add")
        timeout = _BULK_SECONDS if is_bulk else SECONDS
        return self._watched(partial(send, method, path, timeout=timeout, **options))
