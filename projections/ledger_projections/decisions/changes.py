"""What differs between two states in decisions, outcomes, scoreboard rows and tilts."""

from collections.abc import Iterator

from ledger_events.decisions import DecisionRecorded
from ledger_projections.decisions import records
from ledger_projections.decisions.fold import CALIBRATED, POSTPONED, REPEATS
from ledger_projections.decisions.scoreboard import ScoreboardRow, row_of, scoreboard
from ledger_projections.projection import Change
from ledger_projections.state import State


def changes(before: State, after: State) -> list[Change]:
    return [*_decisions(before, after), *_rows(before, after)]


def _decisions(before: State, after: State) -> Iterator[Change]:
    old_marks, new_marks = _marks(before), _marks(after)
    for event_id in sorted(old_marks.keys() | new_marks.keys()):
        if old_marks.get(event_id) == new_marks.get(event_id):
            continue
        old, new = (
            records.describe(state, state.get(event_id, DecisionRecorded)) if event_id in marks else None
            for state, marks in ((before, old_marks), (after, new_marks))
        )
        if old and new:
            yield from _outcome(old, new)
        elif only := old or new:
            name, said = only.decision_id, only.recommendation
            text = f"decision {name} {'added' if new else 'removed'}: {said}"
            yield Change("decision", name, said if old else None, said if new else None, text)


def _marks(state: State) -> dict[str, tuple[str | None, str | None]]:
    """For each decision that counts, its calibration and the day that it was postponed to."""
    calibrated, postponed, repeats = (dict(state.tables[t].items()) for t in (CALIBRATED, POSTPONED, REPEATS))
    ids = [event_id for event_id, _ in state.tables[DecisionRecorded.TYPE].items() if event_id not in repeats]
    return {event_id: (calibrated.get(event_id), postponed.get(event_id)) for event_id in ids}


def _outcome(old: records.Decision, new: records.Decision) -> Iterator[Change]:
    name = new.decision_id
    was, now = (d.outcome and f"{d.outcome} ({d.variant_that_was_right})" for d in (old, new))
    if was != now:
        yield Change("outcome", name, was, now, f"outcome of {name}: {was or 'open'} -> {now or 'open'}")
    was, now = (str(d.due_on or d.will_verify_on) for d in (old, new))
    if was != now:
        yield Change("due", name, was, now, f"{name} is due: {was} -> {now}")


def _rows(before: State, after: State) -> Iterator[Change]:
    for agent in sorted({row.agent for state in (before, after) for row in scoreboard(state).agents}):
        old, new = row_of(before, agent), row_of(after, agent)
        if moved := _moved(old, new):
            yield Change("scoreboard", agent, old, new, f"scoreboard of {agent}: {moved}")
        if old.tilt != new.tilt:
            yield Change("tilt", agent, old.tilt, new.tilt, f"tilt of {agent}: {old.tilt} -> {new.tilt}")


def _moved(old: ScoreboardRow, new: ScoreboardRow) -> str:
    pairs = {name: (was, getattr(new, name)) for name, was in vars(old).items() if name != "tilt"}
    return ", ".join(
        f"{name.replace('_', ' ')} {'none' if was is None else was} -> {'none' if now is None else now}"
        for name, (was, now) in pairs.items()
        if was != now
    )
