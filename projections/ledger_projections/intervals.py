"""The uncertainty of an observed rate or mean."""

from collections.abc import Sequence
from math import fsum, sqrt

Z_95 = 1.959963984540054
Rate = tuple[int, int]
"""Successes and trials."""


def wilson(successes: float, trials: int, z: float = Z_95) -> tuple[float, float]:
    """The Wilson score interval of a rate. With no trials, the rate could be anything."""
    if trials == 0:
        return 0.0, 1.0
    rate, spread = successes / trials, z * z / trials
    center = (rate + spread / 2) / (1 + spread)
    half = z * sqrt(rate * (1 - rate) / trials + spread / (4 * trials)) / (1 + spread)
    return max(0.0, center - half), min(1.0, center + half)


def student_95(degrees_of_freedom: float) -> float:
    """How many standard errors reach a bound of a 95% interval. Rounded, for the same bytes everywhere."""
    from scipy.special import stdtrit

    return round(float(stdtrit(degrees_of_freedom, 0.975)), 8)


def mean_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Student's 95% interval of the mean. Values that do not vary say nothing of their spread."""
    if len(set(values)) < 2:
        return None
    count = len(values)
    mean = fsum(values) / count
    variance = fsum((value - mean) * (value - mean) for value in values) / (count - 1)
    half = student_95(count - 1) * sqrt(variance / count)
    return mean - half, mean + half


def newcombe(first: Rate, second: Rate, correlation: float = 0) -> tuple[float, float]:
    """Newcombe's 95% interval of the first rate minus the second, from the Wilson interval of each."""
    (one, one_below, one_above), (two, two_below, two_above) = _margins(first), _margins(second)

    def combined(a: float, b: float) -> float:
        return sqrt(max(0.0, a * a - 2 * correlation * a * b + b * b))

    return one - two - combined(one_below, two_above), one - two + combined(one_above, two_below)


def newcombe_paired(both: int, only_first: int, only_second: int, neither: int) -> tuple[float, float]:
    """As `newcombe`, for two yes-or-no results on the same cases: his method 10."""
    count = both + only_first + only_second + neither
    first, second = both + only_first, both + only_second
    agreement: float = both * neither - only_first * only_second
    if agreement > 0:
        agreement = max(0, agreement - count / 2)
    totals = first * (count - first) * second * (count - second)
    return newcombe((first, count), (second, count), agreement / sqrt(totals) if totals else 0)


def rate_ratio(first: Rate, second: Rate) -> tuple[float, float]:
    """Donner and Zou's 95% interval of the first rate over the second, which has at least one success."""

    def least(top: Rate, bottom: Rate) -> float:
        (one, below, _), (two, _, above) = _margins(top), _margins(bottom)
        a, b, c = two * two - above * above, one * two, one * one - below * below
        return c / (b + sqrt(max(0.0, b * b - a * c))) if b else 0.0

    if first[0] == 0:
        (two, below, _), above = _margins(second), wilson(*first)[1]
        return 0.0, above / sqrt(two * two - below * below)
    return least(first, second), 1 / least(second, first)


def _margins(rate: Rate) -> tuple[float, float, float]:
    """The rate, and how far its Wilson interval reaches below and above it."""
    observed, (lower, upper) = rate[0] / rate[1], wilson(*rate)
    return observed, observed - lower, upper - observed


def welch_freedom(first: tuple[float, int], second: tuple[float, int]) -> float:
    """The degrees of freedom of a difference of means. Each is its squared standard error and its count."""
    share = first[0] / (first[0] + second[0])
    return 1 / (share * share / (first[1] - 1) + (1 - share) * (1 - share) / (second[1] - 1))


def fieller(
    means: tuple[float, float], variances: tuple[float, float], covariance: float, degrees_of_freedom: float
) -> tuple[float, float] | None:
    """Fieller's 95% interval of the first mean over the second. The variances are those of the means.

    If the second mean cannot be told from 0, the ratio has no bound.
    """
    (top, bottom), reach = means, student_95(degrees_of_freedom)
    a = bottom * bottom - reach * reach * variances[1]
    b = top * bottom - reach * reach * covariance
    c = top * top - reach * reach * variances[0]
    if a <= 0:
        return None
    half = sqrt(max(0.0, b * b - a * c))
    return (b - half) / a, (b + half) / a
