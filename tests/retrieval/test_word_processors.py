import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from retrieval import RetrievalError
from retrieval.scopes import in_scope
from tests.retrieval.documents import open_row, opendocument, read, saved, shown

NUMBERED = "# 1. Leave\n\n## 1.1 Sickness\n\n## 1.2 Holidays\n\n# 2. Pay\n\n## 2.1 Bonus"
HEADINGS = [("Leave", 1), ("Sickness", 2), ("Holidays", 2), ("Pay", 1), ("Bonus", 2)]


def numbered_docx():
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="decimal"/>'
        f'<w:pStyle w:val="Heading{at + 1}"/><w:lvlText w:val="{pattern}"/></w:lvl>'
        for at, pattern in enumerate(["%1.", "%1.%2"])
    )
    w = nsdecls("w")
    for xml in (
        f'<w:abstractNum {w} w:abstractNumId="90">{levels}</w:abstractNum>',
        f'<w:num {w} w:numId="90"><w:abstractNumId w:val="90"/></w:num>',
    ):
        document.part.numbering_part.element.append(parse_xml(xml))
    for text, level in HEADINGS:
        style = document.add_heading(text, level).style.element
        style.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = 90
    return document


def test_docx_keeps_the_automatic_numbers_of_headings():
    assert shown("a.docx", saved(numbered_docx())) == NUMBERED


def test_a_scope_names_a_heading_with_or_without_its_number(chunks_of):
    document = numbered_docx()
    document.add_paragraph("It is paid in March.")
    chunk = chunks_of("a.docx", saved(document))[-1]
    assert in_scope(chunk, ["a.docx#Bonus"])
    assert in_scope(chunk, ["a.docx#2.1 Bonus"])
    assert not in_scope(chunk, ["a.docx#Sickness"])


def test_docx_names_the_page_where_word_has_marked_pages():
    document = docx.Document()
    document.add_paragraph("Pay on arrival.")
    paragraph = document.add_paragraph()
    paragraph.add_run()._r.append(parse_xml(f"<w:lastRenderedPageBreak {nsdecls('w')}/>"))
    paragraph.add_run("No dogs.").font.strike = True
    assert read("a.docx", saved(document))[1] == (
        'left out struck or deleted text (page 2): "No dogs."',
    )


def test_odt_keeps_the_automatic_numbers_of_headings():
    style = (
        '<text:outline-style style:name="Outline">'
        '<text:outline-level-style text:level="1" style:num-format="1" style:num-suffix="."/>'
        '<text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/>'
        "</text:outline-style>"
    )
    body = "".join(f'<text:h text:outline-level="{at}">{text}</text:h>' for text, at in HEADINGS)
    assert shown("a.odt", opendocument("text", body, style)) == NUMBERED


def test_odt_has_lists_tables_and_footnotes_but_no_deletions_or_comments():
    style = (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" '
        'style:num-format="a" style:num-suffix=")"/></text:list-style>'
    )
    body = (
        "<text:tracked-changes><text:changed-region><text:deletion><text:p>$10</text:p>"
        "</text:deletion></text:changed-region></text:tracked-changes>"
        "<text:p>The fee is $12<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>With tax</text:p></text:note-body></text:note>."
        "<office:annotation><text:p>Too low?</text:p></office:annotation></text:p>"
        '<text:list text:style-name="L"><text:list-item><text:p>Ask</text:p></text:list-item>'
        "<text:list-item><text:p>Wait</text:p></text:list-item></text:list>"
        f"<table:table>{open_row('Plan', 'Fee')}{open_row('Gold', '5')}</table:table>"
    )
    assert read("a.odt", opendocument("text", body, style)) == (
        "The fee is $12 (With tax).\n\na) Ask\nb) Wait\n\n| Plan | Fee |\n| Gold | 5 |",
        ('left out struck or deleted text: "$10"', "left out comments"),
    )


def test_rtf_has_headings_lists_tables_and_footnotes():
    row = r"\trowd\cellx900\cellx1800\pard\intbl %s\cell %s\cell\row"
    content = (
        r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1 Wingdings;}}{\stylesheet{\s1\b heading 1;}}"
        r"{\header Internal\par}\pard\s1 Fees\par"
        r"\pard The fee is $12{\footnote With tax}.{\v  Waive it.}\par"
        r"{\listtext 1.\tab}Ask\par{\listtext 2.\tab}Wait\par"
        + row % ("Plan", "Support")
        + row % ("Gold", r"{\f1\'fc}")
        + r"\pard{\pict\pngblip 89504e47}\par}"
    )
    assert read("a.rtf", content) == (
        "# Fees\n\nThe fee is $12 (With tax).\n\n1. Ask\n2. Wait\n\n"
        "| Plan | Support |\n| Gold | yes |",
        (
            "left out headers, footers or page numbers",
            'left out hidden text (under "Fees")',
            'left out pictures, charts or embedded objects (under "Fees")',
        ),
    )


@pytest.mark.parametrize(
    ("page", "written", "text"),
    [
        (1252, rb"Caf\'e9 \u8364?5", "Café €5"),
        (1251, rb"\'d6\'e5\'ed\'e0", "Цена"),
        (1251, "Цена".encode("cp1251"), "Цена"),
        (1252, "Café €5".encode(), "Café €5"),
    ],
)
def test_rtf_letters_may_be_escaped_or_raw(page, written, text):
    assert shown("a.rtf", rb"{\rtf1\ansi\ansicpg%d %s\par}" % (page, written)) == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.rtf", r"{\rtf1\ansi Refunds are", "cut short"),
        ("a.rtf", "Plain words", "not a Rich Text file"),
        ("a.odt", opendocument("text", "", manifest="<manifest:encryption-data/>"), "encrypted"),
        ("a.odt", opendocument("text", "<text:p>Hello</text:p>")[:200], "corrupt"),
        ("a.ods", "Plain words", "corrupt"),
        ("a.xls", "Plain words", "corrupt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_their_cause(name, content, cause):
    with pytest.raises(RetrievalError, match=cause):
        read(name, content)
