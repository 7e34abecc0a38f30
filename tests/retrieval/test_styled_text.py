"""Struck text, raised text, ticks and boxes mean the same in every format that can hold them."""

import html
from email.message import EmailMessage

import docx
import openpyxl
import pptx
import pytest
import xlwt
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.retrieval.documents import open_style, opendocument, painted, read, saved, shown

# Each writer takes runs: a text, and "s" for struck, "sup" for raised or "" for neither.


def as_html(runs):
    return "".join(f"<{tag}>{html.escape(text)}</{tag}>" if tag else text for text, tag in runs)


def as_eml(runs):
    message = EmailMessage()
    message.set_content("".join(text for text, _ in runs))
    message.add_alternative(as_html(runs), "html")
    return bytes(message)


def as_docx(runs):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for text, tag in runs:
        font = paragraph.add_run(text).font
        font.strike, font.superscript = tag == "s", tag == "sup"
    return saved(document)


def as_odt(runs):
    styles = open_style("s", "text", 'style:text-line-through-style="solid"')
    styles += open_style("sup", "text", 'style:text-position="super 58%"')
    spans = (f'<text:span text:style-name="{tag}">{text}</text:span>' for text, tag in runs)
    return opendocument("text", f"<text:p>{''.join(spans)}</text:p>", styles)


def as_rtf(runs):
    words = {"s": r"\strike ", "sup": r"\super ", "": ""}
    return r"{\rtf1\ansi " + "".join(f"{{{words[tag]}{text}}}" for text, tag in runs) + r"\par}"


def as_pptx(runs):
    deck = pptx.Presentation()
    box = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9)
    for text, tag in runs:
        run = box.text_frame.paragraphs[0].add_run()
        run.text = text
        if tag:
            run.font._element.set(
                *(("strike", "sngStrike") if tag == "s" else ("baseline", "30000"))
            )
    return saved(deck)


def as_xlsx(runs):
    book = openpyxl.Workbook()
    fonts = {"s": InlineFont(strike=True), "sup": InlineFont(vertAlign="superscript")}
    parts = [TextBlock(fonts[tag], text) if tag else text for text, tag in runs]
    book.active["A1"] = CellRichText(parts)
    return saved(book)


def as_xls(runs):
    book = xlwt.Workbook()
    fonts = {"s": "struck_out on", "sup": "escapement superscript", "": ""}
    parts = [(text, xlwt.easyfont(fonts[tag])) for text, tag in runs]
    book.add_sheet("Sheet1").write_rich_text(0, 0, parts)
    return saved(book)


def as_pdf(runs):
    def page(canvas):
        left = 60
        for text, tag in runs:
            size, rise = (6, 4) if tag == "sup" else (10, 0)
            canvas.setFont("Helvetica", size)
            canvas.drawString(left, 700 + rise, text)
            right = left + canvas.stringWidth(text)
            if tag == "s":
                canvas.line(left, 703, right, 703)
            left = right

    return painted(page)


WRITERS = {
    "docx": as_docx,
    "eml": as_eml,
    "html": as_html,
    "md": as_html,
    "odt": as_odt,
    "pdf": as_pdf,
    "pptx": as_pptx,
    "rtf": as_rtf,
    "xls": as_xls,
    "xlsx": as_xlsx,
}


def last_line(suffix, runs):
    text, notes = read(f"a.{suffix}", WRITERS[suffix](runs))
    return text.splitlines()[-1], notes


@pytest.mark.parametrize("suffix", WRITERS)
def test_struck_text_is_left_out_and_named(suffix):
    runs = [("Refunds are ", ""), ("not", "s"), (" given for ", ""), ("$30", "s"), (" $20.", "")]
    text, (note,) = last_line(suffix, runs)
    assert text == "Refunds are given for $20."
    assert note.startswith("left out struck")
    assert note.endswith('"not", "$30"')


@pytest.mark.parametrize("suffix", WRITERS)
def test_raised_text_never_joins_the_figure_before_it(suffix):
    runs = [("Parking is $25", ""), ("1", "sup"), (" a night, a wash $19", ""), ("99", "sup")]
    runs += [(" and a bay 12 m", ""), ("2", "sup"), (" from May 1", ""), ("st", "sup"), (".", "")]
    text, (note,) = last_line(suffix, runs)
    assert text == "Parking is $25 a night, a wash $19.99 and a bay 12 m² from May 1st."
    assert note.startswith("left out footnote marks")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Up to 30<sup>2,3</sup> days", "Up to 30 days"),
        ("Since 2019<sup>[4]</sup>.", "Since 2019."),
        ("It costs $25<sup>12</sup>.", "It costs $25¹²."),
        ("It costs $4.50<sup>10</sup>.", "It costs $4.50."),
        ("One in 10<sup>6</sup>", "One in 10⁶"),
        ("Wait 2<sup>1</sup>/<sub>2</sub> hours", "Wait 2 1/2 hours"),
        ("<sup>1</sup> Tax included.", "(1) Tax included."),
        ('$25<span style="vertical-align: super">2</span> each', "$25 each"),
        ('Now <span style="text-decoration: line-through">$30</span> $20', "Now $20"),
        ("<style>.old{text-decoration:line-through}</style>Now <b class=old>$30</b> $9", "Now $9"),
        ("Now <del>$30</del><ins>$20</ins>", "Now $20"),
    ],
)
def test_styles_of_a_page_are_read_as_they_look(markup, text):
    assert shown("a.html", markup) == text


def test_markdown_strikes_with_tildes():
    assert shown("a.md", "Refunds are ~~not~~ given.") == "Refunds are given."


SUPPORT = "| Feature | Basic | Pro |\n| Support | no | yes |"


@pytest.mark.parametrize(
    ("font", "cross", "tick"), [("Wingdings", "F0FB", "F0FC"), ("Wingdings 2", "F04F", "F050")]
)
def test_ticks_of_a_picture_font_are_yes_and_no(font, cross, tick):
    document = docx.Document()
    header, row = (each.cells for each in document.add_table(2, 3).rows)
    for cell, text in zip([*header, row[0]], ["Feature", "Basic", "Pro", "Support"], strict=True):
        cell.text = text
    for cell, code in zip(row[1:], (cross, tick), strict=True):
        symbol = parse_xml(f'<w:sym {nsdecls("w")} w:font="{font}" w:char="{code}"/>')
        cell.paragraphs[0].add_run()._r.append(symbol)
    assert shown("a.docx", saved(document)) == SUPPORT


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Feature,Basic,Pro\nSupport,✗,✓"),
        ("a.md", "|Feature|Basic|Pro|\n|-|-|-|\n|Support|❌|:white_check_mark:|"),
        (
            "a.html",
            "<table><tr><th>Feature<th>Basic<th>Pro<tr><td>Support"
            '<td><i class="fa fa-times"></i><td><img src="/icons/check.svg"></table>',
        ),
    ],
)
def test_ticks_and_icons_are_yes_and_no(name, content):
    assert shown(name, content) == SUPPORT


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("- [x] Dogs\n- [ ] Cats", "- Dogs: yes\n- Cats: no"),
        ("Pets allowed: ☐", "Pets allowed: no"),
        ("Paid by ☒ card ☐ cash", "Paid by card (ticked), cash (not ticked)"),
        ("- [ ] Lock the door", "- Lock the door (not ticked)"),
    ],
)
def test_the_label_of_an_empty_box_is_not_read_as_true(line, text):
    assert shown("a.md", line) == text
