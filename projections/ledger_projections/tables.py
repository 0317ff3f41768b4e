"""Keyed tables of plain JSON values: what a fold keeps between events.

A table lays its changes over rows that were saved earlier. Folding from nothing and extending a
cached fold are therefore the same code.
"""

from collections.abc import Iterable
from typing import Any, Protocol

_AFTER_EVERY_KEY = "\U0010ffff"


class SavedRows(Protocol):
    def get(self, table: str, key: str) -> Any: ...

    def between(self, table: str, start: str, stop: str) -> Iterable[tuple[str, Any]]: ...


class Table:
    """None is never a value: it means that the row is absent. Set a row again after changing it."""

    def __init__(self, name: str, saved: SavedRows | None) -> None:
        self._name = name
        self._saved = saved
        self.changes: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        if self._saved is None or key in self.changes:
            return self.changes.get(key)
        return self._saved.get(self._name, key)

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def __setitem__(self, key: str, value: Any) -> None:
        self.changes[key] = value

    def discard(self, key: str) -> None:
        if self._saved is None:
            self.changes.pop(key, None)
        else:
            self.changes[key] = None

    def append(self, key: str, value: Any) -> None:
        """Add to a row that is a list."""
        row = self.get(key) or []
        row.append(value)
        self.changes[key] = row

    def items(self, start: str = "", stop: str = _AFTER_EVERY_KEY) -> list[tuple[str, Any]]:
        """The rows from `start` up to but not including `stop`, in order of key."""
        rows = dict(self._saved.between(self._name, start, stop)) if self._saved else {}
        rows.update((key, value) for key, value in self.changes.items() if start <= key < stop)
        return [(key, rows[key]) for key in sorted(rows) if rows[key] is not None]

    def starting_with(self, prefix: str) -> list[tuple[str, Any]]:
        return self.items(prefix, prefix + _AFTER_EVERY_KEY)


class Tables(dict[str, Table]):
    """Tables by name; one that was never written to is empty."""

    def __init__(self, saved: SavedRows | None = None) -> None:
        self._saved = saved

    def rest_on(self, saved: SavedRows) -> None:
        """Every change so far is among these saved rows now."""
        self._saved = saved
        self.clear()

    def __missing__(self, name: str) -> Table:
        table = self[name] = Table(name, self._saved)
        return table
