"""Lists the public surface, a line for each thing that a program can depend on.

After adding to it: python -m tests.release.surface > tests/release/surface.txt
"""

import dataclasses
import inspect
import json
import re

import typer
from pydantic import BaseModel

import handrail
from handrail import cli, language
from handrail.cli import jsonl
from handrail.project.files import schema
from handrail.server.access import Keys
from handrail.server.app import application
from handrail.slots.types import TYPES
from handrail.testing.scenario import Scenario
from tests import support
from tests.execution.parts import Clock
from tests.release.storing import CONVERSATIONS, DESK


def _parameters(name, function):
    yield f"python {name}()"
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(parameters):
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else f"place {place}"
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        yield f"python {name}({parameter.name}{default}) {where}"


def python():
    for name in handrail.__all__:
        thing = getattr(handrail, name)
        if not inspect.isclass(thing):
            yield from _parameters(name, thing)
            continue
        bases = [base.__name__ for base in thing.__bases__ if base.__name__ in handrail.__all__]
        yield f"python {name}({', '.join(bases)}) class"
        if not issubclass(thing, BaseModel | Exception):
            yield from _parameters(name, thing)
        for field in dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ():
            yield f"python {name}.{field.name}"
        for member, value in vars(thing).items():
            if member.startswith("_") or issubclass(thing, BaseModel):
                continue
            if inspect.isfunction(value) or isinstance(value, classmethod):
                yield from _parameters(f"{name}.{member}", getattr(thing, member))
            else:
                yield f"python {name}.{member}"


def commands():
    for name, command in typer.main.get_command(cli.app).commands.items():
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        for place, argument in enumerate(arguments):
            yield f"command {name} argument {place} {'required' * argument.required}".strip()
        for option in (p for p in command.params if p not in arguments):
            yield from (f"command {name} {spelling}" for spelling in option.opts)
    sources = [*support.ROOT.glob("handrail/**/*.py"), *support.ROOT.glob("retrieval/**/*.py")]
    text = "".join(source.read_text(encoding="utf-8") for source in sources)
    names = re.findall(r'(?:_variable\("|"HANDRAIL_)([A-Z_]+)"', text)
    yield from (f"variable HANDRAIL_{name}" for name in names)


def _fields(kind, schemas):
    for name, each in schemas.items():
        for field in each.get("properties", ()):
            yield f"{kind} {name}.{field}{' required' * (field in each.get('required', ()))}"


def routes():
    with handrail.Agent.load("bank", store="memory") as agent:
        document = application(agent._engine, Keys(None, None)).openapi()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield route
            yield from (f"{route} {p['in']} {p['name']}" for p in operation.get("parameters", ()))
    yield from _fields("http", document["components"]["schemas"])


def agents():
    document = json.loads(schema())
    yield from _fields("agent", {"Definition": document, **document["$defs"]})
    yield from (f"agent slot type {name}" for name in TYPES)
    for name in language.default_sentences():
        yield f"agent sentence {name}"
        yield from (f"agent sentence {name} {{{f}}}" for f in language.offered_fields(name))
    scenario = Scenario.model_json_schema()
    yield from _fields("scenario", {"Scenario": scenario, **scenario["$defs"]})
    yield from (f"agent words {name}" for name in language.OPEN_LISTS)
    yield from (f"agent bundled {name}" for name in support.SAMPLES)


def _paths(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"json {name}.{key}"
            yield from _paths(f"{name}.{key}", inner)
    for inner in value if isinstance(value, list) else ():
        yield from _paths(f"{name}[]", inner)


def outputs():
    yield from _paths("reply", handrail.Reply(text="", state=None, status="idle").to_json())
    yield from (f"json request.{field}" for field in jsonl.FIELDS)
    yield from _paths(
        "check",
        json.loads(support.handrail("check", DESK, "--json").stdout),
    )


def ledger():
    with handrail.Agent.load(DESK, store="memory", clock=Clock()) as agent:
        for conversation, texts in CONVERSATIONS.items():
            support.talk(agent, *texts, conversation=conversation)
        agent.settle("unknown", "ok", {"reference": "R2"})
        agent.undo("unknown")
        agent.signal("waiting", "timeout")
        for step in (step for name in CONVERSATIONS for step in agent.steps(name)):
            yield from (f"ledger {step.kind}.{field}" for field in step.to_json())
            for source in step.details.get("sources", ()):
                yield from (f"ledger answer.sources[].{field}" for field in source)


def surface():
    parts = (python, commands, routes, agents, outputs, ledger)
    return {line for part in parts for line in part()}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
