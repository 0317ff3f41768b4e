"""The imports and rulings that stand, but whose place another has taken."""

from collections.abc import Iterator

from ledger_events.matches import MatchAdjudicated, RecordingsImported
from ledger_projections.matches.index import all_leagues, events_in
from ledger_projections.matches.rulings import identity_of
from ledger_projections.matches.sheets import current_imports, imports_by_source
from ledger_projections.state import State

_Pairs = Iterator[tuple[str, str]]


def superseded(state: State) -> dict[str, str]:
    kinds = _sheets, _recordings, _rulings
    return {old: new for league in all_leagues(state) for kind in kinds for old, new in kind(state, league)}


def _sheets(state: State, league: str | None) -> _Pairs:
    for imports in imports_by_source(state, league).values():
        current = current_imports(imports)
        ids, of_request = {each.id for each in current}, {each.request: each.id for each in current}
        for old in imports:
            if old.id not in ids:
                yield old.id, of_request.get(old.request, current[0].id)


def _recordings(state: State, league: str | None) -> _Pairs:
    imports = events_in(state, league, RecordingsImported)
    latest = {recording.key: event.id for event in imports for recording in event.data.recordings}
    for event in imports:
        holders = {latest[recording.key] for recording in event.data.recordings}
        if holders and event.id not in holders:
            yield event.id, max(holders)


def _rulings(state: State, league: str | None) -> _Pairs:
    firsts: dict[object, str] = {}
    latest: dict[str, str] = {}
    for event in events_in(state, league, MatchAdjudicated):
        if (first := firsts.setdefault(identity_of(event), event.id)) != event.id:
            yield event.id, first
            continue
        earlier = {*event.data.replaces, latest.get(event.data.match_id, "")}
        yield from ((old, event.id) for old in sorted(earlier) if old and state.event(old))
        latest[event.data.match_id] = event.id
