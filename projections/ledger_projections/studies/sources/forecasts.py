"""A row for each forecaster on each resolved question: the last forecast that counts."""

from collections import defaultdict
from dataclasses import replace

from ledger_events.questions import YES, ForecastMade, QuestionResolved
from ledger_projections.questions.course import Statement
from ledger_projections.questions.scored import Position, positions
from ledger_projections.state import State
from ledger_projections.studies.sources.proof import HINDSIGHT, Proof
from ledger_projections.studies.sources.table import Cell, Record, Source, Table, named_by_users

_TAG = "tag."
_DIGITS = 10  # Later digits of a logarithm differ between machines.


def _read(state: State, proof: Proof | None) -> Table:
    table, answers_ever = Table(), defaultdict(list)
    for answer in proof.history.events(QuestionResolved) if proof else ():
        answers_ever[answer.data.question_id].append(answer.id)
    for position in state.derive(positions):
        answers = answers_ever[position.question_id]
        reasons = [proof and _why_not(proof, each, answers) for each in position.statements]
        # A late update or withdrawal must not knock out the forecast that was made in time.
        proved = [each for each, why in zip(position.statements, reasons, strict=True) if not why]
        if not proved:
            table.left_out[str(reasons[-1])] += 1
        elif (counted := replace(position, statements=proved)).chances:
            table.records.append(_record(counted))
        else:
            table.left_out["ranges of numbers" if counted.last.figures else "withdrawn"] += 1
    if proof:
        table.note_undone(state, proof, ForecastMade, QuestionResolved)
    table.records.sort(key=lambda record: record.events[::-1])
    return table


def _why_not(proof: Proof, statement: Statement, answers: list[str]) -> str | None:
    if why := proof.why_not(proof.history.event(statement.event_id), imported=statement.imported):
        return why
    return None if all(proof.in_order(statement.event_id, answer) for answer in answers) else HINDSIGHT


def _record(position: Position) -> Record:
    is_yes_or_no = position.course.form.kind == "yes/no"
    cells: dict[str, Cell] = {
        "question": position.question_id,
        "forecaster": position.forecaster,
        "resolved_on": position.resolved_on.isoformat(),
        "probability": position.chances[0] if is_yes_or_no else None,
        "outcome": position.resolution.outcome == YES if is_yes_or_no else None,
        "brier": round(position.brier, _DIGITS),
        "log_score": round(position.log_score, _DIGITS),
    }
    events = position.last.event_id, position.resolution.event_id
    return Record(position.question_id, events, {**cells, **named_by_users(_TAG, position.last.tags)})


SOURCE = Source(
    _read,
    numbers=("probability", "outcome", "brier", "log_score"),
    labels=("question", "forecaster", "resolved_on"),
    prefix=_TAG,
    unit="question",
    agent="forecaster",
    scores={"brier": "brier", "log_score": "log_loss"},
)
