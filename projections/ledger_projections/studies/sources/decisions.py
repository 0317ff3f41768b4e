"""A row for each decision that has an outcome."""

from collections import defaultdict
from datetime import UTC, timedelta

from ledger_events.base import Event
from ledger_events.decisions import DecisionCalibrated, DecisionRecorded
from ledger_projections.decisions.records import calibration_of, qualified, recorded_late, standing
from ledger_projections.decisions.tallies import CREDIT
from ledger_projections.state import State
from ledger_projections.studies.sources.proof import BACKDATED, HINDSIGHT, Proof
from ledger_projections.studies.sources.table import Cell, Record, Source, Table, named_by_users

_EXTRA = "extra."
_LATE = "recorded late"
_TIME_ZONES = timedelta(days=1)


def _read(state: State, proof: Proof | None) -> Table:
    table, outcomes_ever = Table(), defaultdict(list)
    for outcome in proof.history.events(DecisionCalibrated) if proof else ():
        outcomes_ever[outcome.data.decision].append(outcome)
    for decision in standing(state):
        calibration = calibration_of(state, decision.id)
        if proof and (why := _why_not(proof, decision, outcomes_ever[decision.id])):
            table.left_out[why] += 1
        elif calibration is None or calibration.data.outcome not in CREDIT:
            table.left_out["void" if calibration else "still open"] += 1
        else:
            table.records.append(_record(decision, calibration))
    if proof:
        table.note_undone(state, proof, DecisionRecorded, DecisionCalibrated)
    table.records.sort(key=lambda record: record.events[::-1])
    return table


def _why_not(
    proof: Proof, decision: Event[DecisionRecorded], outcomes: list[Event[DecisionCalibrated]]
) -> str | None:
    if why := proof.why_not(decision, imported=decision.data.imported_from is not None):
        return why
    if decision.data.timestamp_iso8601 < proof.registered_at:
        return BACKDATED
    if not all(proof.in_order(decision.id, outcome.id) for outcome in outcomes):
        return HINDSIGHT
    earliest = decision.recorded_at.astimezone(UTC).date() - _TIME_ZONES
    if recorded_late(decision) or any(outcome.data.outcome_recorded_on < earliest for outcome in outcomes):
        return _LATE
    return None


def _record(decision: Event[DecisionRecorded], calibration: Event[DecisionCalibrated]) -> Record:
    made, right = decision.data, calibration.data.variant_that_was_right
    cells: dict[str, Cell] = {
        "decision": qualified(decision),
        "agent": made.emitted_by,
        "type": made.decision_type,
        "day": made.timestamp_iso8601.astimezone(UTC).date().isoformat(),
        "confidence": made.confidence,
        "outcome": CREDIT[calibration.data.outcome],
        "advocate_right": right in ("advocate", "both"),
        "critic_right": right in ("critic", "both"),
    }
    extra = named_by_users(_EXTRA, made.extra or {})
    return Record(made.decision_id, (decision.id, calibration.id), {**cells, **extra})


SOURCE = Source(
    _read,
    numbers=("confidence", "outcome", "advocate_right", "critic_right"),
    labels=("decision", "agent", "type", "day"),
    prefix=_EXTRA,
    agent="agent",
)
