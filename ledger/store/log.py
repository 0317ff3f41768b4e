"""Walks history: what each commit did under `events/`."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from ledger.collector import collector_paused
from ledger.store.events import ATTRIBUTES
from ledger.store.place import NOTE_NAME, NOTES, Place
from ledger.store.trees import FILE, Entry

Commits = str | Sequence[str] | None
RawChange = tuple[str, str, Entry | None, Entry | None]

_NEW_FILE = f":000000 {FILE} {'0' * 40} "
# Of `git rev-list --parents`: about 5,000 commits.
_PIECE_BYTES = 400_000
_PIECES_AT_ONCE = 2


@dataclass(slots=True)
class _Changes:
    added: dict[str, Entry] = field(default_factory=dict)
    altered: dict[str, Entry] = field(default_factory=dict)
    removed: dict[str, Entry] = field(default_factory=dict)
    notes: tuple[Entry, ...] = ()


@dataclass(slots=True)
class Delta:
    """One commit's own changes, by path under `events/`. A merge's are what neither parent had.

    `notes` are the files that it added to `undos/`.
    """

    commit: str
    parents: Sequence[str]
    # Most commits add one file. Its id and path in one text take a fifth of the memory.
    _changes: _Changes | str = ""

    @property
    def added(self) -> dict[str, Entry]:
        if isinstance(changes := self._changes, str):
            return {changes[40:]: Entry(FILE, changes[:40])} if changes else {}
        return changes.added

    @property
    def altered(self) -> dict[str, Entry]:
        return {} if isinstance(self._changes, str) else self._changes.altered

    @property
    def removed(self) -> dict[str, Entry]:
        return {} if isinstance(self._changes, str) else self._changes.removed

    @property
    def notes(self) -> tuple[Entry, ...]:
        return () if isinstance(self._changes, str) else self._changes.notes

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


def _listed(commits: Commits) -> Sequence[str]:
    return [commits] if isinstance(commits, str) else commits or ()


@collector_paused()
def walk(
    place: Place, tips: Commits, since: Commits = None, *, after_seconds: int | None = None
) -> list[Delta]:
    """Every commit in the history of `tips` but not of `since`, parents before children.

    With `after_seconds`, the walk stops at commits that were made before that moment.
    """
    wanted = "".join(f"{name}\n" for name in (*_listed(tips), *(f"^{old}" for old in _listed(since))))
    recent = [] if after_seconds is None else [f"--max-age={max(after_seconds, 0)}"]
    pieces = _in_pieces(place.repo.git("rev-list", "--parents", *recent, "--stdin", stdin=wanted.encode()))
    deltas = _without_changes(pieces)
    folders = [prefix + name for prefix in place.prefixes for name in ("events/", NOTES)]
    options = ("--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-renames", "--no-abbrev")

    def compare(piece: bytes) -> bytes:
        return place.repo.git("--literal-pathspecs", "diff-tree", *options, "--", *folders, stdin=piece)

    for raw in _side_by_side(compare, pieces):
        for commit, own in groupby(raw_changes(raw), itemgetter(0)):
            delta, changes = deltas[commit], _sorted_out(own, folders)
            if place.placement.moved_from and (changes.removed or delta.is_merge):
                _discount_move(place, delta, changes)
            delta._changes = _packed(changes)
    return [deltas[commit] for commit in reversed([*_children_first(deltas)]) if commit in deltas]


def _in_pieces(lines: bytes) -> list[bytes]:
    """Git holds on to what it has compared, so each piece of a long history gets a process of its own."""
    pieces, start = [], 0
    while start < len(lines):
        end = lines.find(b"\n", start + _PIECE_BYTES) + 1 or len(lines)
        pieces.append(lines[start:end])
        start = end
    return pieces


def _side_by_side(run: Callable[[bytes], bytes], pieces: Sequence[bytes]) -> Iterator[bytes]:
    """Git works on the next pieces while the caller reads the last."""
    if len(pieces) < 2:
        yield from map(run, pieces)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_PIECES_AT_ONCE) as pool:
        yield from pool.map(run, pieces)


def _without_changes(pieces: Sequence[bytes]) -> dict[str, Delta]:
    deltas: dict[str, Delta] = {}
    # Oldest first, so that a commit's id is held once, for itself and for its children.
    for piece in reversed(pieces):
        for commit, *parents in map(str.split, reversed(piece.decode().splitlines())):
            deltas[commit] = Delta(commit, tuple(deltas[p].commit if p in deltas else p for p in parents))
    return deltas


def _sorted_out(own: Iterable[RawChange], folders: Sequence[str]) -> _Changes:
    changes = _Changes()
    for _, whole_path, was, now in own:
        folder = next(filter(whole_path.startswith, folders), "")
        path = whole_path.removeprefix(folder)
        if folder.endswith(NOTES):
            if now and not was and NOTE_NAME.fullmatch(path):
                changes.notes += (now,)
        elif path == ATTRIBUTES or not folder:
            continue
        elif now:
            (changes.altered if was else changes.added)[path] = now
        elif was:
            changes.removed[path] = was
    return changes


def _packed(changes: _Changes) -> _Changes | str:
    if len(changes.added) != 1 or changes.altered or changes.removed or changes.notes:
        return changes
    [(path, entry)] = changes.added.items()
    return entry.id + path if entry.mode == FILE else changes


def _discount_move(place: Place, delta: Delta, changes: _Changes) -> None:
    """An event that only changed folders with the ledger neither came nor went."""
    for path in [path for path in changes.removed if place.file(delta.commit, f"events/{path}")]:
        del changes.removed[path]
    for path, entry in list(changes.added.items()):
        earlier = {place.file(parent, f"events/{path}") for parent in delta.parents} - {None}
        if earlier:
            del changes.added[path]
        if earlier and entry not in earlier:
            changes.altered[path] = entry
    if any(place.prefix_in(parent) != place.prefix_in(delta.commit) for parent in delta.parents):
        changes.notes = ()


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


def raw_changes(raw: bytes) -> Iterator[RawChange]:
    """The commit, the path, and what it held before and after, from git's `--raw -z` output."""
    # A commit's id is followed by pairs of ":<modes, ids, status>" and a path.
    commit, parts = "", iter(os.fsdecode(raw).split("\0"))
    for part in parts:
        if part.startswith(_NEW_FILE):
            yield commit, next(parts), None, Entry(FILE, part[len(_NEW_FILE) : -2])
        elif part.startswith(":"):
            sides, fields = part.count(":") + 1, part.lstrip(":").split()
            *parents, own = (
                Entry(fields[n], fields[sides + n]) if int(fields[n]) else None for n in range(sides)
            )
            yield commit, next(parts), next(filter(None, parents), None), own
        else:
            commit = part


def first_versions(deltas: list[Delta]) -> dict[str, Entry]:
    """What each event's file held when it was first added."""
    return {path: entry for delta in reversed(deltas) for path, entry in delta.added.items()}
