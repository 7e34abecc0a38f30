"""Declaring a tool: its parameters and outcomes come from its signature."""

import inspect
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar, overload

from handrail.errors import DefinitionError, suggest

Name = TypeVar("Name", bound=str, covariant=True)

RESERVED_PARAMETERS = ("user", "idempotency_key")
FAILURES = ("error", "unknown")
DEFAULT_TIMEOUT = 30.0
DEFAULT_RETRIES = 2


class Outcome(Generic[Name]):
    """How a tool ended, and the fields that templates read as `{tool.field}`."""

    def __init__(self, name: Name, /, **fields: object) -> None:
        self.name = name
        self.fields = fields

    def __repr__(self) -> str:
        shown = "".join(f", {key}={value!r}" for key, value in self.fields.items())
        return f"Outcome({self.name!r}{shown})"


@dataclass(frozen=True)
class Parameter:
    source: str
    """The slot, or the reserved name, that fills it."""
    required: bool = True
    annotation: Any = None


@dataclass(frozen=True, eq=False)
class Tool:
    name: str
    function: Callable[..., Any]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    outcomes: tuple[str, ...] = ("ok",)
    description: str = ""
    read_only: bool = False
    idempotent: bool = False
    undo: "Tool | None" = None
    fallback: "Tool | None" = None
    unchanged: tuple[str, ...] = ()
    timeout: float = DEFAULT_TIMEOUT
    retries: int = DEFAULT_RETRIES
    takes_json: bool = False
    """It has a schema of its own, so it gets values as JSON rather than as Python objects."""
    connect: Callable[..., Any] | None = None
    """Reaches its server within `seconds`. Where that fails, the tool has certainly not run."""
    returns: Any = Any
    """The annotation of what its function returns."""

    def __post_init__(self) -> None:
        for outcome in self.unchanged:
            if outcome not in self.outcomes:
                raise DefinitionError(
                    f"`unchanged` names {outcome!r}, which is no outcome of {self.name}. "
                    + suggest(outcome, self.outcomes)
                )
        if self.timeout <= 0 or self.retries < 0:
            raise DefinitionError(f"{self.name} needs a timeout above 0 and 0 or more retries.")
        if self.read_only and self.undo:
            raise DefinitionError(f"{self.name} is read-only, so there is nothing to undo.")
        if self.fallback:
            self._check_fallback(self.fallback)

    def _check_fallback(self, fallback: "Tool") -> None:
        if self.read_only and not fallback.read_only:
            raise DefinitionError(
                f"{self.name} is read-only, so its fallback {fallback.name} must be too."
            )
        if extra := set(fallback.outcomes) - set(self.outcomes):
            raise DefinitionError(
                f"The fallback {fallback.name} has outcomes that {self.name} lacks: "
                f"{', '.join(sorted(extra))}."
            )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Runs the plain function, so that a tool can be unit-tested or called by another."""
        return self.function(*args, **kwargs)

    @property
    def repeatable(self) -> bool:
        return self.read_only or self.idempotent

    @property
    def chain(self) -> tuple["Tool", ...]:
        """This tool, then its fallbacks in the order in which they are tried."""
        return (self, *(self.fallback.chain if self.fallback else ()))

    @property
    def slots(self) -> dict[str, bool]:
        """The slots that it or a fallback reads, and whether each must have a value."""
        needed: dict[str, bool] = {}
        for member in self.chain:
            for parameter in member.parameters.values():
                if parameter.source not in RESERVED_PARAMETERS:
                    needed[parameter.source] = parameter.required or needed.get(
                        parameter.source, False
                    )
        return needed

    @property
    def success(self) -> str:
        """The outcome by which an `undo` says that it worked."""
        return "ok" if "ok" in self.outcomes else self.outcomes[0]


def _outcomes(annotation: Any) -> tuple[str, ...]:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        return tuple(event_name(argument) for argument in arguments)
    if origin in (Outcome, typing.Union, types.UnionType):
        return tuple(name for argument in arguments for name in _outcomes(argument))
    return ("true", "false") if annotation is bool else ()


def event_name(value: object) -> str:
    """The key of `on` that a value selects."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def from_function(function: Callable[..., Any], **options: Any) -> Tool:
    if isinstance(function, Tool):
        return function
    name = getattr(function, "__name__", type(function).__name__)
    try:
        hints = typing.get_type_hints(function)
    except NameError as error:
        raise DefinitionError(f"The annotations of {name} cannot be read: {error}.") from error
    parameters = {
        parameter.name: Parameter(
            parameter.name, parameter.default is parameter.empty, hints.get(parameter.name)
        )
        for parameter in inspect.signature(function).parameters.values()
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }
    returns = hints.get("return", Any)
    outcomes = tuple(dict.fromkeys(o for o in _outcomes(returns) if o not in FAILURES)) or ("ok",)
    description = (inspect.getdoc(function) or "").partition("\n")[0]
    return Tool(name, function, parameters, outcomes, description, returns=returns, **options)


@overload
def tool(function: Callable[..., Any], /) -> Tool: ...
@overload
def tool(
    *,
    read_only: bool = False,
    idempotent: bool = False,
    undo: Callable[..., Any] | None = None,
    fallback: Callable[..., Any] | None = None,
    unchanged: Sequence[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    retries: int = DEFAULT_RETRIES,
) -> Callable[[Callable[..., Any]], Tool]: ...
def tool(
    function: Callable[..., Any] | None = None,
    /,
    *,
    read_only: bool = False,
    idempotent: bool = False,
    undo: Callable[..., Any] | None = None,
    fallback: Callable[..., Any] | None = None,
    unchanged: Sequence[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    retries: int = DEFAULT_RETRIES,
) -> Tool | Callable[[Callable[..., Any]], Tool]:
    """Makes a function, sync or async, a tool.

    It is taken to write, and to be unsafe to repeat, unless it says otherwise. `unchanged` lists
    the outcomes by which it wrote nothing, such as a declined payment.
    """

    def declare(target: Callable[..., Any]) -> Tool:
        if isinstance(target, Tool) or hasattr(target, "args_schema"):
            name = getattr(target, "name", "This")
            raise DefinitionError(
                f"{name} is a tool already. Give its options under `tools` in the agent."
            )
        return from_function(
            target,
            read_only=read_only,
            idempotent=idempotent,
            undo=from_function(undo) if undo else None,
            fallback=from_function(fallback, read_only=read_only) if fallback else None,
            unchanged=tuple(unchanged),
            timeout=timeout,
            retries=retries,
        )

    return declare(function) if function else declare
