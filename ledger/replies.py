"""Replies as plain JSON values, the same for every front end."""

from typing import Any

from pydantic_core import to_jsonable_python


def as_json(reply: Any) -> Any:
    """A reply as `--json` prints it."""
    return to_jsonable_python(reply, by_alias=True)
