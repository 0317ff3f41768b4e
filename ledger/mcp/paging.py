"""Keeps replies to a size that fits an agent's context."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pydantic import Field

from ledger.errors import Problem, invalid
from ledger_events.base import Model, Whole

MAX_LIST_ITEMS = 200
_AFTER = "after:"
T = TypeVar("T")


class Paged(Model):
    limit: Whole = Field(20, ge=1, le=100)
    cursor: str | None = Field(None, description="The next_cursor of the page before.")

    def last_seen(self) -> str | None:
        """A cursor names the last item and not its position, so a write between two pages skips nothing."""
        if self.cursor is not None and not self.cursor.startswith(_AFTER):
            raise invalid(Problem("is not the next_cursor of an earlier reply", "cursor", self.cursor))
        return self.cursor and self.cursor.removeprefix(_AFTER)

    def first_of(self, rest: list[T], key: Callable[[T], str]) -> tuple[list[T], str | None]:
        """A page of what has not been seen, and the cursor of the next."""
        kept = rest[: self.limit]
        return kept, _AFTER + key(kept[-1]) if len(kept) < len(rest) else None

    def page(self, items: Iterable[T], key: Callable[[T], str]) -> tuple[list[T], dict[str, Any]]:
        ordered, seen = sorted(items, key=key), self.last_seen() or ""
        kept, cursor = self.first_of([each for each in ordered if key(each) > seen], key)
        return kept, {"total": len(ordered), "next_cursor": cursor}


def bounded(reply: dict[str, Any]) -> dict[str, Any]:
    """Cuts the long lists of a reply that has no pages. `truncated` gives each one's full length."""
    lengths: dict[str, int] = {}

    def cut(value: Any, path: str) -> Any:
        if isinstance(value, dict):
            return {name: cut(item, f"{path}.{name}") for name, item in value.items()}
        if not isinstance(value, list):
            return value
        if len(value) > MAX_LIST_ITEMS:
            lengths[path[1:]] = len(value)
        return [cut(item, f"{path}.{index}") for index, item in enumerate(value[:MAX_LIST_ITEMS])]

    kept = cut(reply, "")
    return {**kept, "truncated": lengths} if lengths else reply
