"""Rolls up the small packs that writes leave, in the background."""

import os
import subprocess
import time
from contextlib import suppress

from ledger.store.disk import try_flock
from ledger.store.git import environment
from ledger.store.repository import Repository, first_line

# Below the 50 at which a user's next commit would start a whole `git gc`.
MAX_PACKS = 45
# Git too believes `gc.pid` for this long at most.
_LONGEST_GC_SECONDS = 12 * 3600

# A geometric repack rewrites an object only a logarithmic number of times, and drops none.
_REPACK = "git -c core.fsync=objects,pack-metadata repack -d -l -n -q --geometric=2 --no-write-bitmap-index"
# Older releases of git cannot do that in a partial clone.
_COLLECT = "git -c core.fsync=objects,pack-metadata -c gc.autoDetach=false gc --auto --quiet"


def _gc_is_running(repo: Repository) -> bool:
    """A `git gc` that was killed leaves its file behind."""
    file = repo.common_dir / "gc.pid"
    pid, _, host = first_line(file).partition(" ")
    with suppress(OSError, ValueError, OverflowError):
        if host == os.uname().nodename and time.time() - file.stat().st_mtime < _LONGEST_GC_SECONDS:
            os.kill(int(pid), 0)
            return True
    return False


def repack_if_due(repo: Repository) -> None:
    packs = sum(name.endswith(".idx") for name in os.listdir(f"{repo.common_dir}/objects/pack"))
    if packs < MAX_PACKS or repo.setting("gc.auto") == "0" or _gc_is_running(repo):
        return
    with open(repo.private_dir / "repacking", "wb") as running:
        if try_flock(running.fileno()):
            # The shell leaves git running, and git holds the lock until it ends.
            subprocess.run(
                ["sh", "-c", f"{_REPACK} || {_COLLECT} &"],
                cwd=repo.common_dir,
                env=environment({"GIT_DIR": "."}),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[running.fileno()],
                start_new_session=True,
            )
