"""Finds the sheet, row, game or player that a user named, or says why there is none."""

from ledger.errors import Problem, Refused, did_you_mean
from ledger_projections.matches.funnel import Fate
from ledger_projections.matches.games import Game
from ledger_projections.matches.league import League


def chosen_source(known: League, named: str | None) -> str:
    """The source that was named, or the only one."""
    sources = [sheet.data.source for sheet in known.sheets]
    if named in sources or (named is None and len(sources) == 1):
        return named or sources[0]
    if not sources:
        hint = "import one with `ledger import sheet FILE --source NAME`"
        raise Refused("not_found", Problem("the ledger has no sheet", "source", named, hint))
    hint = f"give --source with one of: {', '.join(sources)}"
    if named is None:
        raise Refused("ambiguous", Problem("the ledger has several sheets", "source", hint=hint))
    raise Refused("not_found", Problem("no sheet has this source", "source", named, hint))


def game_named(known: League, match_id: str) -> Game:
    if game := known.game_with_id.get(match_id):
        return game
    hint = did_you_mean(match_id, known.game_with_id) or "`ledger adjudicate review` shows the unclear games"
    raise Refused("not_found", Problem("is not the id of a recording", "match_id", match_id, hint))


def row_numbered(known: League, number: int, named: str | None) -> Fate:
    source = chosen_source(known, named)
    fates = {fate.row: fate for fate in known.funnel.fates if fate.source == source}
    if number in fates:
        return fates[number]
    hint = (
        f"its rows run from {min(fates, default=0)} to {max(fates, default=0)}, as a spreadsheet numbers them"
    )
    raise Refused("not_found", Problem(f'the sheet "{source}" has no game in this row', "row", number, hint))


def player_named(known: League, text: str) -> str:
    """The key of a player, given by id, key or any name."""
    players = known.names.players
    key = players.find(text)
    if key in known.ladder.records or players.knows(key):
        return key
    if meanings := players.meanings(text):
        raise Refused(
            "ambiguous", Problem("is ambiguous", "player", text, f"give one of {', '.join(meanings)}")
        )
    hint = did_you_mean(text, map(players.name, known.ladder.records)) or "`ledger ratings` lists the leaders"
    raise Refused("not_found", Problem("is not a known player or a rated leader", "player", text, hint))
