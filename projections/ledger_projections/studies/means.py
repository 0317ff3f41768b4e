"""Means, and their differences and ratios, with 95% intervals. Every error of a prediction is such a mean.

Sums are made on the decimals as they were written, so a mean that is 0.3 on paper is 0.3 here.
"""

from collections import Counter
from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from math import sqrt
from typing import NamedTuple

from ledger_projections import intervals
from ledger_projections.studies.statistics import Unmeasurable

PRECISE = Context(prec=80)
Values = Sequence[Decimal]
NO_SPREAD = "no interval, since the values do not vary"
_UNBOUNDED = "no interval, since the mean that it divides by cannot be told from 0"
_SKEWED = "the values are too skewed for their number, so the interval may be too narrow on one side"
_COCHRAN = 25  # Cochran's rule: a mean is near normal once n exceeds 25 times the squared skewness.


class Estimate(NamedTuple):
    """Without an interval, `caveat` says why."""

    value: float
    bounds: tuple[float, float] | None
    method: str | None
    caveat: str | None = None


def mean(values: Values) -> Decimal:
    with localcontext(PRECISE):
        return sum(values, Decimal(0)) / len(values)


def of_one(values: Values, *, is_rate: bool) -> Estimate:
    if is_rate:
        return Estimate(float(mean(values)), intervals.wilson(*_rate(values)), "Wilson")
    return _student(mean(values), values, "Student")


def root_of(squares: Estimate, value: Decimal) -> Estimate:
    """From a mean of squares, or a ratio of two, to its root."""
    bounds = squares.bounds and (sqrt(max(0.0, squares.bounds[0])), sqrt(squares.bounds[1]))
    return squares._replace(value=float(PRECISE.sqrt(value)), bounds=bounds)


def difference(first: Values, second: Values, *, are_rates: bool) -> Estimate:
    value = float(PRECISE.subtract(mean(first), mean(second)))
    if are_rates:
        return Estimate(value, intervals.newcombe(_rate(first), _rate(second)), "Newcombe")
    one, two = _covariance(first, first), _covariance(second, second)
    if not one + two:
        return Estimate(value, None, None, NO_SPREAD)
    freedom = intervals.welch_freedom((one, len(first)), (two, len(second)))
    half = intervals.student_95(freedom) * sqrt(one + two)
    return Estimate(value, (value - half, value + half), "Welch", _skew(first) or _skew(second))


def paired_difference(first: Values, second: Values, *, are_rates: bool) -> Estimate:
    gaps = [PRECISE.subtract(one, two) for one, two in zip(first, second, strict=True)]
    if not are_rates:
        return _student(mean(gaps), gaps, "Student, paired")
    cases = Counter(zip(map(int, first), map(int, second), strict=True))
    bounds = intervals.newcombe_paired(cases[1, 1], cases[1, 0], cases[0, 1], cases[0, 0])
    return Estimate(float(mean(gaps)), bounds, "Newcombe, paired")


def difference_of_roots(first: Values, second: Values) -> Estimate:
    """Of two paired means of squares. Each row's pull on the result gives its standard error."""
    with localcontext(PRECISE):
        one, two = mean(first).sqrt(), mean(second).sqrt()
        pulls = [a / (2 * one or 1) - b / (2 * two or 1) for a, b in zip(first, second, strict=True)]
        return _student(one - two, pulls, "delta method, paired")


def quotient(first: Values, second: Values) -> Decimal:
    if mean(second) <= 0:
        raise Unmeasurable("the mean that it divides by is not above 0, so there is no ratio")
    return PRECISE.divide(mean(first), mean(second))


def ratio(first: Values, second: Values, *, are_rates: bool) -> Estimate:
    value = float(quotient(first, second))
    if are_rates:
        return Estimate(value, intervals.rate_ratio(_rate(first), _rate(second)), "Donner and Zou")
    one, two = _covariance(first, first), _covariance(second, second)
    if not one + value * value * two:
        return Estimate(value, None, None, NO_SPREAD)
    freedom = intervals.welch_freedom((one, len(first)), (value * value * two, len(second)))
    return _fieller(first, second, 0, freedom, "Fieller", _skew(first) or _skew(second))


def paired_ratio(first: Values, second: Values) -> Estimate:
    value = quotient(first, second)
    with localcontext(PRECISE):
        top, bottom = sum(first), sum(second)
        gaps = [a * bottom - b * top for a, b in zip(first, second, strict=True)]
    if not any(gaps):
        return Estimate(float(value), None, None, NO_SPREAD)
    return _fieller(first, second, _covariance(first, second), len(first) - 1, "Fieller, paired", _skew(gaps))


def _fieller(
    first: Values, second: Values, covariance: float, freedom: float, method: str, caveat: str | None
) -> Estimate:
    means = float(mean(first)), float(mean(second))
    variances = _covariance(first, first), _covariance(second, second)
    value, bounds = float(quotient(first, second)), intervals.fieller(means, variances, covariance, freedom)
    return Estimate(value, bounds, method, caveat) if bounds else Estimate(value, None, None, _UNBOUNDED)


def _student(center: Decimal, values: Values, method: str) -> Estimate:
    value, variance = float(center), _covariance(values, values)
    if len(set(values)) == 1 or not variance:
        return Estimate(value, None, None, NO_SPREAD)
    half = intervals.student_95(len(values) - 1) * sqrt(variance)
    return Estimate(value, (value - half, value + half), method, _skew(values))


def _rate(values: Values) -> intervals.Rate:
    return sum(map(int, values)), len(values)


def _covariance(first: Values, second: Values) -> float:
    """Of the two means."""
    with localcontext(PRECISE):
        one, two, count = mean(first), mean(second), len(first)
        products = sum((a - one) * (b - two) for a, b in zip(first, second, strict=True))
        return float(products / (count * (count - 1)))


def _skew(values: Values) -> str | None:
    with localcontext(PRECISE):
        center = mean(values)
        squares, cubes = (sum((value - center) ** power for value in values) for power in (2, 3))
        return _SKEWED if _COCHRAN * cubes * cubes > squares**3 else None
