"""What the pages' scripts read. These are scripts too, since a page opened from a file may not load JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ledger_events import codec
from ledger_events.base import AnyEvent
from ledger_projections.timeline import is_imported, is_late, reason_of
from ledger_projections.trail import Trail

LATE, IMPORTED, UNDONE = "recorded late", "imported", "undone"
# As in record.js: how much of its id says which file an event or a commit is in.
_EVENT_DIGITS, _COMMIT_DIGITS = 5, 1


def _file(name: str, value: Any) -> tuple[str, str]:
    # Parsing a string is several times quicker than running the same as an object literal.
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    literal = text.replace("\\", "\\\\").replace("'", "\\'")
    return f"data/{name}.js", f"ledgerData('{name}', JSON.parse('{literal}'));\n"


def listing(name: str, rows: Iterable[Mapping[str, Any]]) -> tuple[str, str]:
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
    return listing("events", rows)


def records_of(
    trail: Trail, pages_about: Callable[[AnyEvent], list[tuple[str, str, str]]]
) -> Iterator[tuple[str, str]]:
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
            "pages": pages_about(event),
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
