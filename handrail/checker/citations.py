"""The passages of the manuals that rules name as their `source`."""

from collections.abc import Iterator
from dataclasses import dataclass

from handrail.definition.blueprint import Blueprint
from handrail.definition.rules import Requirement
from handrail.definition.source import Place, Problem
from handrail.errors import suggest
from retrieval.excerpt import Excerpt
from retrieval.scopes import cited, scope_names


@dataclass(frozen=True)
class Citation:
    source: str
    passage: list[Excerpt]
    """Empty where the source matches nothing."""


def _source(blueprint: Blueprint, rule: Requirement) -> str | None:
    definition, place = blueprint.definition, rule.place
    rules = definition.rules if place[0] == "rules" else definition.flows[str(place[1])].rules
    return rules[int(place[-1])].source


def of(blueprint: Blueprint) -> dict[Place, Citation]:
    """By the place of each rule that has a source."""
    sources = {r.place: s for r in blueprint.rules if (s := _source(blueprint, r)) is not None}
    manuals = blueprint.definition.knowledge
    found = cited(blueprint.folder / manuals, [*sources.values()]) if manuals and sources else {}
    return {place: Citation(source, found.get(source, [])) for place, source in sources.items()}


def find(blueprint: Blueprint) -> Iterator[Problem]:
    hints: dict[str, str] = {}
    for place, citation in of(blueprint).items():
        if not citation.passage:
            source = citation.source
            hints[source] = hints.get(source) or _hint(blueprint, source)
            message = f"The source {source!r} matches nothing. {hints[source]}"
            yield Problem((*place, "source"), message, "empty-source")


def _hint(blueprint: Blueprint, source: str) -> str:
    if not blueprint.definition.knowledge:
        return "The agent has no `knowledge` folder."
    folder = blueprint.folder / blueprint.definition.knowledge
    names = scope_names(folder)
    file = source.partition("#")[0]
    if file in names and not cited(folder, [file])[file]:
        return f"No text can be read from {file}. `handrail ingest` says why."
    headings = [name.partition("#")[2] for name in names if "#" in name and "#" not in source]
    return suggest(source, [*names, *headings])
