import json
from collections.abc import Iterator

import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from tests.understanding.support import TO_ADULTS, TO_CARD, TO_CONFIRM, TO_GUEST, Customer, lines


class Scripted(BaseChatModel):
    """Gives the outputs that are queued. With none, it leaves the parsers' reading as it is."""

    outputs: list[dict] = []  # noqa: RUF012 (Pydantic copies it)

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs) -> ChatResult:
        is_last = (
            bool(self.outputs)
            and self.outputs[0]["for"] in messages[-1].text.split("Customer's message:")[-1]
        )
        output = self.outputs.pop(0)["say"] if is_last else {"commands": [], "reason": ""}
        return ChatResult(generations=[ChatGeneration(message=AIMessage(json.dumps(output)))])

    def reads(self, message: str, *commands: str) -> None:
        fields = (
            dict(zip(("do", "name", "value"), [*c.split(":"), "", ""], strict=False))
            for c in commands
        )
        self.outputs[:] = [{"for": message, "say": {"commands": list(fields), "reason": ""}}]


@pytest.fixture(scope="module")
def model() -> Scripted:
    return Scripted()


@pytest.fixture(scope="module")
def inn(model, tmp_path_factory) -> Iterator[Customer]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HANDRAIL_HOME", str(tmp_path_factory.mktemp("modelled")))
        customer = Customer("inn", model=model)
    with customer.agent:
        yield customer


@pytest.mark.parametrize(
    ("messages", "calls"),
    [
        ((TO_ADULTS, "3"), 0),
        ((*TO_CONFIRM, "yes"), 0),
        ((TO_ADULTS, "there will be three of us, I think"), 1),
        ((TO_ADULTS, "is the pool heated?"), 2),
        ((*TO_CARD, "what do you do with it, and is the pool heated?"), 0),
    ],
)
def test_the_calls_that_a_turn_makes(inn, messages, calls):
    assert inn(*messages).model_calls == calls


@pytest.mark.parametrize(
    "message",
    lines("""
    I guess so | yes if it's free | is that final? | yes, the other one | hello
    I'll ask my husband
    sí, pero mañana | ¿sí? | no | yes, for my sister
    """),
)
def test_a_model_cannot_make_a_yes(inn, model, message):
    model.reads(message, "yes")
    assert "Booked." not in inn(*TO_CONFIRM, message).text


@pytest.mark.parametrize("message", lines("sí, claro | oui | 네 좋아요 | ja, gerne | はい"))
def test_a_plain_yes_in_another_language_is_one(inn, model, message):
    model.reads(message, "yes")
    assert inn(*TO_CONFIRM, message).text == "Booked."


def test_a_model_reads_what_the_parsers_cannot(inn, model):
    model.reads("somos tres", "set:adults:3")
    assert inn(TO_ADULTS, "somos tres").slots["adults"] == 3


@pytest.mark.parametrize("message", ["hello there", "can I bring 2 dogs?"])
def test_a_value_that_was_not_given_is_not_taken(inn, model, message):
    model.reads(message, "set:adults:2")
    assert "adults" not in inn(TO_ADULTS, message).slots


def test_a_value_that_the_model_leaves_out_is_kept(inn, model):
    model.reads("3 adults and 2 kids", "set:adults:3")
    assert inn(TO_ADULTS, "3 adults and 2 kids").slots["children"] == 2


def test_so_is_one_in_the_request_that_starts_a_flow(inn, model):
    request = "I'd like to book a room for 3 adults and 2 kids"
    model.reads(request, "start:stay", "set:adults:3")
    assert inn(request).slots == {"adults": 3, "children": 2}


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("The pool is heated all year.", "The pool is heated all year. (Source"),
        ("It is kept at 31 degrees.", "open from 7 am to 9 pm"),
        ("Bananas ripen quickly indoors.", "open from 7 am to 9 pm"),
    ],
)
def test_an_answer_cites_only_what_it_rests_on(inn, model, answer, shown):
    model.reads("is the pool heated?", "question")
    model.outputs.append({"for": "heated", "say": {"answer": answer, "excerpts": [1, 2, 3]}})
    reply = inn("is the pool heated?")
    assert shown in reply.text
    assert ["swimming pool" in source.text for source in reply.sources] == [True]


@pytest.mark.parametrize("copied", ["Ann Travers", "Anne Traviss", "An Travis"])
def test_a_name_that_the_model_miscopies_is_kept_as_typed(inn, model, copied):
    said = "well, put it down to Ann Travis, if you would"
    model.reads(said, f"set:guest:{copied}")
    assert inn(*TO_GUEST, said).slots["guest"] == "Ann Travis"


def test_a_request_in_the_form_of_a_question_is_not_looked_up(inn, model):
    said = "Can you book me a room?"
    model.reads(said, "start:stay", "question")
    reply = inn(said)
    assert (reply.status, reply.model_calls, "couldn't find" in reply.text) == ("active", 1, False)


def test_a_question_beside_a_yes_is_answered_though_the_model_leaves_it_out(inn, model):
    said = "Yes. Is the pool heated?"
    model.reads(said, "yes")
    reply = inn(*TO_CONFIRM, said)
    assert reply.sources
    assert reply.state == inn(*TO_CONFIRM, "yes").state != inn(*TO_CONFIRM).state
