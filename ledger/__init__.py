"""An event-sourced ledger kept in git. What this module exports is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ledger.api.book import Ledger as Ledger

# Each name is imported on first use, since the hooks and the command line need few of them.
_EXPORTS = {"ledger.api.book": ("Ledger",), "ledger.errors": ("LedgerError", "Refused", "Unusable", "Busy")}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'ledger' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)
