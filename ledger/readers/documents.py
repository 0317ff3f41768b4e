"""Reads YAML, JSON and JSON Lines as plain values with text keys."""

import re
from collections.abc import Iterator
from typing import Any

from ledger.readers.json_text import parse_json_stream
from ledger.readers.source import Source, is_file, load_source, refusal
from ledger.readers.values import Document
from ledger.validation import ModelT, validate

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*(["\]]|\{\s*["}]))')


def read_documents(source: Source) -> list[Document]:
    """The payloads of a file: one mapping, the items of a list, a YAML stream or JSON Lines."""
    return list(stream_documents(source))


def stream_documents(source: Source) -> Iterator[Document]:
    """The same, parsed as they are asked for, so that a reader who has seen enough faults can stop."""
    return _parse(source, flatten=True)


def read_document(source: Source) -> Any:
    """The value of a file that must hold exactly one."""
    documents = list(_parse(source, flatten=False))
    if not documents:
        raise refusal(source.name, "is empty")
    return _only(documents, source.name)


def read_model(model: type[ModelT], given: object) -> ModelT:
    """The model from a file that holds one document, or from plain values."""
    if not is_file(given):
        return validate(model, given)
    source = load_source(given)
    return validate(model, read_document(source), file=source.name)


def parse_yaml(text: str, name: str) -> Any:
    """The one value in a piece of YAML, or None if it is empty. Errors call it `name`."""
    documents = list(_parse_yaml(text, name, flatten=False))
    return _only(documents, name) if documents else None


def _parse(source: Source, flatten: bool) -> Iterator[Document]:
    text = source.text()
    if not text or text.isspace():
        raise refusal(source.name, "is empty")
    parse = parse_json_stream if _is_json(source.name, text) else _parse_yaml
    return parse(text, source.name, flatten=flatten)


def _is_json(name: str, text: str) -> bool:
    # Broken JSON is never tried as YAML, which would read {"p": 0,8} as two keys.
    suffix = name.lower().rpartition(".")[2]
    if suffix in ("json", "jsonl", "ndjson"):
        return True
    return suffix not in ("yaml", "yml") and bool(_JSON_START.match(text))


def _parse_yaml(text: str, name: str, *, flatten: bool) -> Iterator[Document]:
    from ledger.readers.yaml_text import parse_yaml_stream  # JSON does not pay for importing ruamel.

    return parse_yaml_stream(text, name, flatten=flatten)


def _only(documents: list[Document], name: str) -> Any:
    if len(documents) > 1:
        raise refusal(name, f"must hold one document, but holds {len(documents)}", documents[1].line)
    return documents[0].value
