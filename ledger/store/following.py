"""Makes a work tree and its index follow a move of the branch. The caller holds `index.lock`.

The ledger writes its own files, which is quick. Every other file is left to `git read-tree`, the step by
which `git pull` updates a work tree, so the two refuse and leave alone the same things.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from shlex import quote
from subprocess import CompletedProcess

from ledger.errors import Problem, Refused, Unusable
from ledger.store import log, trees
from ledger.store.checkout import Checkout, git_in, scratch_path
from ledger.store.disk import hard_link, sync_files, sync_to_drive
from ledger.store.git import complaint, try_git
from ledger.store.pack import NewObjects
from ledger.store.place import NOTES, Place
from ledger.store.trees import FILE, Difference, Edits, Entry

_NO_OBJECT = "0" * 40
_WRITE_ATTEMPTS = 5
_IN_THE_WAY = (b"would ", b"not uptodate", b"resolve your current", b"will not overwrite")
# Each costs a sync, and `git restore` can make them all again from the commit.
_MAX_FILES_SYNCED = 100


class _Index:
    """A second name for the index. Git cannot take the lock that we hold, so it edits this one."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self.file = scratch_path(checkout.git_dir)

    def try_git(self, *arguments: str, lines: Iterable[str] = ()) -> CompletedProcess[bytes]:
        stdin = b"".join(os.fsencode(line) + b"\0" for line in lines)
        env = {**self._checkout.variables, "GIT_INDEX_FILE": str(self.file)}
        return try_git(*arguments, cwd=self._checkout.home, stdin=stdin, env=env)

    def git(self, *arguments: str, lines: Iterable[str] = ()) -> bytes:
        done = self.try_git(*arguments, lines=lines)
        if done.returncode:
            raise Unusable("git_failed", Problem(f"git failed: {complaint(done)}"))
        return done.stdout

    def set(self, edits: Edits) -> None:
        """Changes entries, and no file."""
        if edits:
            rows = (f"{e.mode} {e.id}\t{p}" if e else f"0 {_NO_OBJECT}\t{p}" for p, e in edits.items())
            self.git("update-index", "-z", "--index-info", lines=rows)

    def refresh(self) -> None:
        self.try_git("update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh")


