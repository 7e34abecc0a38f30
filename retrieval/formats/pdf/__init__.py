"""PDF. A page holds only placed letters, so its structure is worked out from where they are."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from retrieval.formats import grids
from retrieval.formats.blocks import Block, Paragraph, Table
from retrieval.formats.notes import Notes
from retrieval.formats.pdf.columns import leaves, reading_order
from retrieval.formats.pdf.hyphens import dehyphenate
from retrieval.formats.pdf.margins import without_running_text
from retrieval.formats.pdf.pages import read_pages
from retrieval.formats.pdf.prose import prose
from retrieval.formats.pdf.spans import Page, Span, join_lines
from retrieval.formats.pdf.tables import tables_and_rows
from retrieval.sentences import sentences


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    pages = [leaf for page in read_pages(data, notes) for leaf in leaves(page)]
    pages = without_running_text(pages, notes)
    typed = _body_size([page for page in pages if not page.scanned])
    blocks: list[Block] = []
    for page in pages:
        body = _body_size([page]) if page.scanned else typed
        for region in reading_order(page.spans):
            found = list(_region(region, page, body))
            blocks += _continued(blocks, found) if blocks and found else found
    for block in dehyphenate(blocks):
        # Only now is it known whether a table on the page before lends this one its header.
        yield from grids.tables(block.rows, block.page) if isinstance(block, Table) else [block]


def _body_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for span in (span for page in pages for span in page.spans):
        sizes[span.size] += len(span.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def _region(region: list[Span], page: Page, body: float) -> Iterator[Block]:
    for part in tables_and_rows(region, page):
        yield from prose(part, body, page.number) if isinstance(part, list) else [part]


def _continued(blocks: list[Block], found: list[Block]) -> list[Block]:
    """Mends the sentence or table that the end of a column or a page cut in two."""
    match blocks[-1], found[0]:
        case Paragraph() as before, Paragraph() as after if after.text[0].islower():
            if before.text[-1] not in ".!?:":
                same_page = before.page == after.page
                rest = after.text if same_page else sentences(after.text.split("\n")[0])[0]
                blocks[-1] = replace(before, text=join_lines(before.text, rest))
                if remainder := after.text[len(rest) :].strip():
                    return [replace(after, text=remainder), *found[1:]]
                return found[1:]
        case Table() as above, Table() as below if _continues(above, below):
            return [replace(below, rows=[above.rows[0], *below.rows]), *found[1:]]
    return found


def _continues(above: Table, below: Table) -> bool:
    header, first = above.rows[0], below.rows[0]
    if len(header) != len(first) or header == first:
        return False
    # A header of its own would have words where the rows above have figures.
    return all(
        bool(re.search(r"\d", last)) == bool(re.search(r"\d", cell))
        for last, cell in zip(above.rows[-1], first, strict=True)
        if last and cell
    )
