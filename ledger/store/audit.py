"""Audits a whole history, trusting no cache and no hook."""

from dataclasses import dataclass, field

from ledger.store import events, log
from ledger.store.declarations import Declarations
from ledger.store.guard import Breach, twin_of
from ledger.store.log import Delta
from ledger.store.place import Place
from ledger.store.trees import Entry


@dataclass
class Audit:
    """`breaches` still spoil the tip, and `repairs` would mend them; `repaired` ones no longer do.

    `undone_elsewhere` were removed by a squash that only another branch shows to be a revert.
    """

    deltas: list[Delta]
    breaches: list[Breach] = field(default_factory=list)
    repaired: list[Breach] = field(default_factory=list)
    repairs: dict[str, Entry | None] = field(default_factory=dict)
    undone_elsewhere: list[str] = field(default_factory=list)


def audit(place: Place, tip: str) -> Audit:
    place.check_format(tip)
    repo, deltas = place.repo, log.walk(place, tip)
    result = Audit(deltas)
    tree = events.EventTree(repo, place.events_tree(tip))
    standing, declared = dict(tree.files()), Declarations(place, deltas)
    adders = {path: delta.commit for delta in reversed(deltas) for path in delta.added}
    removers = {path: delta.commit for delta in deltas for path in delta.removed}
    originals = log.first_versions(deltas)
    alterers = {
        path: delta.commit
        for delta in reversed(deltas)
        for path, entry in (*delta.added.items(), *delta.altered.items())
        if originals.get(path) != entry
    }
    rank = {delta.commit: position for position, delta in enumerate(deltas)}

    def report(breach: Breach, wanted: Entry | None) -> None:
        if standing.get(breach.path) == wanted:
            result.repaired.append(breach)
        else:
            result.breaches.append(breach)
            result.repairs[breach.path] = wanted

    for path, original in sorted(originals.items()):
        twin = twin_of(tree, path)
        if flaw := events.flaw(repo, path, original):
            report(Breach("invalid", path, adders[path], flaw), None)
        elif twin and (rank[adders[twin]], twin) < (rank[adders[path]], path):
            report(Breach("invalid", path, adders[path], f"{twin} has the same id"), None)
        elif path not in standing and not declared.is_undone(path):
            culprit = removers.get(path) or _merge_that_dropped(place, deltas, path)
            report(Breach("dropped", path, culprit), original)
        elif path in standing and declared.is_undone(path):
            report(Breach("revived", path, _commit_that_revived(place, deltas, path)), None)
        elif path in alterers:
            report(Breach("altered", path, alterers[path]), original if path in standing else None)
    result.undone_elsewhere = [
        p for p in sorted(removers) if p not in standing and declared.is_declared_only_elsewhere(p)
    ]
    return result


def _merge_that_dropped(place: Place, deltas: list[Delta], path: str) -> str | None:
    def holds(commit: str) -> bool:
        return place.file(commit, f"events/{path}") is not None

    merges = (delta.commit for delta in reversed(deltas) if delta.is_merge and not holds(delta.commit))
    return next((merge for merge in merges if any(map(holds, place.repo.commit(merge).parents))), None)


def _commit_that_revived(place: Place, deltas: list[Delta], path: str) -> str | None:
    """The first commit that holds the event again, after the last one to remove it."""
    removals = [delta.commit for delta in deltas if path in delta.removed]
    after = set(removals[-1:])
    for delta in deltas:
        if after.intersection(delta.parents):
            if place.file(delta.commit, f"events/{path}"):
                return delta.commit
            after.add(delta.commit)
    return None
