"""One commit's state and history: extended from the cache where possible, otherwise folded again."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice

from ledger.cache.archive import GitArchive
from ledger.cache.database import Part
from ledger.cache.rules import load_rules
from ledger.collector import collector_paused
from ledger.commands.rules import Rules
from ledger.progress import tracked
from ledger.store import events, log
from ledger.store.events import EventTree
from ledger.store.place import Place
from ledger.store.placement import placement_in
from ledger.store.repository import MissingObject
from ledger.store.trees import Entry
from ledger_events.base import AnyEvent
from ledger_events.codec import InvalidEvent, id_in
from ledger_projections.history import History
from ledger_projections.state import State
from ledger_projections.tables import Tables
from ledger_projections.views import render_all


class Snapshot:
    """Nothing is read until it is asked for. Without a connection, nothing is cached."""

    def __init__(self, place: Place, commit: str, connection: sqlite3.Connection | None = None) -> None:
        place.check_format(commit)
        self.place = place
        self.commit = commit
        self.archive = GitArchive(place, commit)
        self._saved_state, self._saved_history, self._saved_rules = (
            Part(connection, number) if connection else None for number in range(3)
        )

    @cached_property
    def rules(self) -> Rules:
        return load_rules(self.place, self.commit, self._saved_rules)

    @cached_property
    @collector_paused()
    def state(self) -> State:
        tree, saved = self.archive.tree(self.commit), self._saved_state
        stamp = saved.stamp() if saved else None
        later = self._events_after(tree, *stamp) if stamp else None
        state = State(Tables(None if later is None else saved), tree.get)
        last = "" if later is None or not stamp else stamp[1]
        for event in tracked(tree if later is None else later, "Reading events"):
            state.add(event)
            last = event.id
        if saved and later != []:
            saved.save(state.tables, [tree.id, last], replacing=later is None)
        if saved:
            state.save = partial(saved.save, state.tables, [tree.id, last])
        return state

    def _events_after(self, tree: EventTree, cached_tree: str | None, last_id: str) -> list[AnyEvent] | None:
        """The events to fold onto the cached state, if they are the only change and all sort last."""
        try:
            changes = events.changed_in_trees(self.place.repo, cached_tree, tree.id)
        except MissingObject:
            return None
        if any(was or id_in(path) <= last_id for path, (was, _) in changes.items()):
            return None
        return [events.load(self.place.repo, path, now) for path, (_, now) in changes.items() if now]

    @cached_property
    @collector_paused()
    def history(self) -> History:
        saved, cut_off = self._saved_history, self.place.cut_off()
        stamp = saved.stamp() if saved else None
        later = self._commits_after(stamp[0]) if stamp and stamp[1:] == self._extent(cut_off) else None
        own_branch = placement_in(self.place.rules(self.commit)).branch
        history = History(Tables(None if later is None else saved), self.archive, cut_off, own_branch)
        deltas = log.walk(self.place, self.commit) if later is None else later
        files = events.with_contents(self.place.repo, [file for d in deltas for file in d.added.items()])
        for delta in tracked(deltas, "Reading commits"):
            added = self._valid_events(islice(files, len(delta.added)))
            removed = [id_in(path) for path in delta.removed if id_in(path) in history]
            if added or removed:
                history.add(delta.commit, added, removed)
        if saved and later != []:
            saved.save(history.tables, [self.commit, *self._extent(cut_off)], replacing=later is None)
        return history

    def _extent(self, cut_off: Sequence[str]) -> list[list[str]]:
        """What a walk of the history depends on, beside its commit."""
        return [list(cut_off), list(self.place.prefixes)]

    def _commits_after(self, cached: str) -> list[log.Delta] | None:
        """The commits to add to the cached history, if that gives the order that a fresh walk would."""
        if cached == self.commit:
            return []
        if not self.place.repo.is_ancestor(cached, self.commit):
            return None
        later = log.walk(self.place, self.commit, cached)
        return later if log.follow_on(later, cached) else None

    def _valid_events(self, files: Iterable[tuple[str, Entry, bytes]]) -> list[AnyEvent]:
        found = []
        for file in files:
            # An invalid file stops the state's fold while it stands; once removed, it is nothing.
            with suppress(InvalidEvent):
                found.append(events.decode(self.place.repo, *file))
        return found

    def views(self) -> dict[str, str]:
        # The history's fold is first, so that the state's can reuse the memory that its walk took.
        history = self.history
        return render_all(self.state, history)

    def advance(self, commit: str, added: Sequence[AnyEvent]) -> None:
        """Become the child commit that adds these events, which `state` has folded already."""
        self.history.add(commit, added, ())
        self.commit = commit
        if self._saved_state and self._saved_history:
            stamp = [self.place.events_tree(commit), added[-1].id]
            self.state.save = partial(self._saved_state.save, self.state.tables, stamp)
            self.state.save()
            self._saved_history.save(self.history.tables, [commit, *self._extent(self.history.cut_off)])
