"""Fetches from git the commits and events that a `History` only names."""

from datetime import UTC, datetime
from functools import lru_cache

from ledger.store import messages, notes, trees
from ledger.store.events import EventTree
from ledger.store.place import NOTE_NAME, NOTES, Place
from ledger_events.base import AnyEvent
from ledger_projections.history import Commit, UndoNote

_LAST_SECOND_OF_9999 = 253_402_300_799


class GitArchive:
    def __init__(self, place: Place, tip: str) -> None:
        self._place, self._tip = place, tip
        self._cached_commit = lru_cache(64)(self._commit)
        self.tree = lru_cache(8)(self._tree)
        self._cached_notes = lru_cache(64)(self._notes)
        self._cached_is_ancestor = lru_cache(1024)(place.repo.is_ancestor)

    def commit(self, commit_id: str) -> Commit:
        return self._cached_commit(commit_id)

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return self._cached_is_ancestor(earlier, later)

    def descendants(self, commit_id: str) -> list[tuple[str, list[str]]]:
        listing = ("rev-list", "--ancestry-path", "--topo-order", "--reverse", "--parents")
        lines = self._place.repo.git(*listing, f"{commit_id}..{self._tip}", "--").decode().splitlines()
        return [(commit, parents) for commit, *parents in map(str.split, lines)]

    def undo_keys(self, commit_id: str) -> list[str]:
        named = messages.named_by(messages.KEY, self.commit(commit_id).trailers)
        return list(dict.fromkeys([*named, *(note.key for note in self.notes(commit_id) if note.key)]))

    def notes(self, commit_id: str) -> list[UndoNote]:
        return self._cached_notes(commit_id)

    def _notes(self, commit_id: str) -> list[UndoNote]:
        place, repo = self._place, self._place.repo

        def folder(commit: str) -> str | None:
            return trees.subtree(repo, repo.tree_of(commit), place.prefix_in(commit) + NOTES)

        if not folder(commit_id) or commit_id in place.cut_off():
            return []
        parent = next(iter(repo.commit(commit_id).parents), None)
        changes = trees.difference(repo, parent and folder(parent), folder(commit_id))
        added = [now for name, (was, now) in changes.items() if not was and NOTE_NAME.fullmatch(name)]
        return [UndoNote(**note.model_dump(exclude={"after"})) for note in notes.read(repo, added)]

    def changes_other_files(self, commit_id: str) -> bool:
        """The views that an import took over do not count. Events in a folder that has moved since do."""
        place, repo = self._place, self._place.repo
        parent = next(iter(repo.commit(commit_id).parents), None)
        changed = trees.difference(repo, repo.tree_of(parent), repo.tree_of(commit_id))
        return not all(place.owns(path) or path.startswith(f"{place.prefix}tracker/") for path in changed)

    def _commit(self, commit_id: str) -> Commit:
        raw = self._place.repo.commit(commit_id)
        subject, body = messages.subject_and_body(raw.message)
        time = datetime.fromtimestamp(min(max(raw.seconds, 0), _LAST_SECOND_OF_9999), UTC)
        return Commit(
            commit_id, raw.author, time, subject, body, raw.parents, tuple(messages.trailers_in(raw.message))
        )

    def _tree(self, commit_id: str) -> EventTree:
        return EventTree(self._place.repo, self._place.events_tree(commit_id))

    def event(self, commit_id: str, event_id: str) -> AnyEvent:
        # The tip's folders are read once, where each older commit's would be read anew.
        event = self.tree(self._tip).get(event_id) or self.tree(commit_id).get(event_id)
        if event is None:
            raise KeyError(event_id)
        return event
