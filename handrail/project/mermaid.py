"""Reads a Mermaid `stateDiagram-v2`."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from handrail.definition.yaml_file import read_text
from handrail.errors import DefinitionError

TERMINAL = "[*]"
_ID = r"(\[\*\]|(?:(?!-->)[^\s:{}\"])+)(?::::[\w-]+)?"
_TRANSITION = re.compile(rf"{_ID}\s*-->\s*{_ID}\s*(?:[:：]\s*(.*))?")
_STATE = re.compile(rf'state\s+(?:"([^"]*)"\s+as\s+)?{_ID}\s*(<<\w+>>)?\s*(\{{)?')
_DESCRIBED = re.compile(rf"{_ID}\s*(?::\s*(.*))?")
_DECORATION = re.compile(
    r"(?:direction|classDef|class|style|click|hide|scale|note|accTitle|accDescr)\b[\s:{]"
)
_BLOCKS = ((re.compile(r"note\s[^:]*"), "end note"), (re.compile(r"accDescr\s*\{[^}]*"), "}"))


@dataclass
class Diagram:
    """Nested states are laid flat."""

    labels: dict[str, str] = field(default_factory=dict)
    """Every state, in the order in which they are first named."""
    edges: list[tuple[str, str, str]] = field(default_factory=list)


def _label(text: str | None) -> str:
    decoded = html.unescape(re.sub(r"(?<!&)#(\d+;)|(?<!&)#(\w+;)", _entity, text or ""))
    return " ".join(re.sub(r"<br\s*/?>|\\n", " ", decoded).strip().strip('"').split())


def _entity(match: re.Match[str]) -> str:
    return f"&#{match[1]}" if match[1] else f"&{match[2]}"


def _statements(path: Path) -> Iterator[tuple[int, str]]:
    # Names that look the same must be the same, however their accents were typed.
    text = unicodedata.normalize("NFC", read_text(path))
    lines = [line.partition("%%")[0].strip() for line in text.splitlines()]
    start = next((i for i, line in enumerate(lines) if line.startswith("stateDiagram")), None)
    if start is None:
        raise DefinitionError(f"{path}: There is no `stateDiagram-v2` line.")
    closing = None
    for number, line in enumerate(lines[start + 1 :], start + 2):
        if line.startswith(("```", "~~~")):
            return
        if re.search("[\x00-\x08\x0e-\x1f]", line):
            raise DefinitionError(f"{path}:{number}: This line has a control character in it.")
        if closing:
            closing = None if line.endswith(closing) else closing
        elif _DECORATION.match(line) and "-->" not in line.partition(":")[0]:
            closing = next((end for opens, end in _BLOCKS if opens.fullmatch(line)), None)
        elif line:
            yield number, line if re.search(r"[#&]\w+;$", line) else line.rstrip("; ")


def read(path: Path) -> Diagram:
    diagram, inside, entries = Diagram(), list[str](), dict[str, str]()

    def name(state: str, label: str | None = None) -> None:
        if state != TERMINAL:
            diagram.labels[state] = _label(label) or diagram.labels.get(state, "")

    exits: list[tuple[str, str, str]] = []
    for number, line in _statements(path):
        declared = _STATE.fullmatch(line)
        if line == "--" or (declared and declared[3] in ("<<fork>>", "<<join>>")):
            raise DefinitionError(
                f"{path}:{number}: A flow is in one state at a time, so it has no parallel parts."
            )
        if match := _TRANSITION.fullmatch(line):
            source, target, label = match[1], match[2], _label(match[3])
            name(source)
            name(target)
            if inside and source == TERMINAL:
                entries[inside[-1]] = target
            elif inside and target == TERMINAL:
                exits.append((source, inside[-1], label))
            else:
                diagram.edges.append((source, target, label))
        elif declared:
            name(declared[2], declared[1])
            inside += [declared[2]] if declared[4] else []
        elif line == "}" and inside:
            inside.pop()
        elif match := _DESCRIBED.fullmatch(line):
            name(match[1], match[2])
        else:
            raise DefinitionError(f"{path}:{number}: This is no state or transition: {line[:80]}")
    if inside:
        raise DefinitionError(f"{path}: The state {inside[-1]} is never closed with `}}`.")
    if not diagram.labels:
        raise DefinitionError(f"{path}: The diagram has no states.")
    return _flatten(diagram, entries, exits)


def _flatten(
    diagram: Diagram, entries: dict[str, str], exits: list[tuple[str, str, str]]
) -> Diagram:
    """A nested state is entered at its inner start, and its own name is where it is left from."""

    def entered(state: str) -> str:
        for _ in entries:
            state = entries.get(state, state)
        return state

    edges = [(source, entered(target), label) for source, target, label in diagram.edges] + exits
    targets = {target for _, target, _ in diagram.edges}
    if not any(source == TERMINAL for source, _, _ in edges):
        boxes = [box for box in entries if box not in targets and box not in entries.values()]
        edges += [(TERMINAL, entered(box), diagram.labels[box] or box) for box in boxes]
    return Diagram(diagram.labels, edges)
