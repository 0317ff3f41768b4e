"""Elo for leaders, from scratch."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from ledger_events.memos import LadderParameters
from ledger_projections.arithmetic import log_of_product, power_of_ten
from ledger_projections.matches.games import Game, KeyedRecording
from ledger_projections.matches.names import Names
from ledger_projections.matches.rows import SheetGame
from ledger_projections.matches.rulings import Ruling, result_of

DuelSource = Literal["recording", "sheet", "adjudication"]
_SCORES = {"team1": 1.0, "team2": 0.0, "draw": 0.5}
# Keeps a prediction short of certainty, where its log-loss would be infinite.
_MAX_EXPONENT = 15


@dataclass(frozen=True, slots=True, kw_only=True)
class PlayedGame:
    """A game that counts. Each pair is (team 1, team 2), and `score` is team 1's: 1, 0.5 or 0.

    Players are keys; the map and the factions are names. `event` gave the result: an import or a
    ruling. A row has `sheet` and `row`; any other has `match_id`.
    """

    day: date
    source: DuelSource
    leaders: tuple[str, str]
    members: tuple[tuple[str, ...], tuple[str, ...]]
    factions: tuple[str | None, str | None]
    map: str | None
    score: float
    event: str
    match_id: str | None = None
    sheet: str | None = None
    row: int | None = None
    ruled_by: str | None = None
    handicap: float
    """Team 1's mean player rating less team 2's; 0 if either has none."""
    home: int | None = None
    """Which side was at home, 0 or 1. None on neutral ground, and where nobody said."""


@dataclass(frozen=True, slots=True)
class Duel:
    """A game as it was rated. `expected` is team 1's expected score before it."""

    played: PlayedGame
    expected: float
    before: tuple[float, float]
    after: tuple[float, float]


@dataclass(slots=True)
class Record:
    """One leader's running totals. `external` counts the duels that came from sheet rows."""

    rating: float
    peak: float
    wins: int = 0
    losses: int = 0
    draws: int = 0
    external: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws


@dataclass
class Ladder:
    rules: LadderParameters
    duels: list[Duel] = field(default_factory=list)
    records: dict[str, Record] = field(default_factory=dict)

    def rate(self, played: PlayedGame) -> None:
        rules = self.rules
        for leader in played.leaders:
            if leader not in self.records:
                self.records[leader] = Record(rules.anchor, rules.anchor)
        one, two = self.records[played.leaders[0]], self.records[played.leaders[1]]
        before = one.rating, two.rating
        lead = (one.rating - two.rating + rules.handicap_weight * played.handicap) / rules.scale
        expected = 1 / (1 + power_of_ten(-max(-_MAX_EXPONENT, min(_MAX_EXPONENT, lead))))
        self._update(one, played.score, expected, played.source == "sheet")
        self._update(two, 1 - played.score, 1 - expected, played.source == "sheet")
        self.duels.append(Duel(played, expected, before, (one.rating, two.rating)))

    def _update(self, record: Record, score: float, expected: float, is_external: bool) -> None:
        rules = self.rules
        settled = min(1, record.games / rules.settle_games) if rules.settle_games else 1
        k = rules.k_start + (rules.k_settled - rules.k_start) * settled
        record.rating += k * (rules.external_k_scale if is_external else 1) * (score - expected)
        record.peak = max(record.peak, record.rating)
        record.wins += score == 1
        record.losses += score == 0
        record.draws += score == 0.5
        record.external += is_external

    def accuracy_and_log_loss(self) -> tuple[float, float] | None:
        """Of the chance that each winner was given; None until a duel has a winner."""
        decided = (duel for duel in self.duels if duel.played.score != 0.5)
        chances = [duel.expected if duel.played.score else 1 - duel.expected for duel in decided]
        if not chances:
            return None
        right = sum(0.5 if chance == 0.5 else chance > 0.5 for chance in chances)
        return right / len(chances), -log_of_product(chances) / len(chances)


