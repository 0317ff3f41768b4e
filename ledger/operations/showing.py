"""`ledger show`: finds what a name means, and tells its story."""

from ledger.cache.snapshot import Snapshot
from ledger.commands import naming
from ledger.errors import Problem, Refused
from ledger.store.place import CHECKED_OUT, checked_out
from ledger_projections import stories
from ledger_projections.catalog import projections_of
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
    others = [each for projection in projections_of(state.counts()) for each in projection.names(state)]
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


def _is_a_branch_of_the_code(snapshot: Snapshot, name: str) -> bool:
    """The name of the ledger's own branch means its newest commit, and an id comes before either."""
    place, history = snapshot.place, snapshot.history
    if name == place.pinned_branch or any(meaning.id == name for meaning in meanings(history, name)):
        return False
    return bool(
        history.written_on(name) or (place.placement.branch and place.repo.target(f"refs/heads/{name}"))
    )


def branch_meant(snapshot: Snapshot, name: str) -> str:
    """HEAD means the branch that is checked out."""
    place = snapshot.place
    if place.placement.format < 2:
        reason = "this ledger is of format 1, whose events do not record the code's branch"
        hint = "from now on they do if you commit format: 2 in ledger.yaml; `git log BRANCH` shows the rest"
        raise Refused("not_recorded", Problem(reason, "branch", name, hint))
    return checked_out(place.repo) if name == CHECKED_OUT else name


def show(snapshot: Snapshot, name: str) -> Shown:
    timeline = timeline_of(snapshot)
    if _is_a_branch_of_the_code(snapshot, name):
        return stories.of_branch(timeline, name)
    meaning = meaning_of(snapshot, name, "id")
    if meaning.kind == "batch":
        return stories.of_batch(timeline, meaning.id)
    if meaning.kind == "commit":
        return stories.of_commit(timeline, snapshot.history.commit(meaning.id))
    if meaning.kind == "event" and "~" not in name:
        return stories.of_event(timeline, meaning.id)
    ref = meaning.id if meaning.kind == "ref" else name
    state = snapshot.state
    if (
        len(rivals := [line for each in projections_of(state.counts()) for line in each.rivals(state, ref)])
        > 1
    ):
        raise naming.ambiguous(name, rivals, "id")
    return stories.of_ref(timeline, ref, snapshot.state_at)
