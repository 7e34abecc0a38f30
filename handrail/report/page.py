"""Puts the sections together, and writes the file."""

from collections.abc import Iterator
from datetime import UTC, datetime
from math import inf
from pathlib import Path

import htpy as h
from markupsafe import Markup

from handrail.checker.check import Report
from handrail.definition.blueprint import Blueprint
from handrail.definition.source import Source
from handrail.errors import InputError
from handrail.report import actions, diagram, plain, result, rules, sentences
from handrail.report.parts import table, terms

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LEFT_OUT: dict[str, h.Node] = {
    "Understanding": "The proof covers whatever the agent may take a message to mean. It does not "
    "show that a customer is understood rightly.",
    "The tools": "Their code is not examined. Each is taken to give any answer that it declares, "
    "or to fail. That it does what its name says, changes nothing, is safe to repeat or undoes "
    "another is its author's word.",
    "The choice of rules": "Only the rules on this page are proved. Whether they are enough, and "
    "whether each says what its manual says, is for the reader to judge.",
    "Real values": "The search tries each way that a decision can go, and not each amount, name or "
    "date. It does not show that a value is true.",
    "Answers": "Nothing is proved about answers from the manuals, or what a model says at a step "
    "that converses freely.",
    "People and other systems": "An outside event, such as an approval, is taken as it comes. Who "
    "may send one, and what a person does after taking over, are not checked.",
    "Undoing": "A rule does not apply to a tool while it undoes another.",
    "The installation": "Access, storage and encryption are not examined, nor whether this version "
    "is the one in service.",
}


def write(
    file: Path, name: str, blueprint: Blueprint | None, source: Source, report: Report
) -> None:
    """`blueprint` is None where the definition did not load, and `name` is then its title."""
    page = render(name, blueprint, source, report)
    try:
        if source.file and file.exists() and file.samefile(source.file):
            raise InputError(f"The report would replace the agent's own {file}. Name another file.")
        file.write_text(page, encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"The report cannot be written to {file}: {error.strerror}.") from None


def render(name: str, blueprint: Blueprint | None, source: Source, report: Report) -> str:
    title = f"Audit report: {blueprint.definition.name if blueprint else name}"
    about: dict[str, h.Node] = {"Checked": h.time[f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"]}
    sections = {"Result": result.section(blueprint, source, report)}
    if blueprint:
        about["Version"] = [
            h.code[blueprint.version],
            ", a fingerprint of its flows, rules and the values that it asks for. Every "
            "conversation records its version. It does not cover the opening disclosure, the "
            "built-in sentences, the manuals or the code of the tools.",
        ]
        about["Languages"] = ", ".join(map(sentences.language_name, blueprint.translations))
        sections |= {
            "Rules": rules.section(blueprint, report),
            "Actions": actions.section(blueprint, report),
            "Flows": _flows(blueprint),
            "Sensitive data": _sensitive(blueprint),
            "Wording": sentences.authored(blueprint),
            "What the proof leaves out": _limits(report),
            "Appendix: built-in sentences": sentences.built_in(blueprint),
        }
    parts = list(enumerate(sections.items(), 1))
    style = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    return str(
        h.html(lang="en")[
            h.head[
                h.meta(charset="utf-8"),
                h.meta(http_equiv="Content-Security-Policy", content=_POLICY),
                h.meta(name="viewport", content="width=device-width, initial-scale=1"),
                h.title[title],
                h.style[Markup(style)],
            ],
            h.body[
                h.header[h.h1[title], terms(about)],
                h.nav[(h.a(href=f"#part-{n}")[heading] for n, (heading, _) in parts)],
                h.main[(h.section(id=f"part-{n}")[h.h2[top], body] for n, (top, body) in parts)],
            ],
        ]
    )


def _flows(blueprint: Blueprint) -> Iterator[h.Node]:
    yield h.p[
        "A flow is one task, and the agent can move through it only along the arrows. It starts at "
        "the dot. The customer can also correct an answer, go back, cancel or ask for a person, "
        "which is not drawn."
    ]
    yield h.p(".legend")[
        h.span["A step"],
        h.span(".guarded")["Guarded by a rule"],
        h.span(".write")["An action"],
        h.span(".end")["An end"],
    ]
    for name, flow in blueprint.definition.flows.items():
        is_handoff = name == blueprint.definition.handoff
        yield h.article(".flow")[
            h.h3[h.code[name], flow.description and f": {flow.description}"],
            h.p(".quiet")[
                "The customer can start it." if flow.examples else "The customer cannot start it.",
                " It runs wherever the agent would pass to a person." if is_handoff else None,
                (_kept(blueprint, name, end) for end in flow.keep),
            ],
            h.div(".diagram")[diagram.draw(blueprint, name)],
        ]


def _kept(blueprint: Blueprint, flow: str, end: str) -> h.Node:
    life = plain.life_of_end(blueprint, flow, end)
    span = "the whole conversation" if life == inf else plain.duration(life)
    return [" An ending of ", h.b[end], f" is remembered for {span}."]


def _sensitive(blueprint: Blueprint) -> Iterator[h.Node]:
    slots = blueprint.definition.slots
    tools = [*blueprint.tools.values(), *blueprint.predicates.values()]
    tools = [member for tool in tools for member in tool.chain]
    tools += [tool.undo for tool in tools if tool.undo]

    def listed(names: list[str]) -> h.Element:
        rows: list[list[h.Node]] = []
        for name in names:
            holders = {name, *(other for other, slot in slots.items() if name in slot.of)}
            takers = sorted({tool.name for tool in tools if holders & tool.slots.keys()})
            given = plain.joined(h.code[taker] for taker in takers) or "No tool"
            rows.append([h.code[name], blueprint.slots.label(name), given])
        return table(["Value", "What it is", "Given to"], rows) if rows else h.p["There are none."]

    yield h.h3["Secrets"]
    yield h.p[
        "A secret is cut out of the message, given to its tool at once, and dropped. It is not "
        "stored, logged or shown to a model. Where a customer offers one unasked, hiding it is a "
        "best effort."
    ]
    yield listed([name for name in slots if name in blueprint.secrets])
    yield h.h3["Personal values"]
    yield h.p["These are stored with the conversation, and masked in exports and logs."]
    yield listed(list(blueprint.personal))
    yield h.h3["Other values"]
    yield h.p["These are stored, and are not masked."]
    yield listed([name for name, slot in slots.items() if not slot.secret and not slot.personal])


def _limits(report: Report) -> Iterator[h.Node]:
    yield h.p[
        "“Proved” means that no conversation, of any length, reaches a guarded step without what "
        "its rule requires. The search tries every answer, correction, cancellation, tool result, "
        "failure, outside event and lapse of time, and any mixing of tasks. ",
        f"It went through {plain.count(report.positions, 'situation')} in ",
        h.time(datetime=f"PT{report.seconds:.2f}S")[f"{report.seconds:.2f} seconds"],
        "." if report.complete else ", and was cut short.",
    ]
    yield terms(_LEFT_OUT)
