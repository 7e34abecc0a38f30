"""PDF."""

from collections.abc import Iterator

import pypdfium2  # type: ignore[import-untyped]

from retrieval.formats.blocks import Block, Paragraph
from retrieval.formats.text import unwrap


def read(data: bytes) -> Iterator[Block]:
    for number, page in enumerate(pypdfium2.PdfDocument(data), 1):
        yield Paragraph(unwrap(page.get_textpage().get_text_range().splitlines()), number)
