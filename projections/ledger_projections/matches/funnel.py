"""Puts each row of each sheet in exactly one bucket."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ledger_events.base import Event
from ledger_events.matches import Evidence, SheetImported, SheetRow
from ledger_events.memos import EligibilityParameters, Parameters
from ledger_projections.matches.games import Game
from ledger_projections.matches.names import Names
from ledger_projections.matches.pairing import Meetings, pair_up
from ledger_projections.matches.rows import BUCKETS, Bucket, Rejection, SheetGame, screen


@dataclass(frozen=True, slots=True)
class Fate:
    """Where a row ended, and why. `match_id` is the game that it overlaps or is suspected to."""

    source: str
    row: int
    bucket: Bucket
    reason: str
    match_id: str | None
    event: str
    cells: SheetRow


@dataclass(frozen=True)
class Funnel:
    """`fates` has every row, in order. `pairs` and `suspects` give the game of an eligible row."""

    fates: Sequence[Fate]
    eligible: Sequence[SheetGame]
    rated: Sequence[SheetGame]
    pairs: dict[SheetGame, Game]
    suspects: dict[SheetGame, Game]

    def counts(self, source: str | None = None) -> dict[str, int]:
        found = Counter(fate.bucket for fate in self.fates if source in (None, fate.source))
        return {bucket: found[bucket] for bucket in BUCKETS}


def funnel_of(
    sheets: Sequence[Event[SheetImported]],
    games: Sequence[Game],
    citations: Iterable[tuple[Evidence, Game]],
    names: Names,
    parameters: Parameters,
) -> Funnel:
    screened = list(_screened(sheets, names, parameters.eligibility))
    eligible = [found for _, _, found in screened if isinstance(found, SheetGame)]
    nearby = Meetings(games, parameters.pairing.day_tolerance)
    cited = _cited(citations, eligible, names, parameters.eligibility)
    pairs = pair_up(eligible, nearby, cited, parameters.pairing)
    paired = set(pairs.values())
    excluded = {names.players.find(name) for name in parameters.eligibility.excluded_names}
    suspects: dict[SheetGame, Game] = {}
    rated: list[SheetGame] = []

    def settle(entry: SheetGame) -> tuple[Bucket, str, str | None]:
        if game := pairs.get(entry):
            return "overlap", f"the recording {game.match_id} is of this game", game.match_id
        if barred := entry.players & excluded:
            return "excluded_name", f"the rules exclude {names.players.name(min(barred))}", None
        for game in nearby.on_any_map(entry):
            if game not in paired and _share_of(entry, game) >= parameters.pairing.suspect_overlap:
                suspects[entry] = game
                where = f" on {names.maps.name(game.map)}" if game.map else ""
                reason = f"the unpaired recording {game.match_id}{where} may be of this game"
                return "suspected_duplicate", reason, game.match_id
        rated.append(entry)
        return "rated", "it passed every check", None

    fates = []
    for sheet, row, found in screened:
        bucket, reason, match_id = settle(found) if isinstance(found, SheetGame) else (*found, None)
        fates.append(Fate(sheet.data.source, row.row, bucket, reason, match_id, sheet.id, row))
    return Funnel(fates, eligible, rated, pairs, suspects)


def _screened(
    sheets: Sequence[Event[SheetImported]], names: Names, limits: EligibilityParameters
) -> Iterator[tuple[Event[SheetImported], SheetRow, SheetGame | Rejection]]:
    seen: dict[object, SheetGame] = {}
    for sheet in sheets:
        for row in sheet.data.rows:
            found = screen(row, sheet.data.source, sheet.id, names, limits)
            if isinstance(found, SheetGame) and row.duration_sec is not None:
                original = seen.setdefault((found.content, found.winner), found)
                if original is not found:
                    found = Rejection("duplicate_row", f"it repeats {original.place}")
            yield sheet, row, found


def _share_of(entry: SheetGame, game: Game) -> float:
    return 1.0 if game.players is None else len(entry.players & game.players) / len(entry.players)


def _cited(
    citations: Iterable[tuple[Evidence, Game]],
    eligible: Sequence[SheetGame],
    names: Names,
    limits: EligibilityParameters,
) -> dict[SheetGame, Game]:
    """The rows that rulings rest on, found by content, since a newer sheet may have moved them."""
    reread = ((screen(cite.row, cite.source, cite.sheet, names, limits), game) for cite, game in citations)
    wanted = [(then, game) for then, game in reread if isinstance(then, SheetGame)]
    alike: dict[object, list[SheetGame]] = {then.content: [] for then, _ in wanted}
    for entry in eligible if alike else ():
        if (rows := alike.get(entry.content)) is not None:
            rows.append(entry)
    cited: dict[SheetGame, Game] = {}
    for then, game in wanted:
        if free := [entry for entry in alike[then.content] if cited.get(entry, game) is game]:
            cited[min(free, key=lambda now: (now.winner != then.winner, now.source != then.source))] = game
    return cited
