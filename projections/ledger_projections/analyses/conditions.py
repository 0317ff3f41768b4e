"""The conditions of users' steps and gates, such as `inputs.builds and outputs.core.games >= 30`.

They come with a clone and run without trust, so they can only look values up and compare them.
"""

import json
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_CLAUSE = re.compile(
    r"(?P<negated>not +)?(?P<path>[\w-]+(?:\.[\w-]+)*)"
    r"""(?: *(?P<operator>[=!<>]=|[<>]) *(?P<value>"[^"]*"|'[^']*'|[\w.+-]+))?(?: +and +(?=\S)|$)"""
)


@dataclass(frozen=True)
class Clause:
    negated: bool
    path: tuple[str, ...]
    operator: str | None
    value: Any

    def holds(self, context: Mapping[str, Any]) -> bool:
        found: Any = context
        for key in self.path:
            found = found.get(key) if isinstance(found, Mapping) else None
        if self.operator is None:
            return bool(found) != self.negated
        if isinstance(found, list) and isinstance(self.value, int | float):
            found = len(found)
        try:
            return _OPERATORS[self.operator](found, self.value) != self.negated
        except TypeError:
            return self.negated


def parse(condition: str) -> list[Clause]:
    """Raises ValueError for what is not a condition."""
    clauses, at = [], 0
    while at < len(condition):
        if not (found := _CLAUSE.match(condition, at)):
            raise ValueError(
                "must be like `inputs.builds`, `not inputs.builds` or `language == vi and degradation < 3`"
            )
        path = tuple(found["path"].split("."))
        clauses.append(
            Clause(bool(found["negated"]), path, found["operator"], _literal(found["value"] or ""))
        )
        at = found.end()
    return clauses


def _literal(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text.strip("'\"")


def holds(condition: str, context: Mapping[str, Any]) -> bool:
    return all(clause.holds(context) for clause in parse(condition))
