"""Fetches and pushes with the git program, so that credentials and ssh settings work as they do for it."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ledger.errors import Busy, Problem, Refused, Unusable
from ledger.store.git import complaint, environment, try_git
from ledger.store.locks import patience_seconds
from ledger.store.place import Place

NETWORK_WAIT_SECONDS = 60
_SETTINGS = ("-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.fsync=committed")


def _run_within(seconds: float, command: Sequence[str], cwd: Path) -> subprocess.CompletedProcess[bytes]:
    # Without a terminal, ssh fails instead of asking for a password that nobody will type.
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=seconds)
            return subprocess.CompletedProcess(command, process.returncode, *output)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, 1, b"", b"no answer in %d seconds" % seconds)
        finally:
            # Git removes its lock files on this signal, and its ssh ends with it.
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGTERM)


class Remote:
    def __init__(self, place: Place, name: str | None = None) -> None:
        repo, branch = place.repo, place.branch
        self.name = name or repo.setting(f"branch.{branch}.remote") or "origin"
        self.tracking = f"refs/remotes/{self.name}/{branch}"
        self.exists = repo.setting(f"remote.{self.name}.url") is not None
        self._place = place

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        if not self.exists:
            hint = f"add one with `git remote add {self.name} URL`"
            raise Unusable("no_remote", Problem("this clone has no such remote", "remote", self.name, hint))
        seconds = max(1, patience_seconds(NETWORK_WAIT_SECONDS))
        return _run_within(seconds, ["git", *_SETTINGS, *arguments], self._place.repo.home)

    def _unreachable(self, done: subprocess.CompletedProcess[bytes]) -> Busy:
        hint = "try again, a write with the same --key; offline, write with --no-push and sync later"
        return Busy("unreachable", Problem(f"cannot reach {self.name}: {complaint(done)}", hint=hint))

    def fetch(self) -> str | None:
        """The tip of the remote's branch, if it has one."""
        wanted = f"+{self._place.ref}:{self.tracking}"
        options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        # A mirror's own refspec would also overwrite the local branch.
        done = self._run("fetch", *options, "--refmap=", "--", self.name, wanted)
        if done.returncode == 0:
            return self._place.repo.target(self.tracking)
        if b"couldn't find remote ref" in done.stderr:
            return None
        raise self._unreachable(done)

    def push(self, commit: str, seen: str | None) -> bool:
        """Whether the remote has the commit now. False if its branch has moved on from `seen`."""
        done = self._run("push", "--porcelain", "--", self.name, f"{commit}:{self._place.ref}")
        if done.returncode == 0:
            # A bare clone has no refspec by which git would note this.
            if self._place.repo.target(self.tracking) != commit:
                try_git("update-ref", self.tracking, commit, cwd=self._place.repo.home)
            return True
        # Only the remote's branch can say whether a push was refused or its answer was lost.
        theirs = self.fetch()
        if theirs and self._place.repo.is_ancestor(commit, theirs):
            return True
        if theirs != seen or b"cannot lock ref" in done.stderr:
            return False
        if b"rejected]" in done.stdout and b"unpacker error" not in done.stdout:
            verdict = done.stdout.decode(errors="replace").partition("rejected]")[2].partition("\n")[0]
            raise Refused(
                "push_refused", Problem(f"{self.name} refused the push{verdict}: {complaint(done)}")
            )
        raise self._unreachable(done)
