"""Checks raw input against a pydantic model, and words the failures as `Problem`s."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ledger.errors import Problem, did_you_mean, invalid

ModelT = TypeVar("ModelT", bound=BaseModel)


def validate(model: type[ModelT], raw: Any, *, file: str | None = None, line: int | None = None) -> ModelT:
    """The input as a model, or a refusal that lists everything wrong with it."""
    try:
        return model.model_validate(raw)
    except ValidationError as error:
        # A misspelt name is both unknown and missing; the unknown one carries the suggestion.
        details = sorted(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
        problems = (replace(_problem(model, detail), file=file, line=line) for detail in details)
        raise invalid(*problems) from None


def _problem(model: type[BaseModel], detail: ErrorDetails) -> Problem:
    location, received = detail["loc"], detail["input"]
    field = ".".join(map(str, location)) or None
    match detail["type"]:
        case "missing":
            return Problem("is required", field)
        case "extra_forbidden":
            names = [name for owner in _models_at(model, location[:-1]) for name in _fields(owner)]
            hint = did_you_mean(location[-1], names) or f"the fields are {', '.join(names)}"
            return Problem("is not a known field", field, received, hint)
        case "literal_error":
            choices = [str(value) for kind in _types_at(model, location) for value in _literals(kind)]
            reason = f"must be {detail.get('ctx', {}).get('expected')}"
            return Problem(reason, field, received, did_you_mean(received, choices))
        case "tuple_type":
            return Problem("must be a list", field, received)
        case "too_short" if not received:
            return Problem("may not be empty", field)
        case "model_type":
            return Problem("must be a mapping of field names to values", field, received)
    reason = detail["msg"].removeprefix("Value error, ").replace("Input should", "must", 1)
    return Problem(reason[:1].lower() + reason[1:], field, received)


def _fields(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _types_at(model: type[BaseModel], location: tuple[int | str, ...]) -> list[Any]:
    """Every type that the value at this location, or an item of it, may have."""
    kinds: list[Any] = [model]
    for step in location:
        fields = [_fields(kind) for kind in kinds if _is_model(kind)]
        found = [part for known in fields if step in known for part in _parts(known[str(step)])]
        kinds = found or kinds  # A list index or a mapping's key names no field.
    return kinds


def _models_at(model: type[BaseModel], location: tuple[int | str, ...]) -> list[type[BaseModel]]:
    return [kind for kind in _types_at(model, location) if _is_model(kind)]


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _literals(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) is Literal else ()


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and get_origin(kind) is None and issubclass(kind, BaseModel)
