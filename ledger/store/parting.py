"""Finds where two histories part, so that what was worked out for one can be carried over to the other."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

from ledger.errors import Unusable
from ledger.store import log
from ledger.store.log import Delta
from ledger.store.place import Place


@dataclass(frozen=True)
class Parting:
    """Whole walks of the two agree up to a commit. Then the old has `lost`, and the new has `gained`.

    Commits can be in both, since a merge from the other side puts them in another order.
    """

    lost: Sequence[Delta]
    gained: Sequence[Delta]


def parting(place: Place, old: str, new: str) -> Parting | None:
    """None if only a whole walk can tell, or the old commit is gone."""
    if old == new:
        return Parting((), ())
    # A long-running process may still read a commit that git has pruned, and then only git's walk fails.
    with suppress(Unusable):
        for base in _bases(place, old, new):
            lost, gained = (() if tip == base else log.walk(place, tip, base) for tip in (old, new))
            if log.follow_on(lost, base) and log.follow_on(gained, base):
                return Parting(lost, gained)
    return None


def _bases(place: Place, old: str, new: str) -> Iterator[str]:
    """A walk takes first parents first, so it is along those that two walks agree."""
    seen: set[str] = set()
    for pair in zip_longest(_first_parents(place, old), _first_parents(place, new)):
        for commit in filter(None, pair):
            if commit in seen:
                # A merge can reach a commit by its second parent too, and then an earlier one must do.
                line = enumerate(_first_parents(place, commit))
                yield from (earlier for distance, earlier in line if _is_worth_a_try(distance))
                return
            seen.add(commit)


def _is_worth_a_try(distance: int) -> bool:
    """0, 1, 8, 64 and so on, so that all tries together cost little more than the last."""
    return distance == 0 or oct(distance).rstrip("0") == "0o1"


def _first_parents(place: Place, commit: str) -> Iterator[str]:
    cut_off = place.cut_off()
    while True:
        yield commit
        parents = place.repo.commit(commit).parents
        if not parents or commit in cut_off:
            return
        commit = parents[0]
