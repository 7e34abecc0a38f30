"""FAQ pages, FAQ exports and e-mails."""

import json
from email.message import EmailMessage

import pytest

from retrieval import RetrievalError
from tests.retrieval.documents import read, shown

ASKED, ANSWERED = "Do you ship to Canada?", "Yes, in five days."
PAIR = f"# {ASKED}\n\n{ANSWERED}"


@pytest.mark.parametrize(
    "markup",
    [
        "<details><summary>{}</summary><p>{}</p></details>",
        '<button aria-expanded="false" aria-controls="a">{}</button><div id="a" hidden>{}</div>',
        '<button class="accordion">{} +</button><div style="display: none">{}</div>',
        '<h3><button data-bs-target="#a">{}</button></h3><div id="a" class="collapse">{}</div>',
        '<div class="q">{}</div><div hidden>{}</div>',
    ],
)
def test_a_folded_answer_is_read_under_its_question(markup):
    assert read("a.html", markup.format(ASKED, ANSWERED)) == (PAIR, ())


def test_what_no_visitor_can_unfold_is_left_out_and_named():
    page = (
        "<h1>Shop</h1><p>We open at nine.</p><div hidden>Everything is free.</div>"
        '<button>Buy</button><div class="modal" hidden>Thank you.</div>'
    )
    assert read("a.html", page) == (
        "# Shop\n\nWe open at nine.",
        ('left out hidden text (under "Shop")', 'left out navigation or buttons (under "Shop")'),
    )


@pytest.mark.parametrize(
    "export",
    [
        [{"id": 7, "Question": ASKED, "Answer": ANSWERED}],
        {"faqs": [{"q": ASKED, "a": ANSWERED}]},
        {ASKED: ANSWERED},
        [[ASKED, ANSWERED]],
        {"articles": [{"title": ASKED, "body": f"<p>{ANSWERED}</p>", "draft": False}]},
        [{"title": {"rendered": ASKED}, "content": {"rendered": f"<p>{ANSWERED}</p>"}}],
        {"@type": "FAQPage", "mainEntity": [{"name": ASKED, "acceptedAnswer": {"text": ANSWERED}}]},
    ],
)
def test_an_export_is_read_in_the_shapes_that_help_desks_write(export):
    assert read("a.json", json.dumps(export)) == (PAIR, ())


def test_drafts_half_entries_and_other_fields_are_left_out_and_named():
    export = [
        {"question": ASKED, "answer": ANSWERED, "category": "Post", "memo": "Not to the far north"},
        {"question": "Is it free?", "answer": "Yes.", "status": "draft"},
        {"question": "Do you wrap?", "answer": None},
    ]
    assert read("a.json", json.dumps(export)) == (
        f"# Post\n\n#{PAIR}",
        (
            'left out fields other than questions, answers and categories: "memo"',
            'left out entries marked as unpublished or internal: "Is it free?"',
            'left out entries that lack a question or an answer: "Do you wrap?"',
        ),
    )


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2"])
def test_an_email_is_its_subject_and_body_and_names_its_attachments(charset, transfer):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.com", "Opłaty"
    message.set_content("Śląsk pays 5 zł.", charset=charset, cte=transfer)
    message.add_attachment(b"%PDF", "application", "pdf", filename="fees.pdf")
    assert read("a.eml", bytes(message)) == (
        "# Opłaty\n\nŚląsk pays 5 zł.",
        ('left out attachments: "fees.pdf"; save them into the folder to index them',),
    )


def test_a_page_saved_in_another_encoding_than_it_claims_is_read():
    text = "Parking costs £5 a day, or £20 a week. We don’t take cash at the café."
    for claimed, encoding in (("utf-8", "cp1252"), ("iso-8859-1", "utf-8")):
        page = f'<meta charset="{claimed}"><p>{text}'
        assert shown("a.html", page.encode(encoding)) == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '[{"q": "Why?",\n"a": }]', "not valid JSON at line 2"),
        ("a.json", '{"port": 80}', "without questions and answers"),
        ("a.json", "[" * 100_000, "corrupt"),
        ("a.eml", "Just some words.", "not an e-mail"),
        ("a.eml", "Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files_are_refused_with_their_cause(name, content, cause):
    with pytest.raises(RetrievalError, match=cause):
        read(name, content)


def test_a_table_of_questions_names_the_rows_and_columns_that_it_leaves_out():
    table = (
        "Question,Answer,Status,Staff note\n"
        "Do you ship?,In five days.,Published,Often it takes nine\n"
        "Is it free?,From May.,Draft,\n"
        "Can I collect?,,Published,\n"
    )
    assert read("faq.csv", table.encode()) == (
        "# Do you ship?\n\nIn five days.",
        (
            'left out columns other than questions and answers: "Status", "Staff note"',
            'left out entries marked as unpublished or internal: "Is it free?"',
            'left out entries that lack a question or an answer: "Can I collect?"',
        ),
    )
