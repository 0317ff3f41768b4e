"""The rules for values that JSON and YAML share, so that both give the same result."""

import math
import unicodedata
from dataclasses import dataclass
from typing import Any

from ledger.errors import Problem

MAX_DEPTH = 64
TOO_DEEP = Problem(f"is nested more than {MAX_DEPTH} levels deep")


@dataclass(frozen=True)
class Document:
    """One payload of a file, and the line on which it starts. `listed` is an item of a list."""

    value: Any
    line: int
    listed: bool = False


class BadValue(Exception):
    """A problem whose file and line the parser has yet to add."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


def repeated_key(key: str) -> BadValue:
    name = key.encode(errors="backslashreplace").decode()
    return BadValue(Problem("is given twice", name, hint="keep one of the two"))


def integer_or_text(typed: str) -> int | str:
    """`7` is a number. `007` stays text, since a number would lose what was typed."""
    try:
        number = int(typed)
    except ValueError:
        return typed
    return number if str(number) == typed else typed


def float_or_text(typed: str) -> float | str:
    """`15.1` is a number. `15.10` stays text, since a number would lose what was typed."""
    try:
        number = float(typed)
    except ValueError:
        return typed
    return number if repr(number) == typed and math.isfinite(number) else typed


def clean_text(text: str) -> str:
    """The text in NFC, with escaped surrogate pairs joined."""
    if text.isascii():
        return text
    try:
        return unicodedata.normalize("NFC", text.encode("utf-16", "surrogatepass").decode("utf-16"))
    except UnicodeError:
        raise BadValue(Problem("holds half of a character (a lone surrogate)", received=text)) from None
