"""Keys, tokens, and other sites' pages."""

import pytest

from handrail.server.access import Keys
from tests.execution.parts import Shop
from tests.server.serving import bearer, say, serving


def routes(client, key):
    """Each method and path of the OpenAPI document, with its tag."""
    paths = client.get("/openapi.json", headers=bearer(key)).json()["paths"]
    found = [
        (method, path.replace("{id}", "c"), operation["tags"][0])
        for path, methods in paths.items()
        for method, operation in methods.items()
        if path != "/health"
    ]
    return [*found, *(("get", f"/internal/{n}", "operators") for n in ("agent", "statistics"))]


def test_without_the_key_every_route_is_401():
    with serving(Shop().agent, "k") as client:
        for method, path, _ in [*routes(client, "k"), ("get", "/openapi.json", "")]:
            for headers in ({}, bearer("kk"), bearer("a.b"), {"Authorization": b"Bearer \xe9"}):
                assert client.request(method, path, headers=headers).status_code == 401, path
        assert [client.get(path).status_code for path in ("/", "/health")] == [200, 200]
        assert say(client, "pay a bill", headers=bearer("k")).status_code == 200
        assert client.get("/conversations/c/steps", headers=bearer("k")).status_code == 200


def test_operators_can_have_a_key_of_their_own():
    with serving(Shop().agent, "k", "op") as client:
        say(client, "pay a bill", "I want a person", headers=bearer("k"))
        assert client.get("/conversations/c", headers=bearer("k")).json()["summary"] is None
        assert client.get("/conversations/c", headers=bearer("op")).json()["summary"]
        for method, path, tag in routes(client, "op"):
            status = client.request(method, path, headers=bearer("k")).status_code
            assert (status == 403) == (tag == "operators"), path
            assert client.request(method, path, headers=bearer("op")).status_code not in (401, 403)


@pytest.mark.parametrize("headers", [{}, bearer("any"), bearer("a.b")])
def test_an_operator_key_alone_locks_every_way_to_read_a_conversation(headers):
    with serving(Shop().agent, None, "op") as client:
        assert say(client, "pay a bill", headers=headers).status_code == 200
        for method, path, tag in [*routes(client, "op"), ("get", "/widget/conversations/c", "")]:
            is_locked = tag == "operators" or (method == "get" and tag != "OpenAI")
            status = client.request(method, path, headers=headers).status_code
            assert (status in (401, 403)) == is_locked, path
        assert len(client.get("/conversations/c/messages", headers=bearer("op")).json()) == 2


def test_a_token_opens_one_conversations_messages_for_one_user():
    shop = Shop()
    with serving(shop.agent, "k") as client:
        made = client.post("/conversations/c/token", json={"user": "ann"}, headers=bearer("k"))
        token = bearer(made.json()["token"])
        reply = say(client, "pay a bill", "20", "yes", headers=token).json()
        assert (reply["text"], reply["steps"], reply["slots"]) == (
            "Paid as R1.\nAdd a tip?",
            [],
            {},
        )
        assert shop.agent._engine.existing("c").user == "ann"
        assert say(client, "no", user="bo", headers=token).status_code == 403
        assert say(client, "hi", conversation="d", headers=token).status_code == 403
        chat = {"messages": [{"role": "user", "content": "hi"}], "metadata": {"conversation": "d"}}
        assert client.post("/v1/chat/completions", json=chat, headers=token).status_code == 403
        for method, path, tag in routes(client, "k"):
            allowed = tag == "OpenAI" or path.endswith("/messages")
            assert (client.request(method, path, headers=token).status_code != 403) == allowed, path


def test_a_token_that_is_old_altered_or_another_agents_is_401():
    keys = Keys("k", None)
    good = keys.token("shop", "c", None, 2e10)
    forged = f"{keys.token('shop', 'd', None, 2e10).split('.')[0]}.{good.split('.')[1]}"
    bad = [keys.token("shop", "c", None, 1), keys.token("bank", "c", None, 2e10), forged]
    with serving(Shop().agent, "k") as client:
        statuses = [say(client, "hi", headers=bearer(token)).status_code for token in [good, *bad]]
    assert statuses == [200, 401, 401, 401]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_without_a_key_other_sites_cannot_call(headers):
    with serving(Shop().agent) as client:
        assert say(client, "pay a bill", headers=headers).status_code == 403
        response = client.get("/conversations", headers=headers)
        assert (response.status_code, "access-control" in str(response.headers)) == (403, False)
        own = {"Origin": str(client.base_url), "Sec-Fetch-Site": "same-origin"}
        assert client.get("/conversations", headers=own).json() == []


def test_with_a_key_a_page_elsewhere_can_use_its_token():
    asking = {"Origin": "https://shop.example", "Access-Control-Request-Method": "POST"}
    asking["Access-Control-Request-Headers"] = "authorization, content-type"
    with serving(Shop().agent, "k") as client:
        response = client.options("/conversations/c/messages", headers=asking)
    assert (response.status_code, response.headers["Access-Control-Allow-Origin"]) == (200, "*")
