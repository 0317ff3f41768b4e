"""The list of built-in analyses, and the words that each brings to a report.

Each has a `WORDING` in `NAME/wording.py` here, and its markdown and code in `ledger/analysis/builtin/`.
They are declared apart because a stored run is rendered without the code that ran it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module

NAMES = ("fairness", "meta")


@dataclass(frozen=True)
class Wording:
    """`input_names` are in English and Vietnamese. `json_aliases` maps a key to the key that it repeats."""

    input_names: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    verdicts_in_vietnamese: Mapping[str, str] = field(default_factory=dict)
    json_aliases: Mapping[str, str] = field(default_factory=dict)


@cache
def _wordings() -> dict[str, Wording]:
    return {name: import_module(f"ledger_projections.analyses.{name}.wording").WORDING for name in NAMES}


def input_names() -> dict[str, tuple[str, str]]:
    """Of all built-in analyses: a user's own gets the same words for an input of the same name."""
    return {name: words for each in _wordings().values() for name, words in each.input_names.items()}


def verdicts_in_vietnamese() -> dict[str, str]:
    """Of all built-in analyses: a user's own may give the same verdicts."""
    return {name: word for each in _wordings().values() for name, word in each.verdicts_in_vietnamese.items()}


def json_aliases(analysis: str) -> Mapping[str, str]:
    return _wordings().get(analysis, Wording()).json_aliases
