"""What the pages' scripts read. These are scripts too, since a page opened from a file may not load JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ledger_events import codec
from ledger_events.base import AnyEvent
from ledger_events.decisions import DecisionRecorded
from ledger_projections.decisions.records import Decision
from ledger_projections.decisions.scoreboard import CREDIT, tenth_of
from ledger_projections.matches.league import League
from ledger_projections.report.links import page_of
from ledger_projections.report.trail import Trail
from ledger_projections.timeline import is_imported, is_late, reason_of

LATE, IMPORTED, MISS, UNDONE = "recorded late", "imported", "confident miss", "undone"
# As in record.js: how much of its id says which file an event or a commit is in.
_EVENT_DIGITS, _COMMIT_DIGITS = 5, 1


def _file(name: str, value: Any) -> tuple[str, str]:
    # Parsing a string is several times quicker than running the same as an object literal.
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    literal = text.replace("\\", "\\\\").replace("'", "\\'")
    return f"data/{name}.js", f"ledgerData('{name}', JSON.parse('{literal}'));\n"


def _listing(name: str, rows: Iterable[Mapping[str, Any]]) -> tuple[str, str]:
    """Stored by column, with each distinct value once: most columns have few."""
    columns: dict[str, tuple[dict[Any, int], list[int]]] = {}
    for row in rows:
        for field, value in row.items():
            distinct, picks = columns.get(field) or columns.setdefault(field, ({}, []))
            picks.append(distinct.setdefault(value, len(distinct)))
    return _file(name, {field: [list(distinct), picks] for field, (distinct, picks) in columns.items()})


def marks_of(event: AnyEvent, trail: Trail) -> tuple[str, ...]:
    marks = {IMPORTED: is_imported(event), LATE: is_late(event), UNDONE: not trail.stands(event.id)}
    return tuple(mark for mark, applies in marks.items() if applies)


def decision_listing(decisions: Sequence[Decision], missed: set[str]) -> tuple[str, str]:
    return _listing("decisions", (_decision_row(each, each.event_id in missed) for each in decisions[::-1]))


def _decision_row(decision: Decision, missed: bool) -> dict[str, Any]:
    variants, findings, right = decision.variants, decision.red_team_findings, decision.variant_that_was_right
    marks = {MISS: missed, LATE: decision.recorded_late, IMPORTED: decision.imported}
    outcome = decision.outcome or "open"
    return {
        "event": decision.event_id,
        "label": decision.decision_id,
        "day": decision.timestamp_iso8601[:10],
        "agent": decision.emitted_by,
        "type": decision.decision_type,
        "text": decision.recommendation,
        "confidence": decision.confidence,
        "tenth": tenth_of(decision.confidence),
        "state": (outcome, "verified") if outcome in CREDIT else (outcome,),
        "right": ("advocate", "critic", "both") if right == "both" else right,
        "mark": tuple(mark for mark, applies in marks.items() if applies),
        "lesson": decision.lesson,
        # The rest is there to be searched.
        "evidence": decision.evidence,
        "signals": decision.signals_in,
        "synthesis": decision.dialectical_synthesis,
        "variants": () if isinstance(variants, str) else tuple(variants.values()),
        "risks": ()
        if isinstance(findings, str)
        else tuple(f"{f['note']} {f['mitigation']}" for f in findings),
        "extra": tuple(map(str, decision.extra.values())),
    }


def event_listing(trail: Trail) -> tuple[str, str]:
    rows = (
        {
            "event": event.id,
            "day": codec.utc_text(event.recorded_at)[:10],
            "actor": event.actor,
            "type": event.type,
            "text": event.data.summary(),
            "batch": event.batch,
            "mark": marks_of(event, trail),
            "commit": trail.commit_of(event.id),
            "undo": trail.undone_by(event.id),
            "moved": tuple(commit for commit, _ in trail.moves.get(event.id, ())),
        }
        for event in reversed(trail.events.values())
    )
    return _listing("events", rows)


def league_listings(league: League) -> Iterator[tuple[str, str]]:
    name = league.names.players.name
    duels = (
        {
            "event": duel.bout.event,
            "day": duel.bout.day.isoformat(),
            "leader": duel.bout.leaders,
            "names": tuple(map(name, duel.bout.leaders)),
            "pages": tuple(page_of("leader", leader) for leader in duel.bout.leaders),
            "score": duel.bout.score,
            "expected": round(duel.expected, 4),
            "before": tuple(round(rating, 2) for rating in duel.before),
            "after": tuple(round(rating, 2) for rating in duel.after),
            "map": duel.bout.map,
            "source": duel.bout.source,
            "text": duel.bout.match_id or f"{duel.bout.sheet}, row {duel.bout.row}",
            "item": duel.bout.match_id or duel.bout.row,
        }
        for duel in reversed(league.duels)
    )
    yield _listing("duels", duels)
    rows = (
        {
            "event": fate.event,
            "sheet": fate.source,
            "row": fate.row,
            "date": fate.cells.date,
            "text": fate.cells.commanders or " vs ".join(fate.cells.sides or ()),
            "map": fate.cells.map,
            "bucket": fate.bucket,
            "reason": fate.reason,
            "players": tuple(player for roster in fate.cells.rosters or () for player in roster),
        }
        for fate in league.funnel.fates
    )
    yield _listing("rows", rows)


def records_of(trail: Trail, pages: set[str]) -> Iterator[tuple[str, str]]:
    """Each event and commit in full, in files small enough to load for one of them."""
    cited_by: dict[str, list[str]] = {}
    for event in trail.events.values():
        for earlier in event.data.depends_on():
            cited_by.setdefault(earlier, []).append(event.id)
    files: dict[str, dict[str, Any]] = {}
    for event in trail.events.values():
        record = {
            "stored": codec.as_json(event),
            "summary": event.data.summary(),
            "marks": marks_of(event, trail),
            "moves": trail.moves.get(event.id),
            "restsOn": [earlier for earlier in event.data.depends_on() if earlier in trail.events],
            "citedBy": cited_by.get(event.id),
            "pages": [(*about, page) for about in _subjects(event) if (page := page_of(*about)) in pages],
        }
        chunk = files.setdefault(f"event-{event.id[:_EVENT_DIGITS]}", {})
        chunk[event.id] = {name: value for name, value in record.items() if value}
    for step in trail.steps:
        commit = trail.history.commit(step.commit)
        files.setdefault(f"commit-{commit.id[:_COMMIT_DIGITS]}", {})[commit.id] = {
            "subject": commit.subject,
            "body": commit.body,
            "reason": reason_of(commit),
            "author": commit.author,
            "time": codec.utc_text(commit.time),
            "added": len(step.added),
            "removed": len(step.removed),
        }
    return (_file(name, content) for name, content in files.items())


def _subjects(event: AnyEvent) -> Iterator[tuple[str, str]]:
    """The kinds and names of the things that the event belongs to, which may have pages."""
    if type(event.data) is DecisionRecorded:
        yield "agent", event.data.emitted_by
    if (kind := event.type.partition(".")[0]) in ("study", "analysis"):
        yield from ((kind, ref) for ref in event.data.refs())
    if event.batch:
        yield "batch", event.batch
