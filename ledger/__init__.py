"""An event-sourced ledger kept in git. What this package exports is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ledger.api.public import *  # noqa: F403
else:
    # The hooks and the command line import this package too, and need few of its names.
    _CHEAP = {"Ledger": "api.book", **dict.fromkeys(["LedgerError", "Refused", "Unusable", "Busy"], "errors")}

    def __getattr__(name: str) -> Any:
        if name in ("__all__", "as_json") or name[0].isupper():
            return getattr(import_module(f"ledger.{_CHEAP.get(name, 'api.public')}"), name)
        raise AttributeError(f"module 'ledger' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__getattr__("__all__"))
