"""Finds an agent's tools: in its Python code, and as declared under `tools`."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from handrail.definition.models import Definition, ToolOptions
from handrail.definition.source import Problem
from handrail.errors import DefinitionError, suggest
from handrail.tools.foreign import from_langchain, is_langchain_tool, with_outcomes
from handrail.tools.mcp import McpServer
from handrail.tools.tool import Parameter, Tool, from_function

_COPIED = ("description", "read_only", "idempotent", "timeout", "retries")


class Toolbox:
    def __init__(self, definition: Definition, code: Mapping[str, Any], folder: Path) -> None:
        self._definition = definition
        self._code = code
        self._building: list[str] = []
        self.servers = {
            name: McpServer(name, folder, **server.model_dump())
            for name, server in definition.servers.items()
        }
        self.tools: dict[str, Tool] = {}
        self.predicates: dict[str, Tool] = {}
        self.problems: list[Problem] = []
        coded = [n for n, item in code.items() if isinstance(item, Tool) or is_langchain_tool(item)]
        states = [state for flow in definition.flows.values() for state in flow.states.values()]
        called = [name for s in states for name in (s.call, *s.tools) if name and name in code]
        for name in dict.fromkeys([*definition.tools, *coded, *called]):
            try:
                self._tool(name)
            except DefinitionError as error:
                self._building.clear()
                self.problems.append(Problem(("tools", name), str(error)))
        for name in (state.branch for state in states if state.branch):
            if name in code and name not in definition.slots:
                found = from_function(code[name])
                # With no annotation, it may return any key of `on`.
                outcomes = () if found.outcomes == ("ok",) else found.outcomes
                self.predicates[name] = dataclasses.replace(
                    found, name=name, outcomes=outcomes, read_only=True, retries=0
                )

    def _tool(self, name: str) -> Tool:
        if name in self._building:
            raise DefinitionError(f"{name} is its own undo or fallback.")
        if name not in self.tools:
            self._building.append(name)
            options = self._definition.tools.get(name, ToolOptions())
            self.tools[name] = self._configure(self._base(name, options), name, options)
            self._building.pop()
        return self.tools[name]

    def _base(self, name: str, options: ToolOptions) -> Tool:
        actual = options.name or name
        if options.server is not None:
            if options.server not in self.servers:
                hint = suggest(options.server, self.servers)
                raise DefinitionError(f"There is no server {options.server!r}. {hint}")
            server = self.servers[options.server]
            return Tool(name, server.function(actual), connect=server.connect)
        if actual not in self._code:
            hint = suggest(actual, [*self._code, *self._definition.tools.keys() - {name}])
            raise DefinitionError(f"There is no tool {actual!r}. {hint}")
        item = self._code[actual]
        return from_langchain(item) if is_langchain_tool(item) else from_function(item)

    def _configure(self, base: Tool, name: str, options: ToolOptions) -> Tool:
        changes: dict[str, Any] = options.model_dump(include=set(_COPIED), exclude_none=True)
        if options.parameters is not None:
            given = options.parameters
            sources = given if isinstance(given, dict) else {slot: slot for slot in given}
            changes["parameters"] = dict(base.parameters) | {
                key: dataclasses.replace(base.parameters.get(key, Parameter(key)), source=source)
                for key, source in sources.items()
            }
        outcomes = changes["outcomes"] = tuple(options.outcomes or base.outcomes)
        foreign = options.server or is_langchain_tool(self._code[options.name or name])
        if foreign or options.outcome_field:
            changes["function"] = with_outcomes(base.function, outcomes, options.outcome_field)
        changes["takes_json"] = bool(foreign)
        if options.unchanged is not None:
            changes["unchanged"] = tuple(options.unchanged)
        for key in ("undo", "fallback"):
            if other := getattr(options, key):
                changes[key] = self._tool(other)
        return dataclasses.replace(base, name=name, **changes)
