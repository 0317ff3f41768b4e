"""The tables that an export has of matches."""

from collections.abc import Sequence
from typing import Any

from ledger_events.subject import DetailedSubject
from ledger_projections.export import ORIGIN, ExportTable, Rows, origin
from ledger_projections.matches.league import league_of
from ledger_projections.matches.standings import standings
from ledger_projections.trail import Trail


def _ratings(trail: Trail) -> Rows:
    yield from map(vars, standings(league_of(trail.state)))


def _duels(trail: Trail) -> Rows:
    known = league_of(trail.state)
    for number, duel in enumerate(known.duels, 1):
        played = duel.played
        sides: dict[str, Sequence[Any]] = {
            "leader": played.leaders,
            "name": [known.names.players.name(leader) for leader in played.leaders],
            "faction": played.factions,
            "before": duel.before,
            "after": duel.after,
        }
        yield {
            **{name: getattr(played, name) for name in ("day", "source", "map", "match_id", "sheet", "row")},
            **{f"{name}_{side + 1}": pair[side] for name, pair in sides.items() for side in (0, 1)},
            "number": number,
            "score_1": played.score,
            "expected_1": duel.expected,
            **origin(trail, played.event),
        }


def _sheet_rows(trail: Trail) -> Rows:
    for fate in league_of(trail.state).funnel.fates:
        own = {name: getattr(fate, name) for name in ("row", "bucket", "reason", "match_id")}
        cells = fate.cells.model_dump(mode="json", exclude_none=True, exclude={"row"})
        yield {"sheet": fate.source, **own, "cells": cells, **origin(trail, fate.event)}


def _rulings(trail: Trail) -> Rows:
    for ruling in league_of(trail.state).rulings:
        cited = ruling.evidence
        yield {
            **{name: getattr(ruling, name) for name in ruling.__slots__},
            **{name: cited and getattr(cited, name) for name in ("jaccard", "duration_diff_sec")},
            "sheet": cited and cited.source,
            "row": cited and cited.row.row,
            **origin(trail, ruling.event),
        }


def tables(_subject: DetailedSubject) -> dict[str, ExportTable]:
    return {
        "ratings": ExportTable(
            _ratings,
            "rank:int player name rating:real peak:real games:int wins:int losses:int draws:int external:int"
            " provisional:bool",
        ),
        "duels": ExportTable(
            _duels,
            "number:int day source map leader_1 leader_2 name_1 name_2 faction_1 faction_2 score_1:real"
            " expected_1:real before_1:real before_2:real after_1:real after_2:real match_id sheet row:int"
            f" {ORIGIN}",
        ),
        "sheet_rows": ExportTable(_sheet_rows, f"sheet row:int bucket reason match_id cells:json {ORIGIN}"),
        "rulings": ExportTable(
            _rulings,
            "match_id verdict winner note overrule:bool ruled_by batch holds:bool flags:json sheet row:int"
            f" jaccard:real duration_diff_sec:real {ORIGIN}",
        ),
    }
