"""Patches a view that lists entries in order of key, when some of them come, go or change."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from ledger_projections.projection import Patch

MAX_REPLACEMENTS = 100
"""Each one searches the whole view, so past this many it is quicker to render it again."""


class Listing(Protocol):
    def entry(self, key: str) -> str:
        """Empty if the key has none."""

    def after(self, key: str) -> Iterator[str]:
        """The later keys that have an entry, in order."""


def patch_between(old: Listing, new: Listing, keys: Iterable[str]) -> Patch | None:
    """Only the entries of these keys may differ. None if the view had better be rendered again."""
    entries = {key: (old.entry(key), new.entry(key)) for key in keys}
    changed = sorted(key for key, (was, now) in entries.items() if was != now)
    replace, appended = [], ""
    for run, following in _runs(old, changed):
        was, now = ("".join(entries[key][side] for key in run) for side in (0, 1))
        if was:
            replace.append((was, now))
        elif following:
            anchor = old.entry(following)
            replace.append((anchor, now + anchor))
        else:
            appended = now
    return Patch(appended, replace) if len(replace) <= MAX_REPLACEMENTS else None


def _runs(old: Listing, changed: list[str]) -> Iterator[tuple[list[str], str | None]]:
    """Changed keys with no other entry between them, and the key of the entry that follows those."""
    run = []
    for key, next_changed in zip(changed, [*changed[1:], None], strict=False):
        run.append(key)
        following = next(old.after(key), None)
        if next_changed is None or (following is not None and following < next_changed):
            yield run, following
            run = []
