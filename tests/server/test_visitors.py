"""Anonymous visitors, their limits, and what the widget reads."""

import httpx
import pytest

from benchmarks.servers import worker
from handrail import InputError
from handrail.server.access import Keys
from handrail.server.limits import VisitorLimits
from handrail.server.refusals import Refusal
from tests.execution.parts import SHOP, Shop
from tests.server.cafe import AGENT, DOGS, Cafe
from tests.server.serving import bearer, say, serving
from tests.server.test_access import routes
from tests.support import write_agent

SITE, OTHER = "https://shop.example", "https://other.example"


def arrive(client, origin=SITE, headers=None, **options):
    sent = ({"Origin": origin} if origin else {}) | (headers or {})
    return client.post("/widget/visitors", headers=sent, **options)


def visitor(client):
    made = arrive(client).json()
    return made["conversation"], bearer(made["token"])


def test_only_listed_origins_have_visitors():
    with serving(Shop().agent, "k", origins=[SITE]) as client:
        near = [None, "null", OTHER, f"{SITE}.other.example", f"{SITE}:8443", "http://shop.example"]
        assert {arrive(client, origin).status_code for origin in near} == {403}
        name, token = visitor(client)
        assert say(client, "hi", conversation=name, headers=token).status_code == 200
        elsewhere = token | {"Origin": OTHER}
        assert say(client, "hi", conversation=name, headers=elsewhere).status_code == 403
    with serving(Shop().agent, "k") as client:
        assert arrive(client).status_code == 403
        assert say(client, "hi", conversation=name, headers=token).status_code == 403


def test_a_visitor_chooses_neither_user_nor_conversation():
    shop = Shop()
    with serving(shop.at_confirmation(), "k", origins=[SITE]) as client:
        for wish in ({"user": "ann"}, {"conversation": "c"}):
            assert arrive(client, json=wish).status_code == 400
        (name, token), (other, _) = visitor(client), visitor(client)
        assert name != other
        assert say(client, "hi", conversation=name, user="ann", headers=token).status_code == 403
        for method, path, tag in [*routes(client, "k"), ("get", "/widget/conversations/c", "")]:
            if tag != "OpenAI":
                assert client.request(method, path, headers=token).status_code == 403, path
        assert client.post(f"/conversations/{name}/token", headers=token).status_code == 403
        assert arrive(client, headers=token).json()["conversation"] == name
        # Or a customer's token could be made to last for ever.
        customers = client.post("/conversations/c/token", headers=bearer("k")).json()["token"]
        assert arrive(client, headers=bearer(customers)).status_code == 403


def test_an_address_is_limited_whatever_its_route_conversation_or_headers(tmp_path):
    settings = {"HANDRAIL_API_KEY": "k", "HANDRAIL_VISITOR_RATE_LIMIT": "2"}
    settings["HANDRAIL_WIDGET_ORIGINS"] = f"HTTPS://Shop.Example:443/, {OTHER}"
    agent = write_agent(tmp_path / "shop", SHOP[: SHOP.index("      AMOUNT")] + "      A: {end: a}")
    with worker(agent, **settings) as server, httpx.Client(base_url=server.url) as client:
        (first, one), (second, two) = visitor(client), visitor(client)
        proxied = {"X-Forwarded-For": "192.0.2.7"}
        refused = arrive(client, headers=proxied)
        assert (refused.status_code, int(refused.headers["Retry-After"]) > 3000) == (429, True)
        assert "FORWARDED_ALLOW_IPS" in server.log
        chat = {"messages": [{"role": "user", "content": "hi"}]}
        assert client.post("/v1/chat/completions", json=chat, headers=one).status_code == 200
        assert say(client, "hi", conversation=first, headers=one).status_code == 200
        assert say(client, "hi", conversation=second, headers=two | proxied).status_code == 429
        assert say(client, "hi", conversation=second, headers=bearer("k")).status_code == 200
        reads = [client.get(f"/widget/conversations/{first}", headers=one) for _ in range(41)]
        assert [read.status_code for read in reads[-2:]] == [200, 429]


