"""Rich Text Format.

striprtf gives the letters and drops their styles. So each change of style, and each end of a cell
or paragraph, is first written into the text as a private character, and read back afterwards.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby, repeat
from typing import Any

from striprtf.striprtf import (
    PATTERN,
    font_table_group,
    remove_pict_groups,
    rtf_to_text,
    specialchars,
)

from retrieval.errors import UnreadableError
from retrieval.formats import grids, outline, symbols
from retrieval.formats.blocks import Block, Heading
from retrieval.formats.decoding import decode
from retrieval.formats.notes import Left, Notes
from retrieval.formats.numbering import bullet
from retrieval.formats.runs import Run, plain

_FIRST_CODE = 0xF0000
_CODE = re.compile("([\U000f0000-\U0010ffff])")
_TOKEN = re.compile(rf"[^\\{{}}\r\n]+|{PATTERN.pattern}", re.IGNORECASE)
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d*|\{[^{}]*\}|\s)*([^\\{};]+)")
_STYLE = re.compile(r"\\s(\d+)\\[^{};]* (heading \d|title|toc \d);", re.IGNORECASE)
_CODE_PAGE = re.compile(r"\\ansicpg(\d+)")
_PICTURE = re.compile(r"(?<=[\s}])[0-9a-fA-F\r\n]{1000,}(?=\})")
_SWITCHES = {
    **dict.fromkeys(("strike", "striked", "deleted"), "struck"),
    **dict.fromkeys(("super", "up"), "raised"),
    "v": "hidden",
}
_LEFT_OUT = {
    "annotation": Left.COMMENTS,
    **dict.fromkeys(("pict", "object", "shptxt"), Left.PICTURES),
    **{f"{part}{side}": Left.RUNNING for part in ("header", "footer") for side in ("", *"lrf")},
}
_PLAIN = Run("")
_ENDS = {"par": "par", "sect": "par", "page": "par", "cell": "cell", "row": "row"}


@dataclass(frozen=True)
class _Look:
    """The formatting in force, or the end of something."""

    run: Run = _PLAIN
    bold: bool = False
    style: str = ""
    in_table: bool = False
    marker: bool = False
    footnote: bool = False
    ends: str = ""
    left_out: Left | None = None
    edges: tuple[tuple[int, str], ...] = ()
    """For the end of a row: each cell's right edge, and the word that merges it with another."""


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    if (start := data.find(b"{\\rtf", 0, 40)) < 0:
        raise UnreadableError("not a Rich Text file; save it again as .rtf or .docx")
    # Pictures may be raw bytes, and striprtf finds them only in a string.
    bare = _PICTURE.sub("", remove_pict_groups(data[start:].decode("latin-1")))
    page = _CODE_PAGE.search(bare, 0, 200)
    source = decode(bare.encode("latin-1"), notes, f"windows-{page[1]}" if page else "")
    codes: dict[_Look, str] = {}
    text = rtf_to_text("".join(_marked(source, codes)), errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    looks = {code: look for look, code in codes.items()}
    _, *parts = _CODE.split(text)
    pieces = [
        (looks.get(code, _Look()), said) for code, said in zip(parts[::2], parts[1::2], strict=True)
    ]
    return outline.with_lists(_blocks([*pieces, (_Look(ends="par"), "")], notes))


def _marked(source: str, codes: dict[_Look, str]) -> Iterator[str]:
    def code(look: _Look) -> str:
        # In a group of its own, it is not taken for the stand-in of a Unicode letter.
        return "{" + codes.setdefault(look, chr(_FIRST_CODE + len(codes))) + "}"

    fonts = dict(_FONT.findall(font_table_group(source)))
    styles = {number: name.lower() for number, name in _STYLE.findall(source)}
    look, written = _Look(), None
    stack: list[_Look] = []
    edges: list[tuple[int, str]] = []
    merge = ""
    source = re.sub(r"\{\s*(?:\\\*\s*)?\\footnote\b", r"{\\footnote", source)
    for token in _TOKEN.finditer(source):
        word, number, _, symbol, brace, _ = token.groups()
        text = token[0]
        if brace == "{":
            stack.append(look)
        elif brace == "}":
            # striprtf passes over some groups, with any code that was written inside them.
            look, written = stack.pop(), None
            if not stack:
                yield text
                return
        elif word in _ENDS or symbol in ("\n", "\r"):
            ends = _ENDS.get(word, "par")
            text, written = (
                code(replace(look, ends=ends, edges=tuple(edges) * (ends == "row"))),
                None,
            )
        elif word in _LEFT_OUT:
            yield code(_Look(left_out=_LEFT_OUT[word]))
        elif word == "trowd":
            edges = []
        elif word in ("clmrg", "clvmrg"):
            merge = word
        elif word == "cellx":
            edges.append((int(number), merge))
            merge = ""
        elif word == "footnote":
            look, text = _Look(footnote=True), ""
        elif word in ("listtext", "pntext"):
            look, text = replace(look, marker=True), ""
        elif word in ("nestcell", "nestrow"):
            text = "{ }"
        elif word and word != "u" and word not in specialchars:
            look = _changed(look, word, number, fonts, styles)
        elif look != written and symbol != "*" and text.strip("\r\n"):
            yield code(written := look)
        yield text
    raise UnreadableError("the file is cut short; save or copy it again")


def _changed(
    look: _Look, word: str, number: str | None, fonts: dict[str, str], styles: dict[str, str]
) -> _Look:
    match word:
        case _ if word in _SWITCHES:
            change: dict[str, Any] = {_SWITCHES[word]: number != "0"}
            return replace(look, run=look.run._replace(**change))
        case "nosupersub" | "sub":
            return replace(look, run=look.run._replace(raised=False))
        case "f":
            font = fonts.get(number or "", "")
            return replace(look, run=look.run._replace(font=font * symbols.is_pictorial(font)))
        case "b":
            return replace(look, bold=number != "0")
        case "plain":
            return replace(look, run=Run(""), bold=False)
        case "pard":
            return replace(look, style="", in_table=False)
        case "intbl":
            return replace(look, in_table=True)
        case "s":
            return replace(look, style=styles.get(number or "", ""))
        case "outlinelevel" if int(number or 9) < 9 and look.style != "title":
            return replace(look, style=f"heading {int(number or 0) + 1}")
    return look


def _blocks(pieces: list[tuple[_Look, str]], notes: Notes) -> Iterator[Block]:
    line: list[tuple[_Look, str]] = []
    cells: list[str] = []
    rows: list[tuple[_Look, list[str]]] = []
    for look, text in pieces:
        if look.left_out:
            notes.left_out(look.left_out)
        elif not look.ends:
            line.append((look, text))
        elif look.ends == "row":
            rows.append((look, cells))
            line, cells = [], []
        elif look.ends == "cell":
            cells.append(_text(line, notes))
            line = []
        elif look.in_table or look.footnote:
            line.append((replace(look, ends=""), " "))
        else:
            yield from grids.tables(_grid(rows))
            yield from _paragraph(line, notes)
            line, rows = [], []


def _paragraph(line: list[tuple[_Look, str]], notes: Notes) -> Iterator[Block]:
    own = [(look, text) for look, text in line if not look.marker]
    if not (text := _text(own, notes)):
        return
    marker = _text([piece for piece in line if piece[0].marker], Notes())
    if marker:
        marker = f"{marker} " if re.search(r"\d|\w[.)]|\w\w", marker) else bullet(marker)
    seen = [look for look, text in own if text.strip() and not look.footnote]
    style = seen[0].style if seen else ""
    if style.startswith("toc"):
        notes.left_out(Left.CONTENTS)
        return
    level = int(style[-1]) if style.startswith("heading") else {"title": 0}.get(style)
    block = outline.block(text, marker, level, all(look.bold for look in seen))
    if isinstance(block, Heading):
        notes.place = block.text
    yield block


def _text(line: list[tuple[_Look, str]], notes: Notes) -> str:
    runs: list[Run] = []
    for footnote, group in groupby(line, lambda piece: piece[0].footnote):
        found = [look.run.saying(text.replace("\t", " ")) for look, text in group]
        runs += [Run(f" ({plain(found, notes).strip()})")] if footnote else found
    return plain(runs, notes).strip()


def _grid(rows: list[tuple[_Look, list[str]]]) -> list[list[str]]:
    """A cell that reaches over several of the table's edges is a merged one."""
    columns = sorted({edge for look, _ in rows for edge, _ in look.edges})
    widest = max((len(cells) for _, cells in rows), default=0)
    grid: list[list[str]] = []
    for look, cells in rows:
        row: list[str] = []
        for text, (edge, merge) in zip(cells, chain(look.edges, repeat((0, ""))), strict=False):
            if merge == "clmrg" and row:
                text = row[-1]
            elif merge == "clvmrg" and grid:
                text = "".join(grid[-1][len(row) : len(row) + 1])
            span = bisect_right(columns, edge) - len(row) if len(columns) == widest else 1
            row += [text] * max(span, 1)
        grid.append(row)
    return grid
