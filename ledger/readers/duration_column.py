"""Reads a column of `[h:]mm:ss` lengths, which spreadsheets like to mistake for `h:mm`."""

import re
from typing import NamedTuple

from ledger.errors import invalid
from ledger.readers.cells import Column, Stored, shown

_LENGTH = re.compile(r"(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,5}):([0-5]\d(?:[.,]\d{1,9})?)", re.ASCII)
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d(:\d\d)?\s?[ap]\.?m\.?", re.IGNORECASE)
_FEWEST_DOUBTFUL_HOURS = 4
_FEWEST_SIGNS_OF_PADDING = 3


class _Length(NamedTuple):
    hours: int | None
    minutes: int
    seconds: float


def parse_durations(column: Column) -> list[float | None]:
    lengths: dict[int, _Length] = {}
    for index, cell in enumerate(column.cells):
        if match := _LENGTH.fullmatch(shown(cell)):
            hours = int(match[1]) if match[1] else None
            lengths[index] = _Length(hours, int(match[2]), float(match[3].replace(",", ".")))
        elif _TIME_OF_DAY.fullmatch(shown(cell)):
            hint = "format the column as text and write [h:]mm:ss"
            raise column.refusal(index, "is a time of day, not a length of time", hint)
    _check_hours_format(column, lengths)
    lengths |= _unpadded(column, lengths)
    seconds = {
        index: (hours or 0) * 3600 + minutes * 60 + rest for index, (hours, minutes, rest) in lengths.items()
    }
    return [seconds.get(index) for index in range(len(column.cells))]


def _unpadded(column: Column, lengths: dict[int, _Length]) -> dict[int, _Length]:
    """The cells in which a spreadsheet turned `25:10` into `25:10:00`, as they were typed."""
    most_hours = max((length.hours or 0 for length in lengths.values() if length.seconds), default=0)
    # Hours with no seconds are in doubt when they far exceed every length that has seconds.
    floor = min(24, max(_FEWEST_DOUBTFUL_HOURS, 2 * most_hours + 1))
    doubtful = {
        index: _Length(None, hours, minutes)
        for index, (hours, minutes, seconds) in lengths.items()
        if hours and hours >= floor and not seconds
    }
    # Excel pads from 24:00 up and leaves the rest, so true hours stay distinct. Other programs pad all.
    over_a_day = [length for length in doubtful.values() if length.minutes >= 24 and length.seconds]
    is_short_too = any(length.minutes < 24 for length in doubtful.values())
    if most_hours < 12 and is_short_too and len(over_a_day) >= _FEWEST_SIGNS_OF_PADDING:
        return _all_unpadded(column, lengths, max(_FEWEST_DOUBTFUL_HOURS, most_hours + 1))
    is_from_excel = most_hours < 12 and any(length.hours is None for length in lengths.values())
    for index, (_, first, second) in doubtful.items():
        if first < 24 or not is_from_excel:
            reason = f"could be {first} hours, or {first}:{second:02} to which a spreadsheet added ':00'"
            hint = f"as text, write {first}:{second:02}, or {first * 60 + second}:00 if it is hours"
            raise column.refusal(index, reason, hint)
    return doubtful


def _all_unpadded(column: Column, lengths: dict[int, _Length], floor: int) -> dict[int, _Length]:
    """In a column that was padded throughout, a typed `1:15` and a typed `1:15:00` look the same."""
    padded = {
        index: _Length(None, hours, minutes)
        for index, (hours, minutes, seconds) in lengths.items()
        if hours is not None and not seconds and (hours or minutes >= _FEWEST_DOUBTFUL_HOURS)
    }
    refusals = [
        column.refusal(
            index,
            f"could be as shown, or {first}:{second:02} to which a spreadsheet added ':00'",
            f"type {first * 60 + second}:00 if it is as shown, and otherwise 0:{first:02}:{second:02}",
        )
        for index, (_, first, second) in padded.items()
        if first < floor
    ]
    if refusals:
        raise invalid(*(refusal.problems[0] for refusal in refusals))
    return padded


def _check_hours_format(column: Column, lengths: dict[int, _Length]) -> None:
    """Refuses `h:mm` cells where it is the column's format, not the typing, that left out the seconds."""
    stored = {index: cell for index in lengths if isinstance(cell := column.cells[index], Stored)}
    hiding = next((index for index, cell in stored.items() if cell.hides_seconds), None)
    short = next((index for index in stored if lengths[index].hours is None), None)
    if hiding is not None and short is not None:
        reason = f"could be h:mm or mm:ss, since the format hides the seconds of {column.cite(hiding)}"
        raise column.refusal(short, reason, "format the column as [h]:mm:ss")
