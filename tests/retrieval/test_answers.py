"""What a customer is told: the passage that answers, or that the manuals are silent."""

import io
import json

import openpyxl
import pytest

from handrail import Agent
from retrieval import Excerpt, quote
from retrieval.quotation import find
from retrieval.titles import source
from tests.support import ROOT, talk, write_agent

RESTAURANT = """# Guest information

Yes the restaurant offers delivery service.

The restaurant allows reservations.

No, the restaurant does not have outdoor seating.

There are gluten free options at the restaurant.

Street parking is available here.
"""
HOTEL = "# Stays\n\nCheck-in is from 3 PM.\n\nBreakfast costs $14.\n\nThere is bike parking.\n"
FAQ = [
    ("Can I bring my dog?", "Yes, on a lead."),
    ("Do you ship to Canada?", "No, only within the United States."),
    ("How do I reset my password?", "Use the link on the sign-in page."),
]


def sheet(rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


FAQ_FILES = {
    "faq.csv": "Question,Answer\n" + "".join(f'"{q}","{a}"\n' for q, a in FAQ),
    "headless.csv": "".join(f"{q};{a}\n" for q, a in FAQ),
    "faq.xlsx": sheet([("ID", "Question", "Answer"), *((n, *qa) for n, qa in enumerate(FAQ))]),
    "faq.json": json.dumps([{"question": q, "answer": a} for q, a in FAQ]),
    "faq.md": "# Help\n" + "".join(f"## {q}\n{a}\n" for q, a in FAQ),
    "faq.txt": "".join(f"Q: {q}\nA: {a}\n\n" for q, a in FAQ),
}


@pytest.fixture
def said(chunks_of):
    def answer(question, content, name="manual.md"):
        found = quote(question, chunks_of(name, content))
        return found and found.text

    return answer


@pytest.mark.parametrize(
    ("manual", "question", "text"),
    [
        (RESTAURANT, "Is the restaurant wheelchair accessible?", None),
        (RESTAURANT, "Does the restaurant have live music?", None),
        (RESTAURANT, "Can I park there?", "Street parking is available here."),
        (HOTEL, "When is check-out?", None),
        (HOTEL, "How much is dinner?", None),
        (HOTEL, "When is check-in?", "Check-in is from 3 PM."),
    ],
)
def test_a_passage_that_is_only_on_the_subject_is_no_answer(said, manual, question, text):
    assert said(question, manual) == text


@pytest.mark.parametrize(
    "question",
    [
        "What is the mortgage rate?",
        "what's your mortgage interest rate",
        "What is the interest rate for a mortgage?",
        "what's the interest rate on a car loan?",
        "what is the interest rate on your credit card?",
        "what interest do you charge on a mortgage?",
    ],
)
def test_another_things_figure_is_no_answer(chunks_of, question):
    manual = (ROOT / "knowledge/bank/accounts.md").read_bytes()
    excerpts = [each for each in chunks_of("accounts.md", manual) if each.section == "Interest"]
    for answerable in ("what's your savings interest rate", "what's the current interest rate?"):
        assert "3.1%" in quote(answerable, excerpts).text
    assert quote(question, excerpts) is None


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Does the restaurant offer delivery?", "Yes the restaurant offers delivery service."),
        ("Is delivery unavailable?", "The restaurant offers delivery service."),
        ("What about outdoor seating?", "The restaurant does not have outdoor seating."),
    ],
)
def test_a_yes_or_no_is_kept_only_for_its_own_question(said, question, text):
    assert said(question, RESTAURANT) == text


@pytest.mark.parametrize("name", FAQ_FILES)
def test_a_file_of_questions_is_matched_on_its_questions(said, name):
    expected = {
        "can I bring my dog": "Yes, on a lead.",
        "What about dogs?": "Can I bring my dog? Yes, on a lead.",
        "I forgot my password": "Use the link on the sign-in page.",
        "Do you sell gift cards?": None,
    }
    assert {question: said(question, FAQ_FILES[name], name) for question in expected} == expected


@pytest.mark.parametrize(
    ("question", "is_answered", "entry"),
    [
        ("Do you ship to Mexico?", False, 1),
        ("Can I bring a cat?", False, 0),
        ("Do you deliver to Canada?", True, 1),
    ],
)
def test_a_question_about_another_thing_is_only_offered(chunks_of, question, is_answered, entry):
    finding = find(question, chunks_of("faq.csv", FAQ_FILES["faq.csv"]))
    assert (finding.answer if is_answered else finding.nearest).text == " ".join(FAQ[entry])


@pytest.mark.parametrize(
    ("table", "question", "text"),
    [
        ("Course,Price\nChildren's menu,$12\nDesserts,$8", "kids menu?", "Children's menu is $12."),
        ("Course,Price\nChildren's menu,$12\nDesserts,$8", "dessert price", "Desserts are $8."),
        (
            "Day,Opens,Closes\nSaturday,9 AM,1 PM\nMonday,8 AM,6 PM",
            "when do you open on Saturday?",
            "Saturday: opens 9 AM, and closes 1 PM.",
        ),
    ],
)
def test_a_row_is_said_as_a_sentence(said, table, question, text):
    assert said(question, table, "table.csv") == text


@pytest.mark.parametrize(
    ("excerpt", "shown"),
    [
        (Excerpt("v2/fees_final.md", "", "Our fees", "Cards > Abroad"), "Our fees, Abroad"),
        (Excerpt("terms.pdf", "", "Rental terms", "Deposit", page=3), "Rental terms, page 3"),
        (Excerpt("price_list.xlsx", "", "Sheet1"), "Price list"),
        (Excerpt("C:\\help\\shipping-faq.csv", ""), "Shipping FAQ"),
    ],
)
def test_a_source_is_shown_by_its_title(excerpt, shown):
    assert source(excerpt) == shown


def test_the_counterpart_of_what_was_asked_is_not_even_offered(chunks_of):
    finding = find("When is check-out?", chunks_of("stays.md", HOTEL))
    assert (finding.answer, finding.nearest) == (None, None)


def test_an_agent_cites_an_answer_and_offers_a_near_miss_with_no_source(tmp_path):
    yaml = """
    name: inn
    knowledge: manuals
    flows: {call: {examples: [Please call me back], states: {END: {end: done}}}}
    """
    with Agent.load(write_agent(tmp_path, yaml, house_v2=HOTEL), store="memory") as agent:
        answer = talk(agent, "How much is breakfast?")
        near = talk(agent, "Is there valet parking?", conversation="d")
    assert answer.text == "Breakfast costs $14. (Source: Stays)"
    assert [each.document for each in answer.sources] == ["house_v2.md"]
    assert near.text.split("\n") == [
        "I couldn't find an answer to that in the information I have.",
        "The closest I found, which may not apply, is: “There is bike parking.”",
    ]
    assert near.sources == ()


def test_a_complaint_gets_the_offer_of_a_person_and_not_the_policy():
    with Agent.load("reservation", store="memory") as agent:
        reply = talk(agent, "I was charged twice for my deposit")
    assert reply.text.endswith("Would you like to talk to a person?")
    assert reply.sources == ()
