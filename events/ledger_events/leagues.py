"""What the events of matches and of memos share: each belongs to one league."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar

from pydantic import StringConstraints

from ledger_events.base import Payload

LEAGUE_PATTERN = "[a-z0-9][a-z0-9_-]{0,39}"
"""A league's name is also that of its folder of views."""
LeagueName = Annotated[str, StringConstraints(pattern=f"^{LEAGUE_PATTERN}$")]


class LeaguePayload(Payload):
    """`league` is absent for the default league."""

    league: LeagueName | None = None

    def _in_league(self) -> str:
        return f" in {self.league}" if self.league else ""


class SecondVersion(LeaguePayload):
    """A type that is older than named leagues. Its version 2 only added optional fields."""

    VERSION = 2
    UPCASTERS: ClassVar[Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]]] = {1: dict}