@pytest.mark.parametrize(
    ("second", "is_limited"),
    [(("2001:db8::2", "b"), True), (("192.0.2.1", "a"), True), (("2001:db8:0:1::1", "b"), False)],
)
def test_a_network_and_a_conversation_each_have_one_limit(monkeypatch, second, is_limited):
    monkeypatch.setenv("HANDRAIL_VISITOR_RATE_LIMIT", "1")
    limits = VisitorLimits()
    limits.count_message("2001:db8::1", "a")
    try:
        limits.count_message(*second)
    except Refusal:
        assert is_limited
    else:
        assert not is_limited


@pytest.mark.parametrize(
    "listed", ["*", "shop.example", "https://*.example", f"{SITE}/help", "null"]
)
def test_what_is_no_origin_is_named(monkeypatch, listed):
    monkeypatch.setenv("HANDRAIL_API_KEY", "k")
    monkeypatch.setenv("HANDRAIL_WIDGET_ORIGINS", f"{OTHER} {listed}")
    with pytest.raises(InputError, match="is not an origin") as error:
        Keys.from_settings()
    assert repr(listed) in str(error.value)


def test_visitors_need_a_key_to_sign_their_tokens(monkeypatch):
    monkeypatch.setenv("HANDRAIL_WIDGET_ORIGINS", SITE)
    with pytest.raises(InputError, match="needs HANDRAIL_API_KEY"):
        Keys.from_settings()


@pytest.mark.parametrize("operator", [None, "op"])
def test_without_an_api_key_only_the_servers_own_page_has_visitors(operator):
    with serving(Shop().agent, None, operator) as client:
        assert arrive(client).status_code == 403
        made = arrive(client, str(client.base_url)).json()
        name, token = made["conversation"], bearer(made["token"])
        say(client, "pay a bill", conversation=name, headers=token)
        read = client.get(f"/widget/conversations/{name}", headers=token).json()
        assert read["lines"][-1]["text"] == "How much?"


def test_a_cursor_gets_what_followed_it_or_all_of_a_conversation_begun_again():
    def read(cursor):
        return client.get("/widget/conversations/c", params={"cursor": cursor})

    with serving(Shop().agent) as client:
        assert read(read("").json()["cursor"]).status_code == 204
        say(client, "pay a bill")
        cursor = read("").json()["cursor"]
        assert read(cursor).status_code == 204
        offered = say(client, "20").json()["choices"]
        update = read(cursor).json()
        assert (update["whole"], [line["text"] for line in update["lines"]]) == (
            False,
            ["20", "Pay $20.00?"],
        )
        assert update["choices"] == [{"id": c["id"], "label": c["label"]} for c in offered]
        client.delete("/conversations/c")
        say(client, "pay a bill", "30")
        update = read(cursor).json()
        assert (update["whole"], len(update["lines"])) == (True, 4)
        assert read("x").status_code == 400


@pytest.mark.parametrize(("answer", "shown"), [("From {sources}: {text}", 1), ("{text}", 0)])
def test_sources_are_taken_out_of_the_agents_own_sentence(tmp_path, answer, shown):
    cafe = Cafe(tmp_path, AGENT.replace("sentences:", f"sentences:\n  answer: {answer!r}"))
    with serving(cafe.agent) as client:
        say(client, "are dogs welcome?")
        line = client.get("/widget/conversations/c").json()["lines"][-1]
    assert (line["text"], len(line["sources"])) == (DOGS, shown)


def test_the_widgets_files_are_public_and_cached_by_their_content(tmp_path):
    def version(yaml):
        with serving(Shop(yaml).agent, "k") as client:
            script = client.get("/widget.js").text
            path = "/" + next(part for part in script.split('"') if part.startswith("widget/"))
            assert "immutable" in client.get(path).headers["Cache-Control"]
            other = client.get("/widget/files/older/wording.json")
            assert (other.status_code, other.headers["Cache-Control"]) == (200, "no-store")
            assert client.get("/widget/files/older/..%2Fgate.py").status_code == 404
            return path

    assert version(SHOP) != version(f"{SHOP}sentences: {{widget_title: Ask us}}")
