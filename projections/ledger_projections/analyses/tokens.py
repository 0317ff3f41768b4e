"""The token counts that a step reports, under one set of names."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

Tokens = dict[str, int]

_GROUPS = ("tokens", "usage", "token_usage", "token_counts", "usage_metadata")
_FILLER = {"token", "tokens", "count"}
_USUAL_NAMES = {
    **dict.fromkeys(("prompt", "in"), "input"),
    **dict.fromkeys(("completion", "candidates", "out"), "output"),
    **dict.fromkeys(("", "used"), "total"),
}
# What a step asked for is not what it used.
_LIMITS = {"max", "limit", "budget", "per", "remaining"}
_MAX_COUNT, _MAX_NAMES, _MAX_NAME_CHARS = 10**12, 20, 60


def reported(fields: Mapping[str, Any]) -> Tokens:
    """Finds `input_tokens: 5`, `tokens: {input: 5}` and the `usage` objects of model APIs."""
    found: Tokens = {}
    for name, value in fields.items():
        group = "_".join(_words(name))
        if group in _GROUPS and isinstance(value, Mapping):
            found |= _counts(value, named_so="token" not in group)
    found |= _counts(fields, named_so=True)
    if "total" not in found and found.keys() & {"input", "output"}:
        found["total"] = found.get("input", 0) + found.get("output", 0)
    return found


def added(counts: Iterable[Mapping[str, int] | None]) -> Tokens:
    total: Tokens = {}
    for each in counts:
        for name, count in (each or {}).items():
            total[name] = total.get(name, 0) + count
    return total


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall("[A-Z]?[a-z0-9]+|[A-Z]+", name[:_MAX_NAME_CHARS])]


def _counts(fields: Mapping[str, Any], *, named_so: bool) -> Tokens:
    """With `named_so`, a number counts only if its name says that it is of tokens."""
    found = {}
    for name, value in fields.items():
        words = _words(name)
        says_tokens = "tokens" in words or {"token", "count"} <= set(words)
        is_count = type(value) in (int, float) and 0 <= value <= _MAX_COUNT and value == int(value)
        if is_count and (says_tokens or not named_so) and _LIMITS.isdisjoint(words):
            kind = "_".join(word for word in words if word not in _FILLER)
            found[_USUAL_NAMES.get(kind, kind)] = int(value)
    return dict(list(found.items())[:_MAX_NAMES])
