"""Work trees: which one has a branch, and how its index and files follow a commit."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ledger.errors import Busy, Problem
from ledger.store.git import git, try_git
from ledger.store.repository import Repository
from ledger.store.trees import FILE, Edits, Entry

_NO_OBJECT = "0" * 40
_LAST_WRITE = "ledger-last-write"
SCRATCH = "ledger-scratch-"


def scratch_path(folder: Path) -> Path:
    """A name never used again, so that a dead writer's child process cannot write over ours."""
    return folder / f"{SCRATCH}{os.urandom(8).hex()}"


def write_whole(file: Path, content: bytes, scratch_folder: Path | None = None) -> None:
    """A reader sees the old file or the new one, and a full disk leaves the old."""
    file.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_path(scratch_folder or file.parent)
    try:
        scratch.write_bytes(content)
        scratch.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None
    finally:
        with suppress(OSError):
            scratch.unlink()


@dataclass(frozen=True)
class Checkout:
    root: Path
    git_dir: Path

    @property
    def index(self) -> Path:
        return self.git_dir / "index"

    def head(self) -> str:
        """The ref that is checked out, or the commit when HEAD is detached."""
        return _line(self.git_dir / "HEAD").removeprefix("ref: ")

    def _index_stamp(self) -> str:
        """Changes whenever anyone writes the index."""
        with suppress(FileNotFoundError):
            stat = self.index.stat()
            return f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns}"
        return ""

    def note_write(self, commit: str) -> None:
        """Remember the commit and the index that a write has left, to save comparing them again."""
        with open(os.open(self.git_dir / _LAST_WRITE, os.O_WRONLY | os.O_CREAT, 0o666), "w") as file:
            file.write(f"{commit} {self._index_stamp()}")
            file.truncate()

    def index_differs(self, commit: str, folder: str) -> bool:
        if _line(self.git_dir / _LAST_WRITE) == f"{commit} {self._index_stamp()}":
            return False
        compare = ("--literal-pathspecs", "diff-index", "--cached", "--quiet", commit, "--", folder)
        return try_git(*compare, cwd=self.root).returncode == 1

    def dirty_paths(self) -> set[str]:
        """The files with staged, unstaged or untracked work."""
        listed = git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", cwd=self.root)
        return {os.fsdecode(line[3:]) for line in listed.split(b"\0") if line}

    def holds_other_than(self, repo: Repository, path: str, versions: Iterable[Entry | None]) -> bool:
        """Whether a file holds anything but one of these versions, or the start of one."""
        file = self.root / path
        if not file.is_file():
            return False
        content = file.read_bytes()
        return not any(entry and repo.read(entry.id).startswith(content) for entry in versions)

    def follow(self, repo: Repository, edits: Edits, events: str, spare: Collection[str] = ()) -> None:
        """Make these paths, and no others, hold what the edits say. The caller holds `index.lock`.

        The files named in `spare` are left as they are, and only their index entries change.
        """
        plain = {
            path: entry
            for path, entry in edits.items()
            if path.startswith(events) and (entry is None or entry.mode == FILE)
        }
        others = {path: entry for path, entry in edits.items() if path not in plain}
        for path, entry in edits.items():
            if entry is None and path not in spare:
                self._remove(path)
        for path, entry in plain.items():
            if entry:
                self._write(path, repo.read(entry.id))
        self._update_index(plain, others, spare)

    def _update_index(self, plain: Edits, others: Edits, spare: Collection[str]) -> None:
        # Git cannot take the lock that we hold, so it edits a second name for the index.
        scratch = scratch_path(self.git_dir)

        def run(*arguments: str, lines: Iterable[str]) -> None:
            if stdin := b"".join(os.fsencode(line) + b"\0" for line in lines):
                git(*arguments, cwd=self.root, stdin=stdin, env={"GIT_INDEX_FILE": str(scratch)})

        try:
            with suppress(FileNotFoundError):
                os.link(self.index, scratch)
            run("update-index", "--add", "--remove", "--info-only", "-z", "--stdin", lines=plain)
            rows = (f"{e.mode} {e.id}\t{p}" if e else f"0 {_NO_OBJECT}\t{p}" for p, e in others.items())
            run("update-index", "-z", "--index-info", lines=rows)
            wanted = (path for path, entry in others.items() if entry and path not in spare)
            run("checkout-index", "--force", "--index", "-z", "--stdin", lines=wanted)
            with suppress(FileNotFoundError):
                os.replace(scratch, self.index)
        finally:
            scratch.unlink(missing_ok=True)

    def _write(self, path: str, content: bytes) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        file.write_bytes(content)

    def _remove(self, path: str) -> None:
        file = self.root / path
        with suppress(FileNotFoundError, IsADirectoryError, NotADirectoryError):
            file.unlink()
        with suppress(OSError):
            for folder in file.parents[: path.count("/")]:
                if folder != Path.cwd():
                    folder.rmdir()


def _line(path: Path) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline().rstrip(b"\n"))
    except (FileNotFoundError, NotADirectoryError):
        return ""


def checkouts(repo: Repository) -> list[Checkout]:
    """Every work tree of the clone that is still there."""
    common = repo.common_dir
    found = []
    if repo.git_dir == common and repo.work_tree:
        found.append(Checkout(repo.work_tree, common))
    elif repo.git_dir != common and not repo.is_on("core.bare"):
        found.append(Checkout((common / (repo.setting("core.worktree") or "..")).resolve(), common))
    with suppress(FileNotFoundError):
        for git_dir in sorted((common / "worktrees").iterdir()):
            dot_git = git_dir / _line(git_dir / "gitdir")
            if dot_git.is_file():
                found.append(Checkout(dot_git.parent.resolve(), git_dir))
    return found


def checkouts_of(repo: Repository, ref: str) -> list[Checkout]:
    return [checkout for checkout in checkouts(repo) if checkout.head() == ref]


def refuse_if_merging(repo: Repository, ref: str) -> None:
    """Taking in the same commits again would leave git's conflicts in the index for good."""
    for checkout in checkouts_of(repo, ref):
        if (checkout.git_dir / "MERGE_HEAD").exists():
            hint = "run `git merge --abort`, or finish the merge, then try again"
            raise Busy("merge_in_progress", Problem(f"a merge is under way in {checkout.root}", hint=hint))


def refuse_if_rebasing(repo: Repository, ref: str) -> None:
    """A commit made now would break `git rebase --continue`, and `--abort` would drop it."""
    for checkout in checkouts(repo):
        for state in ("rebase-merge", "rebase-apply"):
            if _line(checkout.git_dir / state / "head-name") == ref:
                reason = f"the ledger's branch is being rebased in {checkout.root}"
                hint = "finish with `git rebase --continue` or `--abort`, then try again"
                raise Busy("rebase_in_progress", Problem(reason, hint=hint))
