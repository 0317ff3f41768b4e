"""What differs between two states, in the users' terms."""

from ledger_projections.catalog import projections_of
from ledger_projections.projection import Change
from ledger_projections.state import State


def changes(before: State, after: State) -> list[Change]:
    projections = projections_of({*before.counts(), *after.counts()})
    return [change for projection in projections for change in projection.changes(before, after)]
