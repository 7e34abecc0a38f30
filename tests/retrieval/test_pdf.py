import io
from textwrap import wrap

import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from retrieval import RetrievalError

LEFT = (
    "Guests may cancel a booking without charge until noon on the day before they arrive, and "
    "after that hour the house keeps the deposit in full."
)
RIGHT = (
    "Dogs are welcome in the garden rooms for a small cleaning fee, provided that they stay off "
    "the beds and are never left alone in the building."
)
STYLES = getSampleStyleSheet()


def drawn(*pages, turned=False, **options):
    """Each page is a list of (x, y, text)."""
    canvas = Canvas(file := io.BytesIO(), **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        if turned:
            canvas.translate(842, 0)
            canvas.rotate(90)
        for x, y, text in page:
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def flowed(*story):
    SimpleDocTemplate(file := io.BytesIO()).build(list(story))
    return file.getvalue()


def column(x, text):
    return [(x, 700 - 12 * number, line) for number, line in enumerate(wrap(text, 42))]


@pytest.mark.parametrize(
    "order", [lambda line: line[0], lambda line: -line[1]], ids=["down", "across"]
)
def test_columns_are_read_one_after_the_other(chunks_of, order):
    lines = sorted(column(60, LEFT) + column(310, RIGHT), key=order)
    assert chunks_of("a.pdf", drawn(lines))[0].text == f"{LEFT}\n\n{RIGHT}"


def test_a_landscape_page_is_read_along_its_text(chunks_of):
    page = drawn(column(60, LEFT), turned=True, pagesize=(842, 842))
    assert chunks_of("a.pdf", page)[0].text == LEFT


def test_running_headers_and_page_numbers_are_dropped(chunks_of):
    pages = [
        [(60, 810, "Harbour Hotel, internal"), (60, 700, text), (60, 30, f"Terms, sheet {number}")]
        for number, text in enumerate(["Pay on arrival.", "Leave by noon.", "No smoking."], 7)
    ]
    assert [(chunk.citation, chunk.text) for chunk in chunks_of("a.pdf", drawn(*pages))] == [
        ("a.pdf, page 1", "Pay on arrival."),
        ("a.pdf, page 2", "Leave by noon."),
        ("a.pdf, page 3", "No smoking."),
    ]


def test_a_sentence_stays_on_the_page_where_it_began(chunks_of):
    pages = drawn([(60, 200, "Refunds take five")], [(60, 700, "working days. Ask at the desk.")])
    texts = [chunk.text for chunk in chunks_of("a.pdf", pages)]
    assert texts == ["Refunds take five working days.", "Ask at the desk."]


def test_a_hyphen_at_a_line_end_follows_the_documents_spelling(chunks_of):
    lines = ["A deposit is non-refundable. Each de-", "posit on a sale fare is non-", "refundable."]
    page = drawn([(60, 700 - 12 * number, line) for number, line in enumerate(lines)])
    assert chunks_of("a.pdf", page)[0].text.endswith(
        "Each deposit on a sale fare is non-refundable."
    )


def test_headings_come_from_type_size(chunks_of):
    parts = [("Terms", "Title"), ("Stays", "Heading2"), ("Pets", "Heading3"), (RIGHT, "Normal")]
    (chunk,) = chunks_of("a.pdf", flowed(*(Paragraph(text, STYLES[s]) for text, s in parts)))
    assert (chunk.title, chunk.section) == ("Terms", "Stays > Pets")
    assert chunk.text.endswith(RIGHT)


@pytest.mark.parametrize("repeated", [0, 1])
def test_a_borderless_table_keeps_its_header_on_every_page(chunks_of, repeated):
    rows = [["Room", "Beds", "Price"], *([f"Suite {n}", n % 3 + 1, f"${n}"] for n in range(100))]
    chunks = chunks_of("a.pdf", flowed(Table(rows, repeatRows=repeated)))
    assert {chunk.page for chunk in chunks} == {1, 2, 3}
    assert all(chunk.text.startswith("| Room | Beds | Price |\n") for chunk in chunks)
    assert sum(chunk.text.count("| Suite") for chunk in chunks) == 100


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_wrapped_cells_stay_in_their_row(chunks_of, alignment):
    rows = [["Topic", "Rule"], ["Cancelling", LEFT], ["Pets", RIGHT]]
    cells = [[Paragraph(cell, STYLES["Normal"]) for cell in row] for row in rows]
    table = Table(cells, [90, 250], style=[("VALIGN", (0, 0), (-1, -1), alignment)])
    (chunk,) = chunks_of("a.pdf", flowed(table))
    assert chunk.text == f"| Topic | Rule |\n| Cancelling | {LEFT} |\n| Pets | {RIGHT} |"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (drawn([], []), "no text"),
        (drawn([(300, 30, "1")]), "no text; left out .*page numbers"),
        (drawn(column(60, LEFT), encrypt="password"), "encrypted"),
        (drawn(column(60, LEFT))[:300], "corrupt"),
    ],
    ids=["blank", "numbered", "password", "cut short"],
)
def test_unreadable_pdfs_are_refused_with_their_cause(chunks_of, content, cause):
    with pytest.raises(RetrievalError, match=cause):
        chunks_of("a.pdf", content)
