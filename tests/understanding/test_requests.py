"""Requests as customers write them, and the repairs that lean on what was said before."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks import openings
from handrail import Agent
from tests.support import CARD, write_agent
from tests.understanding.support import TICKET, TO_ADULTS, TO_CONFIRM, TO_GUEST, Customer, lines

CORPUS = Path(openings.__file__).parent / "reading" / "requests.jsonl"
TO_SEND = ("send Bob 20 dollars", "12345678", "4321")
SIGN_IN = ("maya@example.com", "246810")
TABLE = "table for four on Friday at 7 pm"


class Visitor(Customer):
    def started(self, reply):
        read = [s for s in self.agent.steps(reply.conversation) if s.kind == "understood"]
        return [c["flow"] for c in read[-1].details["commands"] if c["do"] == "start"]


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HANDRAIL_HOME", str(tmp_path_factory.mktemp("samples")))
        patch.delenv("HANDRAIL_MODEL", raising=False)
        visitors = {sample: Visitor(sample) for sample in ("shop", "bank", "reservation")}
        yield visitors
    for visitor in visitors.values():
        visitor.agent.close()


@pytest.fixture
def bank(visit):
    return visit["bank"]


@pytest.fixture
def diner(visit):
    return visit["reservation"]


def test_a_quarter_of_the_long_requests(visit):
    verdicts = Counter()
    for row in openings.rows(CORPUS)[::4]:
        visitor = visit[row["agent"]]
        verdicts[openings.verdict(row["flow"], visitor(row["text"]), visitor.agent)] += 1
    assert verdicts[openings.STARTED] >= 23, verdicts
    assert not verdicts[openings.ANOTHER]


@pytest.mark.parametrize(
    ("sample", "message", "flows"),
    [
        (
            "shop",
            "the jacket that came yesterday is too small, "
            "can I swap it for a large one with a hood",
            ["exchange_items"],
        ),
        ("shop", "hi, i want to exhcange my trousres", ["exchange_items"]),
        ("shop", "I'd like to order a pizza", []),
        (
            "shop",
            "I'm thinking about buying a jacket from you but I'm between sizes, "
            "so what is your returns policy if it doesn't work out?",
            [],
        ),
        ("bank", "can you move 50 bucks to bob and 20 to alice", ["transfer", "transfer"]),
        ("bank", "my account number is 12345678, what's my balance?", ["balance"]),
        ("reservation", "can I cancel our table?", ["cancellation"]),
    ],
)
def test_a_request_starts_its_flows_and_no_other(visit, sample, message, flows):
    assert visit[sample].started(visit[sample](message)) == flows


def test_what_is_refused_does_not_start(diner):
    reply = diner("no I don't want a table, I want my money back")
    assert "reservation" not in diner.started(reply)


def test_a_short_complaint_is_no_refusal(visit):
    assert visit["shop"]("not happy with my purchase").text.endswith("?")


def test_a_flow_that_may_be_meant_is_asked_about(visit):
    shop, vague = visit["shop"], "I'd like to order a pizza"
    assert "Do you want to" in shop(vague).text
    assert shop(vague, "yes").asking == "email"
    assert shop(vague, "no").status == "idle"


@pytest.mark.parametrize(
    ("sample", "complaint"),
    [
        ("reservation", "I was charged twice for my deposit"),
        ("reservation", "the waiter was really rude to us last night"),
        ("bank", "I have been waiting on hold for an hour and nobody cares"),
    ],
)
def test_a_complaint_that_no_flow_fits_gets_the_offer_of_a_person(visit, sample, complaint):
    assert visit[sample](complaint).text.endswith("Would you like to talk to a person?")
    assert visit[sample](complaint, "yes please").status == "handed_off"


@pytest.mark.parametrize(
    "message", lines("can you read my booking back to me? | how many adults did I say?")
)
def test_what_is_known_is_read_back(inn, message):
    reply = inn(*TO_GUEST, message)
    assert "adults: 2; children: 1; room: Lake Cabin" in reply.text
    assert reply.asking == "guest"


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("sorry, I meant to say Maya", "Maya"),
        ("oops, should be Tom", "Tom"),
        ("no, it's spelled Sean Reed", "Sean Reed"),
    ],
)
def test_a_name_is_corrected_without_being_named(inn, desk, message, name):
    assert inn(*TO_CONFIRM, message).slots["guest"] == name
    assert desk(TICKET, "Shawn Reid", message).slots == {"name": name}


def test_a_request_instead_of_another_ends_that_one(bank):
    reply = bank(*TO_SEND, "no, check my balance instead")
    assert "Your balance is" in reply.text
    assert reply.status == "idle"


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("same again", "payee: Bob; amount: $20.00"),
        ("do the same for Alice", "payee: Alice; amount: $20.00"),
        ("again but 30 this time", "payee: Bob; amount: $30.00"),
    ],
)
def test_the_same_again_is_shown_and_not_yet_done(bank, message, shown):
    reply = bank(*TO_SEND, "yes", message)
    assert shown in reply.text
    assert not [step for step in reply.steps if step.tool]


def test_the_same_again_repeats_a_request_that_waits(diner):
    reply = diner(f"{TABLE} under Ann Lee", CARD, "same again for Saturday")
    assert "guests: 4; date: Saturday, March 7; time: 7:00 PM; name: Ann Lee" in reply.text


def test_asking_what_is_about_to_be_done_gives_nothing_up(bank):
    reply = bank(*TO_SEND, "remind me who this is going to")
    assert "payee: Bob" in reply.text
    assert reply.state == "transfer.CONFIRM"


def test_the_same_again_needs_an_earlier_request(bank):
    assert "no earlier request" in bank("same again").text


@pytest.mark.parametrize(
    ("message", "changed"),
    [
        ("my brother is coming too", {"party_size": 5}),
        ("one of us dropped out", {"party_size": 3}),
        ("half an hour later", {"time": "19:30"}),
        ("can we do the day after?", {"date": "2026-03-07"}),
    ],
)
def test_a_change_may_be_relative_to_the_value_held(diner, message, changed):
    assert diner(TABLE, message).slots == diner(TABLE).slots | changed


@pytest.mark.parametrize("before", [(), ("table for two",)])
@pytest.mark.parametrize("follow_up", lines("and on Mondays? | and Saturday?"))
def test_a_follow_up_asks_the_same_question(diner, before, follow_up):
    reply = diner(*before, "what are your opening hours?", follow_up)
    assert "open every day" in reply.text
    assert "date" not in reply.slots


def test_a_proposal_after_a_question_is_still_an_answer(inn):
    assert inn(TO_ADULTS, "is the pool heated?", "how about 3?").slots["adults"] == 3


def test_a_wish_to_wait_picks_no_option(inn):
    reply = inn(*TO_GUEST[:1], "wait one second")
    assert reply.text.startswith("Take your time")
    assert "room" not in reply.slots


def test_a_follow_up_asks_after_another_of_their_things(visit):
    reply = visit["shop"]("where is my backpack?", *SIGN_IN, "and the desk lamp?")
    assert "packing order 7306" in reply.text


def test_cancel_it_is_asked_again_in_a_flow_that_cancels(visit):
    reply = visit["shop"]("cancel my order", *SIGN_IN, "the first one", "cancel it")
    assert reply.text.startswith("I need a clear yes or no")


def test_what_nothing_acts_on_is_named(bank):
    reply = bank("send Bob 20 dollars and order me a pizza")
    assert "I haven't acted on “order me a pizza”" in reply.text
    assert bank.started(reply) == ["transfer"]


def test_a_question_about_cancelling_cancels_nothing(bank):
    assert bank(*TO_SEND, "can I cancel a transfer later?").state == "transfer.CONFIRM"


def test_a_value_alone_is_noted_and_not_looked_up(bank):
    told = "my account number is 12345678"
    assert not bank(told).sources
    assert bank(told, "what's my balance?").asking == "pin"


def test_a_flow_is_picked_in_other_words(desk):
    assert desk("help with an account", "I want to start a new one").asking == "company"


PETS = """
name: pets
slots:
  dog: {type: name, ask: "What is your dog called?"}
  pills: {type: boolean, cues: [medication], ask: "Any medication?"}
  kids: {type: integer, ask: "How many children are at home?"}
  email: {type: email, ask: "Your email?"}
  room: {type: choice, options: [garden run, luxury suite], optional: true, ask: "Which room?"}
