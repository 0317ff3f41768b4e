"""What the store needs of the file system: hard links, kernel locks, and syncs that reach the drive."""

import errno
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from types import ModuleType

from ledger.errors import Problem, Unusable

_NOT_OFFERED = {errno.EPERM, errno.EXDEV, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOLCK}
_ELSEWHERE = (
    "clone the ledger onto a local disk (ext4, XFS, btrfs, APFS) with `ledger clone`, and write there; "
    "this copy can serve as its remote"
)


def posix() -> ModuleType:
    """The `fcntl` module, which Windows lacks."""
    try:
        import fcntl
    except ImportError:
        reason = "git-ledger needs POSIX file locks, which Windows does not have"
        hint = "run it under WSL 2, with the repository in the Linux home folder and not under /mnt/c"
        raise Unusable("unsupported_system", Problem(reason, hint=hint)) from None
    return fcntl


def try_flock(descriptor: int) -> bool:
    fcntl = posix()
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError as error:
        if error.errno not in _NOT_OFFERED:
            raise
        reason = "this file system has no file locks, which a write needs"
        raise Unusable("unsupported_system", Problem(reason, hint=_ELSEWHERE)) from None
    return True


def hard_link(existing: Path, new: Path) -> None:
    try:
        os.link(existing, new)
    except OSError as error:
        if error.errno not in _NOT_OFFERED:
            raise
        reason = "is on a file system that allows no hard links here, which a write needs"
        raise Unusable("unsupported_system", Problem(reason, hint=_ELSEWHERE, file=str(new.parent))) from None


def sync(descriptor: int) -> None:
    """On macOS, `fsync` stops at the drive's cache, and only `F_FULLFSYNC` goes through it."""
    fcntl = posix()
    if hasattr(fcntl, "F_FULLFSYNC"):
        # Some file systems do not offer it.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def write_synced(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Make a new file, and return once it is on disk."""
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.write(content)
        file.flush()
        sync(file.fileno())


def sync_folder(path: Path) -> None:
    """Return once the names in a folder are on disk."""
    _with_descriptor(path, sync)


def sync_to_drive(path: Path) -> None:
    """For each of many files. The `sync_folder` that follows empties the drive's cache for them all."""
    _with_descriptor(path, os.fsync)


def sync_files(top: Path, files: Iterable[Path]) -> None:
    """Those that exist, and every folder from `top` down to them. A `sync_folder` must follow."""
    folders: set[Path] = set()
    for file in files:
        folders.update(takewhile(lambda folder: folder != top.parent, file.parents))
        _sync_if_there(file)
    for folder in sorted(folders, reverse=True):
        _sync_if_there(folder)


def _sync_if_there(path: Path) -> None:
    # What we may not read was put there by someone else.
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
        sync_to_drive(path)


def nearest_folder(path: Path) -> Path:
    """The deepest one that exists on the way to a path."""
    return next(folder for folder in path.parents if os.path.isdir(folder))


def _with_descriptor(path: Path, action: Callable[[int], None]) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        action(descriptor)
    finally:
        os.close(descriptor)