def obstacle(game: Game, rules: LadderParameters) -> str | None:
    """What keeps a game off the ladder whatever its result."""
    if not all(game.leaders) or game.leaders[0] == game.leaders[1]:
        return "no_leader"
    if game.players is not None and len(game.players) < rules.min_players:
        return "too_few_players"
    if game.duration_sec is not None and game.duration_sec < rules.min_duration_sec:
        return "too_short"
    return None


def why_unrated(game: Game, ruling: Ruling | None, rules: LadderParameters) -> str | None:
    result = result_of(game, ruling)
    if result not in _SCORES:
        return result or "no_result"
    return obstacle(game, rules)


def ladder_of(
    recordings: Sequence[KeyedRecording],
    games: Sequence[Game],
    rulings: Mapping[Game, Ruling],
    entries: Iterable[SheetGame],
    names: Names,
    rules: LadderParameters,
) -> Ladder:
    """Each day's recordings by start, then its rows, which use the player ratings left by then."""
    rated = {id(game.first): game for game in games if not why_unrated(game, rulings.get(game), rules)}
    rows = sorted(entries, key=lambda entry: (entry.source, entry.row.row))
    ladder = Ladder(rules)
    latest: dict[str, float] = {}
    timeline: list[KeyedRecording | SheetGame] = [*recordings, *rows]
    for item in sorted(timeline, key=_day):
        if isinstance(item, SheetGame):
            ladder.rate(_played_row(item, latest, names))
            continue
        if game := rated.get(id(item)):
            ladder.rate(_played_game(game, rulings.get(game), names))
        latest.update(_player_ratings(item, "after", names))
    return ladder


def _day(item: KeyedRecording | SheetGame) -> date:
    return item.day if isinstance(item, SheetGame) else item.recording.started_at.date()


def _player_ratings(
    keyed: KeyedRecording, when: Literal["before", "after"], names: Names
) -> dict[str, float]:
    given = ((player, getattr(each, when)) for player, each in (keyed.recording.player_ratings or {}).items())
    return {names.players.key_of_id(player): value for player, value in given if value is not None}


def _handicap(members: Sequence[Sequence[str]], ratings: Mapping[str, float]) -> float:
    ones, twos = ([ratings[member] for member in side if member in ratings] for side in members)
    return math.fsum(ones) / len(ones) - math.fsum(twos) / len(twos) if ones and twos else 0.0


def _factions(typed: Iterable[str | None], names: Names) -> tuple[str | None, str | None]:
    one, two = (names.factions.name(names.factions.key(name)) if name else None for name in typed)
    return one, two


def _played_game(game: Game, ruling: Ruling | None, names: Names) -> PlayedGame:
    keyed = game.first
    decisive = ruling if ruling and ruling.result else None
    return PlayedGame(
        day=game.day,
        source="adjudication" if decisive else "recording",
        leaders=(str(game.leaders[0]), str(game.leaders[1])),
        members=keyed.members,
        factions=_factions((team.faction for team in keyed.recording.teams), names),
        map=names.maps.name(game.map) if game.map else None,
        score=_SCORES[str(result_of(game, ruling))],
        event=decisive.event if decisive else str(game.recorded_in),
        match_id=game.match_id,
        ruled_by=decisive.ruled_by if decisive else None,
        handicap=_handicap(keyed.members, _player_ratings(keyed, "before", names)),
    )


def _played_row(entry: SheetGame, ratings: Mapping[str, float], names: Names) -> PlayedGame:
    return PlayedGame(
        day=entry.day,
        source="sheet",
        leaders=entry.leaders,
        members=entry.members,
        factions=_factions(entry.row.factions or (None, None), names),
        map=names.maps.name(entry.map) if entry.map and entry.row.map else None,
        score=0.5 if entry.winner is None else float(entry.winner == entry.leaders[0]),
        event=entry.event,
        sheet=entry.source,
        row=entry.row.row,
        handicap=_handicap(entry.members, ratings),
    )
