"""Carries warnings in a JSON reply, for a caller that never sees standard error."""

from collections.abc import Iterable
from typing import Any

_WARNING = "warning: "


def is_warning(notice: str) -> bool:
    """The other notices are progress and advice."""
    return notice.startswith(_WARNING)


def with_warnings(reply: dict[str, Any], notices: Iterable[str]) -> dict[str, Any]:
    """They follow any that the reply has of its own. Without warnings, the reply is unchanged."""
    warnings = [notice.removeprefix(_WARNING) for notice in dict.fromkeys(notices) if is_warning(notice)]
    return {**reply, "warnings": [*reply.get("warnings", ()), *warnings]} if warnings else reply
