"""Turns a number in a workbook into the cell that its number format shows."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial

from openpyxl.utils.datetime import from_excel

from ledger.readers.cells import Cell, Faulty, Stored

_DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|am/pm|a/p|general')
_FIXED = re.compile(r"[#,]*?(0*)(?:\.(0*)(#*))?(%?)")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_EXCEL_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def formatter(number_format: str, epoch: datetime) -> Callable[[float], Cell]:
    """The function that shows numbers in this format."""
    code = _DECORATION.sub("", number_format[:255].lower()).partition(";")[0].strip()
    if "y" in code or "d" in code or "mmm" in code:
        return partial(_date, code, epoch)
    if "h" in code or "s" in code:
        return partial(_clock, code)
    if code and (fixed := _FIXED.fullmatch(code)):
        digits, places, optional_places, percent = fixed.groups("")
        return partial(_fixed, len(digits), len(places), len(optional_places), percent)
    return _general


def _general(number: float) -> Cell:
    return Stored(f"{number:.15g}", number)  # Excel shows 15 digits, and so hides binary noise.


def _fixed(digits: int, places: int, optional_places: int, percent: str, number: float) -> Cell:
    exact = Decimal(f"{abs(number):.15g}").scaleb(2 if percent else 0)
    rounded = _EXCEL_ROUNDING.quantize(exact, Decimal(1).scaleb(-places - optional_places))
    whole, _, fraction = f"{rounded:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(places, "0")
    sign = "-" if number < 0 else ""
    return Stored(f"{sign}{whole.zfill(digits)}{'.' if fraction else ''}{fraction}{percent}", number)


def _date(code: str, epoch: datetime, serial: float) -> Cell:
    try:
        moment = from_excel(serial, epoch) if serial >= 1 else None
    except (OverflowError, ValueError):
        moment = None
    if not isinstance(moment, datetime):
        return _general(serial)
    if "d" not in code and moment.day == 1:  # A typed `3-24`, which names no day.
        return f"{_MONTHS[moment.month - 1]}-{moment.year}"
    if "y" not in code:  # Most often a typed `2-1`, which must not pass for a full date.
        text = f"{moment.day}-{_MONTHS[moment.month - 1]}"
    elif "h" in code and serial % 1:
        text = moment.isoformat(" ", "seconds")
    else:
        text = moment.date().isoformat()
    return Stored(text, moment.date())


def _clock(code: str, days: float) -> Cell:
    """A time as shown, but with any hours or seconds that the format hides."""
    if not 0 <= days < 1e6:
        return Faulty(f"{days:.15g}", "is not a time that a spreadsheet can show")
    length = timedelta(seconds=round(days * 86_400, 3))
    minutes, seconds = divmod(math.floor(length.total_seconds()), 60)
    fraction = f".{length.microseconds:06}".rstrip("0.")
    if "h" not in code and (minutes < 60 or "[m" in code):
        return Stored(f"{minutes}:{seconds:02}{fraction}", length)
    text = f"{minutes // 60}:{minutes % 60:02}"
    if "s" in code or seconds or fraction:
        return Stored(f"{text}:{seconds:02}{fraction}", length, hides_seconds="s" not in code)
    return Stored(text, length)
