"""Renders `ratings.md`."""

from collections.abc import Iterator

from ledger_projections.lists import tally
from ledger_projections.markdown import counted, page, table
from ledger_projections.matches.league import league_of
from ledger_projections.matches.standings import Ratings, Standing, ratings
from ledger_projections.state import State

HEADERS = ("#", "Leader", "Id", "Rating", "Peak", "W-L-D", "External")


def cells(row: Standing) -> tuple[object, ...]:
    rating = f"{row.rating:.2f}{'?' if row.provisional else ''}"
    record, share = f"{row.wins}-{row.losses}-{row.draws}", f"{row.external / row.games:.0%}"
    return row.rank, row.name, row.player, rating, f"{row.peak:.2f}", record, share


def summary(ladder: Ratings) -> Iterator[str]:
    """Sentences that hold no text of a user's."""
    sources = ladder.sources
    yield (
        f"{counted(ladder.duels, 'duel')}: {sources['recording']} from recordings, "
        f"{sources['adjudication']} by adjudication and {sources['sheet']} from sheet rows."
    )
    if ladder.accuracy is not None:
        yield f"Predictions before each game: accuracy {ladder.accuracy:.4f}, log-loss {ladder.log_loss:.4f}."
    if ladder.skipped.games:
        yield f"Games not rated: {tally(ladder.skipped.games)}."
    if ladder.skipped.rows:
        yield f"Rows not rated: {tally(ladder.skipped.rows)}."


def render(state: State) -> str:
    league = league_of(state)
    ladder = ratings(league)
    settled = counted(league.parameters.ladder.settle_games, "duel")
    legend = (
        f"A rating with `?` is provisional: it rests on fewer than {settled}. "
        "External is the share of a leader's duels that come from sheet rows."
    )
    rated = [table(HEADERS, map(cells, ladder.ratings)), legend] if ladder.ratings else []
    return page("# Ratings", *rated, "\n".join(f"- {line}" for line in summary(ladder)))
