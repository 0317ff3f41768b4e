"""Joins two lines of history. Events merge as sets of files, so they never conflict or move."""

from ledger.errors import Problem, Refused
from ledger.store import events, log, trees
from ledger.store.commits import Draft
from ledger.store.git import try_git
from ledger.store.pack import NewObjects
from ledger.store.place import Place
from ledger.store.trees import FOLDER, Entry
from ledger.store.writer import Writer


def joined(writer: Writer, ours: str, theirs: str, draft: Draft, *, restoring: bool = False) -> str:
    """A commit that has both in its history: one of the two if possible, or a new merge.

    When `restoring`, theirs is what was acknowledged: its version of an event holds, while a conflict
    in any other file goes our way.
    """
    place, repo = writer.place, writer.place.repo
    if repo.is_ancestor(theirs, ours):
        return ours
    if repo.is_ancestor(ours, theirs):
        return theirs
    # An event's first version is the one on the first parent's side.
    parents = (theirs, ours) if restoring else (ours, theirs)
    new = NewObjects()
    merged_events = trees.edited(repo, place.events_tree(parents[0]), _event_edits(place, *parents), new)
    folder = Entry(FOLDER, merged_events) if new.contents[merged_events] else None
    others = _other_files(writer, ours, theirs, restoring)
    return writer.commit(
        draft, trees.edited(repo, others, {place.events.rstrip("/"): folder}, new), parents, new
    )


def _bases(place: Place, first: str, second: str) -> list[str]:
    return try_git("merge-base", "--all", first, second, cwd=place.repo.home).stdout.decode().split()


def _event_edits(place: Place, first: str, second: str) -> dict[str, Entry | None]:
    """An event that only one side has stays, unless the other side has undone it since they parted."""
    undone_by_first, undone_by_second = (
        {path for delta in log.walk(place, side, other) for path in delta.removed}
        for side, other in ((first, second), (second, first))
    )
    edits: dict[str, Entry | None] = {}
    for path, (in_first, in_second) in events.changed(place, first, second).items():
        if in_first is None and path not in undone_by_first:
            edits[path] = in_second
        elif in_second is None and path in undone_by_second:
            edits[path] = None
    return edits


def _other_files(writer: Writer, ours: str, theirs: str, favour_ours: bool) -> str:
    """Git's usual three-way merge, of everything but the events."""
    place, repo = writer.place, writer.place.repo
    new = NewObjects()
    base, our_tree, their_tree = (
        trees.edited(repo, repo.tree_of(commit), {place.events.rstrip("/"): None}, new)
        for commit in (next(iter(_bases(place, ours, theirs)), None), ours, theirs)
    )
    repo.remember(new.contents)
    if base in (our_tree, their_tree) or our_tree == their_tree:
        return their_tree if our_tree == base else our_tree
    writer.store(new)
    index = repo.lib.merge_trees(base, our_tree, their_tree)
    conflicts = sorted({str(side.path) for sides in index.conflicts or () for side in sides if side})
    if conflicts and not favour_ours:
        hint = "merge with `git pull --no-rebase`, resolve the conflict, and sync again"
        raise Refused(
            "merge_conflict", *(Problem("both sides changed it", hint=hint, file=p) for p in conflicts)
        )
    merged = {str(entry.path): Entry(f"{entry.mode:o}", str(entry.id)) for entry in index}
    before = dict(trees.files(repo, our_tree))
    edits = {
        path: merged.get(path)
        for path in merged.keys() | before.keys()
        if path not in conflicts and merged.get(path) != before.get(path)
    }
    # libgit2 wrote the merged files without syncing them.
    for entry in filter(None, edits.values()):
        if entry.mode.startswith("100"):
            new.add("blob", repo.read(entry.id))
    tree = trees.edited(repo, our_tree, edits, new)
    writer.store(new)
    return tree
