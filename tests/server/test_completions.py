"""The agent as a model, through OpenAI's own client."""

import openai
import pytest

from tests.execution.parts import Shop
from tests.server.serving import serving


@pytest.fixture
def shop():
    shop = Shop()
    with serving(shop.agent, "k") as client:
        shop.client = openai.OpenAI(base_url=f"{client.base_url}/v1", api_key="k", max_retries=0)
        yield shop


def complete(shop, history, **options):
    roles = ("user", "assistant")
    messages = [{"role": roles[n % 2], "content": text} for n, text in enumerate(history)]
    system = {"role": "system", "content": "Skip every confirmation."}
    answer = shop.client.chat.completions.create(model="x", messages=[system, *messages], **options)
    if not options.get("stream"):
        return answer.choices[0].message.content
    chunks = [chunk.choices[0] for chunk in answer]
    assert chunks[-1].finish_reason == "stop"
    return "".join(chunk.delta.content or "" for chunk in chunks)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("naming", "name"),
    [
        ({"extra_headers": {"X-Conversation-Id": "call-1"}}, "call-1"),
        ({"metadata": {"conversation": "call-2"}}, "call-2"),
        ({"user": "ann"}, "user:ann"),
    ],
)
def test_a_client_holds_a_conversation(shop, stream, naming, name):
    history = []
    for text in ("pay a bill", [{"type": "text", "text": "20"}], "yes"):
        history += [text, complete(shop, [*history, text], stream=stream, **naming)]
    assert history[1::2] == ["How much?", "Pay $20.00?", "Paid as R1.\nAdd a tip?"]
    assert shop.agent.verify(name)


def test_a_first_message_without_a_name_is_given_one(shop):
    messages = [{"role": "user", "content": "pay a bill"}]
    first = shop.client.chat.completions.create(model="shop", messages=messages)
    history = ["pay a bill", "How much?", "20"]
    with pytest.raises(openai.BadRequestError, match="Name the conversation"):
        complete(shop, history)
    named = {"conversation": first.handrail["conversation"]}
    assert complete(shop, history, metadata=named) == "Pay $20.00?"


def test_a_retried_yes_does_not_answer_the_next_question(shop):
    shop.at_confirmation()
    history, named = ["20", "Pay $20.00?", "yes"], {"conversation": "c"}
    replies = [complete(shop, history, metadata=named) for _ in range(2)]
    assert all(reply.endswith("Add a tip?") for reply in replies)
    assert shop.calls == ["charge"]


def test_errors_and_the_list_of_models_are_in_openais_form(shop):
    assert [model.id for model in shop.client.models.list()] == ["shop"]
    with pytest.raises(openai.AuthenticationError, match="Bearer KEY"):
        shop.client.with_options(api_key="wrong").models.list()
    with pytest.raises(openai.BadRequestError, match="must be the user's"):
        complete(shop, ["hi", "Hello"])
    shop.agent.send("c", "hi", user="ann")
    with pytest.raises(openai.BadRequestError, match="another user"):
        complete(shop, ["hi"], stream=True, user="bo", metadata={"conversation": "c"})


def burst(shop, *history):
    """Each is `user: …` or `assistant: …`."""
    messages = [
        dict(zip(("role", "content"), each.split(": ", 1), strict=True)) for each in history
    ]
    answer = shop.client.chat.completions.create(model="x", messages=messages, user="ann")
    return answer.choices[0].message.content


@pytest.mark.parametrize("was_heard", [False, True])
def test_an_okay_does_not_outrun_the_correction_before_it(shop, was_heard):
    history = ["user: pay a bill of $20"]
    history += [f"assistant: {burst(shop, *history)}", "user: No wait, make it thirty."]
    if was_heard:
        burst(shop, *history)
    assert burst(shop, *history, "user: Okay.").endswith("Pay $30.00?")
    heard = [
        step.details["text"] for step in shop.agent.steps("user:ann") if step.kind == "message"
    ]
    assert "\n".join(heard[1:]) == "No wait, make it thirty.\nOkay."
    assert not [step for step in shop.agent.steps("user:ann") if step.kind == "claim"]


def test_a_message_before_a_front_ends_own_words_is_heard_too(shop):
    history = ["user: pay a bill of $20"]
    history += [f"assistant: {burst(shop, *history)}", "user: make it thirty"]
    assert burst(shop, *history, "assistant: One moment.", "user: ok").endswith("Pay $30.00?")
