"""Judges a move of the branch by what it does to events. Ancestry does not matter, so a rebase passes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ledger.store import events, log, messages
from ledger.store.declarations import Declarations
from ledger.store.log import Delta
from ledger.store.place import Place
from ledger.store.repository import MissingObject
from ledger.store.trees import Entry
from ledger_events.codec import id_in

_MAX_COMMITS_CHECKED_IN_PROCESS = 20

Kind = Literal["altered", "invalid", "dropped", "forgotten", "undo_dropped", "reattributed"]

_WORDS: dict[Kind, str] = {
    "altered": "was altered, but an event never changes",
    "invalid": "is not a valid event",
    "dropped": "was dropped, and no commit says that it was undone",
    "forgotten": "was recorded and undone, and both commits were dropped from the history",
    "undo_dropped": "was undone, and the undo was dropped",
    "reattributed": "was given another author",
}


@dataclass(frozen=True)
class Breach:
    """`path` is under `events/`. `commit` is the one at fault, if a single one is."""

    kind: Kind
    path: str
    commit: str | None = None
    detail: str | None = None

    def __str__(self) -> str:
        detail = f" ({self.detail})" if self.detail else ""
        culprit = f", in commit {self.commit[:10]}" if self.commit else ""
        return f"events/{self.path} {_WORDS[self.kind]}{detail}{culprit}"


def judge(place: Place, old: str | None, new: str) -> list[Breach]:
    """What is wrong with moving the branch from `old` to `new`."""
    if old == new:
        return []
    place.check_format(new)
    if old and _adds_only_other_work(place, old, new):
        return []
    return list(_Move(place, old, new).breaches())


def _adds_only_other_work(place: Place, old: str, new: str) -> bool:
    """Whether a few plain commits on top of `old` left the events alone. This takes no git process."""
    unchanged, commit = place.events_tree(old), new
    with suppress(MissingObject):
        for _ in range(_MAX_COMMITS_CHECKED_IN_PROCESS):
            parents = place.repo.commit(commit).parents
            if len(parents) != 1 or place.events_tree(commit) != unchanged:
                return False
            if (commit := parents[0]) == old:
                return True
    return False


def twin_of(tree: events.EventTree, path: str) -> str | None:
    """Another file with the same event id."""
    return next((other for other, _ in tree.files_of(id_in(path)) if other != path), None)


def _as_git_keeps(author: str) -> str:
    """A rebase makes `Acme Inc` of `Acme Inc.`."""
    return author.strip(" .,:;\"'\\")


class _Move:
    def __init__(self, place: Place, old: str | None, new: str) -> None:
        self._place, self._repo, self._old, self._new = place, place.repo, old, new
        self._changes = events.changed(place, old, new)
        self._tree = events.EventTree(place.repo, place.events_tree(new))
        self._plain_writes: dict[str, bool] = {}

    @cached_property
    def _gained(self) -> list[Delta]:
        return log.walk(self._place, self._new, self._old)

    @cached_property
    def _adders(self) -> dict[str, Delta]:
        return {path: delta for delta in self._gained for path in delta.added}

    @cached_property
    def _culprits(self) -> dict[str, str]:
        return {path: d.commit for d in self._gained for path in (*d.added, *d.altered, *d.removed)}

    @cached_property
    def _originals(self) -> dict[str, Entry]:
        """Takes a walk of the whole history, which ordinary moves never need."""
        return log.first_versions(log.walk(self._place, self._old)) if self._old else {}

    @cached_property
    def _whole_history(self) -> list[Delta]:
        return log.walk(self._place, self._new)

    def breaches(self) -> Iterator[Breach]:
        declared = Declarations(self._place, self._gained)
        dropped = set()
        for path, (was, now) in self._changes.items():
            if now:
                yield from self._judge_arrival(path, was, now)
            elif was and self._was_event(path, was) and not declared.cover(path, was):
                dropped.add(path)
                yield Breach("dropped", path, self._culprits.get(path))
        yield from self._judge_passers_by(declared)
        if self._old and not self._repo.is_ancestor(self._old, self._new):
            yield from self._judge_rewrite(log.walk(self._place, self._old, self._new), dropped)

    def _judge_passers_by(self, declared: Declarations) -> Iterator[Breach]:
        """Events that the new commits touch and neither tip holds, as when an undo's message is amended."""
        touched = {path: e for d in reversed(self._gained) for path, e in (d.removed | d.added).items()}
        undeclared = {
            path: entry
            for path, entry in touched.items()
            if path not in self._changes
            and not self._tree.files_of(id_in(path))
            and self._was_event(path, entry)
            and not declared.cover(path, entry)
        }
        ever_declared = Declarations(self._place, self._whole_history if undeclared else [])
        for path, entry in undeclared.items():
            if not ever_declared.cover(path, entry):
                removers = (delta.commit for delta in reversed(self._gained) if path in delta.removed)
                yield Breach("dropped", path, next(removers, None))

    def _was_event(self, path: str, entry: Entry) -> bool:
        return not events.flaw(self._repo, path, entry)

    def _judge_arrival(self, path: str, was: Entry | None, now: Entry) -> Iterator[Breach]:
        culprit, adder = self._culprits.get(path), self._adders.get(path)
        is_new = not was and adder and self._is_plain_write(adder)
        if not is_new and self._originals.get(path, now) != now:
            yield Breach("altered", path, culprit)
        elif flaw := events.flaw(self._repo, path, now):
            yield Breach("invalid", path, culprit, flaw)
        elif twin := twin_of(self._tree, path):
            yield Breach("invalid", path, culprit, f"{twin} has the same id")
        elif adder and not was and adder.added[path] != now:
            yield Breach("altered", path, culprit)
        elif not was and not adder:
            yield Breach("undo_dropped", path)

    def _is_plain_write(self, delta: Delta) -> bool:
        if delta.commit not in self._plain_writes:
            trailers = messages.trailers_in(self._repo.commit(delta.commit).message)
            self._plain_writes[delta.commit] = bool(messages.named_by(messages.TYPE, trailers))
        return self._plain_writes[delta.commit]

    def _judge_rewrite(self, lost: list[Delta], dropped: set[str]) -> Iterator[Breach]:
        """What the commits that leave the history knew, the new history must know too."""
        vanished = {
            path: entry
            for delta in lost
            for path, entry in delta.added.items()
            if path not in dropped and path not in self._adders
        }
        still_known = log.first_versions(self._whole_history) if vanished else {}
        for path, entry in vanished.items():
            if path not in still_known and self._was_event(path, entry):
                yield Breach("forgotten", path)
        for delta in lost:
            path = next(iter(delta.added), "")
            rewritten = self._adders.get(path)
            if rewritten and rewritten.added == delta.added and self._is_plain_write(delta):
                was, now = (self._repo.commit(side.commit).author for side in (delta, rewritten))
                if _as_git_keeps(was) != _as_git_keeps(now) and self._is_plain_write(rewritten):
                    yield Breach("reattributed", path, rewritten.commit, f"{now} in place of {was}")
