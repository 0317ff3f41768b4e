"""Runs the installed program as a user would, and looks at what it left."""

import json
import subprocess
import sys
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import ledgers
from benchmarks.results import require
from benchmarks.timing import timed

LEDGER = str(Path(sys.executable).with_name("ledger"))
FRESH = count(10**6 + 1)
"""Numbers of decisions that no generated ledger has."""

# A child starts with its parent's peak, so a small process stands between.
_REPORT_PEAK = """
import resource, subprocess, sys
code = subprocess.run(sys.argv[1:]).returncode
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


class Cost(NamedTuple):
    """`peak_mb` is the resident size of the largest process, be it the command or a git that it started."""

    seconds: float
    peak_mb: float
    reply: Any


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    said = f"{done.stdout[:500]} {done.stderr[-1500:]}".strip()
    require(done.returncode == 0, f"{' '.join(map(str, command))} exited {done.returncode}: {said}")
    return done.stdout


def ledger(folder: Path, *arguments: str | Path) -> Any:
    return json.loads(output_of(LEDGER, "-C", folder, "--json", *arguments))


def cost_of(folder: Path, *arguments: str | Path) -> Cost:
    ms, output = timed(
        output_of, sys.executable, "-c", _REPORT_PEAK, LEDGER, "-C", folder, "--json", *arguments
    )
    reply, _, kibibytes = output.rstrip().rpartition("\n")
    return Cost(ms / 1000, int(kibibytes) * 1024 / 1e6, json.loads(reply))


def append_arguments(number: int) -> list[str]:
    fields = ledgers.decision(number)
    fields |= fields.pop("variants")
    return ["append", *(f"--{name.replace('_', '-')}={value}" for name, value in fields.items())]


def append(folder: Path, *options: str, number: int | None = None) -> int:
    """Records a decision, and returns its number."""
    number = next(FRESH) if number is None else number
    status = ledger(folder, *append_arguments(number), *options)["status"]
    require(status == "appended", f"an append replied {status}")
    return number


def tip(folder: Path) -> str:
    return ledgers.git(folder, "rev-parse", "HEAD").strip()


def commits_in(folder: Path, revisions: str) -> int:
    return int(ledgers.git(folder, "rev-list", "--count", revisions))


def events_removed(folder: Path) -> int:
    """By the last commit."""
    options = ("-r", "--name-only", "--diff-filter=D")
    return len(ledgers.git(folder, "diff-tree", *options, "HEAD~1", "HEAD", "--", "events").splitlines())


def require_in_views(folder: Path, number: int, *, shown: bool = True) -> None:
    """Reads the file, since a command might first bring it up to date. A bare ledger has no views."""
    if (folder / ".git").exists():
        line = f"{ledgers.decision(number)['recommendation']}\n".encode()
        found = line in (folder / "tracker" / "decisions-log.md").read_bytes()
        require(found == shown, f"the views {'lack' if shown else 'still show'} decision {number}")
