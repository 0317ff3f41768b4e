"""Makes a command's options from the fields of a model."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from ledger.cli.options import DAY
from ledger.filters import Flag, OneOrMore


def options_of(model: type[BaseModel]) -> Callable[[Any], Any]:
    """An option that is not given is None. The model is left to check the values."""

    def add_options(command: Any) -> Any:
        for name, field in reversed(model.model_fields.items()):
            usual = Flag(f"--{(field.alias or name).replace('_', '-')}")
            flag = next((each for each in field.metadata if isinstance(each, Flag)), usual)
            if flag.spelling:
                _option(name, flag.spelling, field)(command)
        return command

    return add_options


def stated(given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if value is not None and value != ()}


def structured(text: str | None, option: str) -> Any:
    """A mapping or list that was typed as YAML or JSON. Any other text stays as it is."""
    if text is None or not text.lstrip().startswith(("{", "[")):
        return text
    from ledger.readers.documents import read_document
    from ledger.readers.source import Source

    return read_document(Source(option, text.encode(errors="surrogateescape")))


def _option(name: str, spelling: str, field: FieldInfo) -> Callable[[Any], Any]:
    kind = list[str] if field.annotation == OneOrMore else _without_none(field.annotation)
    text = " ".join(filter(None, [field.description, "Required." if field.is_required() else None]))
    if kind is bool and field.default is False:
        return click.option(spelling, name, is_flag=True, help=text)
    if kind is bool:
        both = spelling if "/" in spelling else f"{spelling}/--no-{spelling[2:]}"
        return click.option(both, name, default=None, help=text)
    if kind is date:
        return click.option(spelling, name, type=DAY, help=text)
    is_list = (get_origin(kind) or kind) in (list, tuple, set, frozenset, Sequence)
    if is_list:
        kind, text = _without_none(next(iter(get_args(kind)), str)), f"{text} Repeatable.".strip()
    if not _has_fields(kind):
        choices = f"[{'|'.join(map(str, get_args(kind)))}]" if get_origin(kind) is Literal else None
        return click.option(spelling, name, multiple=is_list, metavar=choices, help=text)

    def parse(_context: click.Context, _option: click.Parameter, typed: Any) -> Any:
        return tuple(structured(each, spelling) for each in typed) if is_list else structured(typed, spelling)

    return click.option(spelling, name, multiple=is_list, metavar="YAML", callback=parse, help=text)


def _without_none(annotation: Any) -> Any:
    parts = [part for part in get_args(annotation) if part is not NoneType]
    is_optional = get_origin(annotation) in (Union, UnionType) and len(parts) == 1
    return _without_none(parts[0]) if is_optional or get_origin(annotation) is Annotated else annotation


def _has_fields(kind: Any) -> bool:
    origin = get_origin(kind) or kind
    return isinstance(origin, type) and issubclass(origin, Mapping | BaseModel)
