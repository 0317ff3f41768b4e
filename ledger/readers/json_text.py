"""Parses JSON and JSON Lines, keeping the line of each value."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NoReturn

from ledger.errors import Problem, Refused, invalid
from ledger.readers.source import refusal
from ledger.readers.values import (
    MAX_DEPTH,
    TOO_DEEP,
    BadValue,
    Document,
    clean_text,
    float_or_text,
    integer_or_text,
    repeated_key,
)

MAX_ITEMS = 2**20
MAX_CONTAINERS = 2**21
_SPLIT_IT = "split it into smaller files"
_NOT_SPACE = re.compile(r"[^ \t\r\n]|\Z")


def parse_json_stream(text: str, name: str, *, flatten: bool) -> Iterator[Document]:
    """Every top-level value, as it is asked for. With `flatten`, a top-level list gives its items instead."""
    # Two bytes of `{}` take a hundred in memory, so the size of a file says too little.
    if text.count("{") + text.count("[") > MAX_CONTAINERS:
        raise refusal(name, f"holds more than {MAX_CONTAINERS:,} objects and lists", hint=_SPLIT_IT)
    cursor = _Cursor(text, name)
    while start := cursor.peek():
        yield from cursor.list_items() if flatten and start == "[" else [cursor.value()]


class _Cursor:
    def __init__(self, text: str, name: str) -> None:
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.name = name
        self.position = 0
        self.line = 1
        self.items = 0

    def peek(self) -> str:
        """Skips white space and returns the next character, or nothing at the end."""
        found = _NOT_SPACE.search(self.text, self.position)
        assert found
        self._move_to(found.start())
        return found[0]

    def value(self, depth: int = 0) -> Document:
        start, line = self.position, self.line
        self.items += 1
        if self.items > MAX_ITEMS:
            raise refusal(self.name, f"holds more than {MAX_ITEMS:,} items", line, _SPLIT_IT)
        try:
            value, end = _DECODER.raw_decode(self.text, start)
            if _needs_cleaning(self.text[start:end]):
                value = _cleaned(value, depth)
        except json.JSONDecodeError as error:
            raise self._syntax_refusal(error, in_list=depth > 0) from None
        except RecursionError:
            raise invalid(replace(TOO_DEEP, file=self.name, line=line)) from None
        except BadValue as bad:
            raise invalid(replace(bad.problem, file=self.name, line=line)) from None
        self._move_to(end)
        return Document(value, line, listed=depth > 0)

    def list_items(self) -> Iterator[Document]:
        before = self.items
        self.position += 1
        while (following := self.peek()) != "]":
            if self.items > before:
                if following != ",":
                    raise refusal(self.name, "is not valid JSON: expecting ',' or ']'", self.line)
                self.position += 1
                self.peek()
            yield self.value(depth=1)
        self.position += 1

    def _move_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def _syntax_refusal(self, error: json.JSONDecodeError, in_list: bool) -> Refused:
        # The parser notices that a JSON line was cut short only on a later line.
        later_lines = self.text[self.position :].partition("\n")[2].lstrip("\n")
        if error.lineno > self.line and not in_list and later_lines[:1] in ("{", ""):
            return refusal(self.name, "is not valid JSON: the line ends before its value does", self.line)
        cause = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        return refusal(self.name, f"is not valid JSON: {cause} at column {error.colno}", error.lineno)


def _needs_cleaning(typed: str) -> bool:
    """Most values are shallow and ASCII, and walking them would double the time."""
    return not typed.isascii() or "\\u" in typed or typed.count("{") + typed.count("[") >= MAX_DEPTH


def _cleaned(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return clean_text(value)
    if not isinstance(value, list | dict):
        return value
    if depth >= MAX_DEPTH:
        raise BadValue(TOO_DEEP)
    if isinstance(value, list):
        return [_cleaned(item, depth + 1) for item in value]
    return _mapping([(clean_text(key), _cleaned(item, depth + 1)) for key, item in value.items()])


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise repeated_key(key)
            seen.add(key)
    return mapping


def _refuse_constant(typed: str) -> NoReturn:
    raise BadValue(Problem("is not valid JSON: a number must be finite", received=typed, hint="write null"))


_DECODER = json.JSONDecoder(
    object_pairs_hook=_mapping,
    parse_int=integer_or_text,
    parse_float=float_or_text,
    parse_constant=_refuse_constant,
)
