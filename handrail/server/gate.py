"""What every request passes before a route sees it: its origin, its key and its size."""

import asyncio
import ipaddress
import logging
import time
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from handrail.errors import HandrailError
from handrail.server.access import Keys
from handrail.server.refusals import Refusal

MAX_BODY_BYTES = 1_000_000
BODY_SECONDS = 30
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
log = logging.getLogger("handrail.server")


def _is_public(path: str) -> bool:
    """The console's files hold no data."""
    return path in ("/", "/health") or path.startswith("/console/")


def _is_local(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _refuse_other_sites(headers: Headers) -> None:
    """With no key, any page in a browser on this machine could otherwise reach the server."""
    host = headers.get("host", "")
    # A page can point its own name at loopback, and so share an origin with the server.
    if not _is_local(host):
        raise Refusal(403, "Without HANDRAIL_API_KEY, call this server by a loopback address.")
    same_origin = headers.get("origin") in (None, f"http://{host}")
    if not same_origin or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise Refusal(403, "Without HANDRAIL_API_KEY, other sites' pages cannot call this server.")


async def _buffered(headers: Headers, receive: Receive) -> Receive:
    too_large = Refusal(413, f"The request is over the limit of {MAX_BODY_BYTES:,} bytes.")
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body, more = bytearray(), True
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more:
                part = await receive()
                if part["type"] != "http.request":
                    raise Refusal(400, "The request was cut off.")
                body += part.get("body", b"")
                more = part.get("more_body", False)
                if len(body) > MAX_BODY_BYTES:
                    raise too_large
    except TimeoutError:
        raise Refusal(408, f"The request took over {BODY_SECONDS} seconds to arrive.") from None
    if body and "json" not in headers.get("content-type", ""):
        raise Refusal(415, "Send JSON, with the header `Content-Type: application/json`.")
    unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay


class Gate:
    def __init__(self, app: ASGIApp, keys: Keys, agent: str) -> None:
        self._app, self._keys, self._agent = app, keys, agent

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # Routes match the path as it was sent, so that an id can hold an escaped slash.
        path = scope["path"] = scope["raw_path"].decode("latin-1")
        headers, started, status = Headers(scope=scope), time.perf_counter(), 0

        async def answer(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            if not _is_public(path):
                if self._keys.api is None:
                    _refuse_other_sites(headers)
                key = headers.get("authorization", "")
                scope["caller"] = self._keys.identify(self._agent, key)
            await self._app(scope, await _buffered(headers, receive), answer)
        except Exception as error:
            if not isinstance(error, HandrailError):
                log.exception("A request failed.")
            if not status:
                await Refusal.of(error).response(path)(scope, receive, answer)
        # The route's pattern and not the path, as an id can be personal.
        route = getattr(scope.get("route"), "path", None)
        seconds = round(time.perf_counter() - started, 4)
        fields = {"method": scope["method"], "route": route, "status": status, "seconds": seconds}
        is_poll = scope["method"] == "GET" and status < 400
        log.log(logging.DEBUG if is_poll else logging.INFO, "request", extra={"fields": fields})
        return None
