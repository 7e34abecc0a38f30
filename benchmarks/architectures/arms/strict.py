"""A strict state machine: the same definition, with no repairs and no open answers.

It has Handrail's encoder, typed parsers and word lists, so that only the architecture differs. It
fills any empty slot from any message, as form-filling bots do, and never changes a filled one. For
that reason it asks for a slot that has a default. What it cannot read, it asks again.
"""

from collections.abc import Generator
from typing import Any

from benchmarks.architectures.arms.base import Talk, call
from benchmarks.architectures.backend import Backend, as_json
from handrail.definition.nodes import Node
from handrail.definition.template import Reference, template
from handrail.slots import Found, Setting
from handrail.understanding.intents import Intents

Dialogue = Generator[str, str, str]
"""Yields replies, is sent messages, and returns an event."""
_LIKELY = 0.49
"""Handrail's own threshold for starting a flow."""


class Strict:
    def __init__(self, backend: Backend) -> None:
        self._backend, flows = backend, backend.business.definition.flows
        self._intents = Intents(
            {
                name: [*flows[name].examples, flows[name].description or name]
                for name in backend.blueprint.startable
            }
        )

    def start(self, conversation: str) -> Talk:
        machine = _Machine(self._backend, self._intents)
        dialogue = machine.converse()
        next(dialogue)
        return lambda text: (dialogue.send(text), machine.is_handed_off)

    def close(self) -> None:
        """It holds nothing."""


class _Machine:
    def __init__(self, backend: Backend, intents: Intents) -> None:
        self._blueprint, self._now, self._intents = backend.blueprint, backend.business.now, intents
        self._slots, self._declared = backend.blueprint.slots, backend.business.definition.slots
        self._values: dict[str, Any] = {}
        self._results: dict[str, dict[str, Any]] = {}
        self._kept: dict[str, str] = {}
        self._entries: dict[str, int] = {}
        self._said: list[str] = []
        self._flow, self.is_handed_off = "", False

    def converse(self) -> Dialogue:
        text, definition = (yield ""), self._blueprint.definition
        self._said.append(definition.disclosure or "")
        while True:
            best = self._intents.rank(text)[0]
            # With one flow there is nothing to choose, so any message starts it.
            if best.confidence >= _LIKELY or len(self._blueprint.startable) == 1:
                frozen = {s for flow in self._kept for s in self._blueprint.askable(flow)}
                self._values = {s: v for s, v in self._values.items() if s in frozen}
                self._flow = best.flow
                self._fill(text, None)
                yield from self._run(best.flow)
                text = yield from self._ask("")
            else:
                offers = (definition.flows[flow].description for flow in self._blueprint.startable)
                text = yield from self._ask(f"Sorry, I can only: {'; '.join(map(str, offers))}.")

    def _ask(self, question: str) -> Dialogue:
        reply, self._said = "\n".join(filter(None, [*self._said, question])), []
        return (yield reply)

    def _fill(self, text: str, asking: str | None) -> None:
        setting = Setting(self._now, asking=asking, values=self._values)
        empty = [s for s in self._blueprint.askable(self._flow) if s not in self._values]
        cut = self._slots.cut_secrets(text, empty, setting)
        for reading in (*cut.readings, *self._slots.read(cut.text, empty, setting)):
            if isinstance(reading, Found):
                self._values[reading.slot] = reading.value

    def _value(self, reference: Reference) -> Any:
        if reference.path:
            return self._results[reference.name][reference.path[0]]
        return self._values[reference.name]

    def _shown(self, reference: Reference) -> str:
        value, slot = self._value(reference), reference.like if reference.path else reference.name
        if slot and value is not None:
            return self._slots.show(slot, value, Setting(self._now))
        return str(value)

    def _run(self, flow: str) -> Dialogue:
        node = self._blueprint.nodes[
            f"{flow}.{next(iter(self._blueprint.definition.flows[flow].states))}"
        ]
        while flow not in self._kept:
            state = node.state
            self._entries[node.id] = self._entries.get(node.id, 0) + 1
            if state.limit and self._entries[node.id] > state.limit.times:
                node = self._blueprint.nodes[node.targets["limit"]]
                continue
            self._said.append(template(state.say or "").fill(self._shown))
            self._values = {s: v for s, v in self._values.items() if s not in state.clear}
            for slot, source in state.set.items():
                reference = template(source).sole_reference
                self._values[slot] = self._value(reference) if reference else source
            if state.end in self._blueprint.definition.flows[flow].keep:
                self._kept[flow] = str(state.end)
            self.is_handed_off |= node.kind == "handoff"
            if node.kind in ("end", "handoff", "wait", "open"):
                return state.end or node.kind
            node = self._blueprint.nodes[node.targets[(yield from self._act(node))]]
        return self._kept[flow]

    def _act(self, node: Node) -> Dialogue:
        event, slots = next(iter(node.groups.items()), ("next", ()))
        for slot in slots:
            yield from self._collect(slot)
        if node.state.run:
            return (yield from self._run(node.state.run))
        if node.state.confirm:
            return (yield from self._confirm(template(node.state.confirm).fill(self._shown)))
        if not node.tool:
            return event
        given = [slot for slot in node.tool.slots if slot in self._values]
        outcome = call(node.tool, {s: self._slots.python(s, self._values[s]) for s in given})
        self._results[node.tool.name] = as_json(outcome.fields)
        self._values = {s: v for s, v in self._values.items() if not self._declared[s].secret}
        return outcome.name

    def _collect(self, slot: str) -> Generator[str, str, None]:
        declared, language = self._declared[slot], self._blueprint.language
        while slot not in self._values:
            text = yield from self._ask(str(declared.ask))
            if declared.optional and language.has(text, "skip", "dont_know"):
                self._values[slot] = None
            self._fill(text, slot)
            if slot not in self._values:
                hint = self._slots.hint(slot, Setting(self._now))
                self._said.append(f"Sorry, I didn't catch that. {hint}".strip())

    def _confirm(self, question: str) -> Dialogue:
        language = self._blueprint.language
        while True:
            text = yield from self._ask(question)
            is_yes = language.has(text, "yes") and not language.has(text, "hedges", "conditions")
            is_no = language.has(language.pattern("yes").sub(" ", text), "no", "change")
            if is_yes or is_no:
                return "no" if is_no else "yes"
            self._said.append("Please answer yes or no.")
