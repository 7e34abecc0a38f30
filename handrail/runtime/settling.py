"""The fields that a person gives for an unknown write, held to what the flow does with them."""

from collections.abc import Mapping

from handrail.definition.conditions import number
from handrail.definition.results import Shape
from handrail.errors import InputError
from handrail.tools.tool import event_name

_BOOLEANS = {"true": True, "false": False}


def checked(shapes: Mapping[str, Shape], fields: Mapping[str, object]) -> dict[str, object]:
    """With a field missing or wrong, the flow would stop after a write that went through."""
    if missing := ", ".join(name for name in shapes if name not in fields):
        raise InputError(f"The flow reads {missing} of this result, so give that too.")
    return {**fields, **{name: _value(name, shape, fields[name]) for name, shape in shapes.items()}}


def _value(name: str, shape: Shape, value: object) -> object:
    """A form and a command line give only text, so "true" and "false" stand for booleans."""
    spelled = event_name(value).strip().casefold()
    if not spelled or (value is None and shape.kind != "flag"):
        raise InputError(f"The flow reads {name} of this result, so it cannot be blank.")
    match shape.kind:
        case "boolean" | "flag" if spelled in _BOOLEANS:
            return _BOOLEANS[spelled]
        # Any text counts as set, so "no" would take the way of true.
        case "boolean" | "flag" if shape.kind == "boolean" or spelled in ("yes", "no"):
            wanted = "true or false"
        case "choice":
            ways = {option.casefold(): option for option in shape.options}
            as_word = {"true": "yes", "false": "no"}.get(spelled)
            if spelled in ways or as_word in ways:
                return value.strip() if isinstance(value, str) else value
            wanted = f"one of {', '.join(shape.options)}"
        case "number" if number(value) is None:
            wanted = "a plain number, such as 12.50"
        case "json" if isinstance(value, str):
            wanted = "a JSON list or object"
        case _:
            return value
    raise InputError(f"The flow reads {name} of this result as {wanted}, so give it as that.")
