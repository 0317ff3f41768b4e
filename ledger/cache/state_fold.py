"""Brings the cached state to a tree: by appending, by a revision, or by folding every event again."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from ledger.cache.database import Part
from ledger.cache.reading import Reader
from ledger.collector import collector_paused
from ledger.progress import tracked
from ledger.store import events
from ledger.store.events import EventTree
from ledger.store.repository import MissingObject
from ledger_events.base import AnyEvent
from ledger_events.codec import id_in
from ledger_projections import revision
from ledger_projections.state import FEW_EVENTS_HELD, MAX_EVENTS_HELD, State
from ledger_projections.tables import Tables


@collector_paused()
def folded(reader: Reader, tree: EventTree, saved: Part | None) -> State:
    if saved and (stamp := saved.stamp()):
        with suppress(MissingObject):
            if state := _carried_over(reader, tree, saved, *stamp):
                return state
    state = State(Tables(), tree.get)
    if saved:
        saved.start_again()
    last_id = _append(state, reader.standing(tree.each_file()), saved)
    if saved:
        save(state, saved, tree.id, last_id)
    return state


def _carried_over(
    reader: Reader, tree: EventTree, saved: Part, old_tree: str | None, last_id: str
) -> State | None:
    repo = reader.place.repo
    changes = events.changed_in_trees(repo, old_tree, tree.id)
    if not any(was or id_in(path) <= last_id for path, (was, _) in changes.items()):
        state = State(Tables(saved), tree.get)
        later = reader.standing([(path, now) for path, (_, now) in changes.items() if now])
        last_id = _append(state, later, saved) or last_id
    else:
        old = State(Tables(saved), EventTree(repo, old_tree).get)
        change = reader.change(old_tree, tree.id, revision.affordable(old))
        if change is None or (tables := revision.revised_tables(old, *change)) is None:
            return None
        state, last_id = State(tables, tree.get), max([last_id, *(event.id for event in change[1])])
    save(state, saved, tree.id, last_id, now=bool(changes))
    return state


def _append(state: State, later: Iterable[AnyEvent], saved: Part | None) -> str:
    """Gives the last id. A long fold is saved as it goes, so that memory does not grow with the ledger."""
    last_id = ""
    for count, event in enumerate(tracked(later, "Reading events"), 1):
        state.add(event)
        last_id = event.id
        if saved and count >= MAX_EVENTS_HELD and count % FEW_EVENTS_HELD == 0:
            saved.save_unfinished(state.tables)
            state.let_go()
    return last_id


def save(state: State, saved: Part, tree: str | None, last_id: str, *, now: bool = True) -> None:
    """No event of the state sorts after `last_id`. From here on, the state saves what it remembers."""
    state.save = partial(saved.save, state.tables, [tree, last_id])
    if now:
        state.save()


@collector_paused()
def nearby(reader: Reader, state: State, own_tree: str | None, other_tree: str | None) -> State | None:
    change = reader.change(own_tree, other_tree, revision.affordable(state))
    return change and revision.revised_cheaply(state, *change)
