import openpyxl
import pytest
import xlwt

from retrieval import RetrievalError
from tests.retrieval.documents import open_row, open_style, opendocument, read, saved, shown

FORMATS = [
    (15, '0"%"', "15%"),
    (5, r"0\%", "5%"),
    (0.0425, "0.00%", "4.25%"),
    (50, "[$R$-416] #,##0.00", "R$ 50.00"),
    (50, '"HK$"#,##0.00', "HK$50.00"),
    (12, "0.00 [$€-407]", "12.00 €"),
    (1200, "CHF #,##0", "CHF 1,200"),
    (23, '0 "kg"', "23 kg"),
    (14, 'General" days"', "14 days"),
    (12.5, "$0", "$13"),
    (250000, '$0,"K"', "$250K"),
    (-5, "#,##0;[Red](#,##0)", "(5)"),
    (0, '$0;-$0;"free"', "free"),
    (1234.5, '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)', "$1,234.50"),
    (1.5, "# ?/?", "1 1/2"),
    (2134, "00000", "02134"),
    (4155550142, "[<=9999999]###-####;(###) ###-####", "(415) 555-0142"),
    (1.5, "[h]:mm", "36:00"),
    (0.75, "h:mm AM/PM", "6:00 PM"),
    (46113, "mmm yyyy", "Apr 2026"),
]


def xlsx(rows):
    """A cell is a value, or a value and its format."""
    book = openpyxl.Workbook()
    for top, row in enumerate(rows, 1):
        for left, cell in enumerate(row, 1):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            book.active.cell(top, left, value).number_format = code
    return book


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            sheet.write(top, left, value, xlwt.easyxf(num_format_str=code))
    return book


both = pytest.mark.parametrize(("name", "write"), [("a.xlsx", xlsx), ("a.xls", xls)])


@both
def test_numbers_read_as_the_sheet_shows_them(name, write):
    rows = [["Item", "Value"], *(["Fee", (value, code)] for value, code, _ in FORMATS)]
    assert shown(name, saved(write(rows))).splitlines()[1:] == [
        f"| Fee | {text} |" for _, _, text in FORMATS
    ]


@both
def test_each_years_table_keeps_its_own_title_and_header(name, write):
    header = [None, "Sales", "Profit", "Costs", "Staff"]
    rows = [["In millions", None, None, None, "2023"], header, ["North", 5, 4, 3, 2], ["South", 1]]
    rows[3] += [2, 3, 4]
    rows += [[], ["In millions", None, None, None, "2022"], header, ["North", 9, 8, 7, 6]]
    assert shown(name, saved(write(rows))) == (
        "In millions: 2023\n\n|  | Sales | Profit | Costs | Staff |\n"
        "| North | 5 | 4 | 3 | 2 |\n| South | 1 | 2 | 3 | 4 |\n\n"
        "In millions: 2022\n\n|  | Sales | Profit | Costs | Staff |\n| North | 9 | 8 | 7 | 6 |"
    )


def test_tables_side_by_side_are_two():
    assert shown("a.csv", "Plan,Fee,,City,Staff\nGold,5,,Leeds,7\nBasic,2,,,\n") == (
        "| Plan | Fee |\n| Gold | 5 |\n| Basic | 2 |\n\n| City | Staff |\n| Leeds | 7 |"
    )


def test_a_row_of_units_joins_the_header():
    assert shown("a.csv", "Parcel,Fee,Limit,Code\n,$,kg,\nSmall,5,2,10\n") == (
        "| Parcel | Fee $ | Limit kg | Code |\n| Small | 5 | 2 | 10 |"
    )


def test_what_a_workbook_hides_is_left_out_and_named():
    book = xlsx([["Plan", "Cost", "Fee"], ["Old", 1, 2], ["Gold", 3, 5], ["Total", 4, "=C3"]])
    book.active.row_dimensions[2].hidden = book.active.column_dimensions["B"].hidden = True
    book.create_sheet("Margins").sheet_state = "hidden"
    text, notes = read("a.xlsx", saved(book))
    assert text == "| Plan | Fee |\n| Gold | 5 |\n| Total |  |"
    assert [note.partition(";")[0] for note in notes] == [
        'left out formulas that were never calculated (under "Sheet")',
        'left out hidden rows or columns (under "Sheet")',
        'left out hidden sheets: "Margins"',
    ]


def test_xls_shares_merged_labels_and_leaves_out_hidden_rows():
    book = xls([["Plan", "Item", "Fee"], ["Old", "Wire", 9]])
    sheet = book.get_sheet(0)
    sheet.row(1).hidden = True
    sheet.write_merge(2, 3, 0, 0, "Gold")
    for top, item in ((2, "Wire"), (3, "Card")):
        sheet.write(top, 1, item)
        sheet.write(top, 2, top)
    assert read("a.xls", saved(book)) == (
        "| Plan | Item | Fee |\n| Gold | Wire | 2 |\n| Gold | Card | 3 |",
        ('left out hidden rows or columns (under "Sheet1")',),
    )


def test_an_export_that_is_only_named_xls_is_read_as_what_it_is():
    page = "<table><tr><th>Plan<th>Fee<tr><td>Gold<td>5</table>"
    for content in (page, saved(xlsx([["Plan", "Fee"], ["Gold", 5]]))):
        assert shown("a.xls", content) == "| Plan | Fee |\n| Gold | 5 |"


def ods(*rows):
    struck = open_style("old", "table-cell", 'style:text-line-through-style="solid"')
    table = f'<table:table table:name="Rates">{"".join(rows)}</table:table>'
    return opendocument("spreadsheet", table, struck)


def test_ods_reads_as_shown_through_repeats_to_the_sheets_end():
    content = ods(
        open_row("Plan", "Home", "Abroad"),
        open_row("Gold", ('office:value="0.15" table:number-columns-repeated="2"', "15%")),
        open_row("Basic", ('table:style-name="old"', "9%"), "4%"),
        open_row("Staff", "0%", "0%", attributes='table:visibility="collapse"'),
        open_row(
            ('table:number-columns-repeated="16384"', ""),
            attributes='table:number-rows-repeated="1048000"',
        ),
    )
    text, notes = read("a.ods", content)
    assert text == "# Rates\n\n| Plan | Home | Abroad |\n| Gold | 15% | 15% |\n| Basic |  | 4% |"
    assert notes == (
        'left out struck or deleted text (under "Rates"): "9%"',
        'left out hidden rows or columns (under "Rates")',
    )


def test_a_small_ods_that_repeats_a_cell_without_end_is_refused():
    cell = ('table:number-columns-repeated="16384"', "x")
    with pytest.raises(RetrievalError, match="too large"):
        read("a.ods", ods(open_row(cell, attributes='table:number-rows-repeated="1048000"')))
