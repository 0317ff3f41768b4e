"""Joins two lines of history. Events merge as sets of files, so they never conflict or move."""

import os
from collections.abc import Sequence
from shlex import quote

from ledger.errors import Problem, Refused, Unusable
from ledger.store import events, log, notes, trees
from ledger.store.checkout import steps_on
from ledger.store.commits import Draft
from ledger.store.declarations import Declarations
from ledger.store.durability import make_durable
from ledger.store.finding import moved_in
from ledger.store.git import complaint
from ledger.store.pack import NewObjects
from ledger.store.place import NOTES, Place
from ledger.store.remote import Remote
from ledger.store.trees import FOLDER, Entry
from ledger.store.writer import Writer
from ledger_events.codec import id_in


def joined(
    writer: Writer, remote: Remote, ours: str, theirs: str, draft: Draft, *, restoring: bool = False
) -> str:
    """A commit that has both in its history: one of the two if possible, or a new merge.

    When `restoring`, theirs is what was acknowledged: its version of an event holds, while a conflict
    in any other file goes our way. A shallow clone first gets from `remote` the history that it lacks.
    """
    repo = writer.place.repo
    if repo.is_ancestor(theirs, ours):
        return ours
    if writer.place.cut_off():
        remote.fetch_base(ours, theirs)
        if repo.is_ancestor(theirs, ours):
            return ours
    if repo.is_ancestor(ours, theirs):
        return theirs
    place, bases = moved_in(writer.place, theirs), repo.merge_bases(ours, theirs)
    # An event's first version is the one on the first parent's side.
    parents = (theirs, ours) if restoring else (ours, theirs)
    others, conflicts = _other_files(place, ours, theirs, bases)
    if conflicts and not restoring:
        raise _conflict(place, remote, conflicts)
    new = NewObjects()
    merged = trees.edited(repo, place.events_tree(parents[0]), _event_edits(place, *parents, bases), new)
    edits = {path: trees.lookup(repo, repo.tree_of(ours), path) for path in conflicts}
    edits |= {f"{prefix}events": None for prefix in place.prefixes}
    edits[f"{place.prefix}events"] = Entry(FOLDER, merged) if new.contents[merged] else None
    edits |= {f"{at}{NOTES}{name}": None for at in place.prefixes[1:] for name in _notes(place, parents)}
    edits |= {f"{place.prefix}{NOTES}{name}": entry for name, entry in _notes(place, parents, bases).items()}
    commit = writer.commit(draft, trees.edited(repo, others, edits, new), parents, new)
    # Git wrote the merged files without syncing them.
    if others not in map(repo.tree_of, parents):
        make_durable(repo, place.ref)
    return commit


def _event_edits(place: Place, first: str, second: str, bases: Sequence[str]) -> dict[str, Entry | None]:
    """An event that only one side has stays, unless it has been undone since they parted."""
    apart = log.walk(place, [first, second], bases)
    declared = Declarations(place, apart)
    # A hand deletion is kept for the guard to refuse, so that someone decides what was meant.
    by_hand = {path for delta in apart for path in delta.removed if id_in(path) not in declared.ever_undone()}
    edits: dict[str, Entry | None] = {}
    for path, (in_first, in_second) in events.changed(place, first, second).items():
        if not (in_first and in_second):
            gone = declared.is_undone(path) or path in by_hand
            edits[path] = None if gone else in_first or in_second
    return edits


def _notes(place: Place, sides: Sequence[str], bases: Sequence[str] = ()) -> dict[str, Entry | None]:
    """The notes of both sides. One that a revert has taken from either side stays away."""
    first, second = (notes.held_by(place, side) for side in sides)
    taken = {name for base in bases for name in notes.held_by(place, base)} - (first.keys() & second.keys())
    return {name: None if name in taken else entry for name, entry in (second | first).items()}


def _other_files(place: Place, ours: str, theirs: str, bases: Sequence[str]) -> tuple[str | None, list[str]]:
    """A tree in which git has merged all but the ledger's own files, and the paths that conflict."""
    repo = place.repo

    def is_other(path: str) -> bool:
        return not any(Place(repo, place.branch, prefix).owns(path) for prefix in place.prefixes)

    def differ(first: str | None, second: str) -> bool:
        return any(map(is_other, trees.difference(repo, repo.tree_of(first), repo.tree_of(second))))

    if not differ(ours, theirs) or (len(bases) == 1 and not differ(bases[0], theirs)):
        return repo.tree_of(ours), []
    if len(bases) == 1 and not differ(bases[0], ours):
        return repo.tree_of(theirs), []
    options = ("--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories")
    done = repo.try_git("merge-tree", *options, ours, theirs)
    if done.returncode > 1 or not done.stdout:
        raise Unusable("git_failed", Problem(f"git could not merge: {complaint(done)}"))
    tree, *listed = os.fsdecode(done.stdout).split("\0")
    return tree, sorted(filter(is_other, set(listed) - {""}))


def _conflict(place: Place, remote: Remote, paths: Sequence[str]) -> Refused:
    pull = f"pull --no-rebase {quote(remote.name)} {quote(remote.branch)}"
    hint = f"merge with {steps_on(place.repo, place.branch, pull)}, resolve the conflict, and sync again"
    return Refused("merge_conflict", *(Problem("both sides changed it", hint=hint, file=p) for p in paths))
