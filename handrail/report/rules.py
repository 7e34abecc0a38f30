"""Each rule with its verdict, beside the passage of the manual that it cites."""

from collections.abc import Iterator
from itertools import accumulate, groupby

import htpy as h

from handrail.checker import citations
from handrail.checker.check import Report
from handrail.definition.blueprint import Blueprint
from handrail.definition.rules import Requirement
from handrail.report import plain
from handrail.report.parts import badge, caution, table
from retrieval.excerpt import Excerpt

_LONGEST_QUOTATION = 6000
_VERDICTS = {
    "proved": "No conversation, of any length, reaches the step without this.",
    "violated": "A conversation can reach the step without this. The result above shows how.",
    "undecided": "The check could neither prove it nor show it broken.",
}


def section(blueprint: Blueprint, report: Report) -> Iterator[h.Node]:
    if not blueprint.rules:
        yield h.p[caution("This agent has no rules, so nothing is proved about what comes first.")]
        return
    yield h.p[
        "A rule names what must have happened before a step is taken. The agent tests it again in "
        "every real conversation, and refuses the step if it does not hold."
    ]
    cited = citations.of(blueprint)
    for number, rule in enumerate(blueprint.rules, 1):
        verdict = report.rules[rule]
        yield h.article(".pair", id=f"rule-{number}")[
            h.div[
                h.h3[f"Rule {number} ", badge(verdict)],
                h.p[h.code[str(rule)]],
                h.p["Before ", _guarded(blueprint, rule), ", this must be so."],
                plain.needs(blueprint, rule),
                h.p(".quiet")[_VERDICTS[verdict]],
            ],
            h.div[_source(cited.get(rule.place))],
        ]


def _guarded(blueprint: Blueprint, rule: Requirement) -> h.Node:
    if node := blueprint.nodes.get(rule.before):
        return ["the step ", h.code[node.id], f", which {plain.step(node)}"]
    return ["any call of ", h.code[rule.before]]


def _source(citation: citations.Citation | None) -> Iterator[h.Node]:
    if citation is None:
        yield h.p(".quiet")["It cites no manual."]
        return
    passage = citation.passage
    if not passage:
        yield h.p[caution(f"It cites “{citation.source}”, which is not in the manuals.")]
    lengths = accumulate(len(excerpt.text) for excerpt in passage)
    quoted = passage[: sum(length <= _LONGEST_QUOTATION for length in lengths)]
    for place, excerpts in groupby(quoted, _place):
        yield h.figure[h.figcaption[f"From {place}"], h.blockquote[map(_paragraphs, excerpts)]]
    if rest := passage[len(quoted) :]:
        yield h.p(".quiet")[f"The rest is not quoted. It goes on in {_place(rest[0])}."]


def _place(excerpt: Excerpt) -> str:
    page = "" if excerpt.page is None else f", page {excerpt.page}"
    return " › ".join([excerpt.document, *excerpt.headings]) + page


def _paragraphs(excerpt: Excerpt) -> Iterator[h.Element]:
    for text in excerpt.text.split("\n\n"):
        lines = text.split("\n")
        if all(line.startswith("| ") and line.endswith(" |") for line in lines):
            header, *rows = (line[2:-2].split(" | ") for line in lines)
            yield table(header, rows)
        elif text not in (excerpt.title, *excerpt.headings) or text == excerpt.text:
            yield h.p(".words", dir="auto")[text]
