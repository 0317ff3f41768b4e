"""Clears away what a dead writer left in git's folders."""

import os
from pathlib import Path

from ledger.store.checkout import SCRATCH, checkouts
from ledger.store.locks import WriterLock
from ledger.store.repository import Repository


def clear_leftovers(repo: Repository, lock: WriterLock) -> None:
    """Looks wherever a writer takes locks; `release` leaves any that is not provably a writer's."""
    git_dirs = [checkout.git_dir for checkout in checkouts(repo, missing_too=True)]
    for lock_file in (*(folder / "index.lock" for folder in git_dirs), *_ref_locks(repo)):
        lock.release(lock_file)
    for keep in (repo.common_dir / "objects" / "pack").glob("*.keep"):
        # Git neither reads nor removes a pack that has no index.
        if lock.release(keep) and not keep.with_suffix(".idx").exists():
            keep.with_suffix(".pack").unlink(missing_ok=True)
    for folder in (repo.private_dir, *git_dirs):
        for scratch in folder.glob(f"{SCRATCH}*"):
            scratch.unlink(missing_ok=True)


def _ref_locks(repo: Repository) -> list[Path]:
    # Unlike `rglob`, this is not thrown by a folder that `git pack-refs` removes meanwhile.
    folders = os.walk(repo.common_dir / "refs")
    return [Path(folder, name) for folder, _, names in folders for name in names if name.endswith(".lock")]
