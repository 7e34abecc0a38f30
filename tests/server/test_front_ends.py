"""The requests of LiveKit, Vapi and Open WebUI, as each is known to send them."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

import openai
import pytest

from handrail import Agent
from tests.execution.parts import SHOP, Shop, entries
from tests.server.serving import serving
from tests.support import MONDAY

DISCLOSURE = "You are talking to an AI."
TASK = "### Task:\nSuggest a title.\n### Chat History:\n<chat_history>\nUSER: yes\n</chat_history>"


def client_of(server):
    return openai.OpenAI(base_url=f"{server.base_url}/v1", api_key="k", max_retries=0)


@pytest.fixture
def shop():
    shop = Shop(f"{SHOP}disclosure: {DISCLOSURE}\n")
    with serving(shop.agent, "k") as server:
        shop.client = client_of(server)
        yield shop


def ask(shop, *history, **options):
    """Each is `user: …`, `assistant: …` or `system: …`."""
    pairs = (each.split(": ", 1) for each in ("system: Be brief.", *history))
    messages = [{"role": role, "content": text} for role, text in pairs]
    options = options or {"metadata": {"conversation": "c"}}
    answer = shop.client.chat.completions.create(model="x", messages=messages, **options)
    return answer.choices[0].message.content


def unheard(agent):
    return [
        s.details["reason"] for s in entries(agent, "decision") if s.details["code"] == "unheard"
    ]


def at_confirmation(shop):
    history = ["user: pay a bill"]
    history += [f"assistant: {ask(shop, *history)}", "user: 20"]
    assert ask(shop, *history) == "Pay $20.00?"
    return history


def test_instructions_alone_bring_a_greeting_with_the_disclosure(shop):
    greeting = ask(shop)
    assert greeting == f"{DISCLOSURE}\nHello! I can help you pay."
    assert ask(shop) == greeting  # the first was thrown away
    assert ask(shop, f"assistant: {greeting}", "user: pay a bill") == "How much?"
    assert len(entries(shop.agent, "message")) == 1


def test_instructions_in_mid_call_bring_the_question_and_change_nothing(shop):
    history = [*at_confirmation(shop), "assistant: Pay $20.00?"]
    assert ask(shop, *history, "system: Ask if they are there.") == "Pay $20.00?"
    assert ask(shop, *history, "assistant: Pay $20.00?", "user: yes").startswith("Paid")


def test_a_disclosure_that_broke_off_is_said_again(shop):
    ask(shop)
    history = ["assistant: You are talking to", "user: pay a bill"]
    assert (reply := ask(shop, *history)) == f"{DISCLOSURE}\nHow much?"
    assert ask(shop, *history, f"assistant: {reply}", "user: 20") == "Pay $20.00?"
    assert unheard(shop.agent) == [f"This disclosure was not heard whole: {DISCLOSURE}"]


def test_a_yes_over_a_confirmation_does_not_count(shop):
    history = [*at_confirmation(shop), "assistant: Pay", "user: yes"]
    reply = ask(shop, *history)
    assert reply == "I hadn't finished, so I need to ask again.\nPay $20.00?"
    assert shop.calls == [] and len(unheard(shop.agent)) == 1
    assert ask(shop, *history, f"assistant: {reply}", "user: yes").startswith("Paid")
    said = [step.details["text"] for step in entries(shop.agent, "message")]
    assert said == ["pay a bill", "20", "yes", "yes"]


@pytest.mark.parametrize(
    "then", [["user: pay a bill of $20", "user: yes"], ["user: Pay a bill of $20, yes please"]]
)
def test_a_first_reply_that_was_thrown_away_was_not_heard(shop, then):
    ask(shop, "user: pay a bill of $20")
    reply = ask(shop, *then)
    assert reply.startswith(DISCLOSURE) and reply.endswith("Pay $20.00?")
    assert shop.calls == []


def test_the_result_of_a_write_outlives_a_reply_that_was_thrown_away(shop):
    history = [*at_confirmation(shop), "assistant: Pay $20.00?"]
    ask(shop, *history, "user: yes")
    assert ask(shop, *history, "user: Yes, please.").startswith("Paid as R1.")
    assert shop.calls == ["charge"]


def test_a_client_that_sends_no_history_is_told_nothing_twice(shop):
    replies = [ask(shop, f"user: {text}") for text in ("pay a bill", "20", "yes", "yes")]
    assert replies[1:] == ["Pay $20.00?", "Paid as R1.\nAdd a tip?", "Thank you."]
    assert unheard(shop.agent) == []


def test_a_history_without_replies_gives_values_and_no_consent(shop):
    said = ["user: pay a bill", "user: 20", "user: yes"]
    assert all(ask(shop, *said[:n]).endswith("$20.00?") == (n > 1) for n in (1, 2, 3))
    assert shop.calls == []


def test_a_yes_to_a_boolean_counts_only_after_its_question():
    yaml = SHOP.replace("[amount]", "[amount, agrees]")
    shop = Shop(yaml.replace("flows:", '  agrees: {type: boolean, ask: "Do you agree?"}\nflows:'))
    with serving(shop.agent, "k") as server:
        shop.client, first = client_of(server), "user: pay a bill of $20"
        assert ask(shop, first) == "Do you agree?"
        assert ask(shop, first, "assistant: Do you", "user: yes").endswith("Do you agree?")


@contextmanager
def sample(name):
    agent = Agent.load(name, clock=lambda: MONDAY)
    with serving(agent, "k") as server:
        yield SimpleNamespace(agent=agent, client=client_of(server))


def history_of(front, *texts):
    history = []
    for text in texts:
        history += [f"user: {text}", f"assistant: {ask(front, *history, f'user: {text}')}"]
    return history


def test_an_answer_that_comes_again_is_not_taken_for_the_next_question():
    with sample("reservation") as front:
        history = history_of(front, "book a table on Friday")
        assert ask(front, *history, "user: four") == "At what time?"
        assert ask(front, *history, "user: Four.").endswith("At what time?")


def test_a_pin_or_a_question_that_comes_again_is_no_amount_and_is_answered_once():
    with sample("bank") as bank:
        history = history_of(bank, "send Bob 20 dollars", "12345678")
        ask(bank, *history, "user: 4321")
        reply = ask(bank, *history, "user: 4321.")
        assert reply.endswith("Send $20.00 to Bob?")
        assert "4321" not in json.dumps([s.details for s in bank.agent.steps("c", personal=True)])
        history += ["user: 4321.", f"assistant: {reply}", "user: how long does a transfer take?"]
        assert ask(bank, *history) == ask(bank, *history)


def test_vapis_call_names_the_conversation_and_no_source_is_spoken():
    with sample("bank") as bank:
        question = "user: how long does a transfer take?"
        spoken = ask(bank, question, extra_body={"call": {"id": "call-7", "type": "webCall"}})
        assert entries(bank.agent, "answer", "call-7")[0].details["sources"]
        assert ask(bank, question, metadata={"channel": "voice"}) == spoken
        assert ask(bank, question).startswith(f"{spoken} (Source: ")


def test_open_webuis_chores_are_no_turns(shop):
    named = {"extra_headers": {"X-OpenWebUI-Chat-Id": "c"}}
    history = ["user: pay a bill of $20"]
    history += [f"assistant: {ask(shop, *history, **named)}", "user: yes"]
    before = shop.agent.verify("c")
    answer = json.loads(ask(shop, f"user: {TASK}", **named))
    assert (answer["title"], answer["tags"], answer["follow_ups"]) == ("shop", [], [])
    assert shop.agent.verify("c") == before
    assert ask(shop, *history, **named).startswith("Paid")


@pytest.mark.parametrize("text", ["pay a bill", TASK])
@pytest.mark.parametrize("is_wanted", [True, False])
def test_a_last_chunk_has_the_usage_where_it_is_asked_for(shop, text, is_wanted):
    *others, last = shop.client.chat.completions.create(
        model="x",
        messages=[{"role": "user", "content": text}],
        stream=True,
        stream_options={"include_usage": is_wanted},
    )
    assert (last.usage is not None, last.choices == []) == (is_wanted, is_wanted)
    assert (others[-1] if is_wanted else last).choices[0].finish_reason == "stop"
