"""What is known of a league's games: names, recordings, sheets and rulings."""

import datetime as dt
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AwareDatetime, Field, StringConstraints, model_validator

from ledger_events.base import EventId, Model, Number, Payload, Whole

DecidedBy = Literal["clean_win", "attested", "contested", "draw", "cancelled", "unclear"]
Verdict = Literal["win", "draw", "cancelled", "unknown"]
NameKind = Literal["player", "map"]


def _in_utc(moment: dt.datetime) -> dt.datetime:
    if not 1900 <= moment.year <= 9000:
        raise ValueError("must be between the years 1900 and 9000")
    return moment.astimezone(dt.UTC)


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Sha256 = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]
_Rating = Annotated[Number, Field(ge=-1e9, le=1e9)]


class Identity(Model):
    """A player or a map, with the names that it goes by. A player's first name is the one shown."""

    id: Name
    names: tuple[Name, ...]


class Team(Model):
    """One side of a recording. Absent `members` are unknown, which is not the same as none."""

    leader: Name | None = None
    members: tuple[Name, ...] | None = None
    faction: Name | None = None


class PlayerRating(Model):
    """A rating from outside the ledger, before and after a game."""

    before: _Rating | None = None
    after: _Rating | None = None


class Recording(Model):
    """One recording of a game. `winner` is the number of a team."""

    match_id: Name
    started_at: Annotated[AwareDatetime, AfterValidator(_in_utc)]
    duration_sec: Annotated[Number, Field(ge=0, le=1e9)] | None = None
    map: Name | None = None
    teams: tuple[Team, Team]
    decided_by: DecidedBy
    winner: Annotated[Whole, Field(ge=1, le=2)] | None = None
    player_ratings: dict[str, PlayerRating] | None = None

    @property
    def key(self) -> tuple[str, dt.datetime, float | None]:
        """A later recording with the same key replaces this one."""
        return self.match_id, self.started_at, self.duration_sec


class SheetRow(Model):
    """A row as it was typed. A blank cell is empty; a column that the sheet lacks is absent.

    `day` and `duration_sec` are what `date` and `time` mean, if they can be read. The leaders are
    in `commanders` ("A vs B") or in `sides`, and the result in `winner` or in `scores`.
    """

    row: int
    date: str
    day: dt.date | None = None
    map: str | None = None
    commanders: str | None = None
    sides: tuple[str, str] | None = None
    winner: str | None = None
    scores: tuple[float, float] | None = None
    time: str | None = None
    duration_sec: float | None = None
    rosters: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    stragglers: tuple[str, ...] | None = None
    factions: tuple[str, str] | None = None


class _Import(Payload):
    """`file` and `sha256` are absent when the data came from no file."""

    file: str | None = None
    sha256: Sha256 | None = None

    def _origin(self) -> str:
        return f" from {self.file}" if self.file else ""


class IdentitiesImported(_Import):
    """Names of players and maps. They add to those already known."""

    TYPE = "match.identities_imported"
    TABLES = ("players", "maps")

    players: tuple[Identity, ...]
    maps: tuple[Identity, ...]

    def summary(self) -> str:
        return f"import identities{self._origin()} (players: {len(self.players)}, maps: {len(self.maps)})"


class AliasAdded(Payload):
    """One name means this player or map, whatever the imported identities say."""

    TYPE = "match.alias_added"

    kind: NameKind
    name: Name
    id: Name

    def summary(self) -> str:
        return f'alias {self.kind} "{self.name}" to {self.id}'


class RecordingsImported(_Import):
    """The recordings of a file that were new, or differed from those already there."""

    TYPE = "match.recordings_imported"
    TABLES = ("recordings",)

    recordings: tuple[Recording, ...]

    def summary(self) -> str:
        count = len(self.recordings)
        return f"import {count} recording{'' if count == 1 else 's'}{self._origin()}"


class SheetImported(_Import):
    """A whole sheet of results. It replaces the earlier sheets of its source."""

    TYPE = "match.sheet_imported"
    TABLES = ("rows",)

    source: Name
    rows: tuple[SheetRow, ...]

    def summary(self) -> str:
        count = len(self.rows)
        return f'import sheet "{self.source}"{self._origin()} ({count} row{"" if count == 1 else "s"})'


class Evidence(Model):
    """What a ruling by rule rested on. A figure that the data could not give is absent."""

    source: str
    sheet: EventId
    memo: EventId
    row: SheetRow
    jaccard: float | None = None
    duration_diff_sec: float | None = None
    sheet_siblings: int
    recording_siblings: int
    trust_pairs: int
    trust_agree: int


class MatchAdjudicated(Payload):
    """A ruling on the game that has this recording.

    `winner` is the winning leader as the recording names them. `replaces` are the rulings on the
    game that its writer saw, and `overrule` says that the recording's own result was knowingly
    set aside. A person's ruling has no `evidence`.
    """

    TYPE = "match.adjudicated"

    match_id: Name
    verdict: Verdict
    winner: Name | None = None
    note: str
    overrule: bool = False
    replaces: tuple[EventId, ...] = ()
    evidence: Evidence | None = None

    @model_validator(mode="after")
    def _only_a_win_has_a_winner(self) -> Self:
        if (self.verdict == "win") != (self.winner is not None):
            raise ValueError("a win, and only a win, names a winner")
        return self

    def summary(self) -> str:
        return f"adjudicate {self.match_id}: {f'{self.winner} won' if self.winner else self.verdict}"

    def display_id(self) -> str:
        return self.match_id

    def depends_on(self) -> tuple[str, ...]:
        return (self.evidence.sheet, self.evidence.memo) if self.evidence else ()


PAYLOADS = (IdentitiesImported, AliasAdded, RecordingsImported, SheetImported, MatchAdjudicated)
