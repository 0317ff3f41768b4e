"""Rolls up the small packs that writes leave, in the background."""

import os
import subprocess

from ledger.store.git import environment
from ledger.store.locks import try_flock
from ledger.store.repository import Repository

# Below the 50 at which a user's next commit would start a whole `git gc`.
MAX_PACKS = 45

# A geometric repack rewrites an object only a logarithmic number of times, and drops none.
_REPACK = "git -c core.fsync=objects,pack-metadata repack -d -l -n -q --geometric=2 --no-write-bitmap-index"
# Older releases of git cannot do that in a partial clone.
_COLLECT = "git -c core.fsync=objects,pack-metadata -c gc.autoDetach=false gc --auto --quiet"


def repack_if_due(repo: Repository) -> None:
    packs = sum(name.endswith(".idx") for name in os.listdir(repo.common_dir / "objects" / "pack"))
    if packs < MAX_PACKS or repo.setting("gc.auto") == "0" or (repo.common_dir / "gc.pid").exists():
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
