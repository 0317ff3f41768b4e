"""Runs the git commands that reach a remote, and tells a failure that a retry can mend from the rest."""

import math
import os
import re
import signal
import subprocess
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from ledger.errors import Busy, LedgerError, Problem, Unusable
from ledger.store.git import complaint, environment
from ledger.store.locks import patience_seconds

SILENCE_SECONDS = 60
_LOOK_SECONDS = 0.25
Done = subprocess.CompletedProcess[bytes]

_SETTINGS = ("-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "core.fsync=committed")
# A meter ends in a carriage return until it is done. Git pads a remote's lines with spaces.
_PROGRESS = re.compile(
    rb"(?<![^\r\n])(remote: )?("
    rb"([A-Z][a-z]+ objects|Resolving deltas|Checking connectivity|Checking events)"
    rb": +\d[^\r\n]*(\r(?!(remote: )?\n)|, (done|completed with \d+ local objects?)\. *\n)"
    rb"|Delta compression using up to \d+ threads\.? *\n|Total \d+ \(delta \d+\), reused [^\r\n]*\n"
    rb")"
)
# On a narrow screen, git would break a meter into two lines.
_WIDE = {"COLUMNS": "200"}
_RETRY = "try again, a write with the same --key; offline, write with --no-push and sync later"
_SIGN_IN = "sign in so that git reaches it with no prompt, using a credential helper or an ssh key"
# What git says when trying again cannot help: the error's code, the signs, and the way out.
_LASTING = (
    (
        "access_denied",
        r"authentication failed|could not read (username|password)|returned error: 40[137]|http 40[137]"
        r"|permission denied \(|permission to \S+ denied|access denied"
        r"|marked as read only|not allowed to push",
        f"{_SIGN_IN}, as a user who may do this; until then, write with --no-push",
    ),
    (
        "access_denied",
        r"host key verification failed|certificate (problem|verification)|dubious ownership",
        "git does not trust that remote yet: run git fetch by hand, and do what it says",
    ),
    (
        "no_remote",
        r"repository ('\S+' )?not found|returned error: 404|remote helper|transport '\S+' not allowed",
        f"check the address with git remote -v; if it is right, {_SIGN_IN}",
    ),
    (
        "unusable_remote",
        r"mismatched algorithms|hash algorithm|object.format",
        "the ledger needs SHA-1: make a new remote with `git init --bare --object-format=sha1 DIR`",
    ),
    (
        "unusable_remote",
        r"returned error: 413|http 413",
        "the server takes nothing so large: use its ssh address, or have its limit raised",
    ),
)


def run(*arguments: str, cwd: Path, env: Mapping[str, str], patient: bool = False) -> Done:
    """Gives up after a silence, so a command that may take long needs `--progress`.

    A `patient` command is never given up on.
    """
    seconds = math.inf if patient else max(1, patience_seconds(SILENCE_SECONDS))
    command = ["git", *_SETTINGS, *arguments]
    with (
        _file_for_received_data() as received,
        # Without a terminal, ssh fails instead of asking for a password that nobody will type.
        subprocess.Popen(
            command,
            cwd=cwd,
            env=environment({**env, **_WIDE, "GIT_TRACE_PACKFILE": received.name if received else "0"}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process,
    ):
        try:
            output, said = _listen(process, received, seconds)
            return subprocess.CompletedProcess(command, process.returncode, output, _PROGRESS.sub(b"", said))
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, 1, b"", b"fatal: no answer in %d seconds" % seconds)
        finally:
            # Git removes its lock files on this signal, and its ssh ends with it.
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGTERM)


def _file_for_received_data() -> AbstractContextManager[IO[bytes] | None]:
    """Git shows no progress while it receives a few large objects, but it can copy each piece to a file."""
    try:
        return NamedTemporaryFile(prefix="git-ledger-")
    except OSError:
        return nullcontext()


def _listen(
    process: subprocess.Popen[bytes], received: IO[bytes] | None, seconds: float
) -> tuple[bytes, bytes]:
    """All of stdout and stderr. Raises `TimeoutExpired` if nothing is said or received for so long."""
    heard_bytes, heard_at = 0, time.monotonic()
    while True:
        try:
            return process.communicate(timeout=_LOOK_SECONDS)
        except subprocess.TimeoutExpired as so_far:
            said_bytes = len(so_far.stdout or b"") + len(so_far.stderr or b"")
            if said_bytes > heard_bytes or (received and os.fstat(received.fileno()).st_size):
                heard_bytes, heard_at = said_bytes, time.monotonic()
                if received:
                    received.truncate(0)
            elif time.monotonic() - heard_at >= seconds:
                raise


def failure(remote: str, done: Done, hint: str = _RETRY) -> LedgerError:
    """`hint` is for a remote that is only out of reach."""
    said = complaint(done)
    for code, signs, way_out in _LASTING:
        if re.search(signs, said, re.IGNORECASE):
            return Unusable(code, Problem(f"cannot use {remote}: {said}", hint=way_out))
    return Busy("unreachable", Problem(f"cannot reach {remote}: {said}", hint=hint))
