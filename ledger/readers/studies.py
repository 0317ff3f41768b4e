"""Reads the table that a study is measured on."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from ledger.errors import Problem, invalid
from ledger.readers.cells import is_missing
from ledger.readers.source import Source
from ledger.readers.tables import FileTable, read_table
from ledger.validation import validate
from ledger_events.studies import DataFile, Statistic
from ledger_projections.studies.figures import Sample

_MIN_SUMMED_ROWS = 4


def rows_as_source(rows: Sequence[Mapping[str, Any]]) -> Source:
    """Rows that were never a file are read, and hashed, as compact JSON. NaN is an empty cell."""
    try:
        return Source("rows.json", to_json(rows, inf_nan_mode="strings"))
    except PydanticSerializationError as error:
        raise invalid(Problem(f"must hold only numbers, text and nulls: {error}", "data")) from None


def read_sample(
    source: Source, worksheet: str | None, required: Sequence[Statistic], optional: Sequence[Statistic]
) -> tuple[DataFile, Sample]:
    needed = _columns(required)
    table = read_table(
        source, needed, [c for c in _columns(optional) if c not in needed], worksheet=worksheet
    )
    whole = [each for each in (*required, *optional) if set(each.columns) <= set(table.columns)]
    subjects = [each.subject for each in whole if each.subject]
    numeric = dict.fromkeys(column for each in whole for column in each.columns if column != each.subject)
    sample = Sample(
        present=table.columns,
        row_numbers=[row.number for row in table.rows],
        numbers={column: table.numbers(column) for column in numeric},
        labels={c: [None if is_missing(row[c]) else row[c] for row in table.rows] for c in subjects},
    )
    for each in whole:
        if each.columns and not each.subject:
            _refuse_totals(table, {column: sample.numbers[column] for column in each.columns})
    name = "standard input" if source.name == "-" else source.basename
    file = {"name": name, "sha256": source.sha256, "rows": len(table.rows), "worksheet": worksheet}
    return validate(DataFile, file), sample


def _refuse_totals(table: FileTable, columns: Mapping[str, Sequence[float | None]]) -> None:
    """One row of totals makes almost any two columns correlate perfectly.

    In such a row, a column that is not summed is a rate or a mean, and so is no extreme.
    """
    complete = [at for at, cells in enumerate(zip(*columns.values(), strict=True)) if None not in cells]
    for at in complete[-1:] + complete[:1] if len(complete) > _MIN_SUMMED_ROWS else ():
        split = {
            column: (numbers[at] or 0, [x for index, x in enumerate(numbers) if x and index != at])
            for column, numbers in columns.items()
        }
        sums = [column for column, (edge, rest) in split.items() if _is_sum(edge, rest)]
        rates = (split[column] for column in split if column not in sums)
        if sums and all(min(rest, default=0) < edge < max(rest, default=0) for edge, rest in rates):
            row = table.rows[at]
            reason = "is the sum of the rest of its column, so this looks like a row of totals"
            hint = "remove the row or, if it is real data, move it to the middle of the table"
            raise invalid(Problem(reason, sums[0], row[sums[0]], hint, table.name, row.number))


def _is_sum(edge: float, rest: Sequence[float]) -> bool:
    is_largest = len(rest) >= _MIN_SUMMED_ROWS and abs(edge) > max(map(abs, rest))
    return is_largest and math.isclose(edge, sum(rest), rel_tol=1e-3)


def _columns(statistics: Iterable[Statistic]) -> list[str]:
    return list(dict.fromkeys(column for each in statistics for column in each.columns))
