"""Which removals a stretch of history has declared, by a trailer or by being a revert."""

from collections import defaultdict
from functools import cache, cached_property

from ledger.store import events, log, messages
from ledger.store.log import Delta
from ledger.store.place import Place
from ledger.store.trees import Entry
from ledger_events.codec import id_in


def added_by(place: Place, revision: str) -> set[str] | None:
    """The events that reverting a commit would remove, or None if this clone lacks the commit."""
    commit = place.repo.resolve(revision)
    if commit is None:
        return None
    parents = () if commit in place.repo.shallow_commits() else place.repo.commit(commit).parents
    changes = (events.changed(place, parent, commit) for parent in parents or (None,))
    return {path for changed in changes for path, (was, _) in changed.items() if was is None}


def _whole_commits_among(paths: set[str], history: list[Delta]) -> set[str]:
    """Those of the paths that make up everything that some commit added."""
    return {path for delta in history if paths.issuperset(delta.added) for path in delta.added}


class Declarations:
    def __init__(self, place: Place, deltas: list[Delta]) -> None:
        self._place = place
        self._deltas = deltas
        self._is_ancestor = cache(place.repo.is_ancestor)

    def cover(self, path: str, entry: Entry) -> bool:
        """Whether a commit names this event as undone, and the event did not come back after that."""
        event = events.decode(self._place.repo, path, entry)
        declaring = [at for name in (path, event.id) for at in self._named.get(name, ())]
        # An undo of most of a batch names the batch too, and says nothing of the rest.
        declaring += [at for at in self._named.get(event.batch or "", ()) if path in self._deltas[at].removed]
        return any(not any(self._precedes(at, back) for back in self._additions[path]) for at in declaring)

    def _precedes(self, first: int, second: int) -> bool:
        return first < second and self._is_ancestor(self._deltas[first].commit, self._deltas[second].commit)

    @cached_property
    def _additions(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for position, delta in enumerate(self._deltas):
            for path in delta.added:
                found[path].append(position)
        return found

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        """For each event id, batch or path, the positions of the commits that declare it undone."""
        found = defaultdict(list)
        for position, delta in enumerate(self._deltas):
            if delta.added and not delta.removed:
                continue
            for name in self._names_in(delta):
                found[name].append(position)
        return found

    def _names_in(self, delta: Delta) -> set[str]:
        message = self._place.repo.commit(delta.commit).message
        names = set(messages.named_by(messages.UNDO, messages.trailers_in(message)))
        if all(id_in(path) in names for path in delta.removed):
            return names
        for reverted in messages.reverted_commits(message):
            added = added_by(self._place, reverted)
            if added is None:
                # It was rebased where no hook had added the trailers.
                removed = set(delta.removed)
                whole = _whole_commits_among(removed, log.walk(self._place, delta.commit))
                added = removed if whole == removed else set()
            names |= added & delta.removed.keys()
        return names
