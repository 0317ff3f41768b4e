"""The uncertainty of an observed rate or mean."""

from collections.abc import Sequence
from math import fsum, sqrt

Z_95 = 1.959963984540054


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
