"""Markdown, read as its reader sees it: without markup, comments or front matter."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from retrieval.formats.blocks import Block, Heading, Paragraph, Table
from retrieval.formats.decoding import decode
from retrieval.formats.text import unwrap

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n([\w-]+:.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_TITLE = re.compile(r"^title:[ \t]*[\"']?(.+?)[\"']?$", re.MULTILINE)
_MARKUP = re.compile(r"<!--|</?(?:a|b|i|u|s|em|strong|span|sub|sup|small|kbd|img|font|mark)\b")


def read(data: bytes) -> Iterator[Block]:
    text = decode(data)
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        if (title := _TITLE.search(front[1])) and not text.lstrip().startswith("# "):
            yield Heading(title[1], 0)
    parser = MarkdownIt("commonmark").enable("table")
    for node in SyntaxTreeNode(parser.parse(text)).children:
        yield from _blocks(node)


def _blocks(node: SyntaxTreeNode) -> Iterator[Block]:
    match node.type:
        case "heading":
            yield Heading(_inline(node), int(node.tag[1]))
        case "paragraph":
            yield Paragraph(unwrap(_inline(node).split("\n")))
        case "bullet_list" | "ordered_list":
            yield from _list(node)
        case "table":
            rows = [row for part in node.children for row in part.children]
            yield Table([[_inline(cell) for cell in row.children] for row in rows])
        case "fence" | "code_block":
            yield Paragraph(node.content)
        case "html_block":
            from retrieval.formats.html import read_markup

            yield from read_markup(node.content)
        case _:
            for child in node.children:
                yield from _blocks(child)


def _list(node: SyntaxTreeNode) -> Iterator[Block]:
    lines: list[str] = []
    for item in node.children:
        marker = f"{item.info}{item.markup} " if node.type == "ordered_list" else "- "
        for block in _blocks(item):
            if isinstance(block, Table):
                yield from (Paragraph("\n".join(lines)), block)
                lines = []
            else:
                lines.append(marker + block.text)
                marker = ""
    yield Paragraph("\n".join(lines))


def _inline(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak" | "hardbreak":
            return "\n"
        case "html_inline" if node.content.startswith("<br"):
            return "\n"
        case "html_inline":
            # Anything else in angle brackets is a placeholder, such as <your name>.
            return "" if _MARKUP.match(node.content) else node.content
    text = "".join(map(_inline, node.children))
    address = str(node.attrs.get("href", "")) if node.type == "link" else ""
    return f"{text} ({address})" if address.startswith("http") and address != text else text
