"""Forms, scans, facing pages, boxed tables and right-to-left text."""

from textwrap import wrap

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader

from retrieval import Index, RetrievalError
from tests.retrieval.documents import painted, read, shown

SMALL = (300, 120)


def typed(*lines):
    """A page of (x, y, text)."""

    def page(canvas):
        for line in lines:
            canvas.drawString(*line)

    return page


def scan(text):
    with pypdfium2.PdfDocument(painted(typed((20, 60, text)), pagesize=SMALL)) as document:
        picture = ImageReader(document[0].render(scale=3).to_pil().convert("RGB"))
    return lambda canvas: canvas.drawImage(picture, 0, 0, *SMALL)


@pytest.fixture
def without_ocr(monkeypatch):
    """As in an install without the extra."""
    monkeypatch.setattr("retrieval.formats.find_spec", lambda name: None)
    return monkeypatch


def test_a_forms_values_stand_beside_their_labels():
    def page(canvas):
        form, labels = canvas.acroForm, ["Deposit:", "Term:", "Pets allowed", "Parking included"]
        typed(*((60, 700 - 30 * at, label) for at, label in enumerate(labels)))(canvas)
        form.textfield(name="a", value="$450", x=110, y=695, height=18)
        form.choice(
            name="b", value="1 year", options=["1 year", "2 years"], x=110, y=665, height=18
        )
        form.checkbox(name="c", checked=False, x=150, y=637, size=12)
        form.checkbox(name="d", checked=True, x=150, y=607, size=12)

    assert [line for line in shown("a.pdf", painted(page)).splitlines()[1:] if line] == [
        "Deposit: $450",
        "Term: 1 year",
        "Pets allowed: no",
        "Parking included: yes",
    ]


def test_without_ocr_scanned_pages_are_named(without_ocr):
    annex = scan("The fee is $75.")
    text, notes = read("a.pdf", painted(typed((20, 60, "See on.")), annex, annex, pagesize=SMALL))
    assert text == "[page 1]\n\nSee on."
    assert notes == (
        "left out scanned pages (pages 2, 3); install Handrail's `ocr` extra to read them",
    )
    with pytest.raises(RetrievalError, match=r"no text; left out scanned pages \(page 1\)"):
        read("a.pdf", painted(annex, pagesize=SMALL))


def test_a_scan_is_read_once_ocr_is_installed(tmp_path, index_home, without_ocr):
    (folder := tmp_path / "manuals").mkdir()
    pages = typed((20, 60, "See the annex.")), scan("The cancellation fee is $75.")
    (folder / "a.pdf").write_bytes(painted(*pages, pagesize=SMALL))
    with Index(folder, index_home) as index:
        assert index.ingest().chunks == 1
        without_ocr.undo()
        ((_, note),) = index.ingest().notes
        best = index.search("What does it cost to cancel?")[0]
    assert (best.page, best.text) == (2, "The cancellation fee is $75.")
    assert note.startswith("OCR read the scan (page 2)")


def test_rows_inside_one_box_keep_their_own_amounts():
    rows = [("", "Hours", "Cost"), ("Parts", "", "2,100"), ("Body labor", "2", "300")]
    rows += [("Paint labor", "1.5", "225"), ("Subtotal", "", "2,625"), ("Total", "", "2,900")]

    def page(canvas):
        for at, (label, hours, cost) in enumerate(rows):
            canvas.drawString(60, 700 - 13 * at, label)
            canvas.drawRightString(260, 700 - 13 * at, hours)
            canvas.drawRightString(340, 700 - 13 * at, cost)
        canvas.rect(55, 630, 295, 83)
        canvas.line(200, 697, 350, 697)
        canvas.line(55, 645, 350, 645)

    assert shown("a.pdf", painted(page)).splitlines()[2:] == [
        f"| {' | '.join(row)} |" for row in rows
    ]


def test_cells_that_do_not_line_up_stay_lines():
    lines = [
        [(60, "Monday"), (150, "closed all day for cleaning"), (330, "no post")],
        [(60, "Tuesday and the day after it"), (230, "open"), (290, "post at noon or so")],
        [(60, "Thursday"), (130, "open late"), (210, "post at nine in the morning")],
    ]
    page = typed(*((x, 700 - 14 * at, text) for at, line in enumerate(lines) for x, text in line))
    assert shown("a.pdf", painted(page)).splitlines()[2:] == [
        "; ".join(text for _, text in line) for line in lines
    ]


def test_facing_pages_are_read_one_after_the_other():
    def leaf(x, number, subject):
        question = f"{number}. Does your country have a public body that gives advice on {subject}?"
        lines = [*wrap(question, 40), "- Yes, at the national level", "- No"]
        return [(x, 500 - 13 * at, line) for at, line in enumerate(lines)]

    page = typed(*leaf(460, 24, "housing"), *leaf(40, 23, "debt"))
    assert shown("a.pdf", painted(page, pagesize=(842, 595))).split("\n\n")[1:] == [
        f"{number}. Does your country have a public body that gives advice on {subject}?\n"
        "- Yes, at the national level\n- No"
        for number, subject in ((23, "debt"), (24, "housing"))
    ]


def test_clauses_and_inner_bullets_keep_their_own_lines():
    clauses = ["2.3.1. Hardware must be returned on the last day", "2.3.2. Software stays with us"]
    page = typed((60, 700, clauses[0]), (60, 688, clauses[1]), (80, 676, "o"), (98, 676, "Mail"))
    assert shown("a.pdf", painted(page)).splitlines()[2:] == [*clauses, "- Mail"]


def test_right_to_left_text_is_prose_with_a_warning():
    words = ["הפיקדון", "הוא", "450", "שקלים", "והוא", "מוחזר", "תוך", "שבוע"]
    # Courier draws the shapes, and the font's map says that they are Hebrew letters.
    letters = {0x5D0 + at: 0x40 + at for at in range(27)}
    content = ""
    for y, line in ((700, words[:4]), (688, words[4:])):
        drawn = " ".join(word if word.isdigit() else word[::-1] for word in reversed(line))
        content += f"BT /F 10 Tf {400 - 6 * len(drawn)} {y} Td ({drawn.translate(letters)}) Tj ET\n"
    names = (
        "begincmap 1 begincodespacerange <00> <FF> endcodespacerange "
        "2 beginbfrange <20> <3F> <0020> <40> <5A> <05D0> endbfrange endcmap"
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 5 0 R"
        "/Resources<</Font<</F 4 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 6 0 R>>",
        *(f"<</Length {len(each)}>>stream\n{each}\nendstream" for each in (content, names)),
    ]
    body = "".join(f"{at} 0 obj\n{each}\nendobj\n" for at, each in enumerate(objects, 1))
    text, (note,) = read("a.pdf", f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF")
    assert text.split()[2:] == words
    assert note.startswith("right-to-left text was put in order by its place (page 1)")
