"""Markdown, read as its reader sees it: without markup, comments or front matter."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from retrieval.formats import symbols
from retrieval.formats.blocks import Block, Heading, Paragraph, Table
from retrieval.formats.decoding import decode
from retrieval.formats.notes import Left, Notes
from retrieval.formats.runs import Run, plain
from retrieval.formats.text import unwrap

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n([\w-]+:.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_TITLE = re.compile(r"^title:[ \t]*[\"']?(.+?)[\"']?$", re.MULTILINE)
_TAG = re.compile(
    r"<(/?)(a|b|i|u|s|del|ins|strike|em|strong|span|sub|sup|small|kbd|img|font|mark|code)\b"
)
_TASK = re.compile(r"\[([ xX])\] ")
_EMOJI = {
    **dict.fromkeys((":white_check_mark:", ":heavy_check_mark:"), "✓"),
    **dict.fromkeys((":x:", ":heavy_multiplication_x:"), "✗"),
}
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    text = decode(data, notes)
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        if (title := _TITLE.search(front[1])) and not text.lstrip().startswith("# "):
            yield Heading(title[1], 0)
        if _TITLE.sub("", front[1]).strip():
            notes.left_out(Left.FRONT_MATTER)
    yield from read_markdown(text, notes)


def read_markdown(text: str, notes: Notes) -> Iterator[Block]:
    return _blocks(SyntaxTreeNode(_PARSER.parse(text)), notes)


def _blocks(node: SyntaxTreeNode, notes: Notes) -> Iterator[Block]:
    match node.type:
        case "heading":
            notes.place = text = _inline(node, notes)
            yield Heading(text, int(node.tag[1]))
        case "paragraph":
            yield Paragraph(unwrap(_inline(node, notes).split("\n")))
        case "bullet_list" | "ordered_list":
            yield from _list(node, notes)
        case "table":
            rows = [row for part in node.children for row in part.children]
            cells = [[_inline(cell, notes) for cell in row.children] for row in rows]
            yield Table([[_EMOJI.get(cell, cell) for cell in row] for row in cells])
        case "fence" | "code_block":
            yield Paragraph(node.content)
        case "html_block":
            from retrieval.formats.html import read_markup

            if "<!--" in node.content:
                notes.left_out(Left.COMMENTS)
            yield from read_markup(node.content, notes)
        case _:
            for child in node.children:
                yield from _blocks(child, notes)


def _list(node: SyntaxTreeNode, notes: Notes) -> Iterator[Block]:
    lines: list[str] = []
    # Only the first number counts, so writers often give every item a 1.
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        marker = f"{number}{item.markup} " if node.type == "ordered_list" else "- "
        for block in _blocks(item, notes):
            if isinstance(block, Table):
                yield from (Paragraph("\n".join(lines)), block)
                lines = []
            elif block.text:
                lines.append(marker + _boxed(block.text))
                marker = ""
    yield Paragraph("\n".join(lines))


def _boxed(item: str) -> str:
    if task := _TASK.match(item):
        return f"{symbols.UNTICKED if task[1] == ' ' else symbols.TICKED} {item[task.end() :]}"
    return item


def _inline(node: SyntaxTreeNode, notes: Notes) -> str:
    return plain(_runs(node, Run(""), notes), notes).strip()


def _runs(parent: SyntaxTreeNode, style: Run, notes: Notes) -> Iterator[Run]:
    around: list[Run] = []
    for node in parent.children:
        match node.type:
            case "text" | "code_inline":
                yield style.saying(node.content)
            case "softbreak" | "hardbreak":
                yield Run("\n")
            case "html_inline" if node.content.startswith("<br"):
                yield Run("\n")
            case "html_inline" if node.content.startswith("<!--"):
                notes.left_out(Left.COMMENTS)
            case "html_inline" if tag := _TAG.match(node.content.lower()):
                if tag[2] == "img":
                    notes.left_out(Left.PICTURES)
                elif tag[1]:
                    style = around.pop() if around else style
                else:
                    around.append(style)
                    struck = tag[2] in ("s", "del", "strike") or "line-through" in node.content
                    style = Run("", style.struck or struck, raised=style.raised or tag[2] == "sup")
            case "html_inline":
                # Anything else in angle brackets is a placeholder, such as <your name>.
                yield style.saying(node.content)
            case _:
                if node.type == "image":
                    notes.left_out(Left.PICTURES)
                own = style._replace(struck=True) if node.type == "s" else style
                yield from (runs := list(_runs(node, own, notes)))
                address = str(node.attrs.get("href", "")) if node.type == "link" else ""
                if address.startswith("http") and address != "".join(run.text for run in runs):
                    yield style._replace(text=f" ({address})", raised=False)
