"""Matches, as the rest of the product sees them. A fold imports this, so the league is imported late."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ledger_projections.markdown import counted
from ledger_projections.projection import Change, DayOf, Irregularity, Projection, Story
from ledger_projections.state import State

if TYPE_CHECKING:
    from ledger_projections.matches.league import League


def _league(state: State) -> League:
    from ledger_projections.matches.league import league

    return state.derive(league)


class MatchesProjection(Projection):
    def irregularities(self, state: State) -> Sequence[Irregularity]:
        from ledger_projections.matches.review import irregularities

        return list(irregularities(_league(state)))

    def changes(self, before: State, after: State) -> Sequence[Change]:
        from ledger_projections.matches.changes import changes

        return changes(_league(before), _league(after))

    def status(self, state: State) -> Sequence[str]:
        from ledger_projections.matches.review import unclear_games

        league = _league(state)
        rated = f"{counted(len(league.duels), 'duel')} of {counted(len(league.ladder.records), 'leader')}"
        return [f"{rated}, {counted(len(unclear_games(league)), 'unclear game')} to review"]

    def names(self, state: State) -> Sequence[str]:
        return list(_league(state).game_with_id)

    def story(self, state: State, ref: str, day_of: DayOf | None) -> Story | None:
        from ledger_projections.matches.adjudications import story

        league = _league(state)
        game = league.game_with_id.get(ref)
        return story(league, game) if game else None
