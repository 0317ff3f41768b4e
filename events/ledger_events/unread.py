"""An event of a user's own subject that cannot be read here. It is kept, synced and undone like any other."""

from functools import cache
from typing import Any

from pydantic import model_serializer

from ledger_events.base import Payload


class Unread(Payload):
    """`stored` is its data as it is in the file."""

    stored: dict[str, Any]
    reason: str

    def summary(self) -> str:
        return f"{self.TYPE}, which cannot be read here"

    @model_serializer
    def _as_stored(self) -> dict[str, Any]:
        return self.stored


@cache
def unread_class(event_type: str, version: int) -> type[Unread]:
    class OfOneType(Unread):
        TYPE = event_type
        VERSION = version

    return OfOneType
