"""Arithmetic that gives the same last digit on every Python and machine.

IEEE 754 fixes the results of `+`, `-`, `*`, `/` and `sqrt`. It leaves `**`, `log` and `tanh` to the C
library, so these are worked out in integers or decimals, and rounded to a float once.
"""

from collections.abc import Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal, localcontext
from functools import cache
from math import fsum

DECIMALS = Context(prec=40, rounding=ROUND_HALF_EVEN, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
"""Far more digits than a float has, and no product of chances is too small for it."""

_BITS = 96
_ONE = 1 << _BITS
_STEPS = 256
_TERMS = 9


def plain_sum(values: Iterable[float]) -> float:
    """Adds from left to right, as `sum` did until Python 3.12 began to correct its rounding."""
    total: float = 0
    for value in values:
        total += value
    return total


def weighted_mean(values: Sequence[float], weights: Sequence[float]) -> float:
    """As `statistics.fmean` was until Python 3.12, which no longer rounds each product."""
    return fsum(value * weight for value, weight in zip(values, weights, strict=True)) / fsum(weights)


def log_of_product(factors: Iterable[float]) -> float:
    """The sum of the natural logarithms of positive numbers."""
    with localcontext(DECIMALS):
        product = Decimal(1)
        for factor in factors:
            product *= Decimal(factor)
        return float(product.ln())


def power_of_ten(exponent: float) -> float:
    """In fixed point, since a ladder needs one for each duel and decimals take ten times as long."""
    ln_10, powers = _powers_of_ten()
    numerator, denominator = exponent.as_integer_ratio()
    whole, fraction = divmod((numerator << _BITS) // denominator, _ONE)
    step, rest = divmod(fraction, _ONE // _STEPS)
    # The rest is so small that a few terms of the series of exp are enough.
    small, series = rest * ln_10 >> _BITS, _ONE
    for term in range(_TERMS, 0, -1):
        series = _ONE + (series * small >> _BITS) // term
    power = powers[step] * series >> _BITS
    scale: int = 10 ** abs(whole)
    return power * scale / _ONE if whole >= 0 else power / (_ONE * scale)


@cache
def _powers_of_ten() -> tuple[int, list[int]]:
    """In fixed point: ln 10, and ten to the power of each step from 0 to 1."""
    with localcontext(DECIMALS):
        ln_10 = Decimal(10).ln()
        factor, powers = int((ln_10 / _STEPS).exp() * _ONE), [_ONE]
        while len(powers) < _STEPS:
            powers.append(powers[-1] * factor >> _BITS)
        return int(ln_10 * _ONE), powers
