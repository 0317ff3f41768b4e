"""What a writer is in the middle of, noted first so that the next command can finish or undo it.

The file exists for as long as the writers' lock is held, so one without a holder means a death.
It names no absolute path, since the repository may be moved or copied before anyone recovers.
It is not synced, so a power cut is told from a second note, which names the machine's last start.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from ledger.store.checkout import Checkout, checkouts
from ledger.store.disk import sync_folder
from ledger.store.repository import Repository, first_line
from ledger.store.trees import Difference, Entry


def _path(repo: Repository) -> str:
    return f"{repo.private_dir}/intent"


def _name(repo: Repository, checkout: Checkout) -> str:
    return "" if checkout.git_dir == repo.common_dir else checkout.git_dir.name


def is_pending(repo: Repository) -> bool:
    """Whether a write is under way, or died, or may have been followed by a power cut."""
    return os.path.exists(_path(repo)) or has_restarted(repo)


@cache
def boot_id() -> str:
    """Differs after each start of the machine. A change without one only costs a needless look."""
    with suppress(OSError):
        if known := first_line(Path("/proc/sys/kernel/random/boot_id")):
            return known
    started_seconds = time.time() - time.clock_gettime(time.CLOCK_MONOTONIC)
    return str(int(started_seconds // 10))


def _boot_note(repo: Repository) -> str:
    return f"{repo.private_dir}/boot"


def has_restarted(repo: Repository) -> bool:
    """Whether the last writer ran before the machine's last start."""
    try:
        with open(_boot_note(repo), "rb", buffering=0) as file:
            return file.read() != boot_id().encode()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return False


def note_boot(repo: Repository) -> None:
    """Only the name must be on disk: a note that a power cut has emptied says the same as an old one."""
    Path(_boot_note(repo)).write_text(boot_id(), encoding="ascii")
    sync_folder(repo.private_dir)


def begin(repo: Repository) -> bool:
    """False if the last writer left its intent behind."""
    if not os.path.exists(_boot_note(repo)):
        note_boot(repo)
    try:
        os.close(os.open(_path(repo), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666))
    except FileExistsError:
        return False
    return True


def note(repo: Repository, checkout: Checkout, changes: Difference) -> None:
    """These paths are about to change in a work tree and its index."""
    with open(_path(repo), "ab") as file:
        file.write(b"\n" + json.dumps([_name(repo, checkout), changes]).encode())


def note_settled(repo: Repository) -> None:
    """The paths noted so far agree with the branch. What happens to them from now on is the user's doing."""
    with open(_path(repo), "ab") as file:
        file.write(b"\nsettled")


def unsettled(repo: Repository) -> Iterator[tuple[Checkout, Difference]]:
    present = {_name(repo, checkout): checkout for checkout in checkouts(repo, missing_too=True)}
    with suppress(FileNotFoundError):
        for line in Path(_path(repo)).read_bytes().rpartition(b"\nsettled")[2].splitlines():
            # A line cut short was never acted on.
            with suppress(ValueError):
                name, changes = json.loads(line)
                if name in present:
                    yield present[name], {path: _entries(*sides) for path, sides in changes.items()}


def _entries(was: list[str] | None, now: list[str] | None) -> tuple[Entry | None, Entry | None]:
    return Entry(*was) if was else None, Entry(*now) if now else None


def clear(repo: Repository) -> None:
    with suppress(FileNotFoundError):
        os.unlink(_path(repo))
