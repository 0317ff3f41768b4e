"""The sides of a comparison take turns, and the median counts."""

import time
from collections.abc import Callable
from statistics import median
from typing import ParamSpec, TypeVar

Trial = Callable[[], float]
"""Prepares, works and checks the work. It returns the milliseconds of the work alone."""

_P = ParamSpec("_P")
_T = TypeVar("_T")


def timed(work: Callable[_P, _T], *arguments: _P.args, **options: _P.kwargs) -> tuple[float, _T]:
    """The milliseconds that it took, and what it returned."""
    start = time.perf_counter()
    reply = work(*arguments, **options)
    return 1000 * (time.perf_counter() - start), reply


def trial_of(work: Callable[[], object]) -> Trial:
    return lambda: timed(work)[0]


def medians_ms(rounds: int, *trials: Trial) -> list[float]:
    taken = [[trial() for trial in trials] for _ in range(rounds)]
    return [median(side) for side in zip(*taken, strict=True)]
