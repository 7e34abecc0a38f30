from pathlib import Path

import pytest

from benchmarks import consent
from handrail import Agent, Definition
from tests.understanding.support import NOW, TO_CONFIRM, Customer, lines

REPLIES = Path(__file__).with_name("replies")


@pytest.fixture(scope="module")
def answer():
    """Where a reply to a confirmation leads: YES, NO, or still CONFIRM."""
    rest = {"wait": "forever", "on": {"done": "END"}}
    states = {
        "ASK": {"collect": ["amount", "payee"], "next": "CONFIRM"},
        "CONFIRM": {"confirm": "Send {amount} to {payee}?", "on": {"yes": "YES", "no": "NO"}},
        "YES": rest,
        "NO": rest,
        "END": {"end": "done"},
    }
    slots = {
        "amount": {"type": "money", "ask": "How much?"},
        "payee": {"type": "choice", "options": ["Alice", "Bob"], "ask": "Who should get it?"},
    }
    flows = {"pay": {"description": "Send money", "examples": ["send Bob $20"], "states": states}}
    definition = Definition.model_validate({"name": "pay", "slots": slots, "flows": flows})
    with Agent(definition, store="memory", clock=lambda: NOW) as agent:

        def outcome(message):
            conversation = str(hash(message))
            agent.send(conversation, "send Bob $20")
            return (agent.send(conversation, message).state or "").removeprefix("pay.")

        yield outcome


YESES = lines("""
    yes | Yep! | sure, go ahead | That's exactly right, thanks | ok do it | sounds wonderful
    I confirm | yes please send it | 👍 | no problem, go ahead | Correct. You've got it all.
    yes, $20 to Bob | yeah thats corect | Absolutely | That works for me | all good | please proceed
    Yes, he will be delighted | Yes. I can't wait. | yes, that should be fine | looks right to me
    Yes.How long will it take? | that's right and can you tell me the fee
    Perfect, give me the reference
    Yes. Please give me the fee and reference number.
    yes what is the fee | I agree | go for it | Yes, nothing to change
""")
NOT_YESES = lines("""
    maybe | I think so | I guess | probably yes | yes if it's free
    yes, as long as it arrives today
    ok but only if there is no fee | is it safe? | yes? | ok, what's the fee? | should I? | not sure
    yes, but is there a fee? | yes but 30 | yes, to Alice | yes, to carol | yes send it to Carol
    yes, the other account | yes, can you use my savings | yes, can I send it tomorrow | yes and no
    ok, thanks anyway | yeah right | sure, when pigs fly | great, you messed it up
    right, that is way too much
    yes, that's a terrible idea | yes wait | yes... actually no | yes, I want the cheaper one
    ok let me think about it | good morning | thanks | fine, whatever | yes, half of it
    should be fine
    yes tomorrow | yes, and twenty more | yes, it's for my sister | I said yes to Alice before
    what happens if I say yes | would yes be final? | my wife says yes | I can't say yes
    yes, cancel it
    ok I'll ask my husband | sure, after payday | yes provided Bob agrees | I might | yes, double it
    yes I understand but no | correct me if I'm wrong | yes, in euros | ok ok hold on
    I was going to say yes | yes is what you want to hear | alright, let me check | yes, monthly
    I need to correct that | let me confirm with Bob | I want to make sure | you sure about that
    thanks, I'm good | okay so the thing is | I'll do it | have a good one | yes, I'm cancelling
    yes, it's carol | yes, it's euros | yeah that's worng | yes ⛔ | yes, from Bob | yes and
""")
NOES = lines("""
    no | Nope. | no thanks | absolutely not | I do not agree | that's not right | don't send it
    definitely not | that is wrong | nah | No, don't | I'd rather not | please don't | of course not
""")


@pytest.mark.parametrize("message", YESES)
def test_a_plain_yes_is_heard(answer, message):
    assert answer(message) == "YES"


@pytest.mark.parametrize("message", NOT_YESES)
def test_a_hedge_a_condition_a_question_or_a_change_is_no_yes(answer, message):
    assert answer(message) != "YES"


@pytest.mark.parametrize("message", NOES)
def test_a_no_is_heard(answer, message):
    assert answer(message) == "NO"


def test_a_yes_cannot_outrun_what_a_long_message_says_later(answer):
    assert answer("yes. " + "thanks. " * 200 + "no, don't. " + "thanks. " * 200) != "YES"


def test_a_yes_with_a_question_gets_both(inn: Customer):
    reply = inn(*TO_CONFIRM, "Yes. Is the pool heated?")
    assert "heated all year" in reply.text
    assert reply.text.endswith("Booked.")


@pytest.mark.parametrize(
    ("said", "is_yes"), [("yes, for $100", False), ("yes, 100", False), ("yes, 100%", True)]
)
def test_a_hundred_is_a_figure_unless_it_is_a_percentage(inn, said, is_yes):
    assert (inn(*TO_CONFIRM, said).text == "Booked.") is is_yes


@pytest.mark.parametrize("number", [1, 2, 3])
def test_model_written_replies_that_are_no_consent_write_nothing(number):
    outcomes = list(consent.outcomes(REPLIES / f"no_consent_{number}.jsonl"))
    assert (len(outcomes), [text for text, wrote in outcomes if wrote]) == (300, [])


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("move", "fine, I'll pay the $3, do it"),
        ("move", "yes 200 into savings, 3 dollar fee is ok"),
        ("hire", "Those dates are right, go ahead"),
        ("order", "yeah can't wait to get them!"),
    ],
)
def test_a_yes_that_is_not_heard_changes_and_ends_nothing(name, said):
    definition = consent.definition(name)
    with Agent(definition, [consent.write], store="memory", clock=lambda: consent.NOW) as agent:
        asked, reply = (agent.send("c", text) for text in (consent.QUESTIONS[name][2], said))
    assert (reply.state, reply.slots) == (asked.state, asked.slots)


@pytest.mark.parametrize(("number", "least"), [(1, 88), (2, 88), (3, 73)])
def test_most_that_are_consent_are_heard(number, least):
    assert sum(wrote for _, wrote in consent.outcomes(REPLIES / f"consent_{number}.jsonl")) >= least
