"""Finds the rows of a table in a markdown page.

Markdown itself ends a table at an empty line, and drops a row's surplus cells. Both would lose data
without a word, so the rows are split here, and only a cell's text is left to the parser.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ledger.readers.cells import MAX_COLUMNS, Line
from ledger.readers.headers import Header, Wanted
from ledger.readers.source import refusal

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

RULE = re.compile(r"^ *+(?=[^\n]*\|)\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|? *+\r?$", re.MULTILINE)
"""The line under a table's header."""
_SEPARATOR = re.compile(r"(?<!\\)\|")
_MARKUP = re.compile(r"[\\`*_\[<&~]")
_MAX_PARSED_CHARS = 20_000


def read_markdown_table(text: str, name: str, wanted: Wanted) -> tuple[Header, Iterator[Line]]:
    """The rows of every table that has the wanted headers. A row's number is its line."""
    lines = re.split(r"\r\n?|\n", text)
    starts = [number for number, line in enumerate(lines) if number and RULE.match(line)]
    headers = [wanted.header(_line(start, lines[start - 1])) for start in starts]
    if not headers:
        raise refusal(name, "has no header row")
    best = max(headers, key=lambda header: header.fit)
    ends = [*(start - 1 for start in starts[1:]), len(lines)]

    def rows() -> Iterator[Line]:
        for header, end in zip(headers, ends, strict=True):
            if not header.missing:
                yield _line(header.number, lines[header.number - 1])
                yield from _body(lines, header.number, end, name)

    return best, rows()


def _body(lines: list[str], header_number: int, end: int, name: str) -> Iterator[Line]:
    header = lines[header_number - 1]
    width, has_edges, is_cut_off = len(_cells(header)), header.lstrip().startswith("|"), False
    for number in range(header_number + 2, end + 1):
        text = lines[number - 1].strip()
        is_cut_off = is_cut_off or not text
        is_prose = is_cut_off and has_edges and not text.startswith("|")
        if _SEPARATOR.search(text) and not is_prose and (line := _line(number, text))[1]:
            if max(line[1]) >= width:
                reason = f"has {max(line[1]) + 1} cells, but the header has {width}"
                raise refusal(name, reason, number, "write a | inside a cell as \\|")
            yield line


def _cells(text: str) -> list[str]:
    cells = _SEPARATOR.split(text.strip().removeprefix("|"), MAX_COLUMNS)
    return cells if cells[-1] else cells[:-1]


def _line(number: int, text: str) -> Line:
    return number, {at: plain for at, cell in enumerate(_cells(text)) if (plain := _plain(cell.strip()))}


def _plain(cell: str) -> str:
    if not _MARKUP.search(cell) or len(cell) > _MAX_PARSED_CHARS:
        return cell
    parts = _parser().parseInline(cell.replace("\\|", "|"))[0].children or ()
    return "".join("\n" if re.fullmatch("<br ?/?>", part.content) else part.content for part in parts).strip()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt()
