"""Walks history: what each commit did under `events/`."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ledger.store.events import ATTRIBUTES
from ledger.store.place import NOTE_NAME, NOTES, Place
from ledger.store.trees import Entry

# In `git diff-tree --stdin --raw -z`, a commit's id is followed by "<modes, ids, status>\0<path>" pairs.
_RECORD = re.compile(rb"([0-9a-f]{40})\0|(:+)([^\0]+)\0([^\0]+)\0")
Commits = str | Sequence[str] | None


@dataclass(slots=True)
class Delta:
    """One commit's own changes, by path under `events/`. A merge's are what neither parent had.

    `notes` are the files that it added to `undos/`.
    """

    commit: str
    parents: Sequence[str]
    added: dict[str, Entry] = field(default_factory=dict)
    altered: dict[str, Entry] = field(default_factory=dict)
    removed: dict[str, Entry] = field(default_factory=dict)
    notes: tuple[Entry, ...] = ()

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


def _listed(commits: Commits) -> Sequence[str]:
    return [commits] if isinstance(commits, str) else commits or ()


def walk(
    place: Place, tips: Commits, since: Commits = None, *, after_seconds: int | None = None
) -> list[Delta]:
    """Every commit in the history of `tips` but not of `since`, parents before children.

    With `after_seconds`, the walk stops at commits that were made before that moment.
    """
    repo = place.repo
    wanted = "".join(f"{name}\n" for name in (*_listed(tips), *(f"^{old}" for old in _listed(since))))
    recent = [] if after_seconds is None else [f"--max-age={max(after_seconds, 0)}"]
    listed = repo.git("rev-list", "--parents", *recent, "--stdin", stdin=wanted.encode())
    deltas = {line[:40]: Delta(line[:40], line.split()[1:]) for line in listed.decode().splitlines()}
    if not deltas:
        return []
    folders = [prefix + name for prefix in place.prefixes for name in ("events/", NOTES)]
    compare = ("diff-tree", "--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-renames", "--no-abbrev")
    raw = repo.git("--literal-pathspecs", *compare, "--", *folders, stdin=listed)
    for commit, path, was, now in raw_changes(raw):
        folder = next(filter(path.startswith, folders), "")
        _note_change(deltas[commit], folder, path.removeprefix(folder), was, now)
    for delta in deltas.values() if place.placement.moved_from else ():
        if delta.removed or delta.is_merge:
            _discount_move(place, delta)
    return [deltas[commit] for commit in reversed([*_children_first(deltas)]) if commit in deltas]


def _note_change(delta: Delta, folder: str, path: str, was: Entry | None, now: Entry | None) -> None:
    if folder.endswith(NOTES):
        if now and not was and NOTE_NAME.fullmatch(path):
            delta.notes += (now,)
    elif path == ATTRIBUTES or not folder:
        return
    elif now:
        (delta.altered if was else delta.added)[path] = now
    elif was:
        delta.removed[path] = was


def _discount_move(place: Place, delta: Delta) -> None:
    """An event that only changed folders with the ledger neither came nor went."""
    for path in [path for path in delta.removed if place.file(delta.commit, f"events/{path}")]:
        del delta.removed[path]
    for path, entry in list(delta.added.items()):
        earlier = {place.file(parent, f"events/{path}") for parent in delta.parents} - {None}
        if earlier:
            del delta.added[path]
        if earlier and entry not in earlier:
            delta.altered[path] = entry
    if any(place.prefix_in(parent) != place.prefix_in(delta.commit) for parent in delta.parents):
        delta.notes = ()


def _children_first(deltas: Mapping[str, Delta]) -> Iterator[str]:
    """The order of `git log --topo-order`, worked out here so that no clock or version of git changes it.

    It also gives the parents that lie outside, each at the point where a longer walk would reach it.
    """
    children = Counter(parent for delta in deltas.values() for parent in delta.parents)
    ready = sorted(commit for commit in deltas if not children[commit])
    while ready:
        yield (commit := ready.pop())
        for parent in deltas[commit].parents if commit in deltas else ():
            children[parent] -= 1
            if not children[parent]:
                ready.append(parent)


def follow_on(later: Sequence[Delta], earlier_tip: str) -> bool:
    """Whether a whole walk would give the history of `earlier_tip` in its own order, and then `later`."""
    unseen = {delta.commit: delta for delta in later}
    for commit in _children_first(dict(unseen)):
        if commit == earlier_tip:
            break
        unseen.pop(commit, None)
    return not unseen


def has_gap(place: Place, first: str, second: str) -> bool:
    """Whether a shallow clone cannot tell what two commits did since they parted.

    A commit that does not descend from a cut may really lie below it, and so may its event's undo.
    """
    if not (cuts := _cuts_below(place, first, second)):
        return False
    apart = _revisions(place, f"{first}...{second}")
    return any(apart - _revisions(place, "--ancestry-path", f"^{cut}", first, second) for cut in cuts)


def has_gap_within(place: Place, tip: str) -> bool:
    """Whether a shallow clone's history is more than one cut and what came after it."""
    return any(has_gap(place, tip, cut) for cut in _cuts_below(place, tip)[:1])


def _cuts_below(place: Place, *tips: str) -> list[str]:
    cuts = place.cut_off()
    return sorted(_revisions(place, "--max-parents=0", *tips).intersection(cuts)) if cuts else []


def _revisions(place: Place, *arguments: str) -> set[str]:
    return set(place.repo.git("rev-list", *arguments, "--").decode().split())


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
