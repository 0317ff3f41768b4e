"""Reads a study's plan, and the table that it is measured on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from ledger.commands.studies.requests import StudyRequest
from ledger.errors import Problem, invalid
from ledger.readers.cells import is_missing
from ledger.readers.documents import read_document
from ledger.readers.source import Source
from ledger.readers.tables import read_table
from ledger.validation import validate
from ledger_events.studies import DataFile, Statistic
from ledger_projections.studies.figures import Sample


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
    name = "standard input" if source.name == "-" else source.basename
    return DataFile(name=name, sha256=source.sha256, rows=len(table.rows), worksheet=worksheet), sample


def _columns(statistics: Iterable[Statistic]) -> list[str]:
    return list(dict.fromkeys(column for each in statistics for column in each.columns))
