"""Where a ledger is: its repository, its branch and its folder."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ledger.errors import Problem, Unusable
from ledger.store import trees
from ledger.store.repository import Repository
from ledger_events.codec import FORMAT

RULES_FILE = "ledger.yaml"
ACKNOWLEDGED = "refs/ledger/acknowledged"
"""The last commit that this clone vouched for. It shows up whatever got past the hooks."""

_FORMAT_LINE = re.compile(
    rb"""^(?:\xef\xbb\xbf)?["']?format["']?[ \t]*:[ \t]*["']?(\d{1,9})\b""", re.MULTILINE
)


@dataclass(frozen=True)
class Place:
    """`prefix` is the ledger's folder in the repository: empty, or ending in a slash."""

    repo: Repository
    branch: str
    prefix: str

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.branch}"

    @property
    def events(self) -> str:
        return f"{self.prefix}events/"

    @property
    def folder(self) -> Path | None:
        """The ledger's folder in this work tree."""
        return self.repo.work_tree / self.prefix if self.repo.work_tree else None

    def tip(self) -> str | None:
        return self.repo.target(self.ref)

    def readable_tip(self) -> str:
        """The branch's tip, or what stands in for it where there is no such branch, as in a CI job."""
        found = next(filter(None, map(self.repo.target, _stand_ins(self.branch))), None)
        if found is None:
            raise _no_ledger(self.repo.home)
        return found

    def strays_from_branch(self, revision: str) -> bool:
        """Whether a revision counts from HEAD, while HEAD is not at the ledger's tip."""
        from_head = re.match(r"(HEAD|@)($|[~^@])", revision)
        return bool(from_head) and self.tip() not in (None, self.repo.target("HEAD"))

    def events_tree(self, commit: str | None) -> str | None:
        return trees.subtree(self.repo, self.repo.tree_of(commit), self.events)

    def file(self, commit: str | None, name: str) -> trees.Entry | None:
        """What a commit holds at a path in the ledger's folder."""
        return trees.lookup(self.repo, self.repo.tree_of(commit), self.prefix + name)

    def check_format(self, commit: str) -> None:
        if rules := self.file(commit, RULES_FILE):
            check_format(self.repo.read(rules.id))

    def pin(self) -> None:
        """Write the branch and folder to the clone's configuration, for the hooks and for other branches."""
        for name, value in (("ledger.branch", self.branch), ("ledger.path", self.prefix)):
            if self.repo.setting(name) != value:
                self.repo.configure(name, value)


def check_format(rules: bytes) -> None:
    """Stop at a later format, before anything of it is decoded."""
    found = _FORMAT_LINE.search(rules)
    if found and int(found[1]) > FORMAT:
        reason = f"this release reads formats up to {FORMAT}"
        problem = Problem(reason, "format", int(found[1]), "upgrade git-ledger", RULES_FILE)
        raise Unusable("upgrade_required", problem)


def _stand_ins(branch: str) -> tuple[str, ...]:
    return f"refs/heads/{branch}", ACKNOWLEDGED, f"refs/remotes/origin/{branch}", "HEAD"


def _no_ledger(start: Path) -> Unusable:
    hint = (
        "run `ledger init`, or name one with -C; in a clone, `git config ledger.branch NAME` picks the branch"
    )
    return Unusable("no_ledger", Problem(f"there is no ledger in {start}", hint=hint))


def locate(start: Path, *, receiving: bool = False) -> Place:
    """The ledger of the repository that holds `start`. A repository has one at most."""
    if not start.is_dir():
        raise Unusable("no_ledger", Problem(f"there is no folder {start}"))
    try:
        repo = Repository(start.resolve(), receiving=receiving)
    except Unusable as error:
        raise _no_ledger(start) if error.code == "no_repository" else error from None
    if place := find(repo):
        return place
    raise _no_ledger(start)


def find(repo: Repository) -> Place | None:
    pinned, prefix = repo.setting("ledger.branch"), repo.setting("ledger.path")
    for branch in [pinned] if pinned else _likely_branches(repo):
        commit = next(filter(None, map(repo.target, _stand_ins(branch))), None)
        if commit and pinned and prefix is not None:
            return Place(repo, branch, prefix)
        if commit and (found := _search(repo, commit)) is not None:
            return Place(repo, branch, found)
    return None


def _likely_branches(repo: Repository) -> Iterator[str]:
    """The remote's default branch, then the one that is checked out."""
    if default := repo.symbolic_target("refs/remotes/origin/HEAD"):
        yield default.removeprefix("refs/remotes/origin/")
    head = repo.symbolic_target("HEAD")
    if head and repo.target(head):
        yield head.removeprefix("refs/heads/")
    yield from (name for name in ("main", "master") if repo.target(f"refs/heads/{name}"))
    yield "main"


def _search(repo: Repository, commit: str) -> str | None:
    """The shallowest folder of a commit that holds a ledger's rules."""
    tree = repo.tree_of(commit)

    def holds_rules(prefix: str) -> bool:
        entry = trees.lookup(repo, tree, prefix + RULES_FILE)
        return bool(entry and entry.mode != trees.FOLDER and _FORMAT_LINE.search(repo.read(entry.id)))

    if holds_rules(""):
        return ""
    paths = os.fsdecode(repo.git("ls-tree", "-rz", "--full-tree", "--name-only", commit)).split("\0")
    folders = [path.removesuffix(RULES_FILE) for path in paths if path.endswith(f"/{RULES_FILE}")]
    return next(filter(holds_rules, sorted(folders, key=lambda folder: (folder.count("/"), folder))), None)
