"""Walks history: what each commit did under `events/`."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ledger.store.events import ATTRIBUTES
from ledger.store.place import Place
from ledger.store.trees import Entry

# In `git diff-tree --stdin --raw -z`, a commit's id is followed by "<modes, ids, status>\0<path>" pairs.
_RECORD = re.compile(rb"([0-9a-f]{40})\0|(:+)([^\0]+)\0([^\0]+)\0")


@dataclass(slots=True)
class Delta:
    """One commit's own changes, by path under `events/`. A merge's are what neither parent had."""

    commit: str
    is_merge: bool
    added: dict[str, Entry] = field(default_factory=dict)
    altered: dict[str, Entry] = field(default_factory=dict)
    removed: dict[str, Entry] = field(default_factory=dict)


def walk(place: Place, tip: str, since: str | None = None) -> list[Delta]:
    """Every commit in the history of `tip` but not of `since`, parents before children."""
    repo = place.repo
    listed = repo.git(
        "rev-list", "--topo-order", "--reverse", "--parents", tip, *([f"^{since}"] * bool(since)), "--"
    )
    deltas = {line[:40]: Delta(line[:40], line.count(" ") > 1) for line in listed.decode().splitlines()}
    if not deltas:
        return []
    compare = ("diff-tree", "--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-renames", "--no-abbrev")
    raw = repo.git("--literal-pathspecs", *compare, "--", place.events, stdin=listed)
    for commit, path, was, now in raw_changes(raw):
        path, delta = path.removeprefix(place.events), deltas[commit]
        if path == ATTRIBUTES:
            continue
        if now:
            (delta.altered if was else delta.added)[path] = now
        elif was:
            delta.removed[path] = was
    return list(deltas.values())


def raw_changes(raw: bytes) -> Iterator[tuple[str, str, Entry | None, Entry | None]]:
    """The commit, the path, and what it held before and after, from git's `--raw -z` output."""
    commit = ""
    for record in _RECORD.finditer(raw):
        if record[1]:
            commit = record[1].decode()
            continue
        sides, fields = len(record[2]) + 1, record[3].decode().split()
        *parents, own = (
            Entry(fields[n], fields[sides + n]) if int(fields[n]) else None for n in range(sides)
        )
        yield commit, os.fsdecode(record[4]), next(filter(None, parents), None), own


def first_versions(deltas: list[Delta]) -> dict[str, Entry]:
    """What each event's file held when it was first added."""
    return {path: entry for delta in reversed(deltas) for path, entry in delta.added.items()}
