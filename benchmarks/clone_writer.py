"""One clone of a team: it writes without a pause for a while, then syncs until it has everyone's events."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from threading import Barrier, Event
from time import monotonic
from typing import NamedTuple

from benchmarks.ledgers import decision
from ledger import Busy, Ledger

_PATIENCE_SECONDS = 120


class Plan(NamedTuple):
    """Without `push`, the writes are local and a timer syncs."""

    clones: int
    push: bool
    writing_seconds: float
    sync_every_seconds: float


@dataclass
class Report:
    """`numbers` are the acknowledged decisions. The moments are on a clock that all processes share."""

    numbers: list[int] = field(default_factory=list)
    waits_seconds: list[float] = field(default_factory=list)
    retried_writes: int = 0
    retried_syncs: int = 0
    started: float = 0
    stopped: float = 0
    converged: float = 0


def _was_retried(work: Callable[[], object]) -> bool:
    """Does the work, again and again while it is told to retry."""
    deadline, retried = monotonic() + _PATIENCE_SECONDS, False
    while True:
        try:
            work()
        except Busy:
            if monotonic() > deadline:
                raise
            retried = True
        else:
            return retried


def _write(book: Ledger, index: int, plan: Plan, report: Report) -> None:
    # Each clone has days of its own, so that no two issue one display id.
    numbers = count(2 * 10**6 + index * 10**5)
    report.started = report.stopped = monotonic()
    while report.stopped < report.started + plan.writing_seconds:
        number, start = next(numbers), monotonic()
        submit = partial(book.submit, decision(number), key=f"write-{number}", push=plan.push)
        report.retried_writes += _was_retried(submit)
        report.stopped = monotonic()
        report.numbers.append(number)
        report.waits_seconds.append(report.stopped - start)


def _sync_on_a_timer(folder: Path, index: int, plan: Plan, stop: Event) -> int:
    """Returns how many syncs were told to retry, which they do at the next tick."""
    # The timers of different machines do not tick together.
    pause, retried = plan.sync_every_seconds * (index + 1) / plan.clones, 0
    with Ledger.open(folder) as book:
        while not plan.push and not stop.wait(pause):
            pause = plan.sync_every_seconds
            try:
                book.sync()
            except Busy:
                retried += 1
    return retried


def run(folder: Path, index: int, plan: Plan, together: Barrier) -> Report:
    report, stop = Report(), Event()
    try:
        with Ledger.open(folder) as book, ThreadPoolExecutor(1) as pool:
            book.sync()
            together.wait(_PATIENCE_SECONDS)
            timer = pool.submit(_sync_on_a_timer, folder, index, plan, stop)
            try:
                _write(book, index, plan, report)
            finally:
                stop.set()
            report.retried_syncs = timer.result()
            if not plan.push:
                report.retried_syncs += _was_retried(book.sync)
            # Once the hub has everything, one more sync brings it here.
            together.wait(_PATIENCE_SECONDS)
            report.retried_syncs += _was_retried(book.sync)
            report.converged = monotonic()
    except BaseException:
        together.abort()
        raise
    return report
