"""Which events a stretch of history has undone on purpose, and which it has brought back on purpose.

A commit says so by a trailer, by a note in `undos/`, or by being a revert. An undo holds until a commit
that comes after it restores the event. Merely adding the file again, as a replayed write does, is no restore.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property

from ledger.store import events, log, messages, notes, titles
from ledger.store.log import Delta
from ledger.store.place import NOTES, Place
from ledger.store.readings import Readings
from ledger.store.trees import Difference, Entry
from ledger_events.base import EVENT_ID_PATTERN, AnyEvent
from ledger_events.codec import InvalidEvent, id_in


def _changed_by(place: Place, revision: str) -> list[Difference] | None:
    """What a commit changed against each parent, or None if this clone lacks the commit."""
    commit = place.repo.resolve(revision)
    if commit is None:
        return None
    parents = () if commit in place.repo.shallow_commits() else place.repo.commit(commit).parents
    return [events.changed(place, parent, commit) for parent in parents or (None,)]


def added_by(place: Place, revision: str) -> set[str] | None:
    """The events that reverting a commit would remove, or None if this clone lacks the commit."""
    changes = _changed_by(place, revision)
    return None if changes is None else {path for each in changes for path in each if each[path][0] is None}


def _moved_by(place: Place, commits: Iterable[str], *, added: bool) -> set[str]:
    """The events that these commits added, or those that they removed."""
    changes = (each for commit in commits for each in _changed_by(place, commit) or ())
    return {path for each in changes for path, (was, now) in each.items() if not (was if added else now)}


def is_on_a_remote(place: Place, commit: str) -> bool:
    return bool(place.repo.refs("refs/remotes/", containing=commit))


class Declarations:
    """With `look_around`, a squashed revert is also known by the branch that it was squashed from."""

    def __init__(
        self, place: Place, deltas: list[Delta], *, look_around: bool = True, readings: Readings | None = None
    ) -> None:
        self._place, self._repo, self._deltas = place, place.repo, deltas
        self._look_around = look_around
        self._readings = readings or Readings(place.repo)
        self._is_ancestor = cache(place.repo.is_ancestor)
        self._restored_by = cache(self._restores_of)
        self._tree = cache(lambda commit: events.EventTree(place.repo, place.events_tree(commit)))
        self._known_from_around: set[tuple[str, str]] = set()

    def ever_undone(self) -> set[str]:
        """Event ids, whether they came back or not."""
        return set(self._undos)

    def is_undone(self, path: str) -> bool:
        """Whether some undo of this event has not been answered by a restore."""
        undos = self._undos.get(id_in(path), ())
        restores = self.restores(path) if undos else []
        return any(not any(self._answers(restore, undo) for restore in restores) for undo in undos)

    def restores(self, path: str) -> list[int]:
        """The positions of the commits that brought this event back, or let its return stand."""
        event_id = id_in(path)
        able = (*self._additions.get(event_id, ()), *self._speaking)
        return [position for position in able if event_id in self._restored_by(position)]

    def is_declared_only_elsewhere(self, path: str) -> bool:
        """Whether this event's undo would pass for a hand deletion once another branch is deleted."""
        undos = self._undos.get(event_id := id_in(path), ())
        return bool(undos) and all(
            (self._deltas[at].commit, event_id) in self._known_from_around for at in undos
        )

    def _answers(self, restore: int, undo: int) -> bool:
        """A restore that follows a host's copy of an undo answers the original too."""
        if self._precedes(undo, restore):
            return True
        copies = (at for at in self._speaking_or_removing if at != undo and self._is_copy(at, undo))
        return any(self._precedes(copy, restore) for copy in copies) and not self._precedes(restore, undo)

    def _is_copy(self, first: int, second: int) -> bool:
        one, other = self._deltas[first], self._deltas[second]
        if one.notes or other.notes:
            return not set(one.notes).isdisjoint(other.notes)
        if not one.removed or one.removed != other.removed:
            return False
        commits = map(self._repo.commit, (one.commit, other.commit))
        return len({(commit.author, commit.seconds, commit.message) for commit in commits}) == 1

    def _precedes(self, first: int, second: int) -> bool:
        return first < second and self._is_ancestor(self._deltas[first].commit, self._deltas[second].commit)

    @cached_property
    def _additions(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for position, delta in enumerate(self._deltas):
            for path in delta.added:
                found[id_in(path)].append(position)
        return found

    @cached_property
    def _speaking(self) -> list[int]:
        """The commits that may name events which they do not move, as `ledger restore --accept` does."""
        return [
            position
            for position, delta in enumerate(self._deltas)
            if delta.notes
            or (
                not delta.added and not delta.removed and "Ledger-" in self._repo.commit(delta.commit).message
            )
        ]

    @cached_property
    def _speaking_or_removing(self) -> list[int]:
        return sorted({*self._speaking, *(at for at, delta in enumerate(self._deltas) if delta.removed)})

    @cached_property
    def _undos(self) -> dict[str, list[int]]:
        """For each event id, the positions of the commits that declare it undone."""
        found = defaultdict(list)
        for position in self._speaking_or_removing:
            delta = self._deltas[position]
            on_balance = self._undone_on_balance(delta)
            for event_id in self._undone_by(delta):
                # A squash gathers the words of an undo and of its undoing.
                if event_id in on_balance or not self._tree(delta.commit).files_of(event_id):
                    found[event_id].append(position)
        return dict(found)

    def _undone_on_balance(self, delta: Delta) -> set[str]:
        """If a write was squashed earlier, a squash of it with its undo brings only the undo's note."""
        said = notes.read(self._repo, delta.notes) if delta.parents else []
        return set(+notes.balance(said))

    def _undone_by(self, delta: Delta) -> set[str]:
        message = self._repo.commit(delta.commit).message
        named = self._named(messages.UNDO, delta, message, delta.removed)
        rest = {path for path in delta.removed if id_in(path) not in named}
        if rest:
            rest -= (reverted := self._reverted(delta, message, rest))
            named.update(map(id_in, reverted))
        if rest and self._look_around:
            named.update(self._undone_around(delta, rest))
        return named

    def _restores_of(self, position: int) -> set[str]:
        delta = self._deltas[position]
        message = self._repo.commit(delta.commit).message
        named = self._named(messages.RESTORE, delta, message, delta.added)
        named.update(map(id_in, self._brought_back(position, message)))
        return {event_id for event_id in named if self._tree(delta.commit).files_of(event_id)}

    def _brought_back(self, position: int, message: str) -> set[str]:
        """Those of the added paths that the commit brings back as a revert of their undo."""
        delta, commits = self._deltas[position], messages.reverted_commits(message)
        found = delta.added.keys() & _moved_by(self._place, commits, added=False)
        rest, title = delta.added.keys() - found, titles.reverted_title(message)
        if not rest:
            return found
        is_lost = not all(map(self._repo.resolve, commits))
        if not is_lost and (not title or messages.names_what_it_reverts(message)):
            return found
        meant = self._titles.reverted_by(delta.commit, title) if title else None
        if meant is None:
            return found | self._with_their_undo_gone(position, rest)
        return found | (rest & _moved_by(self._place, meant, added=False))

    def _with_their_undo_gone(self, position: int, paths: set[str]) -> set[str]:
        """For a revert of something unknown. A squash of an old branch adds the same files by accident."""
        delta = self._deltas[position]
        before = {note for parent in delta.parents for note in notes.held_by(self._place, parent).values()}
        gone = notes.read(self._repo, before - {*notes.held_by(self._place, delta.commit).values()})
        noted, released = notes.balance(notes.read(self._repo, before)), notes.balance(gone)

        def is_gone(event_id: str) -> bool:
            if noted[event_id] > 0:
                return released[event_id] > 0
            undos = [at for at in self._undos.get(event_id, ()) if self._precedes(at, position)]
            return not undos or not self._has_a_hosts_title(self._deltas[undos[-1]])

        return {path for path in paths if is_gone(id_in(path))}

    def _has_a_hosts_title(self, delta: Delta) -> bool:
        """A revert of such a commit would have quoted it."""
        message = self._repo.commit(delta.commit).message
        is_by_button = titles.reverted_title(message) and not messages.names_what_it_reverts(message)
        return bool(is_by_button) or titles.is_of_a_pull_request(message)

    def _named(self, trailer: str, delta: Delta, message: str, moved: Mapping[str, Entry]) -> set[str]:
        """The ids in a commit's trailers and notes. A batch stands for those of `moved` that are in it."""
        trailers = messages.trailers_in(message)
        names = set(messages.named_by(trailer, trailers))
        ids = {name for name in names if re.fullmatch(EVENT_ID_PATTERN, name)}
        if names != ids:
            self._readings.read_ahead(moved.items())
            ids.update(id_in(path) for path, e in moved.items() if self._readings.of(path, e).batch in names)
        cited = {
            self._place.file(delta.commit, NOTES + name)
            for name in messages.named_by(messages.NOTE, trailers)
        }

        def said_in(entries: set[Entry | None]) -> set[str]:
            found = notes.read(self._repo, entries)
            return {each for n in found for each in (n.undone if trailer == messages.UNDO else n.restored)}

        # A commit whose note was there already is a replay of one that has had its say.
        return ids - said_in(cited - {*delta.notes}) | said_in({*delta.notes})

    def _events(self, files: Mapping[str, Entry]) -> Iterator[AnyEvent]:
        for file in events.with_contents(self._repo, list(files.items())):
            with suppress(InvalidEvent):
                yield events.decode(self._repo, *file)

    def _reverted(self, delta: Delta, message: str, paths: set[str]) -> set[str]:
        """Those of the removed paths that the commit takes back as a revert."""
        if not messages.names_what_it_reverts(message):
            return self._reverted_by_title(delta, message, paths)
        named = [added_by(self._place, commit) for commit in messages.reverted_commits(message)]
        found = paths & {path for added in named for path in added or ()}
        # After a rebase, the commit that is named is gone.
        if found != paths and None in named:
            found |= self._of_whole_commits(delta, paths - found)
        return found

    def _reverted_by_title(self, delta: Delta, message: str, paths: set[str]) -> set[str]:
        title = titles.reverted_title(message)
        if title is None:
            undone = {event.id for event in titles.undone_by_title(message, self._events(delta.removed))}
            return {path for path in paths if id_in(path) in undone}
        # No commit has the title of a pull request that was rebased.
        if (meant := self._titles.reverted_by(delta.commit, title)) is not None:
            paths = paths & _moved_by(self._place, meant, added=True)
        return self._of_whole_commits(delta, paths)

    def _of_whole_commits(self, delta: Delta, paths: set[str]) -> set[str]:
        """A revert takes all that a commit added and that still stood; a hand deletion need not."""
        tree, cut_off = self._tree(delta.commit), self._place.cut_off()
        adders = (other for other in self._whole_history if not paths.isdisjoint(other.added))
        whole = (
            adder
            for adder in adders
            if adder.commit in cut_off or not any(tree.files_of(id_in(path)) for path in adder.added)
        )
        return {path for adder in whole for path in paths.intersection(adder.added)}

    def _undone_around(self, delta: Delta, paths: set[str]) -> set[str]:
        """A host squashed a plain revert under a title that does not say so, and its branch is still here."""
        if not is_on_a_remote(self._place, delta.commit):
            return set()
        tips = list(self._repo.refs("refs/remotes/", "refs/heads/").values())
        around = Declarations(self._place, log.walk(self._place, tips, delta.commit), look_around=False)
        # An old branch says nothing about an event that has come back since.
        earlier = self._whole_history[: [each.commit for each in self._whole_history].index(delta.commit)]
        first_removed = paths - {path for each in earlier for path in each.removed}
        found = around.ever_undone() & {*map(id_in, first_removed)}
        self._known_from_around.update((delta.commit, event_id) for event_id in found)
        return found

    @cached_property
    def _titles(self) -> titles.Titles:
        return titles.Titles(self._repo, [d.commit for d in self._deltas if d.added or d.removed])

    @cached_property
    def _whole_history(self) -> list[Delta]:
        return log.walk(self._place, [delta.commit for delta in self._deltas if delta.removed])
