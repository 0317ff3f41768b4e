"""A league's imports, `ledger alias`, `ledger funnel` and `ledger ratings`."""

from collections.abc import Iterator, Mapping, Sequence

import click

from ledger.api.book import Ledger
from ledger.api.matches import Preview
from ledger.api.namespace import WriteOptions
from ledger.cli.options import FILE, date_order_option, encoding_option, reads, worksheet_option, writes
from ledger.cli.output import Grid, Output, receipt_line
from ledger.readers.date_column import DateOrder
from ledger.readers.source import load_source
from ledger_projections.markdown import counted
from ledger_projections.matches import ratings_page
from ledger_projections.matches.funnel import Fate
from ledger_projections.matches.imports import MEANINGS, FunnelReport, alias_command
from ledger_projections.matches.standings import Move, PlayerHistory, Ratings

_MAX_NAMES_SHOWN = 10


@click.command("identities")
@click.argument("file", type=FILE)
@encoding_option
@writes
def import_identities(book: Ledger, options: WriteOptions, file: str, encoding: str) -> Output:
    """Add the names that players and maps go by.

    \b
    Example: ledger import identities names.yaml, where the file holds
      players: {p1: [Ada, Countess], p2: [Bo]}
      maps: {Salt Flats: [Flats]}
    """
    reply = book.matches.import_identities(load_source(file, encoding), **options)
    ambiguous = [f'"{name}" is ambiguous; settle it with `ledger alias`' for name in reply.ambiguous]
    what = f"{counted(reply.players, 'player')} and {counted(reply.maps, 'map')}"
    return Output(reply, lambda: [*ambiguous, receipt_line(reply, what)])


@click.command()
@click.argument("name")
@click.argument("id_", metavar="ID")
@click.option("--map", "is_map", is_flag=True, help="The name is a map's, not a player's.")
@writes
def alias(book: Ledger, options: WriteOptions, name: str, id_: str, is_map: bool) -> Output:
    """Make a name mean a player or a map, through the whole history.

    Example: ledger alias Countess p1
    """
    reply = book.matches.alias(name, id_, map=is_map, **options)
    notes = [f"{reply.id} is a new id"] * reply.is_new_id
    notes += [f'"{reply.name}" meant {reply.previous}'] * (reply.previous != reply.id)
    return Output(reply, lambda: [*notes, receipt_line(reply, f'"{reply.name}" to {reply.id}')])


@click.command("matches")
@click.argument("file", type=FILE)
@encoding_option
@writes
def import_matches(book: Ledger, options: WriteOptions, file: str, encoding: str) -> Output:
    """Add recordings of games, from JSON Lines, JSON or YAML.

    Example: ledger import matches recordings.jsonl
    """
    reply = book.matches.import_recordings(load_source(file, encoding), **options)
    what = f"recordings: {reply.new} new, {reply.replaced} replaced, {reply.unchanged} unchanged"
    return Output(reply, lambda: [receipt_line(reply, what)])


@click.command("sheet")
@click.argument("file", type=FILE)
@click.option(
    "--source", required=True, metavar="NAME", help="Whose sheet it is. It replaces their older one."
)
@click.option(
    "--columns", type=FILE, help="Maps date, side_a, side_b, and winner or score_a and score_b, to headers."
)
@date_order_option
@worksheet_option
@encoding_option
@writes
def import_sheet(
    book: Ledger,
    options: WriteOptions,
    file: str,
    source: str,
    columns: str | None,
    date_order: DateOrder | None,
    worksheet: str | None,
    encoding: str,
) -> Output:
    """Add a sheet of results, from CSV or xlsx.

    Example: ledger import sheet results.xlsx --source club
    """
    reply = book.matches.import_sheet(
        load_source(file, encoding),
        source,
        columns=columns,
        date_order=date_order,
        worksheet=worksheet,
        **options,
    )

    def text() -> Iterator[str | Grid]:
        yield _buckets({bucket: count for bucket, count in reply.funnel.items() if count})
        if reply.replaces:
            yield f"it replaces the sheet of event {reply.replaces}"
        if reply.replaced_by:
            yield f"a newer sheet stays in force; `ledger undo {reply.replaced_by}` takes that one back"
        yield receipt_line(reply, f'sheet "{reply.source}", {counted(reply.rows, "row")}')

    return Output(reply, text)


@click.command()
@click.option(
    "--row", type=int, metavar="N", help="One row's fate and why, by its number in the spreadsheet."
)
@click.option("--source", metavar="NAME", help="Only this sheet.")
@reads
def funnel(book: Ledger, at: str | None, row: int | None, source: str | None) -> Output:
    """Show what became of each row of the sheets.

    Example: ledger funnel --row 12
    """
    if row is not None:
        fate = book.matches.row(row, source=source, at=at)
        return Output(fate, lambda: _fate(fate))
    report = book.matches.funnel(source=source, at=at)
    return Output(report, lambda: _funnel(report))


