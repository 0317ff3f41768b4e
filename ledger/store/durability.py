"""Puts on disk what git wrote without syncing: objects, refs, settings and the index.

A record lists the files that were synced, each with a stamp, so that only what is new costs a sync.
It is written last and may be lost, which only makes the next command sync more.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ledger.store.checkout import checkouts, write_whole
from ledger.store.disk import sync_files, sync_folder, sync_to_drive
from ledger.store.place import branch_in, checked_out, remote_of
from ledger.store.repository import Repository, first_line

UNDER_WAY = ("MERGE_HEAD", "REVERT_HEAD", "CHERRY_PICK_HEAD", "SQUASH_MSG")
"""While one of these is in a work tree's git folder, what is staged there is meant."""
_SETTINGS = ("config", "packed-refs", "shallow", "info/exclude")
_OF_A_WORK_TREE = ("HEAD", "index", "config.worktree", "commondir", "gitdir")


def make_durable(repo: Repository, ref: str) -> None:
    """Sync whatever git has changed in its own folder since the last time."""
    common, summary = repo.common_dir, _summary(repo, ref)
    try:
        known = set(_record(repo).read_bytes().split(b"\n"))
    except FileNotFoundError:
        known = set()
    if not any(known):
        _sync_the_way_to(common)
    # A coarse clock can give two versions of the branch one stamp.
    known.discard(os.fsencode(_stamp(f"{common}/{ref}")))
    stamps: list[bytes] = []
    for group in _groups(repo):
        found = {os.fsencode(stamp): path for path in group if (stamp := _stamp(path))}
        sync_files(common, [Path(path) for stamp, path in found.items() if stamp not in known])
        stamps += found
    sync_folder(common)
    with suppress(OSError):
        write_whole(_record(repo), b"\n".join([summary.encode(), *stamps]))


def git_has_written(repo: Repository, ref: str) -> bool:
    """Whether a file has changed that every command reads, though the ledger's branch may not have moved."""
    return first_line(_record(repo)) != _summary(repo, ref)


def _record(repo: Repository) -> Path:
    return repo.private_dir / "synced"


def _summary(repo: Repository, ref: str) -> str:
    """Leaves out what a write changes itself, so that the next write finds it the same."""
    ours = branch_in(ref)
    remote = f"refs/remotes/{remote_of(repo, ours)}"
    branches = {checked_out(repo), "main", "master"} - {ours}
    names = [*_SETTINGS, "hooks", remote, f"{remote}/{ours}"]
    names += sorted(f"refs/heads/{branch}" for branch in branches)
    paths = [f"{repo.common_dir}/{name}" for name in names]
    # A hook syncs the folder while git has these in it, and they must not come back once it is done.
    paths += (f"{repo.git_dir}/{name}" for name in ("HEAD", "index.lock", *UNDER_WAY))
    return ascii([_stamp(path) for path in paths])


def _stamp(path: str) -> str:
    """Empty if there is no such file."""
    try:
        stat = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {path}"


def _groups(repo: Repository) -> Iterator[list[str]]:
    """Each is listed once the one before is synced, so what `git gc` packs meanwhile is found again."""
    common = repo.common_dir
    yield _all_under(common / "objects", but="pack")
    yield _all_under(common / "objects" / "pack")
    yield _all_under(common / "refs")
    rest = [common / name for name in _SETTINGS]
    rest += (hook for hook in common.glob("hooks/*") if hook.suffix != ".sample")
    for git_dir in {common, *(checkout.git_dir for checkout in checkouts(repo))}:
        rest += (git_dir / name for name in _OF_A_WORK_TREE)
    yield [*map(str, rest)]


def _all_under(top: Path, but: str = "") -> list[str]:
    """Folders too, since a name that git has removed must stay away."""
    found = []
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if name != but]
        found += [folder, *(f"{folder}/{name}" for name in names if not name.endswith((".lock", ".keep")))]
    return found


def _sync_the_way_to(folder: Path) -> None:
    """The repository itself may be new."""
    for parent in folder.parents:
        # One that we may not read, or that cannot be synced, was not made for this repository.
        with suppress(OSError):
            sync_to_drive(parent)
