"""Lays out a JSON list of flat objects, or JSON Lines, as the rows of a table."""

import json
import sys
from typing import Any

from ledger.readers.cells import Cell, Faulty, Line, Stored
from ledger.readers.headers import Header, Wanted
from ledger.readers.json_text import parse_json_stream
from ledger.readers.source import refusal


def read_json_rows(text: str, name: str, wanted: Wanted) -> tuple[Header, list[Line]]:
    """The keys of all objects are the header. A row's number is its line, unless rows share lines."""
    documents = list(parse_json_stream(text, name, flatten=True))
    if not documents:
        raise refusal(name, "has no rows")
    shares_lines = len({document.line for document in documents}) < len(documents)
    positions: dict[str, int] = {}
    lines: list[Line] = []
    for count, document in enumerate(documents, 1):
        if not isinstance(document.value, dict):
            raise refusal(name, "must hold an object for each row", document.line)
        cells = {
            positions.setdefault(key, len(positions)): _cell(item) for key, item in document.value.items()
        }
        if filled := {at: cell for at, cell in cells.items() if cell}:
            lines.append((count if shares_lines else document.line, filled))
    return wanted.header((documents[0].line, {at: key for key, at in positions.items()})), lines


def _cell(value: Any) -> Cell:
    if value is None:
        return ""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list | dict):
        return Faulty(
            json.dumps(value, ensure_ascii=False), "must be a single value, not a list or an object"
        )
    if isinstance(value, bool) or abs(value) > sys.float_info.max:
        return json.dumps(value)
    return Stored(str(value), float(value))
