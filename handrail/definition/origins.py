"""Where the value of a reference comes from: a slot, a tool's result, or an option's record."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from handrail.definition.template import Reference, references, result_of
from handrail.slots import Slot


@dataclass(frozen=True, eq=False)
class Origins:
    slots: Mapping[str, Slot]
    tools: Collection[str]

    def is_result(self, reference: Reference) -> bool:
        """A tool comes before a slot of the same name."""
        name = reference.name
        return bool(reference.path) and (name in self.tools or name not in self.slots)

    def is_field(self, reference: Reference) -> bool:
        return bool(reference.path) and not self.is_result(reference)

    def options_of(self, slot: str) -> Reference | None:
        spec = self.slots.get(slot)
        return next(iter(references(spec and spec.options)), None)

    def chain(self, reference: Reference) -> Iterator[Reference]:
        """It, and the options in which each record on the way is found."""
        seen: list[Reference] = []
        link: Reference | None = reference
        while link and link not in seen:
            seen.append(link)
            yield link
            link = self.options_of(link.name) if self.is_field(link) else None

    def sources(self, reference: Reference) -> set[str]:
        """What a fact that reads it rests on."""
        links = self.chain(reference)
        return {result_of(link.name) if self.is_result(link) else link.name for link in links}

    def tool_behind(self, reference: Reference) -> str | None:
        return next((link.name for link in self.chain(reference) if self.is_result(link)), None)
