"""The fields of a value, as far as its annotation or the definition tells them.

A kind is an annotation, or a value that is written in the definition. It is opened one level at a
time, so that a type may contain itself.
"""

import dataclasses
import types
import typing
from collections import abc
from datetime import date, time
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, RootModel

from handrail.tools.tool import Outcome

Layout = dict[str, Any] | list[Any] | None
"""The kind of each field, or the kinds of a list's entries. None where anything may be in it."""
_PLAIN = (str, int, float, Decimal, date, time)
_LISTS = (list, tuple, set, frozenset, abc.Sequence, abc.Collection, abc.Iterable)
_DEEPEST_OPTIONS = 2


def _members(annotation: Any) -> list[Any]:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return _members(arguments[0])
    if origin in (typing.Union, types.UnionType):
        return [member for argument in arguments for member in _members(argument)]
    return [annotation]


def layouts(kind: Any) -> list[Layout]:
    """One for each member of a union, but for None."""
    return [_layout(each) for each in _members(kind) if each not in (None, types.NoneType)]


def _layout(kind: Any) -> Layout:
    if isinstance(kind, dict | list):
        return kind
    origin = typing.get_origin(kind) or kind
    if origin in _LISTS:
        return [each for each in typing.get_args(kind) if each is not ...] or [Any]
    if origin is Literal or isinstance(kind, _PLAIN):
        return {}
    if not isinstance(origin, type):
        return None
    if issubclass(origin, BaseModel):
        return _model(origin)
    if dataclasses.is_dataclass(origin) or _is_typed_dict(origin):
        try:
            return typing.get_type_hints(origin)
        except (NameError, TypeError):
            return None
    return {} if issubclass(origin, _PLAIN) else None


def _is_typed_dict(kind: Any) -> bool:
    """`typing.is_typeddict` does not know the one from `typing_extensions`."""
    return hasattr(typing.get_origin(kind) or kind, "__required_keys__")


def _model(model: type[BaseModel]) -> Layout:
    """Whether a field goes by its name or its alias depends on where the model stands."""
    decorators = model.__pydantic_decorators__
    is_open = model.model_config.get("extra") == "allow" or decorators.model_serializers
    if is_open or issubclass(model, RootModel):
        return None
    found: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        kind = Any if decorators.field_serializers else field.annotation
        found |= dict.fromkeys((name, field.serialization_alias or name), kind)
    for name, computed in model.model_computed_fields.items():
        found |= dict.fromkeys((name, computed.alias or name), Any)
    return found


def results_of(annotation: Any) -> list[Layout]:
    """For a tool that returns this. Only a dictionary or a model gives its own fields."""
    found: list[Layout] = []
    for member in _members(annotation):
        origin = typing.get_origin(member) or member
        if origin in (Literal, bool, types.NoneType):
            found.append({})
        elif origin in (Outcome, str) or (layout := _layout(member)) is None:
            found.append(None)
        elif _is_typed_dict(member) or issubclass(origin, BaseModel):
            found.append(layout)
        else:
            found.append({"result": member})
    return found


def entries_of(found: list[Layout]) -> list[Layout]:
    """The options among these. A list of lists is laid flat."""
    for _ in range(_DEEPEST_OPTIONS):
        lists = [layout for layout in found if isinstance(layout, list)]
        found = [layout for layout in found if not isinstance(layout, list)]
        found += [layout for kinds in lists for kind in kinds for layout in layouts(kind)]
    return found
