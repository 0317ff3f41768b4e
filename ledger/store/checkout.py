"""Work trees: which ones a clone has, what each has checked out, and what git is doing there."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from shlex import quote

from ledger.errors import Busy, Problem, Refused
from ledger.store.git import git, try_git
from ledger.store.repository import Repository, first_line, git_dir_of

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
    """A `missing` work tree was moved or deleted without git being told, so only its index can be reached."""

    root: Path
    git_dir: Path
    missing: bool = False

    @property
    def home(self) -> Path:
        """Where git commands run."""
        return self.git_dir if self.missing else self.root

    @property
    def variables(self) -> dict[str, str]:
        return {"GIT_DIR": str(self.git_dir), "GIT_WORK_TREE": str(self.home)} if self.missing else {}

    @cached_property
    def index(self) -> Path:
        return self.git_dir / "index"

    def head(self) -> str:
        """The ref that is checked out, or the commit when HEAD is detached."""
        return first_line(f"{self.git_dir}/HEAD").removeprefix("ref: ")

    def commit(self, repo: Repository) -> str | None:
        head = self.head()
        return repo.target(head) if head.startswith("refs/") else head

    def rebase_state(self, name: str) -> str:
        """What a rebase that is under way has noted: its branch as `head-name`, its start as `orig-head`."""
        states = (first_line(f"{self.git_dir}/rebase-{backend}/{name}") for backend in ("merge", "apply"))
        return next(filter(None, states), "")

    def _index_stamp(self) -> str:
        """Changes whenever anyone writes the index."""
        with suppress(FileNotFoundError):
            stat = self.index.stat()
            return f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns}"
        return ""

    def note_write(self, commit: str) -> None:
        """Remember the commit and the index that a write has left, to save comparing them again."""
        with open(os.open(f"{self.git_dir}/{_LAST_WRITE}", os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
            file.write(f"{commit} {self._index_stamp()}".encode())
            file.truncate()

    def index_differs(self, commit: str, folder: str) -> bool:
        if first_line(f"{self.git_dir}/{_LAST_WRITE}") == f"{commit} {self._index_stamp()}":
            return False
        compare = ("--literal-pathspecs", "diff-index", "--cached", "--quiet", commit, "--", folder)
        return try_git(*compare, cwd=self.home, env=self.variables).returncode == 1

    def dirty_paths(self) -> set[str]:
        """The files with staged, unstaged or untracked work."""
        listed = git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", cwd=self.root)
        return {os.fsdecode(line[3:]) for line in listed.split(b"\0") if line}


def _all_checkouts(repo: Repository) -> Iterator[Checkout]:
    """A copy of a repository lists the original's work trees too, but their `.git` leads elsewhere."""
    common = repo.common_dir
    if repo.git_dir == common:
        roots = {common: repo.work_tree} if repo.work_tree else {}
    elif repo.is_on("core.bare"):
        roots = {}
    else:
        roots = {common: (common / (repo.setting("core.worktree") or "..")).resolve()}
    with suppress(FileNotFoundError):
        for name in sorted(os.listdir(f"{common}/worktrees")):
            git_dir = common / "worktrees" / name
            if dot_git := first_line(git_dir / "gitdir"):
                roots[git_dir] = (git_dir / dot_git).parent.resolve()
    if repo.work_tree:
        roots[repo.git_dir] = repo.work_tree
    for git_dir, root in roots.items():
        # A write asks this several times, so the usual case is spared a look at the disk.
        is_usual = root == repo.work_tree and f"{root}/.git" == str(git_dir)
        leads_to = git_dir if is_usual else git_dir_of(root)
        if leads_to == git_dir or (leads_to is None and git_dir == common and repo.setting("core.worktree")):
            yield Checkout(root, git_dir)
        elif leads_to is None:
            yield Checkout(root, git_dir, missing=True)


def checkouts(repo: Repository, *, missing_too: bool = False) -> list[Checkout]:
    """The work trees that belong to this clone."""
    return [checkout for checkout in _all_checkouts(repo) if missing_too or not checkout.missing]


def checkouts_of(repo: Repository, ref: str, *, missing_too: bool = False) -> list[Checkout]:
    return [checkout for checkout in checkouts(repo, missing_too=missing_too) if checkout.head() == ref]


def git_in(repo: Repository, checkout: Checkout) -> str:
    """How a hint starts a git command that must run in this work tree."""
    return "git" if checkout.git_dir == repo.git_dir else f"git -C {quote(str(checkout.root))}"


def steps_on(repo: Repository, branch: str, command: str) -> str:
    """For a hint: how to run a git command with a branch checked out."""
    if present := checkouts_of(repo, f"refs/heads/{branch}"):
        return f"`{git_in(repo, present[0])} {command}`"
    # Left there, it would show in `git status` and block the undo recipes, which use the same folder.
    return (
        f"`git worktree add .ledger-work {quote(branch)}` and `git -C .ledger-work {command}` "
        "(when that is finished, `git worktree remove .ledger-work`)"
    )


def refuse_if_merging(repo: Repository, ref: str) -> None:
    """Taking in the same commits again would leave git's conflicts in the index for good."""
    for checkout in checkouts_of(repo, ref):
        if (checkout.git_dir / "MERGE_HEAD").exists():
            hint = f"finish the merge, or run `{git_in(repo, checkout)} merge --abort`; then try again"
            raise Busy("merge_in_progress", Problem(f"a merge is under way in {checkout.root}", hint=hint))


def overtaken_rebases(repo: Repository, ref: str) -> list[Checkout]:
    """Where a write landed just as a rebase began. Git can neither finish that rebase nor safely abort it."""
    tip = repo.target(ref)
    return [
        checkout
        for checkout in checkouts(repo)
        if checkout.rebase_state("head-name") == ref
        and checkout.rebase_state("orig-head") not in ("", tip)
        and checkout.commit(repo) != tip
    ]


def quit_overtaken_rebases(repo: Repository, ref: str) -> list[Checkout]:
    """The branch keeps all its commits, and git refuses the switch if that would lose any work."""
    overtaken = overtaken_rebases(repo, ref)
    for checkout in overtaken:
        git("rebase", "--quit", cwd=checkout.root)
        git("switch", "--quiet", ref.removeprefix("refs/heads/"), cwd=checkout.root)
    return overtaken


def refuse_if_rebasing(repo: Repository, ref: str) -> None:
    """A commit made now would break `git rebase --continue`, and `--abort` would drop it."""
    for checkout in checkouts(repo):
        if checkout.rebase_state("head-name") != ref:
            continue
        if checkout in overtaken_rebases(repo, ref):
            reason = f"a write landed as the rebase in {checkout.root} began, so git cannot finish it"
            hint = "`ledger restore` ends the rebase and keeps every commit"
            raise Refused("rebase_overtaken", Problem(reason, hint=hint))
        reason = f"the ledger's branch is being rebased in {checkout.root}"
        hint = f"finish the rebase, or run `{git_in(repo, checkout)} rebase --abort`; then try again"
        raise Busy("rebase_in_progress", Problem(reason, hint=hint))
