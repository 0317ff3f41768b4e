"""The ladder under another model, as of a day, or for one season."""

from dataclasses import replace
from datetime import date

from ledger_events.memos import ModelName
from ledger_projections.matches.ladder import ladder_of, season_ladder
from ledger_projections.matches.league import League, Skipped
from ledger_projections.matches.overview import Overview, with_model


def selected(league: League, model: ModelName | None, as_of: date | None, season: str | None) -> Overview:
    """Rulings and names apply whenever they were made. Only the whole league says what it skipped."""
    parameters = with_model(league.parameters, model)
    if as_of is None and season is None:
        is_in_force = parameters is league.parameters
        return Overview.of(league, None if is_in_force else ladder_of(league.played, parameters))
    games = [played for played in league.played if as_of is None or played.day <= as_of]
    ladder = ladder_of(games, parameters) if season is None else season_ladder(games, parameters, season)
    return replace(Overview.of(league, ladder), skipped=Skipped({}, {}, 0))
