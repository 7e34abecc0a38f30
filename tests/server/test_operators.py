"""Events, timers, taking over, settling and erasing."""

from datetime import timedelta

import pytest

from tests.execution.parts import SHOP, TIMED, Crash, Shop, entries
from tests.server.serving import eventually, say, serving


def post(client, route, **body):
    return client.post(f"/conversations/c/{route}", json=body)


def said(client, after=0):
    utterances = client.get("/conversations/c/messages", params={"after": after}).json()
    return [(each["speaker"], each["text"]) for each in utterances]


def needing(client, need):
    return [each["conversation"] for each in client.get(f"/conversations?need={need}").json()]


def test_a_person_takes_over_replies_and_hands_back():
    shop = Shop()
    with serving(shop.at_confirmation()) as client:
        assert "Take it over first" in post(client, "replies", text="Hello").json()["error"]
        post(client, "takeover", operator="desk 4")
        assert needing(client, "handed_off") == ["c"]
        assert "Amount: $20.00" in client.get("/conversations/c").json()["summary"]
        refused = post(client, "replies", text="Is card 4242 4242 4242 4242 yours?")
        assert "a secret (card number)" in refused.json()["error"]
        post(client, "replies", text="Is the card ending 4242 yours?")
        assert "yours?" in say(client, "yes").json()["text"]
        assert shop.calls == []
        assert post(client, "events", event="resume").json()["summary"] is None
        assert said(client)[-5:] == [
            ("agent", "I'm passing you to a person, with a summary of our conversation."),
            ("person", "Is the card ending 4242 yours?"),
            ("customer", "yes"),
            ("agent", "A person has this conversation, and will see your message."),
            ("agent", "You're back with the assistant.\nPay $20.00?"),
        ]
        reply = say(client, "yes", seen=said(client)[-1][1]).json()
        assert reply["text"] == "Paid as R1.\nAdd a tip?"
        assert entries(shop.agent, "operator")[0].details == {
            "action": "takeover",
            "operator": "desk 4",
        }


def test_an_events_question_is_put_to_the_customer_before_a_yes_counts():
    shop = Shop(TIMED)
    with serving(shop.agent) as client:
        say(client, "pay a bill", "20")
        state = client.get("/conversations/c").json()
        assert (state["events"], state["timer"]) == (["early", "timeout"], "2026-03-02T10:00:00Z")
        assert needing(client, "waiting") == ["c"]
        assert "Did you mean 'early'" in post(client, "events", event="erly").json()["error"]
        first = post(client, "events", event="early", message_id="hook-1").json()
        assert post(client, "events", event="early", message_id="hook-1").json() == first
        assert say(client, "yes").json()["text"].endswith("Pay $20.00?")
        assert shop.calls == []


def test_two_workers_fire_a_timer_once_and_the_customer_can_read_it():
    shop = Shop(TIMED)
    with serving(shop.agent) as client, serving(shop.another()) as second:
        say(client, "pay a bill", "20")
        read = client.get("/conversations/c/messages").json()[-1]["number"]
        shop.clock.now += timedelta(hours=1)
        assert eventually(lambda: said(second, read)) == [("agent", "Paid as R1.\nAdd a tip?")]
        assert "Paid as R1." in say(client, "hello?").json()["text"]
    assert shop.calls == ["charge"]


def test_an_unknown_write_is_listed_and_settled_by_its_key():
    shop = Shop()
    shop.at_confirmation()
    shop.crash_in("charge")
    with pytest.raises(Crash):
        shop.agent.send("c", "yes")
    shop.clock.now += timedelta(minutes=2)
    with serving(shop.agent) as client:
        eventually(lambda: needing(client, "unknown"))
        state = client.get("/conversations/c").json()
        (write,) = state["unknown"]
        assert (write["key"], write["outcomes"]) == (shop.keys[0], ["ok", "error"])
        assert state["events"] == []
        assert post(client, "settlements", outcome="ok", key="other").status_code == 400
        body = {"outcome": "ok", "key": write["key"], "fields": {"reference": "R9"}}
        assert "Paid as R9." in post(client, "settlements", **body).json()["text"]
        assert post(client, "settlements", **body).status_code == 400
        assert needing(client, "unknown") == []


def test_the_ledger_masks_personal_values_unless_asked():
    with serving(Shop(SHOP.replace("USD,", "USD, personal: true,")).agent) as client:
        say(client, "pay a bill", "7381.55")
        assert "7381.55" not in client.get("/conversations/c/steps").text
        assert "7381.55" in client.get("/conversations/c/steps?personal=true").text


def test_conversations_are_paged_and_erased():
    shop = Shop()
    with serving(shop.agent) as client:
        for name, user in {"a": "ann/1", "b": "ann/1", "c": "bo"}.items():
            say(client, "pay a bill", conversation=name, user=user)
            shop.clock.now += timedelta(seconds=1)
        first = client.get("/conversations?limit=2").json()
        rest = client.get("/conversations", params={"before": first[-1]["updated"]}).json()
        assert [each["conversation"] for each in first + rest] == ["c", "b", "a"]
        assert client.delete("/users/ann%2F1").json() == {"erased": 2}
        assert client.delete("/conversations/c").json() == {"erased": 1}
        assert client.delete("/conversations/c").status_code == 404
        for route in ("", "/steps", "/messages"):
            assert client.get(f"/conversations/c{route}").status_code == 404
        assert post(client, "events", event="early").status_code == 404
