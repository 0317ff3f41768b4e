"""Reads a study's plan, and the table that it is measured on."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from ledger.commands.studies.requests import StudyRequest
from ledger.errors import Problem, invalid
from ledger.readers.cells import is_missing
from ledger.readers.documents import read_document
from ledger.readers.source import Source
from ledger.readers.tables import Table, read_table
from ledger.validation import validate
from ledger_events.studies import DataFile, Statistic
from ledger_projections.studies.figures import Sample

_MIN_SUMMED_ROWS = 4


def read_study(source: Source) -> StudyRequest:
    return validate(StudyRequest, read_document(source), file=source.name)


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
    for column in _columns(each for each in whole if not each.subject):
        _refuse_a_total(table, column, sample.numbers[column])
    name = "standard input" if source.name == "-" else source.basename
    file = {"name": name, "sha256": source.sha256, "rows": len(table.rows), "worksheet": worksheet}
    return validate(DataFile, file), sample


def _refuse_a_total(table: Table, column: str, numbers: Sequence[float | None]) -> None:
    """One row of totals makes almost any two columns correlate perfectly."""
    cells = [(row, number) for row, number in zip(table.rows, numbers, strict=True) if number]
    if len(cells) <= _MIN_SUMMED_ROWS:
        return
    for (row, edge), rest in ((cells[-1], cells[:-1]), (cells[0], cells[1:])):
        others = [number for _, number in rest]
        if abs(edge) > max(map(abs, others)) and math.isclose(edge, sum(others), rel_tol=1e-3):
            reason = "is the sum of the rest of its column, so this looks like a row of totals"
            hint = "remove the row or, if it is real data, move it to the middle of the table"
            raise invalid(Problem(reason, column, row[column], hint, table.name, row.number))


def _columns(statistics: Iterable[Statistic]) -> list[str]:
    return list(dict.fromkeys(column for each in statistics for column in each.columns))
