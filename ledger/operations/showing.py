"""`ledger show`: finds what a name means, and tells its story."""

from ledger.cache.snapshot import Snapshot
from ledger.commands import naming
from ledger_projections import stories
from ledger_projections.catalog import subjects_of
from ledger_projections.decisions import records
from ledger_projections.lookup import MIN_PREFIX_CHARS, Meaning, meanings
from ledger_projections.stories import Shown
from ledger_projections.timeline import Timeline


def timeline_of(snapshot: Snapshot) -> Timeline:
    return Timeline(snapshot.state, snapshot.history, snapshot.rules.calendar.day_of)


def meaning_of(snapshot: Snapshot, name: str, field: str) -> Meaning:
    """Unlike an undo's target, it may be something that no event is about, such as a game with no ruling."""
    history, state = snapshot.history, snapshot.state
    if exact := [meaning for meaning in meanings(history, name) if meaning.id == name]:
        return exact[0]
    others = [each for subject in subjects_of(state.counts()).values() for each in subject.names(state)]
    if name in others:
        return Meaning("ref", name)
    commit = snapshot.place.repo.resolve(name)
    begun = [
        Meaning("ref", each) for each in others if len(name) >= MIN_PREFIX_CHARS and each.startswith(name)
    ]
    if not begun:
        return naming.resolve(history, name, commit, field)
    found = list(dict.fromkeys([*meanings(history, name, commit), *begun]))
    if len(found) > 1:
        raise naming.ambiguous(name, [f"{meaning.kind} {meaning.id}" for meaning in found], field)
    return found[0]


def show(snapshot: Snapshot, name: str) -> Shown:
    timeline, meaning = timeline_of(snapshot), meaning_of(snapshot, name, "id")
    if meaning.kind == "batch":
        return stories.of_batch(timeline, meaning.id)
    if meaning.kind == "commit":
        return stories.of_commit(timeline, snapshot.history.commit(meaning.id))
    if meaning.kind == "event" and "~" not in name:
        return stories.of_event(timeline, meaning.id)
    ref = meaning.id if meaning.kind == "ref" else name
    if len(rivals := records.candidates(snapshot.state, ref)) > 1:
        raise naming.ambiguous(
            name, [f"{records.qualified(e)} ({e.data.recommendation})" for e in rivals], "id"
        )
    return stories.of_ref(timeline, ref, lambda commit: Snapshot(snapshot.place, commit).state)
