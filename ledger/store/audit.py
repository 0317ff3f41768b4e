"""Audits a whole history, trusting no cache and no hook."""

from dataclasses import dataclass, field
from functools import cache

from ledger.collector import collector_paused
from ledger.progress import tracked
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
    `files` counts all that were ever under `events/`, and `ever_undone` has event ids.
    With `rests_on_branches`, other branches have a say in the verdict.
    """

    deltas: list[Delta]
    files: int
    breaches: list[Breach] = field(default_factory=list)
    repaired: list[Breach] = field(default_factory=list)
    repairs: dict[str, Entry | None] = field(default_factory=dict)
    undone_elsewhere: list[str] = field(default_factory=list)
    ever_undone: set[str] = field(default_factory=set)
    rests_on_branches: bool = False


@collector_paused()
def audit(place: Place, tip: str) -> Audit:
    place.check_format(tip)
    repo, deltas = place.repo, log.walk(place, tip)
    tree, declared = events.EventTree(repo, place.events_tree(tip)), Declarations(place, deltas)
    adders, alterers = _adders_and_alterers(deltas)
    result = Audit(deltas, len(adders))
    removers = {path: delta.commit for delta in deltas for path in delta.removed}
    ranks = cache(lambda: {delta.commit: position for position, delta in enumerate(deltas)})

    def arrival(path: str) -> tuple[int, str]:
        return ranks()[adders[path].commit], path

    def report(breach: Breach, wanted: Entry | None) -> None:
        if tree.file_at(breach.path) == wanted:
            result.repaired.append(breach)
        else:
            result.breaches.append(breach)
            result.repairs[breach.path] = wanted

    originals = ((path, adders[path].added[path]) for path in sorted(adders))
    for path, original, content in tracked(events.with_contents(repo, originals), "Auditing events"):
        twin, stands = twin_of(tree, path), tree.file_at(path)
        if flaw := events.flaw(repo, path, original, content):
            report(Breach("invalid", path, adders[path].commit, flaw), None)
        elif twin and arrival(twin) < arrival(path):
            report(Breach("invalid", path, adders[path].commit, f"{twin} has the same id"), None)
        elif not stands and not declared.is_undone(path):
            culprit = removers.get(path) or _merge_that_dropped(place, deltas, path)
            report(Breach("dropped", path, culprit), original)
        elif stands and declared.is_undone(path):
            report(Breach("revived", path, _commit_that_revived(place, deltas, path)), None)
        elif path in alterers:
            report(Breach("altered", path, alterers[path]), original if stands else None)
    gone = {path for path in removers if not tree.file_at(path)}
    result.undone_elsewhere = sorted(filter(declared.is_declared_only_elsewhere, gone))
    # A file that was put back by hand is a revived event as soon as a branch shows it to be undone.
    result.rests_on_branches = any(
        declared.is_declared_only_elsewhere(path) or not (path in gone or declared.restores(path))
        for path in removers
    )
    result.ever_undone = declared.ever_undone()
    return result


def _adders_and_alterers(deltas: list[Delta]) -> tuple[dict[str, Delta], dict[str, str]]:
    """By path: the commit that first added the file, and the first that gave it other contents."""
    adders: dict[str, Delta] = {}
    versions: list[tuple[str, Entry, str]] = []
    for delta in deltas:
        for path, entry in delta.added.items():
            if adders.setdefault(path, delta) is not delta:
                versions.append((path, entry, delta.commit))
        versions += [(path, entry, delta.commit) for path, entry in delta.altered.items()]
    alterers = {
        path: commit
        for path, entry, commit in reversed(versions)
        if path in adders and adders[path].added[path] != entry
    }
    return adders, alterers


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
