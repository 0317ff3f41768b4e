"""Computes a registered statistic from the columns of a table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ledger_events.studies import Figure, Statistic
from ledger_projections.markdown import counted
from ledger_projections.studies import statistics
from ledger_projections.studies.statistics import MIN_ROWS, MIN_SUBJECTS, Unmeasurable

MAX_LISTED_ROWS = 100


@dataclass(frozen=True)
class Sample:
    """Columns of equal length. None is an empty cell; `labels` are the columns that name subjects.

    `present` are the asked-for columns that the table has. Only those of a whole statistic are parsed.
    """

    present: Sequence[str]
    row_numbers: Sequence[int]
    numbers: Mapping[str, Sequence[float | None]]
    labels: Mapping[str, Sequence[str | None]]

    def has(self, wanted: Statistic) -> bool:
        return all(column in self.present for column in wanted.columns)


def compute(name: str, wanted: Statistic, sample: Sample) -> Figure:
    """The figure from the rows that have all of its cells. Raises `Unmeasurable`."""
    cells = [(sample.labels if c == wanted.subject else sample.numbers)[c] for c in wanted.columns]
    rows = list(zip(*cells, strict=True))
    dropped = [number for number, row in zip(sample.row_numbers, rows, strict=True) if None in row]
    complete = [row for row in rows if None not in row]
    if len(complete) < MIN_ROWS:
        empty = f" ({counted(len(dropped), 'row')} with an empty cell left out)" if dropped else ""
        needs = f"{MIN_ROWS} rows with {' and '.join(wanted.columns)}"
        raise Unmeasurable(f"too few rows: it needs {needs}, and has {len(complete)}{empty}")
    columns = list(zip(*complete, strict=True))
    for column, values in zip(wanted.columns, columns, strict=True):
        if len(set(values)) == 1:
            raise Unmeasurable(f"the column {column} is constant: all {len(values)} rows have {values[0]}")
    result = _stabilization(wanted, *columns) if wanted.subject else _regression(wanted, *columns)
    listed = tuple(dropped[:MAX_LISTED_ROWS]) or None
    return Figure(name=name, dropped=len(dropped), dropped_rows=listed, **result)


def _regression(
    wanted: Statistic, xs: Sequence[float], ys: Sequence[float], rivals: Sequence[float] = ()
) -> dict[str, Any]:
    of_ranks = wanted.statistic == "spearman"
    line = statistics.fit(statistics.ranks(xs), statistics.ranks(ys)) if of_ranks else statistics.fit(xs, ys)
    rmse = None if of_ranks else statistics.root(line.mean_squared_error)
    if wanted.statistic == "rmse":
        return {"n": line.n, "value": rmse}
    if wanted.statistic == "rmse_ratio":
        rival_error = statistics.fit(rivals, ys).mean_squared_error
        if not rival_error:
            raise Unmeasurable(f"{wanted.baseline} predicts {wanted.y} exactly, so there is no ratio")
        ratio = statistics.root(line.mean_squared_error / rival_error)
        return {"n": line.n, "value": ratio, "rmse": rmse, "baseline_rmse": statistics.root(rival_error)}
    lower, upper = statistics.interval(line.r, line.n, of_ranks=of_ranks)
    return {"n": line.n, "value": line.r, "lower": lower, "upper": upper, "rmse": rmse}


def _stabilization(wanted: Statistic, values: Sequence[float], subjects: Sequence[str]) -> dict[str, Any]:
    assert wanted.level is not None
    samples = defaultdict(list)
    for subject, value in zip(subjects, values, strict=True):
        samples[subject].append(value)
    found = statistics.stabilization(samples.values(), wanted.level, wanted.min_subjects or MIN_SUBJECTS)
    return {"n": found.subjects, "value" if found.reached else "not_reached_by": found.size}
