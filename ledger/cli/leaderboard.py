"""Commands that say whom to trust."""

from collections.abc import Iterator
from typing import Any

import click

from ledger.api.book import Ledger
from ledger.api.questions import Questions
from ledger.cli.fields import options_of
from ledger.cli.options import reads
from ledger.cli.output import Grid, Output
from ledger.filters import filters_of
from ledger_projections.questions import page


@click.command()
@options_of(filters_of(Questions.leaderboard))
@reads
def leaderboard(book: Ledger, **filters: Any) -> Output:
    """Rank the forecasters.

    Lower is better. "Against others" sets the order: the Brier score minus the others' on the same
    questions. "Corrected" first adjusts each forecast by the forecaster's record, and "Over time" weighs
    every update. --json adds intervals, the log score, calibration and discrimination.

    Example: ledger leaderboard --since 2026-05-01 --group-by model
    """
    board = book.questions.leaderboard(**filters)
    rows = board.groups if filters["group_by"] else board.forecasters

    def text() -> Iterator[str | Grid]:
        ranking, ranges = list(page.ranking_rows(rows)), list(page.range_rows(rows))
        if ranking:
            yield Grid(page.RANKING, ranking, ["Forecaster"])
            yield "Lower is better; `ledger leaderboard --help` explains the columns."
        if board.lead:
            yield f"\nFirst against second: {board.lead.text}"
        if ranking and board.consensus.resolved:
            yield page.consensus_line(board.consensus)
        if ranges:
            yield from [""] if ranking else []
            yield Grid(page.RANGES, ranges, ["Forecaster"])
        if not ranking and not ranges:
            yield "No scored forecast matches." if any(filters.values()) else page.NOTHING_YET

    return Output(board, text)


@click.command()
@click.argument("a")
@click.argument("b")
@options_of(filters_of(Questions.compare, but=("a", "b")))
@reads
def compare(book: Ledger, a: str, b: str, **filters: Any) -> Output:
    """Say whether A forecasts better than B on shared questions.

    Each is a forecaster, a baseline, a tag such as model=x, or consensus.

    Example: ledger compare model=new model=old
    """
    reply = book.questions.compare(a, b, **filters)
    return Output(reply, lambda: [reply.text])
