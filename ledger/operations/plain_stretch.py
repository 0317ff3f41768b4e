"""Audits only the commits after a recorded audit, if they do no more than write new events and undo.

It can show that a whole audit would find nothing new. Whatever else it meets is left to a whole audit.
"""

from dataclasses import dataclass

from ledger.operations.audit_record import AuditRecord
from ledger.store import events, log, messages, notes
from ledger.store.declarations import Declarations
from ledger.store.guard import twin_of
from ledger.store.log import Delta
from ledger.store.place import Place
from ledger.store.trees import Entry
from ledger_events.codec import id_in
from ledger_projections.history import History


@dataclass(frozen=True)
class Stretch:
    """`added` and `removed` have, for each event id, the one commit that did so."""

    deltas: list[Delta]
    added: dict[str, str]
    removed: dict[str, str]

    def is_news_to(self, history: History) -> bool:
        """Whether no earlier commit has added these events, or removed those."""
        first_moves = ((history.moves(each)[:1], commit) for each, commit in self.added.items())
        later_moves = ((history.moves(each)[1:], commit) for each, commit in self.removed.items())
        return all(moves == [(commit, True)] for moves, commit in first_moves) and all(
            moves == [(commit, False)] for moves, commit in later_moves
        )


def plain_stretch(place: Place, record: AuditRecord, tip: str) -> Stretch | None:
    """The commits from the record to the tip, if they are plain as far as git can show."""
    if not place.repo.is_ancestor(record.commit, tip):
        return None
    deltas = log.walk(place, tip, record.commit)
    # In any other order, the history could take a second copy of an event for the first.
    if not log.follow_on(deltas, record.commit) or any(delta.altered for delta in deltas):
        return None
    added = {id_in(path): delta.commit for delta in deltas for path in delta.added}
    removed = {id_in(path): delta.commit for delta in deltas for path in delta.removed}
    has_a_past = {*record.undone, *map(id_in, record.repaired)}
    is_plain = (
        len(added) + len(removed) == sum(len(delta.added) + len(delta.removed) for delta in deltas)
        and has_a_past.isdisjoint([*added, *removed])
        and _explains_the_difference(place, deltas, record.commit, tip)
        and _adds_only_events(place, deltas, tip)
        and _declares_just_its_removals(place, deltas)
    )
    return Stretch(deltas, added, removed) if is_plain else None


def _explains_the_difference(place: Place, deltas: list[Delta], old: str, new: str) -> bool:
    """A merge can drop an event or bring one back, and show no change of its own."""
    before: dict[str, Entry] = {path: entry for delta in deltas for path, entry in delta.removed.items()}
    after = log.first_versions(deltas)
    expected = {path: (before.get(path), after.get(path)) for path in before.keys() ^ after.keys()}
    return expected == events.changed(place, old, new)


def _adds_only_events(place: Place, deltas: list[Delta], tip: str) -> bool:
    repo, tree = place.repo, events.EventTree(place.repo, place.events_tree(tip))
    files = events.with_contents(repo, sorted(log.first_versions(deltas).items()))
    return not any(events.flaw(repo, *file) or twin_of(tree, file[0]) for file in files)


def _declares_just_its_removals(place: Place, deltas: list[Delta]) -> bool:
    if any(_speaks_of_a_restore(place, delta) for delta in deltas):
        return False
    declared = Declarations(place, deltas, look_around=False)
    removed = [path for delta in deltas for path in delta.removed]
    return declared.ever_undone() == set(map(id_in, removed)) and all(map(declared.is_undone, removed))


def _speaks_of_a_restore(place: Place, delta: Delta) -> bool:
    trailers = messages.trailers_in(place.repo.commit(delta.commit).message)
    noted = any(note.restored for note in notes.read(place.repo, delta.notes))
    return noted or bool(messages.named_by(messages.RESTORE, trailers))
