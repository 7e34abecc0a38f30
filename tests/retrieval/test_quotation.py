import json
from pathlib import Path

import pytest

from retrieval import Excerpt, quote

QUESTIONS = json.loads((Path(__file__).parent / "manuals" / "questions.json").read_text())
BOOKING = ["a table for 4 tomorrow", "What time would you like?", "7pm", "Under what name?"]


def answer(index, question, history=()):
    return quote(question, index.search(question, history=history), history=history)


@pytest.mark.parametrize("history", [[], BOOKING], ids=["opening", "in a flow"])
@pytest.mark.parametrize("name", ["bistro", "bank"])
def test_casual_questions_are_answered_and_the_rest_refused(manuals, name, history):
    answers = {question: answer(manuals[name], question, history) for question in QUESTIONS[name]}
    wrong = {
        question: found.text
        for question, found in answers.items()
        if found and (QUESTIONS[name][question] or "\0") not in found.text
    }
    missed = [
        question for question, words in QUESTIONS[name].items() if words and not answers[question]
    ]
    assert wrong == {}
    # The encoder does not know that "amex" is American Express.
    assert set(missed) <= {"do you take amex"}


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("how much is an international wire", "International wire is $45."),
        (
            "forgot my pin",
            "To reset your PIN:\n1. Open the app and choose Cards.\n2. Choose Reset PIN.\n"
            "3. Enter the code that we text you.",
        ),
        (
            "what's the interest rate on savings",
            "The Saver account pays 3.1% APY, credited monthly.",
        ),
    ],
)
def test_only_the_row_list_or_sentence_that_answers_is_quoted(manuals, question, text):
    found = answer(manuals["bank"], question)
    assert (found.text, len(found.excerpts)) == (text, 1)


@pytest.mark.parametrize(
    ("before", "question", "words"),
    [
        ("can we bring our own wine", "how much is it?", "$20"),
        ("can I bring a cake", "how much is it?", "$3"),
        ("are you open on saturday?", "and on monday?", "Monday: lunch is closed"),
        ("is there parking", "who invented it?", None),
        ("is there parking", "and bitcoin?", None),
        ("is there parking", "ok thanks", None),
    ],
)
def test_a_follow_up_takes_its_subject_from_the_history(manuals, before, question, words):
    history = [before, answer(manuals["bistro"], before).text]
    found = answer(manuals["bistro"], question, history)
    assert words in found.text if words else found is None


def test_confidence_does_not_depend_on_the_other_excerpts(manuals):
    excerpts = manuals["bistro"].search("is there parking")
    among = quote("is there parking", excerpts)
    assert quote("is there parking", among.excerpts).confidence == pytest.approx(among.confidence)


def test_foreign_excerpts_are_quoted():
    raw = (
        "## Returns\nShoes can be returned within thirty days of delivery if they\nare unworn.\n\n"
        "## Shipping\n| Zone | Price |\n|---|---|\n| Europe | $9 |\n| Asia | $14 |"
    )
    excerpts = [Excerpt("a", ""), Excerpt("b", raw + "\n\n" + "Nothing here. " * 3000)]
    returns = quote("can I return shoes?", excerpts)
    assert (
        returns.text == "Shoes can be returned within thirty days of delivery if they are unworn."
    )
    assert quote("shipping price to asia", excerpts).text == "Asia is $14."
    assert quote("can I return shoes?", []) is None


def test_an_faq_gives_its_answer_and_not_its_question(chunks_of):
    faq = "Do you have wifi?\nYes. The password is on your receipt.\n\nCan I smoke?\nOnly outside."
    assert quote("is there wifi", chunks_of("faq.txt", faq)).text == (
        "Yes. The password is on your receipt."
    )


def test_a_question_that_names_a_heading_gets_its_first_sentence(chunks_of):
    manual = (
        "# Visiting\n## Parking\nGuests leave their cars in the Mill Street garage for up to three "
        "hours. Ask the host for a stamp. There is no valet. There are bicycle racks."
    )
    assert quote("is there parking", chunks_of("a.md", manual)).text.startswith("Guests leave")
