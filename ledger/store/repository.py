"""Reads a git repository: its objects, refs and configuration."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pygit2
from pygit2.enums import RepositoryOpenFlag

from ledger.errors import Problem, Unusable
from ledger.store.git import git, stream_objects, try_git

# libgit2 keeps every pack that it has seen open, also after a repack has deleted it.
_WRITES_BETWEEN_REOPENING = 50
_MAX_RECENT_OBJECTS = 2000
_WORTH_A_PROCESS = 1000

_REMEDIES = {
    "not owned by": "git trusts only your own repositories: `git config --global --add safe.directory DIR`",
    "refstorage": "reftable is not supported: `git refs migrate --ref-format=files` converts the repository",
    "object format": "SHA-256 is not supported: keep the ledger in a SHA-1 repository of its own",
    "objectformat": "SHA-256 is not supported: keep the ledger in a SHA-1 repository of its own",
    "unsupported extension": "libgit2 cannot read it: upgrade pygit2, or work in a fresh clone",
}


@dataclass(frozen=True)
class RawCommit:
    tree: str
    parents: tuple[str, ...]
    author: str
    seconds: int
    message: str
    signed: bool


class MissingObject(Unusable):
    """The repository does not hold an object that was asked for."""


class Repository:
    """`git_dir` is this work tree's own; `common_dir` is shared by all the work trees of the clone."""

    def __init__(self, start: Path, *, receiving: bool = False) -> None:
        """Open the repository that holds `start`. Only `pre-receive` may see objects in quarantine."""
        self._flags = RepositoryOpenFlag.FROM_ENV if receiving else RepositoryOpenFlag.DEFAULT
        self._open(start)
        self.git_dir = Path(self.lib.path).resolve()
        self.work_tree = Path(self.lib.workdir).resolve() if self.lib.workdir else None
        pointer = self.git_dir / "commondir"
        linked = pointer.exists()
        self.common_dir = (self.git_dir / pointer.read_text().strip()).resolve() if linked else self.git_dir
        self.overrides: dict[str, str] = {}
        """Variables that take the place of the environment's."""
        self._recent: dict[str, bytes] = {}
        self._targets_seen: set[str] = set()
        self._config: tuple[int, dict[str, str]] = (0, {})

    def _open(self, start: Path) -> None:
        try:
            self.lib = pygit2.Repository(str(start), self._flags)
        except (pygit2.GitError, ValueError) as error:
            remedy = next((text for sign, text in _REMEDIES.items() if sign in str(error).lower()), None)
            if remedy:
                raise Unusable("unusable_repository", Problem(str(error), hint=remedy)) from None
            problem = Problem(f"there is no ledger in {start}", hint="run `ledger init`, or name one with -C")
            raise Unusable("no_repository", problem) from None
        self._odb = self.lib.odb

    def git(self, *arguments: str | Path, stdin: bytes = b"", env: dict[str, str] | None = None) -> bytes:
        return git(*arguments, cwd=self.home, stdin=stdin, env=self.overrides | (env or {}))

    @property
    def home(self) -> Path:
        """Where git commands run."""
        return self.work_tree or self.git_dir

    @cached_property
    def private_dir(self) -> Path:
        """Holds what is local to this clone: the lock, the cache, what has been trusted."""
        return self.common_dir / "ledger"

    def read(self, object_id: str) -> bytes:
        if content := self._recent.get(object_id):
            return content
        try:
            return self._odb.read(object_id)[1]
        except (KeyError, OSError, pygit2.GitError):
            return self._read_with_git(object_id)

    def read_each(self, object_ids: Sequence[str]) -> Iterator[bytes]:
        """Many objects are unpacked by git on another core, while the caller works on the earlier ones."""
        done = 0
        if len(object_ids) >= _WORTH_A_PROCESS:
            for content in stream_objects(object_ids, self.home):
                done += 1
                yield content
        yield from map(self.read, object_ids[done:])

    def _read_with_git(self, object_id: str) -> bytes:
        """Git can fetch what a partial clone lacks, and is not thrown by a repack under way."""
        header, _, rest = try_git(
            "cat-file", "--batch", cwd=self.home, stdin=f"{object_id}\n".encode()
        ).stdout.partition(b"\n")
        if not rest:
            hint = "run `git fsck`; a partial clone needs its remote, or `git fetch --refetch --no-filter`"
            raise MissingObject("missing_object", Problem(f"git cannot read {object_id}", hint=hint))
        return rest[: int(header.split()[2])]

    def remember(self, objects: dict[str, bytes]) -> None:
        """Keep objects that were just made at hand; finding a new pack costs a scan of them all."""
        if len(self._recent) > _MAX_RECENT_OBJECTS:
            self._recent.clear()
        self._recent.update(objects)

    def commit(self, commit_id: str) -> RawCommit:
        head, _, message = self.read(commit_id).decode(errors="replace").partition("\n\n")
        author = re.search(r"^author (.*?) ?<.*> (-?\d+)", head, re.MULTILINE)
        return RawCommit(
            tree=head[5:45],
            parents=tuple(re.findall(r"^parent (\w+)", head, re.MULTILINE)),
            author=author[1] if author else "",
            seconds=int(author[2]) if author else 0,
            message=message,
            signed="\ngpgsig " in head,
        )

    def tree_of(self, commit_id: str | None) -> str | None:
        return self.read(commit_id)[5:45].decode() if commit_id else None

    def target(self, ref: str) -> str | None:
        """The commit that a ref names, if it exists."""
        try:
            found = str(self.lib.lookup_reference(ref).resolve().target)
        except (KeyError, ValueError):
            return None
        except (OSError, pygit2.GitError) as error:
            raise Unusable("unusable_repository", Problem(f"cannot read {ref}: {error}")) from None
        self._targets_seen.add(found)
        if len(self._targets_seen) > _WRITES_BETWEEN_REOPENING:
            self._targets_seen.clear()
            self._open(self.git_dir)
        return found

    def symbolic_target(self, ref: str) -> str | None:
        found = self.lib.references.get(ref)
        return found.target if found is not None and isinstance(found.target, str) else None

    def resolve(self, revision: str) -> str | None:
        """The commit that a revision such as `HEAD~2` means."""
        if not revision.isprintable():
            return None
        found = try_git(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}", cwd=self.home
        )
        return found.stdout.decode().strip() if found.returncode == 0 else None

    def is_ancestor(self, earlier: str, later: str) -> bool:
        """Whether `earlier` is `later` or in its history."""
        if earlier == later or earlier in self.commit(later).parents:
            return True
        return try_git("merge-base", "--is-ancestor", earlier, later, cwd=self.home).returncode == 0

    def shallow_commits(self) -> list[str]:
        """The commits whose parents this clone lacks."""
        path = self.common_dir / "shallow"
        return sorted(path.read_text().split()) if path.exists() else []

    def setting(self, name: str) -> str | None:
        """A value as git itself sees it, includes and `git -c` and all. Give the name in lower case."""
        changed = os.stat(self.common_dir / "config").st_mtime_ns
        if changed != self._config[0]:
            entries = (entry.partition("\n") for entry in os.fsdecode(self.git("config", "-lz")).split("\0"))
            self._config = changed, {key: value if given else "true" for key, given, value in entries}
        return self._config[1].get(name)

    def is_on(self, name: str) -> bool:
        return (self.setting(name) or "").lower() in ("true", "yes", "on", "1")

    def configure(self, name: str, value: str) -> None:
        self.git("config", "--local", name, value)
        self._config = (0, {})