flows:
  boarding:
    description: Reserve an overnight boarding stay for a dog
    examples: [I need to board my dog, "can my dog stay with you while I'm away?", book a kennel]
    states: {ASK: {collect: [pills, kids, email, room], next: END}, END: {end: done}}
  daycare:
    description: Sign a dog up for a trial day at daycare
    examples: ["I'd like to try your daycare", book a daycare evaluation]
    states: {ASK: {collect: [dog], next: END}, END: {end: done}}
"""


@pytest.fixture
def pets(tmp_path):
    with Agent.load(write_agent(tmp_path / "pets", PETS), store="memory") as agent:
        yield lambda *messages: [agent.send("c1", message) for message in messages][-1]


def test_a_flow_of_no_common_need_is_not_outranked_for_that(pets):
    assert pets("like to try the day care for my wifes dog").state == "daycare.ASK"


def test_an_option_that_one_flow_offers_points_at_it(pets):
    assert pets("a garden run for my dog please").slots == {"room": "garden run"}


@pytest.mark.parametrize("said", ["ill pass", "dont need it"])
def test_turning_an_extra_down_cancels_nothing(pets, said):
    assert pets("book a kennel", said).slots == {"pills": False}


def test_nor_does_what_only_may_be_a_no(pets):
    assert pets("book a kennel", "normally yes but ill skip it this time").state == "boarding.ASK"


def test_forgetting_beside_a_correction_declines_nothing(pets):
    said = "oh wait she does need medication, forgot about her eye drops"
    reply = pets("book a kennel", "no", "we have no children", said)
    assert (reply.asking, reply.slots) == ("email", {"pills": True, "kids": 0})


@pytest.mark.parametrize(
    ("messages", "slots"),
    [
        (["book a table for 4", "I can't do Friday"], {"party_size": 4}),
        (["book a table for 4", "oh and my two kids"], {"party_size": 6}),
        (["book a table", "4 people, 3 adults and 1 baby"], {"party_size": 4}),
        (["book a table", "me, my wife and the little one"], {}),
        (
            ["book a table for 2", "Can we fit another person? I now have 3 people in my group."],
            {"party_size": 3},
        ),
    ],
)
def test_what_bears_on_the_booking_stays_in_it(diner, messages, slots):
    reply = diner(*messages)
    assert (reply.state, reply.slots) == ("reservation.IDLE", slots)
    assert reply.asking
    assert "haven't acted" not in reply.text


def test_a_question_that_the_manuals_lack_is_not_met_with_a_flow(diner):
    assert "couldn't find an answer" in diner("do you have a pool?").text


@pytest.mark.parametrize(
    "question", ["have you got high chairs?", "will you have live music that day?"]
)
def test_a_question_after_a_request_gets_a_reply(diner, question):
    reply = diner(f"Hi, can I book for two on Sunday at 6:30pm? Also, {question}")
    assert reply.asking == "name"
    assert reply.sources or "couldn't find an answer" in reply.text


@pytest.mark.parametrize(
    ("messages", "slot", "value"),
    [
        (["cancel both orders. I'm maya@example.com", "246810"], "orders", ["7306", "7291"]),
        (
            ["I want to return something", "maya@example.com", "246810", "the one with the mug"],
            "order",
            "7188",
        ),
    ],
)
def test_orders_are_picked_in_a_customers_words(visit, messages, slot, value):
    assert visit["shop"](*messages).slots[slot] == value