class Follower:
    """`store` puts objects into the repository."""

    def __init__(self, place: Place, checkout: Checkout, store: Callable[[NewObjects], None]) -> None:
        self._place, self._repo, self._checkout, self._store = place, place.repo, checkout, store

    def check(self, old: str | None, changes: Difference, *, keep_edits: bool) -> None:
        """Refuses, with nothing changed, where `git pull` would."""
        self._refuse_if_index_is_damaged()
        if others := self._for_git(changes, keep_edits):
            with self._index(keep=False) as index:
                self._read_tree(index, self._repo.tree_of(old), others, "--dry-run")

    def follow(self, old: str | None, changes: Difference, *, keep_edits: bool) -> None:
        """With `keep_edits`, a file with uncommitted work stays as it is; only its index entry changes."""
        own, others = self._split(changes)
        for_git = self._for_git(changes, keep_edits)
        with self._index(keep=True) as index:
            if for_git:
                self._read_tree(index, self._repo.tree_of(old), for_git)
            index.set({path: now for path, (_, now) in others.items() if path not in for_git})
            written = self._put_own(index, {path: now for path, (_, now) in own.items()}, own)
            if others:
                self._sync(index, others)
        # A `git clean` that read the old index may have taken them meanwhile.
        for path, entry in written.items():
            if not (self._checkout.root / path).exists():
                self._write(path, entry)

    def settle(self, changes: Difference) -> None:
        """After a move that was cut short, make its paths agree with HEAD, but for files edited since."""
        repo = self._repo
        tree = repo.tree_of(self._checkout.commit(repo))
        own, others = self._split(changes)
        self._refuse_if_index_is_damaged()
        with self._index(keep=True) as index:
            if others:
                self._settle_others(index, tree, others)
            self._put_own(index, {path: trees.lookup(repo, tree, path) for path in own}, own)

    def mend(self) -> None:
        """Bring back the index and the ledger's own files, where a power cut left them empty or behind."""
        if self._index_is_damaged():
            with self._index(keep=True) as index:
                index.file.unlink()
                index.git("reset", "--quiet", "HEAD", "--", ".")
        if changes := self._own_files_astray():
            self.settle(changes)

    def _own_files_astray(self) -> Difference:
        """Those that differ from HEAD, each with the version that HEAD or its history has."""
        place, head = self._place, self._checkout.commit(self._repo)
        status = ("--literal-pathspecs", "status", "--porcelain", "-z", "--no-renames", "-uall")
        with self._index(keep=False) as index:
            listed = index.git(*status, "--", place.events, place.prefix + NOTES)
        paths = filter(place.owns, (os.fsdecode(line[3:]) for line in listed.split(b"\0")))
        known = {path: _file_at(place, self._repo.tree_of(head), path) for path in paths}
        if head and not all(known.values()):
            once = log.first_versions(log.walk(place, head))
            known = {path: now or once.get(path.removeprefix(place.events)) for path, now in known.items()}
        return {path: (entry, entry) for path, entry in known.items() if entry and entry.mode == FILE}

    def _sync(self, index: _Index, paths: Collection[str]) -> None:
        """Only the ledger's own files can be mended later: any other might be the user's work."""
        root = self._checkout.root
        if len(paths) <= _MAX_FILES_SYNCED and not self._checkout.missing:
            # A link could lead to anything, such as a pipe that never opens.
            sync_files(root, [root / path for path in paths if not os.path.islink(root / path)])
        sync_to_drive(index.file)

    def _index_is_damaged(self) -> bool:
        with suppress(FileNotFoundError), open(self._checkout.index, "rb", buffering=0) as file:
            return file.read(4) != b"DIRC"
        return False

    def _refuse_if_index_is_damaged(self) -> None:
        if self._index_is_damaged():
            index = str(self._checkout.index)
            steps = f"rm {quote(index)} && {git_in(self._repo, self._checkout)} reset --quiet"
            hint = f"make it anew, which changes no file but leaves nothing staged: `{steps}`"
            reason = "git's index is empty or damaged, as a power cut can leave it"
            raise Unusable("unusable_repository", Problem(reason, hint=hint, file=index))

    @contextmanager
    def _index(self, *, keep: bool) -> Iterator[_Index]:
        index = _Index(self._checkout)
        try:
            with suppress(FileNotFoundError):
                hard_link(self._checkout.index, index.file)
            yield index
            if keep:
                with suppress(FileNotFoundError):
                    os.replace(index.file, self._checkout.index)
        finally:
            index.file.unlink(missing_ok=True)

    def _split(self, changes: Difference) -> tuple[Difference, Difference]:
        own = {
            path: (was, now)
            for path, (was, now) in changes.items()
            if self._place.owns(path) and all(entry.mode == FILE for entry in (was, now) if entry)
        }
        return own, {path: sides for path, sides in changes.items() if path not in own}

    def _for_git(self, changes: Difference, keep_edits: bool) -> Edits:
        checkout, (_, others) = self._checkout, self._split(changes)
        if others and checkout.missing:
            reason = f"the branch is checked out in {checkout.root}, which was moved or deleted"
            hint = "if it was deleted, run `git worktree prune`; if moved, `git worktree repair` inside it"
            raise Refused("work_tree_missing", Problem(reason, hint=hint))
        kept = checkout.dirty_paths() if others and keep_edits else set()
        return {path: now for path, (_, now) in others.items() if path not in kept}

    def _read_tree(self, index: _Index, tree: str | None, edits: Edits, *options: str) -> None:
        """Have git make these edits to the files and the index, which hold `tree` but for the user's work."""
        new = NewObjects()
        sides = [tree or new.add("tree", b""), trees.edited(self._repo, tree, edits, new)]
        self._store(new)
        index.refresh()
        done = index.try_git("read-tree", "-m", "-u", "--no-recurse-submodules", *options, *sides)
        is_in_the_way = any(sign in done.stderr for sign in _IN_THE_WAY)
        # In a sparse checkout, git complains of an untracked file, overwrites it all the same, and exits 0.
        if done.returncode == 0 and not (is_in_the_way and "--dry-run" in options):
            return
        if not is_in_the_way:
            raise Unusable("git_failed", Problem(f"git could not update the files: {complaint(done)}"))
        reason = f"uncommitted work in {quote(str(self._checkout.root))} is in the way: {complaint(done)}"
        stash = f"{git_in(self._repo, self._checkout)} stash --include-untracked"
        raise Refused("uncommitted_changes", Problem(reason, hint=f"commit it, or set it aside: `{stash}`"))

    def _settle_others(self, index: _Index, tree: str | None, changes: Difference) -> None:
        """Git takes back only the files that hold exactly what the move put there."""
        wanted = {path: _file_at(self._place, tree, path) for path in changes}
        unwanted = {path: was if now == wanted[path] else now for path, (was, now) in changes.items()}
        index.set(unwanted)
        index.refresh()
        differing = set(os.fsdecode(index.git("diff-files", "--name-only", "-z")).split("\0"))
        moved = {path: entry for path, entry in unwanted.items() if entry and path not in differing}
        if moved:
            new = NewObjects()
            start = trees.edited(self._repo, tree, moved, new)
            self._store(new)
            with suppress(Refused):
                self._read_tree(index, start, {path: wanted[path] for path in moved})
        index.set(wanted)
        # Without --force this only fills gaps, and complains of every file that is there.
        lacking = [path for path, entry in wanted.items() if entry]
        index.try_git("checkout-index", "--quiet", "-z", "--stdin", lines=lacking)
        index.refresh()

    def _put_own(self, index: _Index, wanted: Edits, changes: Difference) -> dict[str, Entry]:
        """Gives the files that it wrote. One that someone has edited is left for `git status` to show."""
        written = {}
        for path, entry in wanted.items():
            if self._checkout.missing or self._is_edited(path, changes[path]):
                continue
            if entry is None:
                self._remove(path)
            elif self._write(path, entry):
                written[path] = entry
        # Added from the file, an entry has its timestamps, which saves git reading the file again.
        adding = ("update-index", "--add", "--info-only", "-z", "--stdin")
        added = written if written and index.try_git(*adding, lines=written).returncode == 0 else {}
        index.set({path: entry for path, entry in wanted.items() if path not in added})
        return written

    def _is_edited(self, path: str, versions: Iterable[Entry | None]) -> bool:
        """Whether the path holds anything but one of these versions, or the start of one."""
        file = self._checkout.root / path
        way = accumulate(path.split("/"), lambda folder, name: f"{folder}/{name}")
        if any(os.path.islink(f"{self._checkout.root}/{step}") for step in way):
            return True
        try:
            content = file.read_bytes()
        except FileNotFoundError:
            return False
        except (IsADirectoryError, NotADirectoryError):
            return True
        return not any(entry and self._repo.read(entry.id).startswith(content) for entry in versions)

    def _write(self, path: str, entry: Entry) -> bool:
        file = self._checkout.root / path
        for _ in range(_WRITE_ATTEMPTS):
            # `git clean` removes a new folder while it is empty.
            with suppress(FileNotFoundError, FileExistsError):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.unlink(missing_ok=True)
                file.write_bytes(self._repo.read(entry.id))
                return True
        return False

    def _remove(self, path: str) -> None:
        file = self._checkout.root / path
        file.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in file.parents[: path.count("/")]:
                if folder != Path.cwd():
                    folder.rmdir()


def _file_at(place: Place, tree: str | None, path: str) -> Entry | None:
    entry = trees.lookup(place.repo, tree, path)
    return None if entry and entry.mode == trees.FOLDER else entry
