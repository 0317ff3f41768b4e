"""What a forecaster should know of its own record, as a part of its brief."""

from dataclasses import dataclass
from datetime import date

from ledger_projections.questions import lookups, records
from ledger_projections.questions.records import Question
from ledger_projections.scoring.correction import correction_from, in_short
from ledger_projections.state import State

_LISTED = 3


@dataclass(frozen=True)
class ForecasterBrief:
    """`resolved` counts yes/no questions. `corrected` gives what each round probability has been worth,
    and `correction` one figure in words. `due` are the longest overdue of `total_due`.
    """

    resolved: int
    corrected: dict[str, float]
    correction: str | None
    due: list[Question]
    total_due: int


def forecaster_brief(state: State, forecaster: str, on: date) -> ForecasterBrief | None:
    """None for an agent that has made no forecast."""
    if not lookups.has_forecast(state, forecaster):
        return None
    record, due = lookups.record_of(state, forecaster), records.due(state, on, [forecaster])
    correction = correction_from(record)
    return ForecasterBrief(
        correction.resolved, correction.by_tenths(), in_short(record, "your"), due[:_LISTED], len(due)
    )
