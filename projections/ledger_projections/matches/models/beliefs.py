"""Gaussian beliefs about some quantities, held under many settings side by side.

Each array has a row for each quantity and a column for each setting. A game observes a weighted sum of rows.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
MAX_LINKED = 64
"""Work and memory grow with its square."""


def packed(values: Floats) -> str:
    return b64encode(values.tobytes()).decode()


def unpacked(text: str, *shape: int) -> Floats:
    return np.frombuffer(b64decode(text)).reshape(shape).copy()


class Beliefs:
    """Rows are independent, except those that are linked: for these, the covariances are kept too.

    That is what tells apart two players who mostly play together. The rows linked longest ago make room.
    """

    def __init__(self, settings: int) -> None:
        self._settings = settings
        self._count = 0
        self.mean: Floats = np.zeros((0, settings))
        self.variance: Floats = np.zeros((0, settings))
        self._places: dict[int, int] = {}
        """Each linked row's place in the covariances, the least recently used first."""
        self._linked = np.zeros(0, dtype=np.intp)
        self._covariance: Floats = np.zeros((0, 0, settings))
        """Zero on its diagonal, which `variance` holds."""

    @property
    def has_links(self) -> bool:
        return bool(self._places)

    def add(self, variance: Floats | float) -> int:
        """A new row, with a mean of 0."""
        if self._count == len(self.mean):
            room = ((0, self._count + 8), (0, 0))
            self.mean, self.variance = np.pad(self.mean, room), np.pad(self.variance, room)
        self.variance[self._count] = variance
        self._count += 1
        return self._count - 1

    def link(self, rows: Sequence[int]) -> None:
        places = self._places
        for row in rows:
            if row in places:
                places[row] = places.pop(row)
        for row in rows:
            if row in places:
                continue
            if len(places) < max(MAX_LINKED, len(rows)):
                place = len(places)
                self._covariance = np.pad(self._covariance, ((0, 1), (0, 1), (0, 0)))
                self._linked = np.append(self._linked, row)
            else:
                place = places.pop(next(iter(places)))
                self._covariance[place] = self._covariance[:, place] = 0
                self._linked[place] = row
            places[row] = place

    def fade(self, rows: Sequence[int], kept: Floats, prior: Floats) -> None:
        """Moves each row towards the prior, keeping the share `kept` of its mean."""
        self.mean[rows] *= kept
        self.variance[rows] = prior + (self.variance[rows] - prior) * kept * kept
        if self._places:
            for row, share in zip(rows, kept, strict=True):
                if (place := self._places.get(row)) is not None:
                    self._covariance[place] *= share
                    self._covariance[:, place] *= share

    def sum_of(self, rows: Sequence[int], weights: Floats) -> "Sum":
        """If any row is linked, these must be."""
        column = weights[:, None]
        with_own = self.variance[rows] * column
        mean = (self.mean[rows] * column).sum(axis=0)
        if not self._places:
            return Sum(mean, (with_own * column).sum(axis=0), rows, with_own)
        places = [self._places[row] for row in rows]
        with_all = (self._covariance[places] * column[:, None]).sum(axis=0)
        with_all[places] += with_own
        return Sum(mean, (with_all[places] * column).sum(axis=0), self._linked, with_all)

    def observe(self, seen: "Sum", pull: Floats, information: Floats) -> None:
        """A Kalman step. The two are the first and minus the second derivative of the log-likelihood."""
        gain = seen.covariance * information
        self.mean[seen.rows] += seen.covariance * pull
        self.variance[seen.rows] -= seen.covariance * gain
        if self._places:
            self._covariance -= gain[:, None] * seen.covariance
            diagonal = np.arange(len(self._linked))
            self._covariance[diagonal, diagonal] = 0

    def saved(self) -> Any:
        arrays = self.mean[: self._count], self.variance[: self._count], self._covariance
        return [list(self._places.items()), *map(packed, arrays)]

    def restore(self, saved: Any) -> None:
        places, mean, variance, covariance = saved
        self._places = dict(places)
        self._linked = np.array(sorted(self._places, key=self._places.__getitem__), dtype=np.intp)
        self.mean, self.variance = (unpacked(each, -1, self._settings) for each in (mean, variance))
        self._covariance = unpacked(covariance, len(places), len(places), self._settings)
        self._count = len(self.mean)


class Sum:
    """The belief about a weighted sum, and its `covariance` with each of the `rows` that it bears on."""

    def __init__(
        self, mean: Floats, variance: Floats, rows: Sequence[int] | NDArray[np.intp], covariance: Floats
    ) -> None:
        self.mean, self.variance, self.rows, self.covariance = mean, variance, rows, covariance
