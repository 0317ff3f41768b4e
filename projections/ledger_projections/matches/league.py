"""The whole league, derived from scratch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ledger_events.base import Event
from ledger_events.matches import SheetImported
from ledger_events.memos import Parameters
from ledger_projections.matches.funnel import Funnel, funnel_of
from ledger_projections.matches.games import Game, Result, games_of, standing_recordings, with_keys
from ledger_projections.matches.ladder import Duel, Ladder, ladder_of
from ledger_projections.matches.names import Names, names_in
from ledger_projections.matches.rows import SheetGame, current_sheets
from ledger_projections.matches.rulings import Ruling, counted_once, result_of, rulings_of
from ledger_projections.memos.parameters import in_force
from ledger_projections.state import State


@dataclass(frozen=True)
class League:
    """Players and maps are keys throughout; `names` gives what to show, and finds a name's key."""

    parameters: Parameters
    names: Names
    sheets: Sequence[Event[SheetImported]]
    games: Sequence[Game]
    """In order of start."""
    game_with_id: Mapping[str, Game]
    """By the id of any of a game's recordings."""
    funnel: Funnel
    row_of: Mapping[Game, SheetGame]
    rulings: Sequence[Ruling]
    """All that stand, oldest first."""
    ruling_on: Mapping[Game, Ruling]
    """The one that holds."""
    ladder: Ladder

    @property
    def duels(self) -> Sequence[Duel]:
        """In the order in which they were rated."""
        return self.ladder.duels

    def result(self, game: Game) -> Result | None:
        return result_of(game, self.ruling_on.get(game))

    def rulings_on(self, game: Game) -> tuple[Ruling, ...]:
        """All that stand, oldest first."""
        return tuple(ruling for ruling in self.rulings if self.game_with_id.get(ruling.match_id) is game)

    def is_unclear(self, game: Game) -> bool:
        return game.recorded is None and game not in self.ruling_on


def league_of(state: State, name: str | None = None) -> League:
    """The default league, or the one of this name. A league that no event names is empty."""
    return state.derive(league) if name is None else league(State())


def league_names(state: State) -> list[str]:
    """The named leagues, in order of name."""
    return []


def league(state: State) -> League:
    return league_under(state, in_force(state))


def league_under(state: State, parameters: Parameters) -> League:
    """The league as it would be with these parameters."""
    recordings = standing_recordings(state)
    names = names_in(state, (recording for recording, _ in recordings))
    keyed = [with_keys(recording, event, names) for recording, event in recordings]
    games = games_of(keyed, parameters.pairing)
    with_id = {each.recording.match_id: game for game in games for each in game.recordings}
    ruled = counted_once(state)
    citations = [
        (event.data.evidence, with_id[event.data.match_id])
        for event in ruled
        if event.data.evidence and event.data.match_id in with_id
    ]
    sheets = current_sheets(state)
    funnel = funnel_of(sheets, games, citations, names, parameters)
    row_of = {game: entry for entry, game in funnel.pairs.items()}
    rulings = rulings_of(state, ruled, with_id, row_of, names)
    ruling_on = {with_id[ruling.match_id]: ruling for ruling in rulings if ruling.holds}
    ladder = ladder_of(keyed, games, ruling_on, funnel.rated, names, parameters.ladder)
    return League(parameters, names, sheets, games, with_id, funnel, row_of, rulings, ruling_on, ladder)
