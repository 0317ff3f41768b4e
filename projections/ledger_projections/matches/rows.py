"""The checks that a sheet's row passes or fails by itself."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple, get_args

from ledger_events.base import Event
from ledger_events.matches import SheetImported, SheetRow
from ledger_events.memos import EligibilityParameters
from ledger_projections.matches.names import Directory, Names, normalised
from ledger_projections.state import State

Bucket = Literal[
    "no_rosters",
    "bad_commanders",
    "uneven",
    "wrong_size",
    "straggler",
    "winner_not_commander",
    "no_duration",
    "too_short",
    "bad_date",
    "duplicate_row",
    "overlap",
    "excluded_name",
    "suspected_duplicate",
    "rated",
]
BUCKETS: tuple[Bucket, ...] = get_args(Bucket)
_VERSUS = re.compile(r"(?<=\s)vs\.?(?=\s)", re.IGNORECASE)
_DRAWS = ("draw", "tie")


class Rejection(NamedTuple):
    bucket: Bucket
    reason: str


@dataclass(frozen=True, slots=True, eq=False)
class SheetGame:
    """A row that describes a game, with its names as keys. A draw has no `winner`."""

    source: str
    event: str
    row: SheetRow
    day: date
    map: str | None
    leaders: tuple[str, str]
    members: tuple[tuple[str, ...], tuple[str, ...]]
    players: frozenset[str]
    winner: str | None

    @property
    def content(self) -> tuple[object, ...]:
        """Which game the row is about, wherever it stands in a sheet and whoever it says won."""
        return self.day, self.map, frozenset(self.leaders), self.players, self.row.duration_sec

    @property
    def place(self) -> str:
        return f'row {self.row.row} of "{self.source}"'


def current_sheets(state: State) -> list[Event[SheetImported]]:
    """The newest sheet of each source, in the order in which the sources first came."""
    return list({event.data.source: event for event in state.events(SheetImported)}.values())


def screen(
    row: SheetRow, source: str, event: str, names: Names, limits: EligibilityParameters
) -> SheetGame | Rejection:
    """The first check that the row fails, or else what it says."""
    players = names.players
    if row.rosters and not all(row.rosters):
        return Rejection("no_rosters", "a team's list is empty")
    leaders = _leaders(row, players)
    if leaders is None:
        typed = row.commanders if row.sides is None else " vs ".join(row.sides)
        return Rejection("bad_commanders", f'"{typed}" is not two different leaders, as in "A vs B"')
    ones, twos = (
        tuple(key for key in dict.fromkeys(map(players.key, roster)) if key != leader)
        for roster, leader in zip(row.rosters or ((), ()), leaders, strict=True)
    )
    everyone = frozenset((*leaders, *ones, *twos))
    if row.rosters and (fault := _size_fault(len(ones) + 1, len(twos) + 1, limits)):
        return fault
    for straggler in row.stragglers or ():
        if players.key(straggler) in everyone:
            return Rejection("straggler", f"{straggler} is a straggler and also plays")
    winner = _winner(row, leaders, players)
    if isinstance(winner, Rejection):
        return winner
    if fault := _duration_fault(row, limits):
        return fault
    if row.day is None:
        return Rejection("bad_date", f'"{row.date}" is not a date')
    map_key = None if row.map is None else names.maps.key(row.map)
    return SheetGame(source, event, row, row.day, map_key, leaders, (ones, twos), everyone, winner)


def typed_leaders(row: SheetRow) -> list[str] | None:
    typed = [name.strip() for name in row.sides or _VERSUS.split(row.commanders or "")]
    return typed if len(typed) == 2 and all(typed) else None


def _leaders(row: SheetRow, players: Directory) -> tuple[str, str] | None:
    keys = [players.key(name) for name in typed_leaders(row) or ()]
    return (keys[0], keys[1]) if len(set(keys)) == 2 else None


def _size_fault(one: int, two: int, limits: EligibilityParameters) -> Rejection | None:
    if one != two:
        return Rejection("uneven", f"the teams have {one} and {two} players")
    if one not in limits.team_sizes:
        allowed = ", ".join(map(str, limits.team_sizes))
        return Rejection("wrong_size", f"the team size is {one}, and the rules allow {allowed}")
    return None


def _winner(row: SheetRow, leaders: tuple[str, str], players: Directory) -> str | Rejection | None:
    if row.scores:
        one, two = row.scores
        return None if one == two else leaders[one < two]
    if not row.winner:
        return Rejection("winner_not_commander", "it has no result")
    if (key := players.key(row.winner)) in leaders:
        return key
    if row.sides and normalised(row.winner) in _DRAWS:
        return None
    return Rejection("winner_not_commander", f'the winner "{row.winner}" is neither leader')


def _duration_fault(row: SheetRow, limits: EligibilityParameters) -> Rejection | None:
    if row.time is None:
        return None
    if row.duration_sec is None:
        return Rejection("no_duration", f'"{row.time}" is not [h:]mm:ss' if row.time else "it has no time")
    if row.duration_sec < limits.min_duration_sec:
        return Rejection("too_short", f"{row.time} is under {limits.min_duration_sec:g} seconds")
    return None
