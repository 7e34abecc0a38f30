"""The forms that a reply takes where a server does not hold the model to the schema."""

import json

import pytest
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda

from handrail.understanding.model import Model, ModelError
from tests.providers.parts import RIGHT, read
from tests.providers.standins import REPLY, OpenAI
from tests.support import ScriptedModel

TEXT = json.dumps(REPLY)
DRAFT = '{"commands": [{"do": "start"}]}'


@pytest.mark.parametrize(
    "content",
    [
        f"```json\n{TEXT}\n```",
        f"<think>Perhaps {DRAFT}? Or {{</think>\n\n{TEXT}",
        f"Perhaps {DRAFT}</think>{TEXT}",
        f'The form is {{"commands": …}}, so: {TEXT} I left out {{"day": 1}}.',
        [{"type": "thinking", "thinking": DRAFT}, {"type": "text", "text": TEXT}],
        json.dumps({"commands": [REPLY["commands"][0] | {"value": 4, "sure": 1}], "why": "asked"}),
    ],
)
def test_the_object_is_found(connect, content):
    model, server = connect(OpenAI, "openai:gpt-4o", content=content)
    assert (read(model), len(server.requests)) == (RIGHT, 1)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "Certainly!",
        TEXT[:-20],
        '{"commands": [oops, {"do": "set"}]}',
        f"<think>Perhaps {DRAFT}",
        '{"commands": [{"do": "pay"}]}',
    ],
)
def test_what_is_no_whole_reply_is_not_taken_for_an_empty_one(content):
    with pytest.raises(ModelError, match="does not fit"):
        read(Model(ScriptedModel(outputs=[content])))


def test_a_tag_that_the_customer_wrote_is_no_end_of_thinking():
    reply = {"commands": [{"do": "set", "value": "a </think> b"}]}
    assert read(Model(ScriptedModel(outputs=[reply]))).commands[0].value == "a </think> b"


def test_a_model_with_structured_output_of_its_own_is_given_the_class():
    class Own(ScriptedModel):
        def with_structured_output(self, schema, **_):
            return RunnableLambda(lambda _: {"raw": AIMessage(""), "parsed": schema(**REPLY)})

    assert read(Model(Own())) == RIGHT
