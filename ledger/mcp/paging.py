"""Keeps replies to a size that fits an agent's context."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from pydantic import Field, create_model

from ledger.paging import first_page, last_seen
from ledger_events.base import Model, Whole

MAX_LIST_ITEMS = 200
T = TypeVar("T")


class Paged(Model):
    limit: Whole = Field(20, ge=1, le=100)
    cursor: str | None = Field(None, description="The last next_cursor.")

    def page(self, items: Iterable[T], key: Callable[[T], str]) -> tuple[list[T], dict[str, Any]]:
        ordered, seen = sorted(items, key=key), last_seen(self.cursor) or ""
        kept, cursor = first_page((each for each in ordered if key(each) > seen), self.limit, key)
        return kept, {"total": len(ordered), "next_cursor": cursor}


class Detail(Model):
    """For a list whose items can be brief. Pass `detail` to `Session.is_brief`."""

    detail: bool | None = Field(None, description="Give every field.")


def only(item: Any, *fields: str) -> dict[str, Any]:
    """A brief item: those of these fields that have a value."""
    return {name: value for name in fields if (value := getattr(item, name)) is not None}


def paged(*filters: type[Model]) -> type[Model]:
    """A request with these models' fields, and those of a page."""
    return create_model("Request", __base__=(Paged, *filters))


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
