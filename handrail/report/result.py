"""The verdict, and every fault and warning."""

from collections import Counter
from collections.abc import Iterator

import htpy as h

from handrail.checker.check import Finding, Report
from handrail.definition.blueprint import Blueprint
from handrail.definition.source import Source
from handrail.report import plain
from handrail.report.parts import badge

_SEVERITIES = ("error", "undecided", "warning")
_SPEAKERS = {"": "", "FAULT": "Fault", "event": "Outside event", "tool": "Tool result"}


def section(blueprint: Blueprint | None, source: Source, report: Report) -> Iterator[h.Node]:
    tone, headline = _headline(blueprint, report)
    yield h.div(class_=["verdict", tone])[
        h.strong[headline], h.p[_counts(blueprint, report)] if blueprint else None
    ]

    def order(finding: Finding) -> tuple[int, int, str]:
        problem = finding.problem
        return _SEVERITIES.index(finding.severity), source.line(problem.place) or 0, problem.message

    for finding in sorted(report.findings, key=order):
        line = source.line(finding.problem.place)
        where = f" ({source.file.name}, line {line})" if source.file and line else ""
        yield h.article[
            h.p[badge(finding.severity), " ", finding.problem.message, h.span(".quiet")[where]],
            _conversation(finding) if finding.conversation else None,
        ]


def _headline(blueprint: Blueprint | None, report: Report) -> tuple[str, str]:
    if blueprint is None:
        return "bad", "Failed. The agent's definition could not be loaded, so nothing was checked."
    if "violated" in report.rules.values():
        return "bad", "Failed. A conversation can break a rule."
    if report.exit_code == 1:
        return "bad", "Failed. The agent's definition has a fault."
    if report.exit_code == 2:
        return "doubt", "Undecided. The check could not finish."
    if not report.rules:
        return "doubt", "No fault was found, but there are no rules to prove."
    return "good", "Passed. Every rule is proved, and no fault was found."


def _counts(blueprint: Blueprint, report: Report) -> str:
    verdicts = Counter(report.rules.values())
    actions = [node for node in blueprint.nodes.values() if node.writes]
    warnings = sum(finding.severity == "warning" for finding in report.findings)
    return (
        f"Rules: {verdicts['proved']} proved, {verdicts['violated']} violated, "
        f"{verdicts['undecided']} undecided. Actions: {len(actions)}, of which "
        f"{sum(not node.rules for node in actions)} without a rule. "
        f"{plain.count(warnings, 'warning')}."
    )


def _conversation(finding: Finding) -> h.Node:
    return [
        h.p(".quiet")["This conversation shows it. Its values are made up, and no tool was run."],
        h.table(".conversation")[
            (
                h.tr(class_={"quiet": not who, "fault": who == "FAULT"})[
                    h.th(scope="row")[_SPEAKERS.get(who, who.capitalize())],
                    h.td(".words", dir="auto")[text],
                ]
                for who, text in finding.conversation
            )
        ],
    ]
