"""`book.matches`: a league's files, its ladder and its rulings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, Unpack

from ledger.api.namespace import Namespace, WriteOptions
from ledger.collector import collector_paused
from ledger.commands.matches import batch, imports, lookups, rulings
from ledger.commands.memos import MemoRequest, proposed
from ledger.readers.date_column import DateOrder
from ledger.readers.documents import read_model
from ledger.readers.matches import read_identities, read_recordings
from ledger.readers.matches_sheet import read_columns, read_sheet
from ledger.readers.source import File, Source, is_file, load_source
from ledger.validation import validate
from ledger_events.matches import AliasAdded
from ledger_projections.history import History
from ledger_projections.matches import standings
from ledger_projections.matches.funnel import Fate
from ledger_projections.matches.imports import FunnelReport, funnel_report
from ledger_projections.matches.league import League, league, league_under
from ledger_projections.matches.review import GameCard, unclear_games
from ledger_projections.memos.parameters import differences, rulebook
from ledger_projections.projection import Change
from ledger_projections.state import State

T = TypeVar("T")


@dataclass(frozen=True)
class Preview:
    """The ladder under a memo that is not ratified, beside the one in force."""

    title: str
    changes: tuple[Change, ...]
    in_force: standings.Ratings
    proposed: standings.Ratings
    moves: tuple[standings.Move, ...]


def _loaded(given: File | T) -> Source | T:
    return load_source(given) if is_file(given) else given


class Matches(Namespace):
    """One ladder from recordings and sheets, with no game counted twice."""

    def import_identities(
        self, identities: File | Mapping[str, Any], **options: Unpack[WriteOptions]
    ) -> imports.IdentitiesReceipt:
        """Add the names of `players` and `maps`, each a mapping from an id to its names."""
        listed = read_identities(_loaded(identities))
        return self._engine.write(imports.import_identities(listed), **options)

    def alias(
        self, name: str, id: str, *, map: bool = False, **options: Unpack[WriteOptions]
    ) -> imports.AliasReceipt:
        """Make a name mean a player, or a map, through the whole history."""
        wanted = validate(AliasAdded, {"kind": "map" if map else "player", "name": name, "id": id})
        return self._engine.write(imports.add_alias(wanted), **options)

    @collector_paused()
    def import_recordings(
        self, recordings: File | Iterable[Mapping[str, Any]], **options: Unpack[WriteOptions]
    ) -> imports.RecordingsReceipt:
        """Add the recordings that are new, and replace those that differ."""
        given = read_recordings(_loaded(recordings), self._engine.notify)
        return self._engine.write(imports.import_recordings(given), **options)

    @collector_paused()
    def import_sheet(
        self,
        file: File,
        source: str,
        *,
        columns: File | Mapping[str, str] | None = None,
        date_order: DateOrder | None = None,
        worksheet: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> imports.SheetReceipt:
        """Make a CSV or xlsx file the current sheet of a source.

        `columns` gives the headers of a sheet that is not in the club's layout.
        """
        sheet = read_sheet(
            load_source(file),
            source,
            columns=None if columns is None else read_columns(_loaded(columns)),
            date_order=date_order,
            worksheet=worksheet,
            notify=self._engine.notify,
        )
        return self._engine.write(imports.import_sheet(sheet), **options)

    def funnel(self, *, source: str | None = None, at: str | None = None) -> FunnelReport:
        """How many rows ended in each bucket, of one source or of all."""
        return self._read(
            lambda known: funnel_report(known, source and lookups.chosen_source(known, source)), at
        )

    def row(self, number: int, *, source: str | None = None, at: str | None = None) -> Fate:
        """One row's bucket, and why. `source` is needed when there are several."""
        return self._read(lambda known: lookups.row_numbered(known, number, source), at)

    def ratings(self, *, at: str | None = None) -> standings.Ratings:
        """The ladder, how well it predicted, and what it left out."""
        return self._read(standings.ratings, at)

    @collector_paused()
    def player(self, player: str, *, at: str | None = None) -> standings.PlayerHistory:
        """Each duel of a leader, who is given by id or by any name."""

        def duels(state: State, history: History) -> standings.PlayerHistory:
            known = state.derive(league)
            return standings.player_history(known, history, lookups.player_named(known, player))

        return self._engine.read(lambda snapshot: duels(snapshot.state, snapshot.history), at=at)

    @collector_paused()
    def preview(self, memo: File | Mapping[str, Any], *, at: str | None = None) -> Preview:
        """What a memo would do to the ladder. It needs no status or sign-off, and nothing is written."""
        wanted = read_model(MemoRequest, memo)

        def compare(state: State) -> Preview:
            now = state.derive(league)
            then = league_under(state, proposed(state.derive(rulebook), wanted))
            ladders = standings.ratings(now), standings.ratings(then)
            changes = differences(now.parameters, then.parameters)
            return Preview(wanted.title, changes, *ladders, standings.moves(now, then))

        return self._engine.read(lambda snapshot: compare(snapshot.state), at=at)

    def unclear(self, *, at: str | None = None) -> list[GameCard]:
        """The games without a result that a ruling would put on the ladder, each with its paired row."""
        return self._read(unclear_games, at)

    def new_review(self) -> str:
        """A batch id for `adjudicate`, under which a sitting's rulings can be undone together."""
        return f"review-{self._engine.now().date()}-{self._engine.token(6)}"

    @collector_paused()
    def adjudicate(
        self,
        match_id: str,
        call: rulings.Call,
        *,
        note: str,
        overrule: bool = False,
        review: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> rulings.RulingReceipt:
        """Rule on one game. Within a `review`, a game that was settled meanwhile is refused."""
        given = {"match_id": match_id, "call": call, "note": note, "overrule": overrule, "review": review}
        wanted = validate(rulings.RulingRequest, given)
        return self._engine.write(rulings.adjudicate(wanted), **options)

    @collector_paused()
    def adjudicate_batch(
        self, *, source: str | None = None, again: bool = False, **options: Unpack[WriteOptions]
    ) -> batch.BatchReceipt:
        """Settle, in one commit, each unclear game whose row passes the gates. Try `dry_run=True` first.

        `again` also brings back the rulings that were undone.
        """
        return self._engine.write(batch.adjudicate_batch(source, again), **options)

    @collector_paused()
    def _read(self, report: Callable[[League], T], at: str | None) -> T:
        return self._engine.read(lambda snapshot: report(snapshot.state.derive(league)), at=at)
