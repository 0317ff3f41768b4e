"""Each subject's projection. One is imported only when an event calls for it."""

from collections.abc import Iterable
from functools import cache

from ledger_events.catalog import subject_named, subject_of, subjects_of
from ledger_events.subject import loaded
from ledger_projections.projection import Projection


@cache
def projection_named(name: str) -> Projection:
    subject = subject_named(name)
    projection: Projection = loaded(subject.projection)(subject)
    return projection


@cache
def projection_for(event_type: str) -> Projection:
    return projection_named(str(subject_of(event_type)))


def may_supersede(event_type: str) -> bool:
    return event_type in projection_for(event_type).SUPERSEDING


def projections_of(event_types: Iterable[str]) -> list[Projection]:
    return [projection_named(subject.name) for subject in subjects_of(event_types)]
