"""`leaderboard.md`, and the same tables for a terminal."""

from collections.abc import Iterator, Sequence

from ledger_projections.markdown import counted, inline, page, table
from ledger_projections.questions.leaderboard import Consensus, ForecasterScores, leaderboard
from ledger_projections.state import State

NOTHING_YET = "No forecast has been scored yet."
RANKING = ("Forecaster", "Resolved", "Against others", "Brier", "Corrected", "Over time")
_DETAIL = (
    "Forecaster",
    "Brier, 95% interval",
    "Against others, 95% interval",
    "Shared",
    "Log score",
    "Calibration",
    "Discrimination",
    "Withdrawn",
    "Imported",
)
RANGES = ("Forecaster", "Ranges", "Stated chance", "Coverage", "Interval score")
_KEY = """\
Lower is better. **Brier** scores each forecaster's last forecast before a question closed; always saying \
50% gives 0.25. **Against others** is that score minus the other forecasters' on the same questions. It \
sets the order, so that picking easy questions does not win. **Corrected** first adjusts each forecast by \
the forecaster's record up to then. **Over time** weighs every update by how long it stood."""
_DETAIL_KEY = """\
**Calibration** is how far stated chances lie from what happened. **Discrimination** is how well the \
forecasts tell yes from no, and there higher is better."""


def _figure(value: float | None, sign: str = "") -> str | None:
    return None if value is None else f"{value:{sign}.4f}"


def _span(bounds: tuple[float, float] | None, sign: str = "") -> str | None:
    return bounds and f"{_figure(bounds[0], sign)} to {_figure(bounds[1], sign)}"


def _name(row: ForecasterScores) -> str:
    return f"{row.name} (baseline)" if row.baseline else row.name


def ranking_rows(rows: Sequence[ForecasterScores]) -> Iterator[list[object]]:
    for row in rows:
        if row.time_weighted_brier is not None:
            briers = map(_figure, (row.brier, row.corrected_brier, row.time_weighted_brier))
            yield [_name(row), row.resolved, _figure(row.relative, "+"), *briers]


def range_rows(rows: Sequence[ForecasterScores]) -> Iterator[list[object]]:
    for row in rows:
        if ranges := row.ranges:
            shares = f"{ranges.stated:.0%}", f"{ranges.coverage:.0%}"
            yield [_name(row), ranges.resolved, *shares, f"{ranges.interval_score:.6g}"]


def _detail_rows(rows: Sequence[ForecasterScores]) -> Iterator[list[object]]:
    for row in rows:
        if row.resolved:
            spans = _span(row.brier_interval), _span(row.relative_interval, "+")
            parts = map(_figure, (row.log_score, row.calibration, row.discrimination))
            yield [_name(row), *spans, row.shared, *parts, row.withdrawn, row.imported]


def consensus_line(consensus: Consensus) -> str:
    questions = counted(consensus.resolved, "question")
    return f"The consensus of the forecasters has a Brier score of {consensus.brier:.4f} on {questions}."


def render(state: State) -> str:
    board, parts = state.derive(leaderboard), list[str | None]()
    if ranking := list(ranking_rows(board.forecasters)):
        parts += [table(RANKING, ranking), _KEY]
        parts.append(f"**First against second.** {inline(board.lead.text)}" if board.lead else None)
        parts.append(consensus_line(board.consensus) if board.consensus.resolved else None)
    if detail := list(_detail_rows(board.forecasters)):
        parts += ["## In detail", table(_DETAIL, detail), _DETAIL_KEY]
    if ranges := list(range_rows(board.forecasters)):
        key = "Coverage should match the stated chance. The interval score is in the questions' own units."
        parts += ["## Numbers", table(RANGES, ranges), key]
    return page("# Leaderboard", *(parts or [NOTHING_YET]))
