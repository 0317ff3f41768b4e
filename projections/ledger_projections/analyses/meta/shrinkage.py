"""What to believe of many noisy differences: each is pulled toward zero, as far as all of them suggest.

A true difference is normal around zero with a spread that the table shares, and a few outliers have a much
wider one. The spread and the share of outliers are unknown, and either may be nothing at all. Every belief is
averaged over a grid of both, weighted by how well each explains the table. So the more differences there are
that look like luck, the more one of them needs to stand out.

Import this late: numpy and scipy take longer to load than most commands take to run.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

Floats = NDArray[np.float64]

# The chances, before the data, of no shared spread and of each share of outliers. More doubt than this
# would make the ranges of a thin table too narrow, and less would name winners among coin flips.
_NO_SPREAD = 0.2
_OUTLIER_SHARES, _OUTLIER_PRIOR = np.array([0, 0.02, 0.1]), np.array([0.5, 0.35, 0.15])
# These three are in units of the scale. A shared spread is half-Cauchy.
_SPREADS, _USUAL_SPREAD, _OUTLIER_SPREAD = np.geomspace(0.04, 8, 28), 0.5, 1.5
_BISECTIONS = 18


@dataclass(frozen=True)
class Belief:
    """Of one true difference: its mean, and the chances that it is above and below zero."""

    mean: float
    above: float
    below: float

    def is_sure(self, confidence: float) -> bool:
        return max(self.above, self.below) >= confidence


class Shrinkage:
    """`scale` is a difference that would be notable, and `variances` are what luck adds to each."""

    def __init__(self, observed: Sequence[float], variances: Sequence[float], scale: float) -> None:
        # Axes throughout: a spread, a share of outliers, ordinary or outlier, and a difference.
        spreads = scale * np.concatenate(([0], _SPREADS))
        self._prior_variance = spreads[:, None, None, None] ** 2 + np.array(
            [[0], [(_OUTLIER_SPREAD * scale) ** 2]]
        )
        # Equal records are common in large tables, and are worked out once.
        distinct, self._place, repeats = np.unique(
            np.column_stack((observed, variances)), axis=0, return_inverse=True, return_counts=True
        )
        fit, self._kinds, self._means, self._deviations = self._given(distinct[:, 0], distinct[:, 1])
        self._log_weights = _log_prior() + (fit * repeats).sum(axis=-1)
        self._weights = _normalised(self._log_weights)

    @property
    def any_differ(self) -> float:
        """The chance that not every true difference is zero."""
        all_ordinary = self._kinds[0, :, 0][:, self._place].prod(axis=-1)
        return float(1 - self._weights[0] @ all_ordinary)

    def beliefs(self) -> list[Belief]:
        found = _beliefs(self._mixture(), self._means, self._deviations)
        return [found[at] for at in self._place]

    def of_another(self, observed: float, variance: float) -> Belief:
        """What would be believed of one more difference in this table."""
        fit, kinds, means, deviations = self._given(np.array([observed]), np.array([variance]))
        weights = _normalised(self._log_weights + fit[..., 0])
        return _beliefs(_mixture(weights, kinds), means, deviations)[0]

    def ranges(self, confidence: float) -> list[tuple[float, float]]:
        """Central intervals that hold each true difference with this chance."""
        lower, upper = (self._quantiles((1 + sign * confidence) / 2) for sign in (-1, 1))
        return [(float(lower[at]), float(upper[at])) for at in self._place]

    def draws(self, chosen: Sequence[int], count: int) -> Floats:
        """Rows of true differences that are plausible together. The same table gives the same rows."""
        dice, places = np.random.default_rng(0), self._place[list(chosen)]
        cells = dice.choice(self._weights.size, (count, 1), p=self._weights.ravel())
        spread, share = np.unravel_index(cells, self._weights.shape)
        kind = (dice.random((count, len(places))) < self._kinds[spread, share, 1, places]).astype(int)
        at = spread, 0, kind, places
        return np.asarray(dice.normal(self._means[at], self._deviations[at]))

    def _given(self, observed: Floats, variances: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """On the grid: the log-likelihood, the chance of each kind, and each kind's mean and deviation."""
        total = self._prior_variance + variances
        shares = np.stack((1 - _OUTLIER_SHARES, _OUTLIER_SHARES), axis=1)[:, :, None]
        with np.errstate(divide="ignore"):
            joint = np.log(shares) - (np.log(total) + observed**2 / total) / 2
        fit = np.logaddexp(joint[:, :, 0], joint[:, :, 1])
        kept = self._prior_variance / total
        return fit, np.exp(joint - fit[:, :, None]), kept * observed, np.sqrt(kept * variances)

    def _mixture(self) -> Floats:
        return _mixture(self._weights, self._kinds)

    def _quantiles(self, share: float) -> Floats:
        mixture = self._mixture()
        reach = np.abs(self._means).max(axis=(0, 1, 2)) + 5 * self._deviations.max(axis=(0, 1, 2))
        low, high = -reach, reach
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            is_low = _total(mixture * _above(middle - self._means, self._deviations)) < share
            low, high = np.where(is_low, middle, low), np.where(is_low, high, middle)
        return np.asarray((low + high) / 2)


def _log_prior() -> Floats:
    # The grid is geometric, so a point stands for a width in proportion to its value.
    widths = _SPREADS / (1 + (_SPREADS / _USUAL_SPREAD) ** 2)
    spreads = np.concatenate(([_NO_SPREAD], (1 - _NO_SPREAD) * widths / widths.sum()))
    return np.asarray(np.log(np.outer(spreads, _OUTLIER_PRIOR)))


def _normalised(log_weights: Floats) -> Floats:
    weights: Floats = np.exp(log_weights - log_weights.max())
    return weights / float(weights.sum())


def _mixture(weights: Floats, kinds: Floats) -> Floats:
    mixture: Floats = (weights[:, :, None, None] * kinds).sum(axis=1, keepdims=True)
    return mixture


def _total(values: Floats) -> Floats:
    total: Floats = values.sum(axis=(0, 1, 2))
    return total


def _above(means: Floats, deviations: Floats) -> Floats:
    """The chance of being above zero. What is exactly zero is neither above nor below."""
    varies = deviations > 0
    return np.where(varies, ndtr(means / np.where(varies, deviations, 1)), means > 0)


def _beliefs(mixture: Floats, means: Floats, deviations: Floats) -> list[Belief]:
    columns = means, _above(means, deviations), _above(-means, deviations)
    return [Belief(*row) for row in zip(*(_total(mixture * each).tolist() for each in columns), strict=True)]
