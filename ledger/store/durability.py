"""Puts on disk what git wrote without syncing, before anything of ours rests on it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ledger.store.disk import sync_folder, sync_to_drive
from ledger.store.repository import Repository


def make_durable(repo: Repository, ref: str, commit: str) -> None:
    """Sync a commit with its history, and the branch. Whatever was acknowledged is on disk already."""
    common = repo.common_dir
    if durable := repo.refs("refs/ledger/").values():
        wanted = "".join(f"{name}\n" for name in (commit, *(f"^{old}" for old in durable)))
        listed = repo.git("rev-list", "--objects", "--missing=allow-any", "--stdin", stdin=wanted.encode())
        loose = [common / "objects" / line[:2].decode() / line[2:40].decode() for line in _lines(listed)]
    else:
        loose = [*(common / "objects").glob("??/*")]
    # Packs come second, so that an object that a repack takes meanwhile is found there.
    _sync(common, loose)
    packs = (common / "objects" / "pack").glob("pack-*")
    names = (ref, "packed-refs", "shallow", "config", "HEAD")
    _sync(common, [*packs, *(common / name for name in names)])


def _lines(listed: bytes) -> list[bytes]:
    return [line for line in listed.split(b"\n") if line]


def _sync(top: Path, files: Iterable[Path]) -> None:
    """The files that exist, and then every folder on the way to them."""
    folders: set[Path] = set()
    for file in files:
        with suppress(FileNotFoundError):
            sync_to_drive(file)
            folders.update(folder for folder in file.parents if folder.is_relative_to(top))
    for folder in sorted(folders, reverse=True):
        with suppress(FileNotFoundError):
            sync_folder(folder)
