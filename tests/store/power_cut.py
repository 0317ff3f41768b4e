"""Traces git and ledger commands, cuts the power after each reply, and looks at what is left."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import pytest

from ledger import Ledger, LedgerError
from ledger.store import intent
from tests.store.disk_model import CALLS, Disk
from tests.store_support import numbered
from tests.support import PROJECT, Folder, run

# Whether unsynced names are kept, and whether unsynced contents are.
CUTS = {
    "files emptied": (lambda: True, lambda: False),
    "names dropped": (lambda: False, lambda: False),
    "names dropped, contents kept": (lambda: False, lambda: True),
}
_STRACE = ("strace", "-f", "--seccomp-bpf", "-qq", "-z", "-y", "-xx", "-s", "16777216", f"--trace={CALLS}")


@cache
def why_not_traceable():
    if not shutil.which("strace"):
        return "strace is not installed"
    trial = subprocess.run([*_STRACE, "-o", os.devnull, "true"], capture_output=True, text=True)
    return f"strace cannot trace here: {trial.stderr.strip()}" if trial.returncode else None


def replies(folder, placement, steps, *, hooks=False, without=()):
    """Run the steps, and yield each reply with the disk as it was at that moment."""
    folder = folder.resolve()
    (folder / "disk").mkdir()
    Folder(folder).git("init", "--bare", "--initial-branch=main", "remote")
    disk = Disk(folder / "disk")
    plan = json.dumps({"placement": placement, "steps": steps, "hooks": hooks, "without": without})
    script = (sys.executable, "-m", "tests.store.power_cut_script", folder, plan)
    run(*_STRACE, "-o", folder / "trace", *script, cwd=PROJECT)
    # Where two processes overlap, strace breaks a call's line, and goes on with it in the next.
    for line in (folder / "trace").read_text().replace(" <unfinished ...>\n", "").splitlines():
        call, arguments = disk.replay(line)
        if call == "write" and arguments[0] == folder / "replies":
            yield json.loads(arguments[1]), disk
    assert disk.differences_from_the_real_one() == []


@contextmanager
def restarted():
    """The one thing of a power cut that is not on the disk."""
    boot = os.urandom(8).hex()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(intent, "boot_id", lambda: boot)
        yield


def faults_after(cut, disk, reply, image):
    """What is wrong once the machine is back. The image is kept if anything is."""
    disk.leave(image, *cut)
    faults = []
    with restarted():
        try:
            for fault in _faults(Folder(image / "project"), reply):
                faults.append(fault)
        except LedgerError as error:
            faults.append(f"the ledger fails: {error}")
    if not faults:
        shutil.rmtree(image)
    return faults


def _faults(here, reply):
    if not (here.path / ".git").exists():
        yield "the repository is gone"
        return
    if (log := here.try_git("log", "--all", "--patch")).returncode:
        yield f"git log fails: {log.stderr}"
    yield from (f"{lock} keeps git out" for lock in here.path.glob(".git/**/*.lock"))
    with Ledger.open(here.path, notify=lambda _: None) as book:
        found = {event.id for event in book.events()}
        yield from (f"{event} is lost" for event in reply["standing"] if event not in found)
        yield from (f"{event} is back" for event in reply["undone"] if event in found)
        yield from _faults_of_the_next_commit(here)
        yield from (f"verify fails: {fault.reason}" for fault in book.verify().problems)
        if book.submit(numbered("after the cut")).status != "appended":
            yield "a further write is not made"


def _faults_of_the_next_commit(here):
    """Nothing was staged. The user's own files are as git left them, and may well be empty."""
    status = here.try_git("--no-optional-locks", "status", "--porcelain", "--untracked-files=all")
    if status.returncode:
        yield f"git status fails: {status.stderr}"
    for line in status.stdout.splitlines():
        if line[0] not in " ?" or line[3:].startswith("records/"):
            yield f"the next commit could take along: {line}"
