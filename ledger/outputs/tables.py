"""The ledger as tidy tables: a row per thing, and the same columns whether or not it has rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ledger.replies import as_json
from ledger_events import codec
from ledger_events.analyses import AnalysisCompleted
from ledger_events.base import AnyEvent
from ledger_projections import recipes
from ledger_projections.decisions import records, scoreboard
from ledger_projections.history import History
from ledger_projections.intervals import wilson
from ledger_projections.matches.league import league
from ledger_projections.matches.standings import standings
from ledger_projections.memos.parameters import rulebook
from ledger_projections.report.trail import Trail
from ledger_projections.state import State
from ledger_projections.studies.records import studies

Rows = Iterator[Mapping[str, Any]]


@dataclass(frozen=True)
class Table:
    """`columns` gives each one's kind: text, int, real, bool or json. Rows hold plain JSON values."""

    name: str
    columns: Mapping[str, str]
    rows: Sequence[Mapping[str, Any]]


def _decisions(trail: Trail) -> Rows:
    for event in records.standing(trail.state):
        decision = records.describe(trail.state, event)
        yield {
            **vars(decision),
            **(vars(event.data.variants) if event.data.variants else {"advocate": None, "critic": None}),
            "credit": scoreboard.CREDIT.get(decision.outcome or ""),
            "commit_id": trail.commit_of(event.id),
        }


def _findings(trail: Trail) -> Rows:
    for event in records.standing(trail.state):
        for finding in event.data.red_team_findings or ():
            about = {"decision_id": records.usable_id(trail.state, event), "event_id": event.id}
            yield {**about, **vars(finding), "score": finding.score}


def _scoreboard(trail: Trail) -> Rows:
    yield from map(vars, scoreboard.scoreboard(trail.state).agents)


def _reliability(trail: Trail) -> Rows:
    for agent, tenths in scoreboard.scoreboard(trail.state).reliability.items():
        for tenth in tenths:
            low, high = (round(bound, 4) for bound in wilson(tenth.happened, tenth.count))
            yield {"agent": agent, **vars(tenth), "observed_lower": low, "observed_upper": high}


def _ratings(trail: Trail) -> Rows:
    yield from map(vars, standings(trail.state.derive(league)))


def _duels(trail: Trail) -> Rows:
    known = trail.state.derive(league)
    for number, duel in enumerate(known.duels, 1):
        bout = duel.bout
        sides: dict[str, Sequence[Any]] = {
            "leader": bout.leaders,
            "name": [known.names.players.name(leader) for leader in bout.leaders],
            "faction": bout.factions,
            "before": duel.before,
            "after": duel.after,
        }
        yield {
            **{name: getattr(bout, name) for name in ("day", "source", "map", "match_id", "sheet", "row")},
            **{f"{name}_{side + 1}": pair[side] for name, pair in sides.items() for side in (0, 1)},
            "number": number,
            "score_1": bout.score,
            "expected_1": duel.expected,
            **_origin(trail, bout.event),
        }


def _sheet_rows(trail: Trail) -> Rows:
    for fate in trail.state.derive(league).funnel.fates:
        own = {name: getattr(fate, name) for name in ("row", "bucket", "reason", "match_id")}
        cells = fate.cells.model_dump(mode="json", exclude_none=True, exclude={"row"})
        yield {"sheet": fate.source, **own, "cells": cells, **_origin(trail, fate.event)}


def _rulings(trail: Trail) -> Rows:
    for ruling in trail.state.derive(league).rulings:
        cited = ruling.evidence
        yield {
            **{name: getattr(ruling, name) for name in ruling.__slots__},
            **{name: cited and getattr(cited, name) for name in ("jaccard", "duration_diff_sec")},
            "sheet": cited and cited.source,
            "row": cited and cited.row.row,
            **_origin(trail, ruling.event),
        }


def _memos(trail: Trail) -> Rows:
    for memo in trail.state.derive(rulebook).memos:
        changes = {change.name: change.after for change in memo.changes}
        yield {**vars(memo), "changes": changes, **_origin(trail, memo.event)}


def _studies(trail: Trail) -> Rows:
    for study in studies(trail.state):
        yield {
            **vars(study),
            "study_id": study.id,
            "decision": study.decision and study.decision.decision,
            "amendments": len(study.amendments),
            "open_debts": len(study.open_debts),
            **_origin(trail, study.event_id),
        }


def _study_gates(trail: Trail) -> Rows:
    for study in studies(trail.state):
        for measured in study.measurements:
            for gate in measured.gates:
                named = {"study_id": study.id, "measurement": measured.number, "gate": gate.name}
                yield {**vars(gate), **named, "is_primary": gate.primary, **_origin(trail, measured.event_id)}


