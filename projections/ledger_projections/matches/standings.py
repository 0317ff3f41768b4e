"""The ladder as people read it, one leader's duels, and how two ladders differ."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Literal

from ledger_projections.history import History
from ledger_projections.matches.ladder import Duel, DuelSource, why_unrated
from ledger_projections.matches.league import League

_OUTCOMES: dict[float, Literal["win", "loss", "draw"]] = {1.0: "win", 0.0: "loss", 0.5: "draw"}


@dataclass(frozen=True)
class Standing:
    """A leader's place. `external` counts the duels that came from sheet rows."""

    rank: int
    player: str
    name: str
    rating: float
    peak: float
    games: int
    wins: int
    losses: int
    draws: int
    external: int
    provisional: bool


@dataclass(frozen=True)
class Skipped:
    """What was not rated, counted by reason. `twins` are further recordings of a game."""

    games: dict[str, int]
    rows: dict[str, int]
    twins: int


@dataclass(frozen=True)
class Ratings:
    """`accuracy` and `log_loss` are of the predictions before each game; None without a winner."""

    duels: int
    accuracy: float | None
    log_loss: float | None
    ratings: tuple[Standing, ...]
    sources: dict[str, int]
    skipped: Skipped


@dataclass(frozen=True)
class Move:
    """How a leader's rating and rank differ between two ladders. None is "not on it"."""

    player: str
    name: str
    before: float | None
    after: float | None
    rank_before: int | None
    rank_after: int | None


@dataclass(frozen=True)
class PlayerDuel:
    """A duel from one leader's side. `odds` is their expected score, and `rating` is after it."""

    day: date
    source: DuelSource
    match_id: str | None
    sheet: str | None
    row: int | None
    map: str | None
    opponent: str
    opponent_name: str
    result: Literal["win", "loss", "draw"]
    odds: float
    change: float
    rating: float
    ruled_by: str | None
    event: str
    commit: str | None


@dataclass(frozen=True)
class PlayerHistory:
    """`standing` is None for a player who has led no rated game."""

    player: str
    name: str
    standing: Standing | None
    duels: tuple[PlayerDuel, ...]


def standings(league: League) -> tuple[Standing, ...]:
    ranked = sorted(league.ladder.records.items(), key=lambda pair: (-round(pair[1].rating, 6), pair[0]))
    return tuple(
        Standing(
            rank=rank,
            player=player,
            name=league.names.players.name(player),
            rating=round(record.rating, 2),
            peak=round(record.peak, 2),
            games=record.games,
            wins=record.wins,
            losses=record.losses,
            draws=record.draws,
            external=record.external,
            provisional=record.games < league.parameters.ladder.settle_games,
        )
        for rank, (player, record) in enumerate(ranked, 1)
    )


def ratings(league: League) -> Ratings:
    quality = league.ladder.accuracy_and_log_loss()
    rules = league.parameters.ladder
    reasons = Counter(why_unrated(game, league.ruling_on.get(game), rules) for game in league.games)
    sources = Counter(duel.played.source for duel in league.duels)
    rows = league.funnel.counts()
    return Ratings(
        duels=len(league.duels),
        accuracy=round(quality[0], 4) if quality else None,
        log_loss=round(quality[1], 4) if quality else None,
        ratings=standings(league),
        sources={source: sources[source] for source in ("recording", "adjudication", "sheet")},
        skipped=Skipped(
            games={reason: reasons[reason] for reason in sorted(filter(None, reasons))},
            rows={bucket: count for bucket, count in rows.items() if count and bucket != "rated"},
            twins=sum(len(game.recordings) - 1 for game in league.games),
        ),
    )


def moves(before: League, after: League) -> tuple[Move, ...]:
    """The leaders whose rating or rank differs, in the later ladder's order."""
    old, new = ({row.player: row for row in standings(league)} for league in (before, after))
    found = []
    for player, shown in (new | {key: row for key, row in old.items() if key not in new}).items():
        was, now = old.get(player), new.get(player)
        rated = was.rating if was else None, now.rating if now else None
        ranked = was.rank if was else None, now.rank if now else None
        if rated[0] != rated[1] or ranked[0] != ranked[1]:
            found.append(Move(player, shown.name, *rated, *ranked))
    return tuple(found)


def player_history(league: League, history: History, player: str) -> PlayerHistory:
    standing = next((row for row in standings(league) if row.player == player), None)
    duels = (
        _from_side(league, history, duel, player) for duel in league.duels if player in duel.played.leaders
    )
    return PlayerHistory(player, league.names.players.name(player), standing, tuple(duels))


def _from_side(league: League, history: History, duel: Duel, player: str) -> PlayerDuel:
    played = duel.played
    side = played.leaders.index(player)
    opponent = played.leaders[1 - side]
    return PlayerDuel(
        day=played.day,
        source=played.source,
        match_id=played.match_id,
        sheet=played.sheet,
        row=played.row,
        map=played.map,
        opponent=opponent,
        opponent_name=league.names.players.name(opponent),
        result=_OUTCOMES[1 - played.score if side else played.score],
        odds=round(1 - duel.expected if side else duel.expected, 4),
        change=round(duel.after[side] - duel.before[side], 2),
        rating=round(duel.after[side], 2),
        ruled_by=played.ruled_by,
        event=played.event,
        commit=history.added_by(played.event) if played.event in history else None,
    )
