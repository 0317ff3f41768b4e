"""Every view of a ledger, by its path under `tracker/`."""

from collections.abc import Sequence

from ledger_events.base import AnyEvent
from ledger_events.catalog import subject_of
from ledger_projections.catalog import ALSO_READS, subject_named, subjects_of
from ledger_projections.history import History
from ledger_projections.state import State
from ledger_projections.subject import Patch


def views_of(name: str, state: State, history: History) -> dict[str, str]:
    subject = subject_named(name)
    # A subject whose events are all undone has no state views, as if it had never had any.
    stands = name == "decisions" or name in map(subject_of, state.counts())
    return {**(subject.views(state) if stands else {}), **subject.audit_views(state, history)}


def render_all(state: State, history: History) -> dict[str, str]:
    from ledger_projections import recipes

    views = {recipes.VIEW: recipes.render(state, history)}
    for name in subjects_of(history.types()):
        views |= views_of(name, state, history)
    return views


def revise(state: State, history: History, added: Sequence[AnyEvent]) -> dict[str, str | Patch]:
    """The views that these newest events change. Adding an event never removes a view."""
    views: dict[str, str | Patch] = {}
    if any(event.batch for event in added):
        from ledger_projections import recipes

        views[recipes.VIEW] = recipes.revise(state, history, added)
    touched = {subject_of(event.type) for event in added}
    present = set(map(subject_of, history.types()))
    for name, also_reads in ALSO_READS.items():
        if name in present and touched & {name, *also_reads}:
            own = [event for event in added if subject_of(event.type) == name]
            revised = subject_named(name).revise(state, own) if own else None
            views |= views_of(name, state, history) if revised is None else revised
    return views
