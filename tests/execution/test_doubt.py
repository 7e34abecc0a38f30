"""Writes to an HTTP server that answers oddly. A fallback runs only if nothing else did."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

import aiohttp
import httpx
import pytest
import requests
from pydantic import BaseModel

from tests.execution.parts import build, call, calling

JSON, HTML = {"content-type": "application/json"}, {"content-type": "text/html"}
PAGE = "<html><p>Thank you<br></html>"


def result(status=200, **fields):
    return status, JSON, {"result": fields}


def failure(code, status=200):
    return status, JSON, {"error": {"code": code, "message": "no"}}


PAID = result(content=[], structuredContent={"status": "ok"})


class Till(BaseHTTPRequestHandler):
    """An MCP endpoint at /mcp that gives `answers` to calls in turn, and then repeats the last."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        status, headers, body = self.answer(request)
        if isinstance(body, dict):
            body = json.dumps({"jsonrpc": "2.0", "id": request.get("id")} | body)
        self.send_response(status)
        for name, value in (headers | {"content-length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def answer(self, request):
        if self.path == "/mcp/":
            return 307, {"location": "/mcp"}, ""
        match request.get("method", "tools/call"):
            case "initialize":
                about = {"serverInfo": {"name": "till", "version": "1"}, "capabilities": {}}
                return result(protocolVersion="2025-06-18", **about)
            case "tools/list" if self.server.listed:
                return result(tools=[{"name": "charge", "inputSchema": {"type": "object"}}])
            case "tools/list":
                return (401, {}, "") if self.server.calls else result(tools=[])
            case "tools/call":
                self.server.calls += 1
                return self.server.answers[: self.server.calls][-1]
        return failure(-32601) if "id" in request else (202, {}, "")

    def log_message(self, *_):
        pass


@pytest.fixture
def till():
    with ThreadingHTTPServer(("127.0.0.1", 0), Till) as server:
        server.calls, server.listed = 0, True
        server.url = f"http://127.0.0.1:{server.server_port}/mcp"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def spare():
    pass


def charged(till, *answers, function=None, suffix="", **options):
    """The status of the write, and then that of its fallback if it ran."""
    till.answers = answers
    declared = {"fallback": "spare", **options}
    if function is None:
        declared |= {"server": "till", "outcome_field": "status"}
    extra = f"servers: {{till: {{url: '{till.url}{suffix}'}}}}\ntools: {{charge: {declared}}}"
    tools = [function] if function else []
    with build(calling("charge", extra=extra), spare, *tools, store="memory") as agent:
        return [step.status for step in call(agent).steps]


@pytest.mark.parametrize(
    "answer",
    [
        (202, {}, ""),
        (204, {}, ""),
        (200, HTML, PAGE),
        (200, JSON, PAGE),
        (200, {"content-type": "text/event-stream"}, ": working\n\n"),
        *((status, {"location": "/receipt"}, "") for status in (301, 302, 303, 307, 308)),
        *((status, HTML, PAGE) for status in (400, 408, 409, 500, 502, 503, 504)),
        *map(failure, (-32600, -32603, -32000, -32700)),
        failure(-32602, status=500),
        result(content=[{"type": "text", "text": "the receipt was not sent"}], isError=True),
        result(content="nonsense"),
    ],
    ids=str,
)
def test_an_mcp_write_in_doubt_is_sent_once_and_has_no_fallback(till, answer):
    assert (charged(till, answer), till.calls) == (["unknown"], 1)


@pytest.mark.parametrize(
    ("answer", "calls"),
    [
        ((401, HTML, PAGE), 1),
        (failure(-32000, status=403), 1),
        ((404, {}, ""), 3),
        ((429, {}, ""), 3),
        (failure(-32601), 1),
        (failure(-32602), 1),
        (failure(-32602, status=400), 1),
        (result(content=[], structuredContent={"status": "error"}), 1),
    ],
    ids=str,
)
def test_an_mcp_write_that_was_refused_runs_its_fallback(till, answer, calls):
    assert (charged(till, answer), till.calls) == (["error", "ok"], calls)


def test_a_rate_limited_write_is_sent_again(till):
    assert (charged(till, (429, {}, ""), PAID), till.calls) == (["ok"], 2)


def test_a_refusal_does_not_clear_the_doubt_of_an_earlier_attempt(till):
    assert charged(till, (202, {}, ""), (401, {}, ""), idempotent=True) == ["unknown"]


def test_a_refusal_of_the_sdks_next_request_is_no_refusal_of_the_write(till):
    # After a tool that was not listed, the SDK asks for the list again to check the result.
    till.listed = False
    assert (charged(till, PAID), till.calls) == (["unknown"], 1)


@pytest.mark.parametrize(("answer", "endings"), [(PAID, ["ok"]), ((401, {}, ""), ["error", "ok"])])
def test_an_endpoint_that_redirects_every_request_is_followed(till, answer, endings):
    assert (charged(till, answer, suffix="/"), till.calls) == (endings, 1)


class Receipt(BaseModel):
    reference: str


async def with_aiohttp(url):
    async with aiohttp.ClientSession() as session, session.post(url, json={}) as response:
        response.raise_for_status()
        return await response.json()


@pytest.mark.parametrize(
    ("post", "answer"),
    [
        (with_aiohttp, (200, HTML, PAGE)),
        (with_aiohttp, (502, HTML, PAGE)),
        (lambda url: httpx.post(url, json={}).json(), (202, {}, "")),
        (lambda url: requests.post(url, json={}), (307, {"location": "/mcp"}, "")),
        (lambda url: Receipt.model_validate_json(httpx.post(url, json={}).text), (200, HTML, PAGE)),
        (lambda url: ElementTree.fromstring(httpx.post(url, json={}).text), (200, HTML, PAGE)),
    ],
)
def test_a_python_write_in_doubt_has_no_fallback(till, post, answer):
    def charge():
        return post(till.url)

    assert charged(till, answer, function=charge) == ["unknown"]
    assert till.calls
