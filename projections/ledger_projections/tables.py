"""Keyed tables of plain JSON values: what a fold keeps between events.

A table lays its changes over rows that were saved earlier. Folding from nothing and extending a
cached fold are therefore the same code.
"""

from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import merge
from itertools import islice, repeat
from operator import add, itemgetter, sub
from typing import Any, Protocol

AFTER_EVERY_KEY = "\U0010ffff"
Row = tuple[str, Any]
Amounts = int | Mapping[str, Sequence[float]]
"""A count, or lists that each start with one. They must add up exactly in any order, as halves do."""


class SavedRows(Protocol):
    def get(self, table: str, key: str) -> Any: ...

    def between(self, table: str, start: str, stop: str, backwards: bool = False) -> Iterable[Row]: ...


@dataclass
class Watch:
    """While `keys` is a set, it gathers the keys that are read or set, and `scanned` the tables listed."""

    keys: set[str] | None = None
    scanned: set[str] = field(default_factory=set)


def plus(total: Any, amounts: Amounts, sign: int = 1) -> Any:
    """A new sum; `sign` is 1 or -1. Whatever has a count of 0 is left out."""
    if isinstance(amounts, int):
        return (total or 0) + sign * amounts or None
    parts = dict(total or ())
    for part, numbers in amounts.items():
        summed = parts[part] = [*map(add if sign > 0 else sub, parts.get(part) or repeat(0), numbers)]
        if not summed[0]:
            del parts[part]
    return parts or None


class Table:
    """None is never a value: it means that the row is absent. Set a row again after changing it."""

    def __init__(self, name: str, saved: SavedRows | None, watch: Watch) -> None:
        self._name, self._saved, self._watch = name, saved, watch
        self.changes: dict[str, Any] = {}
        self.is_of_sums = False
        self._sorted_changes: list[str] | None = None

    def get(self, key: str) -> Any:
        if self._watch.keys is not None:
            self._watch.keys.add(key)
        if self._saved is None or key in self.changes:
            return self.changes.get(key)
        return self._saved.get(self._name, key)

    def __contains__(self, key: str) -> bool:
        return self.get(key) is not None

    def __setitem__(self, key: str, value: Any) -> None:
        if self._watch.keys is not None:
            self._watch.keys.add(key)
        if self._sorted_changes is not None and key not in self.changes:
            insort(self._sorted_changes, key)
        self.changes[key] = value

    def discard(self, key: str) -> None:
        self[key] = None
        if self._saved is None and self._sorted_changes is None:
            del self.changes[key]

    def append(self, key: str, value: Any) -> None:
        """Add to a row that is a list."""
        row = self.get(key) or []
        row.append(value)
        self[key] = row

    def add(self, key: str, amounts: Amounts = 1, sign: int = 1) -> None:
        """Add to a row that is a sum. No fold may read a sum, so sharing one ties no events together."""
        self.is_of_sums, changes = True, self.changes
        if key not in changes:
            changes[key], self._sorted_changes = self._saved and self._saved.get(self._name, key), None
        changes[key] = plus(changes[key], amounts, sign)

    def each(self, start: str = "", stop: str = AFTER_EVERY_KEY, *, backwards: bool = False) -> Iterator[Row]:
        """The rows from `start` up to but not including `stop`, in order of key, read as they are taken."""
        if self._watch.keys is not None:
            self._watch.scanned.add(self._name)
        saved = self._saved.between(self._name, start, stop, backwards) if self._saved else ()
        if not self.changes:
            return iter(saved)
        if self._sorted_changes is None:
            self._sorted_changes = sorted(self.changes)
        keys, changes = self._sorted_changes, self.changes
        changed = keys[bisect_left(keys, start) : bisect_left(keys, stop)][:: -1 if backwards else 1]
        own = ((key, changes[key]) for key in changed if changes[key] is not None)
        if not self._saved:
            return own
        kept = (row for row in saved if row[0] not in changes)
        return merge(own, kept, key=itemgetter(0), reverse=backwards)

    def items(self, start: str = "", stop: str = AFTER_EVERY_KEY) -> list[Row]:
        return list(self.each(start, stop))

    def starting_with(self, prefix: str) -> list[Row]:
        return self.items(prefix, prefix + AFTER_EVERY_KEY)

    def first(self, prefix: str) -> Row | None:
        return next(self.each(prefix, prefix + AFTER_EVERY_KEY), None)

    def last(self, prefix: str, count: int) -> list[Row]:
        """Up to this many of the rows whose keys start so, the last first."""
        return list(islice(self.each(prefix, prefix + AFTER_EVERY_KEY, backwards=True), count))

    def after(self, key: str) -> Iterator[str]:
        """The keys that sort after this one."""
        return (later for later, _ in self.each(key) if later != key)

    def differences(self, other: "Table") -> set[str]:
        """The keys whose rows differ. Over the same saved rows, that costs only what has changed."""
        if self._saved is other._saved:
            return {key for key in {*self.changes, *other.changes} if self.get(key) != other.get(key)}
        ours, theirs = dict(self.each()), dict(other.each())
        return {key for key in {*ours, *theirs} if ours.get(key) != theirs.get(key)}


class Tables(dict[str, Table]):
    """Tables by name; one that was never written to is empty."""

    def __init__(self, saved: SavedRows | None = None) -> None:
        self._saved = saved
        self.watch = Watch()

    def rest_on(self, saved: SavedRows, but: Collection[str] = ()) -> None:
        """Every change so far is among these saved rows now, but for those of some tables."""
        self._saved = saved
        for name in self.keys() - but:
            del self[name]

    def fork(self) -> "Tables":
        """The same rows, in tables whose rows can be replaced without changing these."""
        other = Tables(self._saved)
        for name, table in self.items():
            other[name].changes.update(table.changes)
        return other

    def detach(self, name: str) -> None:
        """Make a table empty here, whatever is saved of it."""
        self[name] = Table(name, None, self.watch)

    def __missing__(self, name: str) -> Table:
        table = self[name] = Table(name, self._saved, self.watch)
        return table
