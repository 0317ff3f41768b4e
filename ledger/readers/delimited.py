"""Splits CSV and its relatives into rows, by the separator that yields the wanted headers."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from ledger.readers.cells import MAX_COLUMNS, MAX_ROWS, Line
from ledger.readers.headers import HEADER_SEARCH_ROWS, Header, Wanted
from ledger.readers.source import refusal, refuse_long_lines

MAX_LINE_CHARS = 2**20
_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\0"  # Decoded text never holds it.
_HEADER_SEARCH_CHARS = 2**18
_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=[,;\t|]"?[,;\t|]*(\r\n?|\n)', re.IGNORECASE)


def read_delimited(text: str, name: str, wanted: Wanted) -> tuple[Header, Iterator[Line], str]:
    """The header, the rows below it, and the separator, which is a comma if there is one column."""
    if declared := _EXCEL_SEPARATOR_LINE.match(text):
        text = text[declared.end() :]  # Excel shows no row for it.
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise refusal(name, f"has more than {MAX_ROWS:,} lines", hint="split it into smaller files")
    refuse_long_lines(name, text, MAX_LINE_CHARS)
    text = unicodedata.normalize("NFC", text)
    headers = {
        separator: header
        for separator in _SEPARATORS
        if (header := wanted.best_header(_first_lines(text[:_HEADER_SEARCH_CHARS], separator)))
    }
    if not headers:
        raise refusal(name, "has no header row")
    widths = {separator: _width(text, separator, header) for separator, header in headers.items()}
    separator = max(headers, key=lambda separator: (headers[separator].fit, widths[separator]))
    header, width = headers[separator], widths[separator]
    if width == 1:
        return header, _body(text, name, _ONE_COLUMN, header, width), ","
    return header, _body(text, name, separator, header, width), separator


def _records(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict
    )


def _line(number: int, record: list[str]) -> Line:
    return number, {at: text for at, text in enumerate(map(str.strip, record)) if text}


def _first_lines(text: str, separator: str) -> Iterator[Line]:
    try:
        for number, record in enumerate(islice(_records(text, separator), HEADER_SEARCH_ROWS), 1):
            if (line := _line(number, record[: MAX_COLUMNS + 1]))[1]:
                yield line
    except csv.Error:
        return  # If this is the right separator, reading the body reports the fault.


def _width(text: str, separator: str, header: Header) -> int:
    return len(next(islice(_records(text[:_HEADER_SEARCH_CHARS], separator), header.number - 1, None)))


def _body(text: str, name: str, separator: str, header: Header, width: int) -> Iterator[Line]:
    number = 0
    first_row_of_length: dict[int, int] = {}
    hint = f"put quotes around a cell that holds {separator!r}"
    try:
        for number, record in enumerate(_records(text, separator, strict=True), 1):
            if len(record) > MAX_COLUMNS:
                raise refusal(name, f"has more than {MAX_COLUMNS:,} columns", number)
            line = _line(number, record)
            if number <= header.number or not line[1]:
                continue
            if len(record) > width and max(line[1]) >= width:
                raise refusal(name, f"has {len(record)} cells, but the header has {width}", number, hint)
            if len(record) >= width:
                first_row_of_length.setdefault(len(record), number)
            yield line
    except csv.Error as error:
        hint = 'close every quote, and write a quote inside quotes as ""'
        raise refusal(name, f"is not valid CSV: {error}", number + 1, hint) from None
    # Every row may end in a separator. If only some do, a stray one may have shifted their cells.
    if len(first_row_of_length) > 1:
        most = max(first_row_of_length)
        raise refusal(name, f"has {most} cells, but the header has {width}", first_row_of_length[most], hint)
