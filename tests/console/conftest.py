import os
import re
import shutil
from urllib.parse import quote

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import worker
from tests.console.parts import (
    AGENT,
    API_KEY,
    KEY,
    MANUAL,
    OFFLINE,
    TOOLS,
    Console,
)
from tests.support import needs, write_agent


@pytest.fixture(scope="module")
def browser():
    chromium = needs(shutil.which("chromium"), "Install chromium to test the console.")
    with sync_playwright() as playwright:
        arguments = [f"--disable-{feature}" for feature in OFFLINE]
        expect.set_options(timeout=20_000)
        yield playwright.chromium.launch(executable_path=chromium, args=arguments)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    settings = {name: "" for name in os.environ if name.startswith("HANDRAIL_")}
    settings |= {"HANDRAIL_API_KEY": API_KEY, "HANDRAIL_OPERATOR_KEY": KEY}
    settings |= {"HANDRAIL_HOME": str(folder / "home")}
    with worker(write_agent(folder / "shop", AGENT, TOOLS, refunds=MANUAL), **settings) as running:
        yield running


@pytest.fixture
def console(browser, server):
    headers = {"Authorization": f"Bearer {KEY}"}
    with (
        httpx.Client(base_url=server.url, headers=headers, timeout=60) as api,
        browser.new_context(viewport={"width": 1440, "height": 900}) as context,
    ):
        for listed in api.get("/conversations").json():
            api.delete(f"/conversations/{quote(listed['conversation'], safe='')}")
        tab = Console(context.new_page(), api)
        yield tab
    assert [e for e in tab.errors if not (tab.tolerated and re.search(tab.tolerated, e))] == []
    assert [r.url for r in tab.requests if not r.url.startswith(f"{server.url}/")] == []