def _analyses(trail: Trail) -> Rows:
    for run in trail.state.events(AnalysisCompleted):
        failed = [gate.id for gate in run.data.gates if gate.status == "failed"]
        written = {"actor": run.actor, "recorded_at": run.recorded_at}
        yield {**vars(run.data), "failed_gates": failed, **written, **_origin(trail, run.id)}


def _batches(trail: Trail) -> Rows:
    for recipe in recipes.recipes(trail.state, trail.history):
        yield {**vars(recipe), "commit_id": recipe.commit if trail.history.complete else None}


def _events(trail: Trail) -> Rows:
    return (_event(trail, event) for event in trail.events.values() if trail.stands(event.id))


def _undone_events(trail: Trail) -> Rows:
    return (_event(trail, event) for event in trail.events.values() if not trail.stands(event.id))


def _event(trail: Trail, event: AnyEvent) -> Mapping[str, Any]:
    return {
        **codec.as_json(event),
        "batch": event.batch,
        "summary": event.data.summary(),
        "undone_by": trail.undone_by(event.id),
        **_origin(trail, event.id),
    }


def _commits(trail: Trail) -> Rows:
    for step in trail.steps:
        counts = {"added": len(step.added), "removed": len(step.removed)}
        yield {**vars(trail.history.commit(step.commit)), "commit_id": step.commit, **counts}


def _source(trail: Trail) -> Rows:
    yield {"commit_id": trail.commit, "history_complete": trail.history.complete}


def _origin(trail: Trail, event_id: str) -> dict[str, str | None]:
    return {"event_id": event_id, "commit_id": trail.commit_of(event_id)}


_ORIGIN = "event_id commit_id"
_EVENT = "event_id type version:int recorded_at actor batch summary commit_id"

# Each table's rows and columns. A column is text unless it says otherwise.
TABLES: dict[str, tuple[Callable[[Trail], Rows], str]] = {
    "decisions": (
        _decisions,
        "decision_id timestamp_iso8601 decision_type emitted_by recommendation confidence:real outcome"
        " credit:real variant_that_was_right outcome_recorded_on will_verify_on due_on signals_in advocate"
        " critic dialectical_synthesis evidence lesson extra:json recorded_late:bool imported:bool actor"
        f" recorded_at calibration_event_id {_ORIGIN}",
    ),
    "findings": (_findings, "decision_id severity:int likelihood:int score:int note mitigation event_id"),
    "scoreboard": (
        _scoreboard,
        "agent total:int advocate_correct:int critic_correct:int synthesis_correct:real tilt brier:real",
    ),
    "reliability": (
        _reliability,
        "agent lower:real upper:real count:int stated:real observed:real observed_lower:real"
        " observed_upper:real",
    ),
    "ratings": (
        _ratings,
        "rank:int player name rating:real peak:real games:int wins:int losses:int draws:int external:int"
        " provisional:bool",
    ),
    "duels": (
        _duels,
        "number:int day source map leader_1 leader_2 name_1 name_2 faction_1 faction_2 score_1:real"
        " expected_1:real before_1:real before_2:real after_1:real after_2:real match_id sheet row:int"
        f" {_ORIGIN}",
    ),
    "sheet_rows": (_sheet_rows, f"sheet row:int bucket reason match_id cells:json {_ORIGIN}"),
    "rulings": (
        _rulings,
        "match_id verdict winner note overrule:bool ruled_by batch holds:bool flags:json sheet row:int"
        f" jaccard:real duration_diff_sec:real {_ORIGIN}",
    ),
    "memos": (_memos, f"memo_id title date rationale signed_off_by:json changes:json {_ORIGIN}"),
    "studies": (
        _studies,
        f"study_id question recommendation decision misses:json amendments:int open_debts:int {_ORIGIN}",
    ),
    "study_gates": (
        _study_gates,
        "study_id measurement:int gate is_primary:bool bar status value:real not_reached_by:int n:int"
        f" lower:real upper:real reported:bool {_ORIGIN}",
    ),
    "analyses": (
        _analyses,
        "analysis_id analysis query verdict degradation_level:int failed_gates:json audience language"
        f" decision_id actor recorded_at {_ORIGIN}",
    ),
    "batches": (_batches, "batch what actor time events:int standing:int status command undone_by commit_id"),
    "events": (_events, f"{_EVENT} data:json"),
    "undone_events": (_undone_events, f"{_EVENT} undone_by data:json"),
    "commits": (_commits, "commit_id time author subject body added:int removed:int"),
    "source": (_source, "commit_id history_complete:bool"),
}


def tables_of(state: State, history: History, commit: str, names: Iterable[str]) -> list[Table]:
    trail = Trail(state, history, commit)
    return [_table(trail, name) for name in names]


def _table(trail: Trail, name: str) -> Table:
    rows, spec = TABLES[name]
    columns = {column: kind or "text" for column, _, kind in (word.partition(":") for word in spec.split())}
    return Table(name, columns, as_json([{column: row[column] for column in columns} for row in rows(trail)]))
