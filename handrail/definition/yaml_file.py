"""Reads a YAML 1.2 file into a Pydantic model, with a line for every mistake."""

import codecs
import re
import typing
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from handrail.definition.source import LocatedError, Place, Problem, Source
from handrail.errors import DefinitionError, suggest

MAX_BYTES = 2_000_000
MAX_VALUES = 500_000
MAX_CHARACTERS = 2 * MAX_BYTES
MAX_DEPTH = 30
_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,17})(\.\d+)?")
_VALUES = {"options", "default", "set"}
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}

_HINTS = {
    "\t": " Indent with spaces, not tabs.",
    "\xa0": " There is a no-break space here; replace it with a plain one.",
    "```": " Remove the Markdown fence.",
}

Model = TypeVar("Model", bound=BaseModel)


def read_text(path: Path) -> str:
    """The text of a file that a person wrote, with or without a byte order mark."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise DefinitionError(f"{path}: The file is over the limit of {MAX_BYTES:,} bytes.")
        raw = path.read_bytes()
    except OSError as error:
        raise DefinitionError(f"{path}: The file cannot be read: {error.strerror}.") from None
    encoding = next((name for bom, name in _BOMS.items() if raw.startswith(bom)), "utf-8-sig")
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        # A guess could change a legal notice without anyone seeing it.
        _refuse(path, raw.count(b"\n", 0, error.start) + 1, "This is not UTF-8. Save it as UTF-8.")


def _refuse(path: Path, line: int, message: str) -> NoReturn:
    raise LocatedError(Source(path, {(): line}), [Problem((), message)]) from None


class _Reader:
    """Builds plain data from YAML nodes. Keys, dates and numbers like 007 stay as written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[Place, int] = {}
        self.values = self.characters = 0

    def read(self, node: Node, place: Place) -> Any:
        line = node.start_mark.line + 1
        self.lines.setdefault(place, line)
        self.values += 1
        if self.values > MAX_VALUES or len(place) > MAX_DEPTH:
            _refuse(self.path, line, "This nests too deeply, or its aliases expand too far.")
        if isinstance(node, MappingNode):
            return self._mapping(node, place)
        if isinstance(node, SequenceNode):
            return [self.read(item, (*place, index)) for index, item in enumerate(node.value)]
        kind, text = str(node.tag).rpartition(":")[2], node.value
        self._count(text, line)
        if kind == "null":
            return None
        if kind == "bool" and text.lower() in ("true", "false"):
            return text.lower() == "true"
        if kind in ("int", "float") and _NUMBER.fullmatch(text):
            number = float(text) if "." in text else int(text)
            # A slot's type says whether 3.10 is a number or a version.
            return text if str(number) != text and _VALUES.intersection(place) else number
        return text

    def _count(self, text: str, line: int) -> None:
        self.characters += len(text)
        if self.characters > MAX_CHARACTERS:
            limit = f"the limit of {MAX_CHARACTERS:,} characters"
            _refuse(self.path, line, f"Aliases of this text expand the file past {limit}.")

    def _mapping(self, node: MappingNode, place: Place) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key.value, str):
                _refuse(self.path, line, "A key must be text. Quote text that starts with `{`.")
            self._count(key.value, line)
            if key.value == "<<":
                bases = self.read(value, (*place, "<<"))
                for base in reversed(bases) if isinstance(bases, list) else [bases]:
                    if not isinstance(base, dict):
                        _refuse(self.path, line, "`<<` merges mappings only.")
                    merged |= base
            elif key.value in own:
                first = self.lines[(*place, key.value)]
                _refuse(self.path, line, f"{key.value!r} is already defined on line {first}.")
            else:
                self.lines[(*place, key.value)] = line
                own[key.value] = self.read(value, (*place, key.value))
        return merged | own


def load(path: Path, model: type[Model]) -> tuple[Model, Source]:
    text = read_text(path)
    try:
        root = YAML(typ="safe", pure=True).compose(text)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        opened = error.context_mark.line + 1 if error.context_mark else line
        within = f" ({error.context}, from line {opened})" if opened != line else ""
        near = "".join(text.splitlines()[max(opened - 2, 0) : line])
        advice = "".join(hint for mark, hint in _HINTS.items() if mark in near)
        if not advice and "mapping values" in str(error.problem):
            advice = " Quote text that has a colon in it, and start a comment with #."
        _refuse(path, line, f"This is not valid YAML: {error.problem}{within}.{advice}")
    except YAMLError as error:
        _refuse(path, 1, f"This is not valid YAML: {str(error).splitlines()[0]}.")
    except RecursionError:
        _refuse(path, 1, "This nests too deeply.")
    if not isinstance(root, MappingNode):
        _refuse(path, 1, "The file must hold keys and values, such as `name: …`.")
    reader = _Reader(path)
    data = reader.read(root, ())
    source = Source(path, reader.lines)
    try:
        return model.model_validate(data), source
    except ValidationError as error:
        raise LocatedError(source, _problems(error, model, source)) from None


def _problems(error: ValidationError, model: type[BaseModel], source: Source) -> list[Problem]:
    found: dict[Place, Problem] = {}
    # The member of a union that got as far as judging the value has most to say.
    for detail in sorted(error.errors(), key=lambda each: each["type"] != "value_error"):
        # Pydantic puts the members of a union into the path, and complains about each of them.
        place: Place = ()
        for key in detail["loc"]:
            if (*place, key) in source.lines:
                place = (*place, key)
        if detail["type"] == "missing":
            place = (*place, detail["loc"][-1])
        found.setdefault(place, Problem(place, _message(detail, _model_at(model, place[:-1]))))
    return [
        problem
        for place, problem in found.items()
        if not any(other != place and other[: len(place)] == place for other in found)
    ]


def _message(detail: ErrorDetails, owner: type[BaseModel]) -> str:
    key, value = detail["loc"][-1] if detail["loc"] else "", detail["input"]
    if detail["type"] == "extra_forbidden":
        keys = [field.alias or name for name, field in owner.model_fields.items()]
        comma = " If it is the rest of a sentence, quote the sentence." if value is None else ""
        return f"There is no key {key!r}. {suggest(key, keys)}{comma}"
    if detail["type"] == "missing":
        return f"`{key}` is missing."
    if detail["type"] == "string_type" and isinstance(value, dict | bool):
        example = "Write a name, such as `done`" if key == "end" else "Put it in quotes"
        return f"`{key}` must be text. {example}."
    if isinstance(value, dict) and list(value.values()) == [None] and "_type" in detail["type"]:
        return f'YAML reads braces as keys and values. Put it in quotes: "{{{next(iter(value))}}}".'
    if detail["type"] in ("model_type", "dict_type"):
        return "This must hold keys and values."
    return detail["msg"].removeprefix("Value error, ").rstrip(".") + "."


def _model_at(model: type[BaseModel], place: Place) -> type[BaseModel]:
    entry = False
    for key in place:
        field = None if entry else model.model_fields.get(str(key))
        entry = field is not None and typing.get_origin(field.annotation) in (dict, list)
        model = (field and _inner_model(field.annotation)) or model
    return model


def _inner_model(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_inner_model, typing.get_args(annotation))), None)
