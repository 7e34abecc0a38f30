"""What every request passes before a route sees it: its origin, key, rate and size."""

import asyncio
import ipaddress
import logging
import time
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from handrail.errors import HandrailError
from handrail.server.access import Caller, Keys
from handrail.server.limits import VisitorLimits
from handrail.server.refusals import Refusal

MAX_BODY_BYTES = 1_000_000
BODY_SECONDS = 30
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# No cookie is honoured, so any page may load the widget, and read why it is refused.
_FOR_ANY_SITE = {"Access-Control-Allow-Origin": "*", "Cross-Origin-Resource-Policy": "cross-origin"}
_VISITORS = "/widget/visitors"
log = logging.getLogger("handrail.server")


def _is_widget_file(path: str) -> bool:
    return path == "/widget.js" or path.startswith("/widget/files/")


def _is_public(path: str) -> bool:
    """The pages' files hold no data."""
    is_page = path in ("/", "/demo") or path.startswith("/console/")
    return is_page or _is_widget_file(path) or path == "/health"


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
    def __init__(self, app: ASGIApp, keys: Keys, agent: str, outline: str) -> None:
        """`outline` is a digest of the agent, by which a console notices that it has changed."""
        self._app, self._keys, self._agent, self._outline = app, keys, agent, outline
        self._limits, self._has_warned = VisitorLimits(), False

    def _address(self, scope: Scope, headers: Headers) -> str:
        """uvicorn has put in the address that a trusted proxy forwards."""
        address: str = scope["client"][0] if scope.get("client") else ""
        if not self._has_warned and address not in headers.get("x-forwarded-for", address):
            self._has_warned = True
            log.warning(
                "X-Forwarded-For is ignored, so the visitors behind a proxy share one rate limit. "
                "Set FORWARDED_ALLOW_IPS to the proxy's address."
            )
        return address

    def _caller(self, scope: Scope, headers: Headers) -> Caller:
        if self._keys.api is None:
            _refuse_other_sites(headers)
        key, origin = headers.get("authorization", ""), headers.get("origin")
        if scope["path"] == _VISITORS and not key:
            visitor = self._keys.new_visitor(origin)
            self._limits.count_arrival(self._address(scope, headers))
            return visitor
        caller = self._keys.identify(self._agent, key, origin)
        # Counted here, so that no route that takes a turn can leave it out.
        if caller.origin and scope["method"] == "POST" and scope["path"] != _VISITORS:
            self._limits.count_message(self._address(scope, headers), str(caller.conversation))
        elif caller.origin:
            self._limits.count_read(self._address(scope, headers))
        return caller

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
                sent = MutableHeaders(scope=message)
                sent.update(_HEADERS)
                if _is_widget_file(path) or path == _VISITORS:
                    sent.update(_FOR_ANY_SITE)
                if not (_is_widget_file(path) and "Cache-Control" in sent):
                    sent["Cache-Control"] = "no-store"
                if "caller" in scope and scope["caller"].operator:
                    sent["X-Console-Outline"] = self._outline
            await send(message)

        try:
            if not _is_public(path):
                scope["caller"] = self._caller(scope, headers)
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
