"""An authored sentence or label, which may be a map from languages to its wordings."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ValidatorFunctionWrapHandler, WithJsonSchema, WrapValidator
from pydantic.functional_serializers import PlainSerializer

T = TypeVar("T")
Place = tuple[str | int, ...]


class Translated(str):
    """Reads as one of its wordings, so that all code but the choice of language sees plain text."""

    wordings: Mapping[str, str]

    def __new__(cls, wordings: Mapping[str, str], language: str | None = None) -> Self:
        text = super().__new__(cls, wordings[language or next(iter(wordings))])
        text.wordings = wordings
        return text

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.wordings, next(code for code, text in self.wordings.items() if text == self)


def _read(value: Any, as_text: ValidatorFunctionWrapHandler) -> Any:
    if isinstance(value, Translated):
        return value
    if not isinstance(value, Mapping):
        return as_text(value)
    if not value or not all(isinstance(text, str) for text in value.values()):
        raise ValueError(
            "Write a text, or one for each language: {en: …, es: …}. Put a text that begins with "
            "a brace in quotes."
        )
    return Translated({str(code): text for code, text in value.items()})


def _written(text: str) -> Any:
    return dict(text.wordings) if isinstance(text, Translated) else text


_STRING = {"type": "string"}
Text = Annotated[
    str,
    WrapValidator(_read),
    PlainSerializer(_written),
    WithJsonSchema({"anyOf": [_STRING, {"type": "object", "additionalProperties": _STRING}]}),
]


def chosen(value: T, *languages: str) -> T:
    """A copy in which each map reads as the first of these languages that it has."""
    found: Any = value
    if isinstance(value, Translated):
        found = Translated(
            value.wordings, next((c for c in languages if c in value.wordings), None)
        )
    elif isinstance(value, BaseModel):
        found = value.model_copy(update={name: chosen(item, *languages) for name, item in value})
    elif isinstance(value, dict):
        found = {key: chosen(item, *languages) for key, item in value.items()}
    elif isinstance(value, list):
        found = [chosen(item, *languages) for item in value]
    result: T = found
    return result


def texts(value: object, place: Place = ()) -> Iterator[tuple[Place, str]]:
    """Every string in a definition, with the keys that lead to it."""
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, BaseModel | dict):
        for key, item in dict(value).items():
            yield from texts(item, (*place, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from texts(item, (*place, index))