def _buckets(counts: Mapping[str, int]) -> Grid:
    rows = [(bucket, count, MEANINGS[bucket]) for bucket, count in counts.items()]
    return Grid(["Bucket", "Rows", "Meaning"], rows, ["Meaning"])


def _funnel(report: FunnelReport) -> Iterator[str | Grid]:
    yield _buckets(report.funnel)
    yield f"{counted(report.rows, 'row')} in {counted(len(report.sheets), 'sheet')}"
    if unresolved := report.unresolved_names:
        shown = ", ".join(each.name for each in unresolved[:_MAX_NAMES_SHOWN])
        more = " (tracker/imports.md has all)" if len(unresolved) > _MAX_NAMES_SHOWN else ""
        yield f"{counted(len(unresolved), 'unresolved name')}: {shown}{more}"
    for suggestion in report.suggested_aliases[:_MAX_NAMES_SHOWN]:
        yield f"consider `{alias_command(suggestion)}`: {suggestion.reason}"


def _fate(fate: Fate) -> Iterator[str]:
    yield f'row {fate.row} of "{fate.source}" is {fate.bucket}: {fate.reason}'
    for name, value in fate.cells.model_dump(
        exclude_none=True, exclude={"row", "day", "duration_sec"}
    ).items():
        parts = value if isinstance(value, tuple) else [value]
        yield f"  {name}: " + " | ".join(", ".join(p) if isinstance(p, tuple) else str(p) for p in parts)


@click.command()
@click.argument("player", required=False)
@click.option("--with", "memo", type=FILE, metavar="MEMO", help="Preview a memo beside the rules in force.")
@encoding_option
@reads
def ratings(book: Ledger, at: str | None, player: str | None, memo: str | None, encoding: str) -> Output:
    """Show the ladder, or each duel of one leader.

    Example: ledger ratings --with draft.yaml
    """
    if player is not None and memo is not None:
        raise click.UsageError("give either a player or --with")
    if player is not None:
        history = book.matches.player(player, at=at)
        return Output(history, lambda: _duels(history))
    if memo is not None:
        preview = book.matches.preview(load_source(memo, encoding), at=at)
        return Output(preview, lambda: _preview(preview))
    ladder = book.matches.ratings(at=at)
    return Output(ladder, lambda: _ladder(ladder))


def _ladder(ladder: Ratings) -> Iterator[str | Grid]:
    if ladder.ratings:
        yield Grid(ratings_page.HEADERS, [ratings_page.cells(row) for row in ladder.ratings], ["Leader"])
        yield "A rating with ? is provisional. External is the share of duels from sheet rows."
    yield from ratings_page.summary(ladder)


def _duels(history: PlayerHistory) -> Iterator[str | Grid]:
    who = f"{history.name} ({history.player})"
    if not (standing := history.standing):
        yield f"{who} has led no rated game"
        return
    rows = [
        (
            duel.day,
            f"sheet row {duel.row} ({duel.sheet})" if duel.sheet else f"{duel.source} {duel.match_id}",
            duel.opponent_name,
            duel.result,
            f"{duel.odds:.0%}",
            f"{duel.change:+.2f}",
            f"{duel.rating:.2f}",
            duel.event,
            duel.commit and duel.commit[:10],
        )
        for duel in history.duels
    ]
    yield Grid(["Day", "Source", "Against", "Result", "Odds", "Change", "Rating", "Event", "Commit"], rows)
    yield f"{who}: rank {standing.rank}, {standing.rating:.2f} after {counted(standing.games, 'duel')}"


def _preview(preview: Preview) -> Iterator[str | Grid]:
    yield f'"{preview.title}" would change {counted(len(preview.changes), "parameter")}'
    yield from (f"  {change.text}" for change in preview.changes)
    ladders = preview.in_force, preview.proposed
    figures = [
        (name, *(getattr(each, name) for each in ladders)) for name in ("duels", "accuracy", "log_loss")
    ]
    yield from ("", Grid(["", "In force", "With the memo"], figures), "")
    yield moves_grid(preview.moves, "In force", "With the memo")


def moves_grid(moves: Sequence[Move], before: str = "Before", after: str = "After") -> Grid | str:
    rows = [
        (
            move.name,
            *("unrated" if rating is None else f"{rating:.2f}" for rating in (move.before, move.after)),
            None if move.before is None or move.after is None else f"{move.after - move.before:+.2f}",
            f"{move.rank_before or '-'} -> {move.rank_after or '-'}",
        )
        for move in moves
    ]
    return Grid(["Leader", before, after, "Change", "Rank"], rows, ["Leader"]) if rows else "No rating moves."
