"""Builds plain values from the YAML parser's events, so that no constructor guesses a type."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from ledger.errors import Problem, invalid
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

MAX_YAML_CHARS = 8 * 2**20
MAX_ALIASED_VALUES = 100_000
_CHARS_PER_VALUE = 100

_QUOTE_IT = "put text in quotes if it holds ': ' or starts with a symbol"
_TIGHT_COMMENT = re.compile(r"(?:[ \t]+#|:[ \t]+#(?=\d))([^\s#]).*")
_WORDS = {
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
    **dict.fromkeys(["null", "Null", "NULL", "~", ""]),
}
_STANDARD = "tag:yaml.org,2002:"
_SCALAR_TAGS = {_STANDARD + kind for kind in ("int", "float", "bool", "null", "timestamp")}
_TAGS = {None, *_SCALAR_TAGS, *(_STANDARD + kind for kind in ("str", "seq", "map"))}


def parse_yaml_stream(text: str, name: str, *, flatten: bool) -> Iterator[Document]:
    """Each document that is not empty, when asked for. With `flatten`, a list gives its items instead."""
    if len(text) > MAX_YAML_CHARS:
        reason = f"is larger than {MAX_YAML_CHARS >> 20} MiB, the limit for YAML"
        raise refusal(name, reason, hint="split it, or use JSON Lines")
    builder = _Builder(text)
    try:
        yield from builder.documents(flatten)
    except BadValue as bad:
        raise invalid(replace(bad.problem, file=name, line=builder.line)) from None
    except MarkedYAMLError as error:
        raise invalid(replace(_syntax_problem(error), file=name)) from None
    except ReaderError as error:
        reason = f"is not valid YAML: it holds the control character U+{error.character:04X}"
        raise refusal(name, reason, text.count("\n", 0, error.position) + 1) from None
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        # The scanner lets the last three escape, for a bad `\U` escape or `%YAML` version.
        raise refusal(name, f"is not valid YAML: {error}", builder.line) from None


def _syntax_problem(error: MarkedYAMLError) -> Problem:
    reason = f"is not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        reason += f", {error.context} from line {error.context_mark.line + 1}"
    hint = "indent with spaces, not tabs" if "'\\t'" in reason else f"check the indentation, and {_QUOTE_IT}"
    return Problem(reason, hint=hint, line=error.problem_mark.line + 1 if error.problem_mark else None)


class _Builder:
    def __init__(self, text: str) -> None:
        self.text = text
        self.stream: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
        self.line = 1
        self.anchors: dict[str, Any] = {}
        self.aliased_values = 0

    def documents(self, flatten: bool) -> Iterator[Document]:
        for event in self.stream:
            if not isinstance(event, events.DocumentStartEvent):
                continue
            self.anchors.clear()
            root = next(self.stream)
            if flatten and isinstance(root, events.SequenceStartEvent):
                self._enter(root)
                for item in self._children():
                    yield Document(self._value(item, 1), item.start_mark.line + 1, listed=True)
            elif (value := self._value(root, 0)) is not None:
                yield Document(value, root.start_mark.line + 1)

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.stream), events.CollectionEndEvent):
            yield event

    def _enter(self, event: Any) -> None:
        self.line = event.start_mark.line + 1
        if (tag := getattr(event, "tag", None)) not in _TAGS:
            raise BadValue(Problem("holds a YAML tag, which is not supported", received=tag, hint=_QUOTE_IT))

    def _value(self, event: Any, depth: int) -> Any:
        self._enter(event)
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, depth)
        if isinstance(event, events.ScalarEvent):
            value = _scalar(event)
            self._refuse_cut_text(event, value)
        elif depth >= MAX_DEPTH:
            raise BadValue(TOO_DEEP)
        elif isinstance(event, events.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def _refuse_cut_text(self, event: Any, value: Any) -> None:
        """YAML reads `START the #3 hitter` as `START the`."""
        cut = not event.style and _TIGHT_COMMENT.match(self.text, event.end_mark.index)
        if cut and isinstance(value, str | None) and (cut[1].isdigit() or " " in event.value):
            hint = "put the text in quotes; to make it a comment, put a space after the #"
            raise BadValue(Problem("has text that YAML would cut off at #", None, event.value + cut[0], hint))

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        merges = False
        for event in self._children():
            key = self._key(event, depth)
            if key in mapping:
                raise repeated_key(key)
            merges = merges or (key == "<<" and not getattr(event, "style", None))
            mapping[key] = self._value(next(self.stream), depth)
        return _merged(mapping.pop("<<"), mapping) if merges else mapping

    def _key(self, event: Any, depth: int) -> str:
        key = self._value(event, depth)
        if isinstance(event, events.ScalarEvent):
            return clean_text(event.value)
        if not isinstance(key, str):
            raise BadValue(Problem("has a key that is not text", hint=_QUOTE_IT))
        return key

    def _alias(self, anchor: str, depth: int) -> Any:
        if anchor not in self.anchors:
            raise BadValue(Problem("holds an alias of nothing before it", None, f"*{anchor}", _QUOTE_IT))
        self._charge(self.anchors[anchor], depth)
        return deepcopy(self.anchors[anchor])

    def _charge(self, value: Any, depth: int) -> None:
        """Counts what an alias would expand to, before anything is copied."""
        self.aliased_values += 1 + (len(value) // _CHARS_PER_VALUE if isinstance(value, str) else 0)
        if self.aliased_values > MAX_ALIASED_VALUES:
            raise BadValue(Problem(f"has aliases that repeat more than {MAX_ALIASED_VALUES:,} values"))
        if isinstance(value, list | dict):
            if depth >= MAX_DEPTH:
                raise BadValue(TOO_DEEP)
            for part in [*value, *value.values()] if isinstance(value, dict) else value:
                self._charge(part, depth + 1)


def _scalar(event: Any) -> Any:
    text = clean_text(event.value)
    if event.tag not in _SCALAR_TAGS and (event.style or event.tag):
        return text
    if text in _WORDS:
        return _WORDS[text]
    number = integer_or_text(text)
    return float_or_text(text) if isinstance(number, str) else number


def _merged(inherited: Any, own: dict[str, Any]) -> dict[str, Any]:
    """YAML's `<<`: a mapping's own keys win, then those of the earlier parent."""
    for parent in inherited if isinstance(inherited, list) else [inherited]:
        if not isinstance(parent, dict):
            raise BadValue(Problem("can merge only mappings", "<<", parent))
        own = parent | own
    return own
