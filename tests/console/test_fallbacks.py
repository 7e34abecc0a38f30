"""Insights, for an agent whose model fails."""

import json

import httpx
from playwright.sync_api import expect

from benchmarks.servers import worker
from tests.console.parts import Console
from tests.providers.standins import OpenAI, Refusal
from tests.support import commands


def test_insights_counts_fallbacks_by_cause(browser):
    faults = [None, *[Refusal(429, "insufficient_quota")] * 2, Refusal(401, "Wrong key.")]
    model = OpenAI(faults=faults, content=json.dumps(commands(("start", "reservation"))))
    settings = {"HANDRAIL_MODEL": "openai:gpt-4o"}
    settings["HANDRAIL_MODEL_OPTIONS"] = json.dumps(model.options())
    with (
        model,
        worker("reservation", **settings) as server,
        httpx.Client(base_url=server.url, timeout=120) as api,
        browser.new_context() as context,
    ):
        console = Console(context.new_page(), api)
        for conversation in "abcd":
            console.customer(conversation, "I'd like to book a table for my family")
        model.shutdown()
        console.open("insights")
        card = console.region("Model fallbacks")
        expect(card).to_contain_text("3 of 4 model calls failed")
        expect(card.get_by_role("row").filter(has_text="429").locator(".figure")).to_have_text("2")
