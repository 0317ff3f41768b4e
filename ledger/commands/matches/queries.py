"""Checks what a user asks of a league, and answers it: ratings, games, chances and backtests."""

import datetime as dt
from dataclasses import replace
from typing import Literal

from pydantic import Field

from ledger.commands.leagues import LeagueField, existing_league
from ledger.commands.matches.games import Side, side_of
from ledger.commands.matches.lookups import names_in_side, player_named
from ledger.errors import Problem, Refused, did_you_mean, invalid
from ledger_events.base import Model, Text, Whole
from ledger_events.memos import ModelName
from ledger_projections.history import History
from ledger_projections.matches import prediction, standings
from ledger_projections.matches.ladder import seasons_of
from ledger_projections.matches.league import league_of
from ledger_projections.matches.overview import Overview, overview_of
from ledger_projections.matches.played import Matchup
from ledger_projections.matches.selection import selected
from ledger_projections.matches.story import GameList, game_list
from ledger_projections.state import State


class RatingsQuery(Model):
    league: LeagueField = None
    model: ModelName | None = Field(None, description="If not the one in force.")
    as_of: dt.date | None = Field(None, description="Only the games up to this day.")
    season: Text | None = None
    inactive_days: Whole | None = Field(None, ge=0, description="Set apart those idle for longer.")


def ratings(state: State, wanted: RatingsQuery) -> standings.Ratings:
    if wanted.as_of or wanted.season:
        return _ratings(_rated_again(state, wanted), wanted)
    return _ratings(overview_of(state, existing_league(state, wanted.league), wanted.model), wanted)


def player_history(
    state: State, history: History, wanted: RatingsQuery, player: str
) -> standings.PlayerHistory:
    overview = _rated_again(state, wanted)
    return standings.player_history(
        overview, _ratings(overview, wanted), history, player_named(overview, player)
    )


def _ratings(overview: Overview, wanted: RatingsQuery) -> standings.Ratings:
    ladder = standings.ratings(overview, as_of=wanted.as_of, inactive_days=wanted.inactive_days)
    return replace(ladder, season=wanted.season)


def _rated_again(state: State, wanted: RatingsQuery) -> Overview:
    known = league_of(state, existing_league(state, wanted.league))
    if wanted.season:
        seasons = list(filter(None, dict.fromkeys(seasons_of(known.played, known.parameters.seasons))))
        if wanted.season not in seasons:
            hint = did_you_mean(wanted.season, seasons) or f"the latest are {', '.join(seasons[-5:])}"
            if not seasons:
                hint = "map a season column, give `ledger game --season`, or set seasons.starts in a memo"
            raise Refused("not_found", Problem("has no rated game", "season", wanted.season, hint))
    return selected(known, wanted.model, wanted.as_of, wanted.season)


class GamesQuery(Model):
    player: Text | None = None
    disputed: bool = Field(False, description="Only those with an open dispute.")
    limit: Whole | None = Field(None, ge=1)
    league: LeagueField = None


def games(state: State, wanted: GamesQuery) -> GameList:
    name = existing_league(state, wanted.league)
    player = wanted.player and player_named(overview_of(state, name), wanted.player)
    return game_list(league_of(state, name), player, wanted.disputed, wanted.limit)


class PredictionQuery(Model):
    side_a: Side = Field(description="A player, or a list of them.")
    side_b: Side
    home: Text | None = Field(None, description="Any player of the side that is at home.")
    on: dt.date | None = Field(None, description="If not the day of the latest game.")
    model: ModelName | None = Field(None, description="If not the one in force.")
    league: LeagueField = None


def predict(state: State, wanted: PredictionQuery) -> prediction.Prediction:
    """For a day in the past, from the games before that day."""
    name = existing_league(state, wanted.league)
    overview = overview_of(state, name, wanted.model)
    one, two = _team(overview, wanted.side_a, "side_a"), _team(overview, wanted.side_b, "side_b")
    for player in (player for player in two if player in one):
        raise invalid(Problem("is on both sides", "side_b", overview.players.name(player)))
    home = side_of(overview.players, (one, two), wanted.home, "home") if wanted.home else None
    if not (latest := overview.ladder.last_day):
        raise Refused(
            "not_found", Problem("has no rated game", "league", name, "record one with `ledger game`")
        )
    if wanted.on and wanted.on <= latest:
        eve = dt.date.fromordinal(max(1, wanted.on.toordinal() - 1))
        overview = selected(league_of(state, name), wanted.model, eve, None)
    return prediction.predict(overview, Matchup(day=wanted.on or latest, teams=(one, two), home=home))


def _team(overview: Overview, side: Side, field: str) -> tuple[str, ...]:
    if not (names := names_in_side(overview.players, side)):
        raise invalid(Problem("names no player", field))
    return tuple(dict.fromkeys(player_named(overview, name, field) for name in names))


class BacktestQuery(Model):
    since: dt.date | None = Field(None, description="Earlier games are learnt from, but not scored.")
    against: Literal[ModelName, "odds"] | None = Field(None, description="If not the best model.")
    league: LeagueField = None


def backtest(state: State, wanted: BacktestQuery) -> prediction.Backtest:
    known = league_of(state, existing_league(state, wanted.league))
    if wanted.against == prediction.ODDS and all(played.odds is None for played in known.played):
        hint = "map a sheet's column of them as odds"
        raise Refused("not_found", Problem("no game has outside odds", "against", wanted.against, hint))
    return prediction.backtest(known, wanted.since, wanted.against)
