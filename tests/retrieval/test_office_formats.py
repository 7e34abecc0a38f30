import io
import zipfile
from datetime import date

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from retrieval import RetrievalError
from tests.retrieval.documents import saved


def test_docx_keeps_headings_lists_and_merged_cells(chunks_of):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_heading("Handbook", 0)
    document.add_heading("Leave", 1)
    document.add_paragraph("Ask", "List Number")
    document.add_paragraph("Wait", "List Number")
    document.add_paragraph().add_run("Allowance").bold = True
    table = document.add_table(3, 3)
    rows = [["Grade", "Kind", "Days"], ["Senior", "Paid", "30"], ["", "Unpaid", "10"]]
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    steps, allowance = chunks_of("a.docx", saved(document))
    assert (steps.title, steps.text) == ("Handbook", "Handbook\n\nLeave\n\n1. Ask\n2. Wait")
    assert allowance.section == "Leave > Allowance"
    assert allowance.text.endswith("| Senior | Paid | 30 |\n| Senior | Unpaid | 10 |")


def test_docx_accepts_tracked_changes_and_drops_hidden_text(chunks_of):
    document = docx.Document()
    paragraph = document.add_paragraph("The fee is ")
    for change in (
        f"<w:del {nsdecls('w')}><w:r><w:delText>$10.</w:delText></w:r></w:del>",
        f"<w:ins {nsdecls('w')}><w:r><w:t>$12.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change))
    paragraph.add_run(" Waive it.").font.hidden = True
    assert chunks_of("a.docx", saved(document))[0].text == "The fee is $12."


def test_pptx_cites_the_slide_and_reads_its_notes(chunks_of):
    deck = pptx.Presentation()
    for title in ("Welcome", "Refunds", "Draft"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = f"About {title.lower()}."
        slide.notes_slide.notes_text_frame.text = "Say it twice."
    slide.element.set("show", "0")
    _, refunds = chunks_of("a.pptx", saved(deck))
    assert refunds.citation == "a.pptx, page 2"
    assert refunds.text == "Refunds\n\nAbout refunds.\n\nSay it twice."


def test_xlsx_shows_values_as_formatted_under_the_real_header(chunks_of):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Rates"
    for row in (
        ["Savings in 2026"],
        [],
        ["Plan", "Rate", "Minimum", "From"],
        ["Gold", 0.035, 1500, date(2026, 3, 1)],
        [None, 0.1 + 0.2, 10, None],
    ):
        sheet.append(row)
    sheet.merge_cells("A1:D1")
    sheet.merge_cells("A4:A5")
    sheet["B4"].number_format, sheet["C4"].number_format = "0.0%", '"$"#,##0.00'
    book.create_sheet("Margins").append(["secret", "sauce"])
    book["Margins"].sheet_state = "hidden"
    (chunk,) = chunks_of("a.xlsx", saved(book))
    assert chunk.text == (
        "Rates\n\nSavings in 2026\n\n| Plan | Rate | Minimum | From |\n"
        "| Gold | 3.5% | $1,500.00 | 2026-03-01 |\n| Gold | 0.3 | 10 |  |"
    )


def test_two_tables_on_a_sheet_keep_their_own_headers(chunks_of):
    book = openpyxl.Workbook()
    for row in (["Plan", "Fee"], ["Gold", 5], [], ["City", "Staff"], ["Leeds", 7]):
        book.active.append(row)
    assert chunks_of("a.xlsx", saved(book))[0].text == (
        "| Plan | Fee |\n| Gold | 5 |\n\n| City | Staff |\n| Leeds | 7 |"
    )


@pytest.fixture(scope="module")
def bomb():
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as package:
        package.writestr("word/document.xml", bytes(60_000_000))
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx"])
def test_bad_office_files_are_refused_with_their_cause(chunks_of, bomb, name):
    locked = bytes.fromhex("d0cf11e0a1b11ae1") + "EncryptedPackage".encode("utf-16-le")
    for content, cause in ((bomb, "too large"), (locked, "encrypted"), (bomb[:500], "corrupt")):
        with pytest.raises(RetrievalError, match=cause):
            chunks_of(name, content)
