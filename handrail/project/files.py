"""Writes a new project's files, and never over one that is there."""

import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from handrail.definition.models import Definition
from handrail.errors import InputError

SCHEMA_FILE = "agent.schema.json"
_TEMPLATE = Path(__file__).parent / "template"
_SAMPLE = ("agent.yaml", "tools.py", "scenarios/", "knowledge/")


def as_yaml(data: Any) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width = 1000
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(data, text)
    return text.getvalue()


def schema() -> str:
    """The JSON Schema of agent.yaml."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | Definition.model_json_schema(), indent=2, ensure_ascii=False) + "\n"


def project(name: str, agent: str | None = None) -> dict[str, str]:
    """A working project. With the text of an agent file, that takes the sample's place."""
    found = {
        path.relative_to(_TEMPLATE).as_posix().removesuffix(".in"): path.read_text(encoding="utf-8")
        for path in _TEMPLATE.rglob("*.in")
    }
    found[".gitignore"] = found.pop("gitignore")
    if agent is not None:
        found = {file: text for file, text in found.items() if not file.startswith(_SAMPLE)}
    body = agent or found["agent.yaml"].replace("NAME", json.dumps(name, ensure_ascii=False), 1)
    found["agent.yaml"] = f"# yaml-language-server: $schema={SCHEMA_FILE}\n{body}"
    return found | {SCHEMA_FILE: schema()}


def create(folder: Path, contents: Mapping[str, str]) -> None:
    contents = {f: t for f, t in contents.items() if f != ".gitignore" or not (folder / f).exists()}
    if taken := sorted(file for file in contents if (folder / file).exists()):
        raise InputError(f"{folder} already has {', '.join(taken)}. Nothing was written.")
    try:
        for file, text in contents.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{error.filename} cannot be written: {error.strerror}.") from None
