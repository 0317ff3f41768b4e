"""Reads, compares and edits git trees. A comparison never guesses at renames."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ledger.store.pack import NewObjects
from ledger.store.repository import Repository

FOLDER, FILE = "40000", "100644"
_ENTRY = re.compile(rb"(\d+) ([^\0]+)\0(.{20})", re.DOTALL)
_Row = tuple[bytes, bytes, bytes]  # mode, name and id, as git stores them


class Entry(NamedTuple):
    mode: str
    id: str


Edits = Mapping[str, Entry | None]
"""For each path, what it is to hold; None removes it."""

Difference = dict[str, tuple[Entry | None, Entry | None]]
"""For each file that differs, what it held before and after."""


def _rows(repo: Repository, tree: str | None) -> Sequence[_Row]:
    return _parsed(repo.read(tree)) if tree else ()


# A write goes down the same few trees to edit, to compare and to look up.
@lru_cache(32)
def _parsed(content: bytes) -> Sequence[_Row]:
    return _ENTRY.findall(content)


def _by_name(rows: Iterable[_Row]) -> dict[str, Entry]:
    return {os.fsdecode(name): Entry(mode.decode(), raw.hex()) for mode, name, raw in rows}


def entries(repo: Repository, tree: str | None) -> dict[str, Entry]:
    return _by_name(_rows(repo, tree))


def lookup(repo: Repository, tree: str | None, path: str) -> Entry | None:
    found = Entry(FOLDER, tree) if tree else None
    for name in filter(None, os.fsencode(path).split(b"/")):
        if found is None or found.mode != FOLDER:
            return None
        rows = _rows(repo, found.id)
        found = next((Entry(mode.decode(), raw.hex()) for mode, other, raw in rows if other == name), None)
    return found


def subtree(repo: Repository, tree: str | None, path: str) -> str | None:
    return _as_folder(lookup(repo, tree, path))


def _as_folder(entry: Entry | None) -> str | None:
    return entry.id if entry and entry.mode == FOLDER else None


def _as_file(entry: Entry | None) -> Entry | None:
    return entry if entry and entry.mode != FOLDER else None


def files(repo: Repository, tree: str | None, prefix: str = "") -> list[tuple[str, Entry]]:
    """Every file under a tree, in git's order."""
    found = []
    for name, entry in entries(repo, tree).items():
        if entry.mode == FOLDER:
            found += files(repo, entry.id, f"{prefix}{name}/")
        else:
            found.append((prefix + name, entry))
    return found


def difference(repo: Repository, old: str | None, new: str | None, prefix: str = "") -> Difference:
    found: Difference = {}
    if old == new:
        return found
    old_rows, new_rows = set(_rows(repo, old)), set(_rows(repo, new))
    before, after = _by_name(old_rows - new_rows), _by_name(new_rows - old_rows)
    for name in sorted(before.keys() | after.keys()):
        was, now = before.get(name), after.get(name)
        if _as_file(was) or _as_file(now):
            found[prefix + name] = _as_file(was), _as_file(now)
        found.update(difference(repo, _as_folder(was), _as_folder(now), f"{prefix}{name}/"))
    return found


def edited(repo: Repository, tree: str | None, edits: Edits, new: NewObjects) -> str:
    """The id of `tree` with the edits made. The trees that this takes are added to `new`."""
    return _edited(repo, tree, edits, new) or new.add("tree", b"")


def _edited(repo: Repository, tree: str | None, edits: Edits, new: NewObjects) -> str | None:
    listed = _rows(repo, tree)
    # Keyed as git sorts: a folder's name counts as ending in a slash.
    rows = {name + b"/" if mode == b"40000" else name: (mode, name, raw) for mode, name, raw in listed}
    deeper: dict[bytes, dict[str, Entry | None]] = {}
    for path, entry in edits.items():
        first, _, rest = path.partition("/")
        name = os.fsencode(first)
        if rest:
            deeper.setdefault(name, {})[rest] = entry
        else:
            _put(rows, name, entry)
    for name, inner in deeper.items():
        row = rows.pop(name + b"/", None)
        if changed := _edited(repo, row[2].hex() if row else None, inner, new):
            _put(rows, name, Entry(FOLDER, changed))
    return new.add("tree", b"".join(b"%s %s\0%s" % rows[key] for key in sorted(rows))) if rows else None


def _put(rows: dict[bytes, _Row], name: bytes, entry: Entry | None) -> None:
    rows.pop(name, None)
    rows.pop(name + b"/", None)
    if entry:
        key = name + b"/" if entry.mode == FOLDER else name
        rows[key] = entry.mode.encode(), name, bytes.fromhex(entry.id)
