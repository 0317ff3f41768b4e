"""Keeps replies to a size that fits an agent's context."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pydantic import Field

from ledger.errors import Problem, invalid
from ledger_events.base import Model, Whole

MAX_LIST_ITEMS = 200
T = TypeVar("T")


class Paged(Model):
    limit: Whole = Field(20, ge=1, le=100)
    cursor: str | None = Field(None, description="The next_cursor of the page before.")

    def page(
        self, items: Iterable[T], key: Callable[[T], str], *, descending: bool = False
    ) -> tuple[list[T], dict[str, Any]]:
        """A cursor names the last item and not its position, so a write between two pages skips nothing."""
        ordered = sorted(items, key=key, reverse=descending)
        rest = ordered
        if self.cursor is not None:
            if not (found := re.fullmatch("after:(.+)", self.cursor)):
                raise invalid(Problem("is not the next_cursor of an earlier reply", "cursor", self.cursor))
            rest = [
                each for each in ordered if (key(each) < found[1] if descending else key(each) > found[1])
            ]
        kept = rest[: self.limit]
        more = f"after:{key(kept[-1])}" if len(kept) < len(rest) else None
        return kept, {"total": len(ordered), "next_cursor": more}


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
