"""Reads a memo."""

import os
from collections.abc import Mapping
from typing import Any

from ledger.commands.memos import MemoRequest
from ledger.readers.documents import read_document
from ledger.readers.source import Source, load_source
from ledger.validation import validate

MemoInput = str | os.PathLike[str] | Source | Mapping[str, Any]


def read_memo(given: MemoInput) -> MemoRequest:
    if isinstance(given, Mapping):
        return validate(MemoRequest, given)
    source = load_source(given)
    return validate(MemoRequest, read_document(source), file=source.name)
