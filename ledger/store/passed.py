"""Remembers the last move that the guard let through, so that nobody judges the same move again.

A push is shown to two hooks, and the command after a revert or pull checks the same move once more.
The note is not synced: losing it only costs a second look. The hook script reads it too.
"""

import os
from contextlib import suppress
from pathlib import Path

from ledger.store.place import Place
from ledger.store.repository import first_line


def _note(place: Place) -> Path:
    return place.repo.private_dir / "passed"


def note_passed(place: Place, old: str, new: str) -> None:
    with suppress(OSError):
        _note(place).write_bytes(os.fsencode(f"{old} {new} {place.ref}\n"))


def has_passed(place: Place, old: str, new: str) -> bool:
    with suppress(OSError):
        return first_line(_note(place)) == f"{old} {new} {place.ref}"
    return False
