"""A digest of each stretch of a history, by which a filtered log skips the stretches without a match.

A digest may name more than its stretch holds, so it need not be corrected when commits are taken back.
"""

from collections.abc import Callable, Iterator
from datetime import date

from ledger_projections.tables import Tables

Wanted = Callable[[str, str, date, date], bool]
"""Whether an event of this type and actor, recorded on some day from the first to the last, can pass."""

_DIGESTS = "digests"  # a stretch -> "<type> <actor>" -> [first day, last day]
_STEPS_EACH = 64
_UNDO = ""


def note_recording(tables: Tables, step: int, event_type: str, actor: str, day: int) -> None:
    _note(tables, step, f"{event_type} {actor}", day)


def note_undo(tables: Tables, step: int) -> None:
    """An undo or a restore has an actor and a day of its own, so it may pass any filter."""
    _note(tables, step, _UNDO, 1)


def _note(tables: Tables, step: int, what: str, day: int) -> None:
    digests, key = tables[_DIGESTS], f"{step // _STEPS_EACH:08}"
    digest = digests.get(key) or {}
    first, last = days = digest.get(what) or (day, day)
    if what not in digest or not first <= day <= last:
        digest[what] = [min(*days, day), max(*days, day)]
        digests[key] = digest


def _is_wanted(wanted: Wanted, what: str, first: int, last: int) -> bool:
    event_type, _, actor = what.partition(" ")
    return wanted(event_type, actor, date.fromordinal(first), date.fromordinal(last))


def steps_to_read(tables: Tables, wanted: Wanted, last_step: int) -> Iterator[int]:
    """Newest first."""
    for key, digest in tables[_DIGESTS].each(stop=f"{last_step // _STEPS_EACH + 1:08}", backwards=True):
        if _UNDO in digest or any(_is_wanted(wanted, what, *days) for what, days in digest.items()):
            start = int(key) * _STEPS_EACH
            yield from range(min(last_step, start + _STEPS_EACH - 1), max(start - 1, 0), -1)
