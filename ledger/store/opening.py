"""Opens a repository with libgit2, but only one that git trusts and whose format we can write."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from shlex import quote

import pygit2
from pygit2.enums import Option, RepositoryOpenFlag

from ledger.errors import Problem, Unusable
from ledger.store.git import complaint, try_git

_REFTABLE = "reftable is not supported: `git refs migrate --ref-format=files` converts the repository"
_SHA_256 = "SHA-256 is not supported: keep the ledger in a SHA-1 repository of its own"
_REMEDIES = {
    "refstorage": _REFTABLE,
    "object format": _SHA_256,
    "objectformat": _SHA_256,
    "extension": "libgit2 cannot read it: upgrade pygit2, or work in a copy made by `ledger clone URL DIR`",
}
_OWNER_CHECK = threading.Lock()

# Left to itself, libgit2 maps whole packs and keeps 256 MB of objects, so memory would grow with the history.
pygit2.option(Option.SET_MWINDOW_SIZE, 4 * 2**20)
pygit2.option(Option.SET_MWINDOW_MAPPED_LIMIT, 32 * 2**20)
pygit2.option(Option.SET_CACHE_MAX_SIZE, 8 * 2**20)


def open_library(start: Path, flags: RepositoryOpenFlag, *, trusted: bool = False) -> pygit2.Repository:
    """`trusted` is for opening one again by its git folder, which `safe.directory` does not name."""
    try:
        try:
            return pygit2.Repository(str(start), flags)
        except pygit2.GitError as error:
            if "not owned by" not in str(error):
                raise
        # Git reads `safe.directory` in places and forms that libgit2 does not know, so git decides.
        if not trusted:
            refuse_if_git_does(start)
        return _open_whoever_owns_it(start, flags)
    except (pygit2.GitError, ValueError) as error:
        if remedy := _remedy(str(error)):
            raise Unusable("unusable_repository", Problem(str(error), hint=remedy)) from None
        problem = Problem(f"there is no ledger in {start}", hint="run `ledger init`, or name one with -C")
        raise Unusable("no_repository", problem) from None


def _open_whoever_owns_it(start: Path, flags: RepositoryOpenFlag) -> pygit2.Repository:
    # The option holds for the whole process, which may use pygit2 for other things.
    with _OWNER_CHECK:
        pygit2.option(Option.SET_OWNER_VALIDATION, False)
        try:
            return pygit2.Repository(str(start), flags)
        finally:
            pygit2.option(Option.SET_OWNER_VALIDATION, True)


def _remedy(message: str) -> str | None:
    return next((text for sign, text in _REMEDIES.items() if sign in message.lower()), None)


def refuse_if_git_does(start: Path) -> None:
    done = try_git("-c", "safe.bareRepository=all", "rev-parse", "--git-dir", cwd=start)
    if done.returncode == 0:
        return
    reason, hint = complaint(done), _remedy(complaint(done))
    if b"safe.directory" in done.stderr:
        folder = os.fsdecode(done.stderr.partition(b"repository at '")[2].partition(b"'\n")[0]) or str(start)
        reason = f"{folder} belongs to another user, so git does not trust it"
        hint = f"if you do, run `git config --global --add safe.directory {quote(folder)}`"
    raise Unusable("unusable_repository", Problem(reason, hint=hint))


def refuse_other_formats(settings: Mapping[str, str]) -> None:
    """Libgit2 may open these, but our own loose refs and SHA-1 packs would damage them."""
    for name, usable, remedy in (("refstorage", "files", _REFTABLE), ("objectformat", "sha1", _SHA_256)):
        found = settings.get(f"extensions.{name}", usable)
        if found != usable:
            reason = "is a format that the ledger cannot write"
            raise Unusable("unusable_repository", Problem(reason, f"extensions.{name}", found, remedy))
