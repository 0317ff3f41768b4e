"""Filters are declared once, in the Python API. The command line and MCP make theirs from that."""

from collections.abc import Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any, get_type_hints

from pydantic import create_model

from ledger_events.base import Model

_NOT_FILTERS = ("return", "at", "limit", "cursor")

OneOrMore = str | Sequence[str] | None
"""A filter that may be given several times. `values_of` reads it."""


def values_of(given: OneOrMore) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


@dataclass(frozen=True)
class Flag:
    """How the command line spells a field, where that is not simply its name. None leaves it out."""

    spelling: str | None


def filters_of(declaration: Any, but: Sequence[str] = ()) -> type[Model]:
    """The annotated parameters of a method, or the keys of a TypedDict, as a model. All are optional."""
    hints = get_type_hints(declaration, include_extras=True)
    parameters = {} if isinstance(declaration, type) else signature(declaration).parameters
    fields: dict[str, Any] = {
        name: (hint, parameters[name].default if name in parameters else _default_of(hint))
        for name, hint in hints.items()
        if name not in (*_NOT_FILTERS, *but)
    }
    return create_model("Filters", __base__=Model, **fields)


def _default_of(hint: Any) -> bool | None:
    return False if getattr(hint, "__origin__", hint) is bool else None
