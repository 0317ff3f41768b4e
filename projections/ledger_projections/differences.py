"""What differs between two states, in the users' terms."""

from ledger_projections.catalog import subjects_of
from ledger_projections.state import State
from ledger_projections.subject import Change


def changes(before: State, after: State) -> list[Change]:
    subjects = subjects_of({*before.counts(), *after.counts()})
    return [change for subject in subjects.values() for change in subject.changes(before, after)]
