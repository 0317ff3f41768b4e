"""Reads the cells of one worksheet's XML.

openpyxl shows a formula or its result but never both, and no merged cells when it streams.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import IO
from xml.parsers import expat

from openpyxl.utils.cell import column_index_from_string, coordinate_to_tuple
from openpyxl.utils.datetime import from_ISO8601, to_excel
from openpyxl.utils.escape import unescape

from ledger.readers.cells import MAX_ROWS, Cell, Faulty, Line
from ledger.readers.headers import HEADER_SEARCH_ROWS, Header
from ledger.readers.values import clean_text

_UNCALCULATED = Faulty(
    "=…", "is a formula that was never calculated", "recalculate it in a spreadsheet and save"
)


@dataclass(frozen=True)
class Shared:
    """What a workbook's sheets have in common. `formats` is keyed by a cell's style attribute."""

    strings: Sequence[str]
    formats: dict[str, Callable[[float], Cell]]
    epoch: datetime
    awaits_calculation: bool


def cell_text(stored: str) -> str:
    return clean_text(unescape(stored)).replace("\r\n", "\n").strip()


class Worksheet:
    """Parses as far as it is asked to, so that a sheet that is not chosen costs little."""

    def __init__(self, stream: IO[bytes], shared: Shared) -> None:
        self._stream, self._shared = stream, shared
        self._lines: list[Line] = []
        self._merges: list[str] = []
        self._cells: dict[int, Cell] = {}
        self._number, self._position = 0, -1
        self._attributes: dict[str, str] = {}
        self._text: list[str] = []
        self._has_formula = self._is_phonetic = self._finished = False
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.StartDoctypeDeclHandler = _refuse_doctype

    def first_lines(self) -> list[Line]:
        while self._number <= HEADER_SEARCH_ROWS and not self._finished:
            self._parse_more()
        return [line for line in self._lines if line[0] <= HEADER_SEARCH_ROWS]

    def lines_below(self, header: Header) -> list[Line]:
        while not self._finished:
            self._parse_more()
        lines = [line for line in self._lines if line[0] > header.number]
        _fill_merged_rows(lines, self._merges, {matches[0] for matches in header.found.values()})
        return lines

    def _parse_more(self) -> None:
        chunk = self._stream.read(2**16)
        self._finished = not chunk
        self._parser.Parse(chunk, self._finished)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self._attributes, self._text, self._has_formula = attributes, [], False
            case "v" | "t" if not self._is_phonetic:
                self._parser.CharacterDataHandler = self._text.append
            case "f":
                self._has_formula = True
            case "row":
                number = int(attributes.get("r", self._number + 1))
                if not self._number < number <= MAX_ROWS:
                    raise ValueError(f"row {number} is out of order or range")
                self._number, self._position, self._cells = number, -1, {}
            case "rPh":
                self._is_phonetic = True
            case "mergeCell":
                self._merges.append(attributes["ref"])

    def _end(self, tag: str) -> None:
        match tag.rpartition(":")[2]:
            case "v" | "t":
                self._parser.CharacterDataHandler = None
            case "c":
                letters = self._attributes.get("r", "").rstrip("0123456789")
                self._position = column_index_from_string(letters) - 1 if letters else self._position + 1
                if cell := self._cell(self._attributes.get("t", "n"), "".join(self._text)):
                    self._cells[self._position] = cell
            case "row" if self._cells:
                self._lines.append((self._number, self._cells))
            case "rPh":
                self._is_phonetic = False

    def _cell(self, kind: str, stored: str) -> Cell:
        # Programs that write formulas without calculating them store nothing, or a placeholder.
        if self._has_formula and (
            (not stored and kind != "str") or (stored in ("", "0") and self._shared.awaits_calculation)
        ):
            return _UNCALCULATED
        if kind == "e":
            return Faulty(stored, "is an error cell")
        if not stored:
            return ""
        if kind == "s":
            return self._shared.strings[int(stored)]
        if kind == "b":
            return "TRUE" if stored in ("1", "true") else "FALSE"
        if kind not in ("n", "d"):
            return cell_text(stored)
        number = float(stored) if kind == "n" else _serial(stored, self._shared.epoch)
        if not math.isfinite(number):
            return Faulty(stored, "is not a finite number")
        return self._shared.formats[self._attributes.get("s", "0")](number)


def _serial(iso_text: str, epoch: datetime) -> float:
    return float(to_excel(from_ISO8601(iso_text), epoch))  # type: ignore[no-untyped-call]


def _fill_merged_rows(lines: list[Line], merges: list[str], positions: set[int]) -> None:
    """A cell merged downwards shows beside each of its rows, but is stored in the first alone."""
    numbers = [number for number, _ in lines]
    for merge in merges:
        first, _, last = merge.partition(":")
        (top, left), (bottom, _right) = coordinate_to_tuple(first), coordinate_to_tuple(last or first)
        if left - 1 not in positions:
            continue
        start = bisect_left(numbers, top)
        if numbers[start : start + 1] == [top] and (cell := lines[start][1].get(left - 1)):
            for index in range(start + 1, bisect_right(numbers, bottom)):
                if left - 1 in lines[index][1]:
                    break  # Also keeps overlapping merges from taking quadratic time.
                lines[index][1][left - 1] = cell


def _refuse_doctype(*_declaration: object) -> None:
    raise ValueError("a worksheet declares XML entities")
