"""Plain figures for a bare ledger of a million events."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks import trials
from benchmarks.commands import FRESH, append, append_arguments, cost_of, ledger, tip
from benchmarks.ledgers import Kind
from benchmarks.results import Result, require
from benchmarks.sizes import MILLION
from benchmarks.timing import Trial, trial_of
from benchmarks.workshop import Workshop

_KIND = Kind(MILLION, "bare")
_SLOW_MS = 10_000


def _time_of(work: str, trial: Trial) -> Result:
    taken = [trial()]
    if taken[0] < _SLOW_MS:
        taken += [trial() for _ in range(4)]
    how = f"median of {len(taken)}" if len(taken) > 1 else "once"
    return Result(f"{work}, at {_KIND.label} ({how})", median(taken), None, "ms")


def million(shop: Workshop) -> Iterator[Result]:
    folder = shop.fresh_clone(shop.original(_KIND), bare=True)
    seconds, peak_mb, reply = cost_of(folder, *append_arguments(next(FRESH)))
    require(reply["commit"] == tip(folder), "the first append made no commit")
    yield Result(f"First `ledger append` in a fresh clone, at {_KIND.label}", seconds, None, "s")
    yield Result("Peak memory of that `ledger append`", peak_mb, None, "MB")

    ledger(folder, "hooks", "install")
    yield _time_of("`ledger append`", trial_of(partial(append, folder)))
    yield _time_of("`ledger undo` of an old event, preview and `--apply`", trials.undo_old(folder))
    yield _time_of("A merging `ledger sync`", trials.merging_sync(shop, folder))

    events = ledger(folder, "status")["events"]
    seconds, peak_mb, reply = cost_of(folder, "verify")
    require(reply["ok"] and reply["events"] == events >= MILLION, f"verify did not pass {events} events")
    yield Result(f"`ledger verify`, at {_KIND.label}", seconds, None, "s")
    yield Result("Peak memory of that `ledger verify`", peak_mb, None, "MB")
