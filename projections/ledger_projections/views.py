"""Every view of a ledger, by its path under `tracker/`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ledger_events.base import AnyEvent
from ledger_events.catalog import subject_of, subjects_of
from ledger_events.subject import DetailedSubject, loaded
from ledger_events.subjects import BUILT_IN
from ledger_projections.catalog import may_supersede, projection_named
from ledger_projections.history import History
from ledger_projections.projection import Patch
from ledger_projections.state import State

RECIPES = "undo-recipes.md"
Renderers = dict[str, Callable[[], str]]


def possible_names(own_subjects: Iterable[str] = ()) -> list[str]:
    """Everything that a view can be called. A name that ends in a slash is a folder of views."""
    built_in = [name for subject in BUILT_IN.values() for name in subject.views]
    return [*built_in, RECIPES, *(f"{name}/" for name in own_subjects)]


def _renderers_of(subject: DetailedSubject, state: State, history: History) -> Renderers:
    # A subject whose events are all undone has no files, as if it had never had any. A folder may keep some.
    stands = subject.is_in_every_ledger or subject.name in map(subject_of, state.counts())
    found: Renderers = {}
    for name, source in subject.views.items():
        if name.endswith("/"):
            found |= {path: partial(str, text) for path, text in loaded(source)(state, history).items()}
        elif stands:
            found[name] = partial(projection_named(subject.name).render, name, state)
    return found


def renderers(state: State, history: History) -> Renderers:
    """For whoever needs the names of the views, and the text of only some."""
    from ledger_projections import recipes

    found: Renderers = {RECIPES: partial(recipes.render, state, history)}
    for subject in subjects_of(history.types()):
        found |= _renderers_of(subject, state, history)
    return found


def views_of(subject: DetailedSubject, state: State, history: History) -> dict[str, str]:
    return {name: render() for name, render in _renderers_of(subject, state, history).items()}


def render_all(state: State, history: History) -> dict[str, str]:
    return {name: render() for name, render in renderers(state, history).items()}


def revise(state: State, history: History, added: Sequence[AnyEvent]) -> dict[str, str | Patch]:
    """The views that these newest events change. Adding an event never removes a view."""
    views: dict[str, str | Patch] = {}
    if any(event.batch or may_supersede(event.type) for event in added):
        from ledger_projections import recipes

        views[RECIPES] = recipes.revise(state, history, added)
    touched = {name for event in added for name in (event.type, subject_of(event.type))}
    for subject in subjects_of(history.types()):
        if touched & {subject.name, *subject.also_reads}:
            own = [event for event in added if subject_of(event.type) == subject.name]
            is_alone = own and not touched & {*subject.also_reads}
            revised = projection_named(subject.name).revise(state, own) if is_alone else None
            views |= views_of(subject, state, history) if revised is None else revised
    return views
