"""Fetches and pushes with the git program, so that credentials and ssh settings work as they do for it."""

import subprocess

from ledger.errors import Busy, Problem, Refused, Unusable
from ledger.store.git import complaint, try_git
from ledger.store.locks import patience_seconds
from ledger.store.place import Place

NETWORK_WAIT_SECONDS = 60
_SETTINGS = ("-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.fsync=committed")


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
        try:
            return try_git(*_SETTINGS, *arguments, cwd=self._place.repo.home, timeout_seconds=seconds)
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(arguments, 1, b"", b"no answer in %d seconds" % seconds)

    def _unreachable(self, done: subprocess.CompletedProcess[bytes]) -> Busy:
        hint = "try again with the same --key, or write with --no-push and run `ledger sync` later"
        return Busy("unreachable", Problem(f"cannot reach {self.name}: {complaint(done)}", hint=hint))

    def fetch(self) -> str | None:
        """The tip of the remote's branch, if it has one."""
        wanted = f"+{self._place.ref}:{self.tracking}"
        options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        done = self._run("fetch", *options, "--", self.name, wanted)
        if done.returncode == 0:
            return self._place.repo.target(self.tracking)
        if b"couldn't find remote ref" in done.stderr:
            return None
        raise self._unreachable(done)

    def push(self, commit: str, seen: str | None) -> bool:
        """Whether the remote has the commit now. False if its branch has moved on from `seen`."""
        done = self._run("push", "--porcelain", "--", self.name, f"{commit}:{self._place.ref}")
        if done.returncode == 0:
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
