"""Finds an agent's folder, imports its tools.py, and builds its blueprint."""

import importlib.util
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from os import PathLike
from pathlib import Path
from typing import Any

from handrail import settings
from handrail.definition import languages, validation, yaml_file
from handrail.definition.blueprint import Blueprint, digest
from handrail.definition.models import Definition
from handrail.definition.source import LocatedError, Problem, Source
from handrail.definition.toolbox import Toolbox
from handrail.english.values.parsers import Parsers
from handrail.errors import DefinitionError, suggest
from handrail.language import Language
from handrail.language.translated import chosen
from handrail.slots import SlotError
from handrail.tools.foreign import is_langchain_tool
from handrail.tools.tool import tool

AGENT_FILE = "agent.yaml"
_importing = threading.RLock()


def find(agent: str | PathLike[str]) -> Path:
    """The file of an agent given by folder, by file, or by the name of a bundled agent."""
    path, bundled = Path(agent), settings.bundled("graphs")
    for candidate in (path, path / AGENT_FILE, bundled / path / AGENT_FILE):
        if candidate.is_file():
            return candidate
    if path.is_dir():
        raise DefinitionError(f"The folder {path} has no {AGENT_FILE}.")
    names = [file.parent.name for file in bundled.glob(f"*/{AGENT_FILE}")]
    raise DefinitionError(
        f"There is no folder or bundled agent {str(path)!r}. {suggest(path.name, names)}"
    )


def load(agent: str | PathLike[str]) -> Blueprint:
    file = find(agent)
    definition, source = yaml_file.load(file, Definition)
    folder = file.parent.resolve()
    return build(definition, _import_code(folder), source, folder)


def named(functions: Iterable[Any]) -> dict[str, Any]:
    return {getattr(item, "name", None) or item.__name__: item for item in functions}


def build(
    definition: Definition,
    code: Mapping[str, Callable[..., Any]],
    source: Source | None = None,
    folder: Path | None = None,
) -> Blueprint:
    source, folder = source or Source(), folder or Path.cwd()

    def refuse(problems: Iterable[Problem]) -> None:
        if found := list(dict.fromkeys(problems)):
            raise LocatedError(source, found)

    refuse(languages.faults(definition))
    worded = {name: chosen(definition, name, *definition.spoken) for name in definition.spoken}
    refuse(problem for each in worded.values() for problem in validation.settings(each))
    if definition.knowledge and not (folder / definition.knowledge).is_dir():
        refuse([Problem(("knowledge",), f"There is no folder {folder / definition.knowledge}.")])
    added = {name: phrases.add for name, phrases in definition.words.items()}
    removed = {name: phrases.remove for name, phrases in definition.words.items()}
    box, translations = Toolbox(definition, code, folder), dict[str, Blueprint]()
    for name, each in worded.items():
        language = Language(each.sentences, added, removed, name)
        try:
            slots = Parsers(each.slots, language, code, definition.locale.replace("-", "_"))
        except SlotError as error:
            place = ("slots", error.slot, error.field) if error.field else ("slots", error.slot)
            raise LocatedError(source, [Problem(place, error.message)]) from None
        refuse(box.problems)
        parts = (box.tools, box.predicates, box.servers, slots, language, translations)
        translations[name] = Blueprint(each, source, folder, *parts)
        refuse(validation.structure(translations[name]))
    return translations[definition.spoken[0]]


def _import_code(folder: Path) -> dict[str, Any]:
    """Runs tools.py afresh, in a private package, so that `from . import sibling` works."""
    file = folder / "tools.py"
    if not file.is_file():
        return {}
    package = f"_handrail_agent_{digest(str(folder))}"
    with _importing, _siblings_importable(folder):
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[package] = importlib.util.module_from_spec(spec)
        module = importlib.util.module_from_spec(ModuleSpec(f"{package}.tools", None))
        module.__file__ = str(file)
        sys.modules[module.__name__] = module
        try:
            # Compiled from source, because bytecode can miss an edit made in the same second.
            exec(compile(file.read_bytes(), file, "exec"), vars(module))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(file)]
            line = lines[-1] if lines else getattr(error, "lineno", None)
            problem = Problem((), f"{type(error).__name__}: {error}")
            raise LocatedError(Source(file, {(): line or 1}), [problem]) from error
    return {
        name: item
        for name, item in vars(module).items()
        if is_langchain_tool(item)
        or (callable(item) and not isinstance(item, type) and _is_users(item))
    }


@contextmanager
def _siblings_importable(folder: Path) -> Iterator[None]:
    """Lets tools.py `import backend` from beside it, without another agent getting that module."""
    before = set(sys.modules)
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - before:
            file = getattr(sys.modules[name], "__file__", None)
            if file == str(folder / f"{name}.py"):
                del sys.modules[name]


def _is_users(function: object) -> bool:
    """Leaves out imports such as `tool` and `Literal`, so that they are never suggested."""
    module = (getattr(function, "__module__", None) or "").partition(".")[0]
    return module not in sys.stdlib_module_names and function is not tool
