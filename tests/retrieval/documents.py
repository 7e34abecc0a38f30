"""Writes the files that the tests of formats read, and gives back what was read in them."""

import io
import zipfile
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from retrieval.formats import reading
from retrieval.formats.display import display

_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "style", "text", "table", "manifest")
)


def read(name, content):
    """The text, as `--show` prints it, and the notes."""
    found = reading(content.encode() if isinstance(content, str) else content, Path(name).suffix)
    return display(found.blocks), found.notes


def shown(name, content):
    return read(name, content)[0]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def painted(*pages, **options):
    """A PDF. Each page is a function that draws on the canvas."""
    canvas = Canvas(file := io.BytesIO(), **options)
    for page in pages:
        canvas.setFont("Helvetica", 10)
        page(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def opendocument(kind, body, styles="", manifest=""):
    """`kind` is text or spreadsheet."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
        package.writestr(
            "META-INF/manifest.xml",
            f"<manifest:manifest {_NAMESPACES}>{manifest}</manifest:manifest>",
        )
        package.writestr(
            "content.xml",
            f"<office:document-content {_NAMESPACES}>"
            f"<office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body><office:{kind}>{body}</office:{kind}></office:body>"
            "</office:document-content>",
        )
    return file.getvalue()


def open_style(name, family, properties):
    return (
        f'<style:style style:name="{name}" style:family="{family}">'
        f"<style:text-properties {properties}/></style:style>"
    )


def open_row(*cells, attributes=""):
    """A cell is its text, or its attributes and its text."""
    pairs = (("", cell) if isinstance(cell, str) else cell for cell in cells)
    inner = "".join(
        f"<table:table-cell {own}><text:p>{text}</text:p></table:table-cell>" for own, text in pairs
    )
    return f"<table:table-row {attributes}>{inner}</table:table-row>"
