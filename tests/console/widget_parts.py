"""A café behind a real server, and its site on another origin, in real Chromium."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect

from tests.console.parts import Console
from tests.server.serving import bearer

KEY = "the-cafes-key"
# Every rule is important, and the body makes itself the frame of whatever is fixed.
HOSTILE = """
* { font: italic 40px/3 serif !important; color: red !important; letter-spacing: 9px !important;
    text-transform: uppercase !important; direction: rtl !important; box-sizing: content-box; }
:root { --accent: red; --panel: red; --text: red; --muted: red; --hover: red; --visible-top: 300px }
body { transform: translateY(900px); overflow: hidden; height: 0; margin: 0 }
body > :not(main), button, dialog, div { display: none !important; visibility: hidden !important;
    opacity: 0 !important; pointer-events: none !important; }
::before, ::after { content: "ad" !important; }
main::after { position: fixed; inset: -900px 0 -900px; z-index: 2147483647; }
"""
# Like many a site, it takes the slash for its search.
SHORTCUT = 'addEventListener("keydown", (event) => event.key === "/" && event.preventDefault());'


@contextmanager
def site():
    """Serves its `pages`, each a function that gives a type and a text, under a strict policy."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            kind, text = server.pages.get(self.path, lambda: ("text/plain", ""))()
            self.send_response(200)
            self.send_header("Content-Type", f"{kind}; charset=utf-8")
            self.send_header("Content-Security-Policy", server.policy)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://localhost:{server.server_port}"
        server.pages = {
            "/hostile.css": lambda: ("text/css", HOSTILE),
            "/shortcut.js": lambda: ("text/javascript", SHORTCUT),
        }
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield server
        finally:
            server.shutdown()


class Visit(Console):
    """A customer's tab."""

    def __init__(self, page, api, site):
        super().__init__(page, api)
        self.site, self.window = site, page.get_by_role("dialog")
        self.launcher, self.alert = page.locator(".launcher"), page.get_by_role("alert")
        self.messages = self.log.locator(".bubble")

    def load(self, *, hostile=False, lang="en", host="localhost", **data):
        attributes = "".join(f' data-{n.replace("_", "-")}="{v}"' for n, v in data.items())
        style = '<link rel="stylesheet" href="/hostile.css">' * hostile
        html = (
            f'<!doctype html><html lang="{lang}">'
            f'{style}<script src="/shortcut.js"></script>'
            f'<script async src="{self.url}/widget.js"{attributes}></script>'
            '<main><a href="#help" data-handrail-open>Help</a></main>'
        )
        self.site.pages["/"] = lambda: ("text/html", html)
        self.site.policy = (
            f"default-src 'self'; script-src 'self' {self.url}; connect-src 'self' {self.url}; "
            "require-trusted-types-for 'script'"
        )
        self.page.goto(self.site.url.replace("localhost", host))

    def start(self, *messages, **options):
        self.load(**options)
        self.launcher.click()
        self.say(*messages)

    def token(self, conversation, **body):
        path = f"/conversations/{conversation}/token"
        return self.api.post(path, json=body, headers=bearer(KEY)).json()["token"]

    def hand_out(self, tokens):
        self.site.pages["/token"] = lambda: (
            "application/json",
            json.dumps({"token": next(tokens)}),
        )

    @property
    def conversation(self):
        return self.api.get("/conversations").json()[0]["conversation"]

    def received(self):
        return [step["text"] for step in self.steps(self.conversation, "message")]

    def kept(self):
        """All that the browser holds."""
        return self.page.evaluate(
            """() => {
              const root = document.querySelector("handrail-chat").shadowRoot;
              const values = [...root.querySelectorAll("input, textarea")].map((e) => e.value);
              return JSON.stringify([localStorage, sessionStorage, root.innerHTML, values]);
            }"""
        )

    def type(self, text):
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def expect_last(self, text):
        expect(self.messages.last).to_contain_text(text)
