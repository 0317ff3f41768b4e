"""What a forecaster's stated probability has been worth: Platt scaling, shrunk toward no change.

The chance of yes is taken to be `expit(shift + (1 + stretch) * logit(stated))`. Both terms start as normal
around 0. The corrected figure averages over what is still unknown of them, so a short record moves it little.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import exp, pi, sqrt
from typing import Any, NamedTuple

from ledger_events.base import as_percent
from ledger_projections.scoring.scores import expit, logit

PRIOR_DEVIATION = 0.3
# Chi-squared with two degrees of freedom passes this one time in twenty.
_BEYOND_CHANCE = 5.991
_MAX_STEPS = 50
_GROWTH_BEFORE_REFIT = 1.01
_LOGITS = {str(percent): logit(percent / 100) for percent in range(101)}

Record = dict[str, list[float]]
"""For each stated percentage, how many such forecasts were resolved and how many came true.

It is plain JSON, has at most 101 entries, and does not depend on the order in which it was filled.
"""


def count_in(record: Record, stated: float, happened: float, times: int = 1) -> None:
    """`happened` is 1, 0 or a half. With `times` at -1, a forecast is taken out again."""
    percent = str(round(stated * 100))
    count, came_true = record.pop(percent, (0, 0.0))
    if count + times:
        record[percent] = [count + times, came_true + times * happened]


def record_of_one(stated: float, happened: float) -> Record:
    return {str(round(stated * 100)): [1, happened]}


def joined(records: Iterable[Record]) -> Record:
    whole: Record = {}
    for percent, (count, came_true) in (entry for record in records for entry in record.items()):
        so_far = whole.get(percent, [0, 0.0])
        whole[percent] = [so_far[0] + count, so_far[1] + came_true]
    return whole


@dataclass(frozen=True)
class Correction:
    """`precision` is the inverse of the two terms' covariance: its first row, then its last entry."""

    resolved: int = 0
    shift: float = 0.0
    stretch: float = 0.0
    precision: tuple[float, float, float] = (1.0, 0.0, 1.0)

    def of(self, stated: float) -> float:
        if not self.resolved:
            return stated
        x, (a, b, c) = logit(stated), self.precision
        variance = (c - 2 * b * x + a * x * x) / (a * c - b * b)
        return round(expit((self.shift + (1 + self.stretch) * x) / sqrt(1 + pi * variance / 8)), 4)

    def by_tenths(self) -> dict[str, float]:
        """What each of 0.1 to 0.9 has been worth. Empty without a record."""
        return {f"{n / 10}": self.of(n / 10) for n in range(1, 10)} if self.resolved else {}

    @property
    def is_beyond_chance(self) -> bool:
        """Whether a forecaster who needs no correction would seldom have such a record."""
        (a, b, c), shift, stretch = self.precision, self.shift, self.stretch
        return a * shift * shift + 2 * b * shift * stretch + c * stretch * stretch > _BEYOND_CHANCE

    def in_words(self, stated: float, whose: str = "your") -> str | None:
        """As in `your 90% has meant 74% (from 120 resolved)`. None without a record."""
        if not self.resolved:
            return None
        said, meant = as_percent(stated), as_percent(round(self.of(stated), 2))
        doubt = "" if self.is_beyond_chance or said == meant else "; the gap may be chance"
        return f"{whose} {said} has meant {meant} (from {self.resolved} resolved{doubt})"


_NO_CORRECTION = Correction()


def correction_from(record: Record, near: Correction = _NO_CORRECTION) -> Correction:
    """The most probable terms, by Newton's method. It takes fewer steps from a correction that is `near`."""
    points = [(x, *record[percent]) for percent, x in _LOGITS.items() if percent in record]
    prior, shift, stretch = 1 / (PRIOR_DEVIATION * PRIOR_DEVIATION), near.shift, near.stretch
    for _ in range(_MAX_STEPS):
        pull_shift, pull_stretch, a, b, c = -prior * shift, -prior * stretch, prior, 0.0, prior
        slope = 1 + stretch
        for x, count, came_true in points:
            # `expit`, written out, since this loop is most of a long record's replay.
            chance = 1 / (1 + exp(-(shift + slope * x)))
            surprise, weight = came_true - count * chance, count * chance * (1 - chance)
            pull_shift, pull_stretch = pull_shift + surprise, pull_stretch + surprise * x
            a, b, c = a + weight, b + weight * x, c + weight * x * x
        determinant = a * c - b * b
        to_shift = (c * pull_shift - b * pull_stretch) / determinant
        to_stretch = (a * pull_stretch - b * pull_shift) / determinant
        # A full step can overshoot where stated odds are long, so none moves a logit by much more than 1.
        size = abs(to_shift) + 4 * abs(to_stretch)
        shift, stretch = shift + to_shift / max(1, size), stretch + to_stretch / max(1, size)
        if size < 1e-7:
            break
    return Correction(round(sum(count for _, count, _ in points)), shift, stretch, (a, b, c))


class Stated(NamedTuple):
    """`made` is any value that sorts by time."""

    made: Any
    probability: float


class Settled(NamedTuple):
    """`known` is when the outcome was, on the scale of `Stated.made`."""

    known: Any
    probability: float
    happened: float


def out_of_sample(forecasts: Sequence[Stated], outcomes: Iterable[Settled]) -> list[float]:
    """Each forecast, corrected only by the outcomes that were known strictly before it was made."""
    waiting, record, size = sorted(outcomes, reverse=True), Record(), 0
    correction, corrected = _NO_CORRECTION, [0.0] * len(forecasts)
    for index, (made, probability) in sorted(enumerate(forecasts), key=lambda pair: pair[1].made):
        while waiting and waiting[-1].known < made:
            count_in(record, *waiting.pop()[1:])
            size += 1
        # In a long record, one more outcome changes nothing that shows.
        if size > correction.resolved * _GROWTH_BEFORE_REFIT:
            correction = correction_from(record, near=correction)
        corrected[index] = correction.of(probability)
    return corrected


def in_short(record: Record, whose: str) -> str | None:
    """The correction of the figure that weighs most in a record: one that is often stated, and bold."""
    if not record:
        return None
    percent = max(sorted(map(int, record)), key=lambda each: record[str(each)][0] * abs(each - 50))
    return correction_from(record).in_words(percent / 100, whose)
