"""A column map says under which header a file has each role, such as `probability: P(yes)`."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from ledger.readers.documents import read_document
from ledger.readers.source import File, Source, load_source
from ledger.validation import validate


def read_column_map(roles: type[BaseModel], given: File | Mapping[str, Any]) -> dict[str, Any]:
    """The roles that it gives. `roles` is a model with a field for each."""
    source = given if isinstance(given, Mapping) else load_source(given)
    file, raw = (source.name, read_document(source)) if isinstance(source, Source) else (None, source)
    return validate(roles, raw, file=file).model_dump(exclude_none=True)
