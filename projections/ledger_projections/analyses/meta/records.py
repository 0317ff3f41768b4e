"""The rows of the tables that the `meta` analysis reads."""

from typing import Annotated

from pydantic import Field

from ledger_events.base import Model, Text
from ledger_projections.analyses.language import name_key
from ledger_projections.analyses.rates import Figure

Rate = Annotated[Figure, Field(ge=0, le=1)]


class Hero(Model):
    """A hero's record on one patch, in one role if the table has roles. No games, no `win_rate`."""

    name: Text
    role: str | None = None
    games: int = Field(ge=0)
    win_rate: Rate | None = None
    pick_rate: Rate | None = None
    ban_rate: Rate | None = None
    total_games: int | None = None

    @property
    def key(self) -> tuple[str, str]:
        return name_key(self.name), name_key(self.role or "")

    @property
    def label(self) -> str:
        return f"{self.name} ({self.role})" if self.role else self.name

    @property
    def presence(self) -> float | None:
        """The share of games in which it was picked or banned."""
        return None if self.pick_rate is None else min(1.0, round(self.pick_rate + (self.ban_rate or 0), 12))


class Matchup(Model):
    """`win_rate` is the hero's, against the opponent."""

    hero: Text
    opponent: Text
    role: str | None = None
    games: int = Field(ge=1)
    win_rate: Rate
