"""Kernel ridge regression on what is given, with its penalty chosen by REML.

A feature is modelled as linear terms, plus a random function of Z with one of a few kernels, plus
noise. The kernel matrix is Nyström's approximation on at most 200 landmarks. In its eigenvectors
the model is diagonal, so the likelihood of every ratio of function to noise is a short sum.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from indep.data.columns import Array
from indep.data.regression.linear import LinearModel

KERNELS = ("Gaussian", "Matérn 3/2", "exponential", "Laplacian")
COARSE = "coarse Gaussian"  # on a fifth of the landmarks, for a quick look
_HELD_VALUES = 5_000_000  # of a kernel are kept; more are computed in blocks, again and again
_CANDIDATE_ROWS = 10_000  # for landmarks
_LANDMARKS_TO_A_COLUMN, _MOST_LANDMARKS = 50, 200
_BLOCK = 1024
_JITTER = 1e-7
# The ratios of function to noise that are tried, along a kernel's first eigenvector.
_RATIOS = np.r_[0, np.geomspace(0.3, 3e6, 36)]


@dataclass(frozen=True)
class Points:
    """A row for each observation: normal scores, then indicators, for `columns` given columns."""

    coordinates: Array
    scores: int
    columns: int
    most_landmarks: int = _MOST_LANDMARKS

    def ranks(self, coordinates: Array) -> Array:
        """With the scores spread evenly, at the same variance, as a jump is as likely anywhere."""
        ranks = coordinates.copy()
        ranks[:, : self.scores] = ndtr(ranks[:, : self.scores]) * 12**0.5
        return ranks

    def kernel(self, name: str, a: Array, b: Array) -> Array:
        """Two smooth kernels, and two for jumps: in any direction, and along the axes.

        Two rows at a typical distance have a correlation of about a half under each.
        """
        if name in ("exponential", "Laplacian"):
            a, b = self.ranks(a), self.ranks(b)
        if name == "Laplacian":
            values = cdist(a, b, "cityblock")
            values *= -1 / (2 * self.columns)
            return np.exp(values, out=values)
        values = cdist(a, b, "sqeuclidean")
        if name in ("Gaussian", COARSE):
            values *= -1 / (2 * self.columns)
            return np.exp(values, out=values)
        np.sqrt(values, out=values)
        if name == "exponential":
            values *= -1 / (3 * self.columns**0.5)
            return np.exp(values, out=values)
        values *= -((4 / 3 / self.columns) ** 0.5)
        return (1 - values) * np.exp(values)

    @cached_property
    def landmarks(self) -> Array:
        """Distinct rows, evenly spaced in their sorted order, which the rows' own can't change."""
        rows = self.coordinates[:: -(-len(self.coordinates) // _CANDIDATE_ROWS)]
        rows = rows[np.lexsort(rows.T)]
        rows = rows[np.r_[True, np.diff(rows, axis=0).any(axis=1)]]
        count = min(len(rows), _LANDMARKS_TO_A_COLUMN * self.columns, _MOST_LANDMARKS)
        count = min(count, self.most_landmarks)
        return rows[np.linspace(0, len(rows) - 1, count).round().astype(int)]  # type: ignore[no-any-return]


class Fit(NamedTuple):
    """Features fitted under one kernel. Each array has a row or an entry for each feature.

    `rotated` are their coordinates in the eigenvectors, `ratio` is that of function to noise,
    `gain` is in log likelihood over no function, and `noise` is the sum of squares of the noise.
    """

    rotated: Array
    ratio: Array
    gain: Array
    noise: Array
    shrinkage: Array


class Smoother:
    """One kernel's `eigenvalues`, beyond the linear model, and the `remainder` that they leave.

    The remainder is the variance of the random function that the landmarks can't express.
    """

    def __init__(self, kernel: str, points: Points, model: LinearModel):
        landmarks = points.landmarks[2::5] if kernel == COARSE else points.landmarks
        landmarks = landmarks if len(landmarks) > 5 else points.landmarks
        self.kernel, self._points, self._landmarks, self._model = kernel, points, landmarks, model
        count = len(landmarks)
        gram, explained = np.zeros((2, count, count))
        on_terms, last = np.zeros((len(model.terms), count)), np.zeros((1, count))
        stratum = 0
        for rows, block in self._blocks():
            gram += block.T @ block
            on_terms += model.terms[:, rows] @ block
            # Blocks go in the order of the strata, so only the last one's sum is unfinished.
            strata = model.strata[rows]
            sums = model.stratum_sums(block, rows)
            if strata.min() == stratum:
                sums[0] += last[0]
            else:
                explained += last.T @ last
            explained += sums[:-1].T @ sums[:-1]
            last, stratum = sums[-1:], strata.max()
        explained += last.T @ last + on_terms.T @ on_terms

        among = points.kernel(kernel, landmarks, landmarks) + _JITTER * np.eye(count)
        values, vectors = eigh(gram - explained, among, check_finite=False)
        self.remainder = max(1 - float(np.vdot(vectors, gram @ vectors)) / len(model.strata), 0)
        kept = values > _JITTER * (values[-1] + len(model.strata))
        kept[: max(count - model.dof + 1, 0)] = False
        self.eigenvalues = values[kept]
        self._rotation = vectors[:, kept] / np.sqrt(self.eigenvalues)
        self._ratios = _RATIOS / max(values[-1], _JITTER)
        self._shrinkages = 1 / (1 + self._ratios[:, None] * self.eigenvalues)
        self._log_determinants = -np.log(self._shrinkages).sum(axis=1)

    def _blocks(self) -> Iterator[tuple[Array | slice, Array]]:
        """Rows, and the kernel between them and the landmarks."""
        model = self._model
        if len(model.strata) * len(self._landmarks) <= _HELD_VALUES:
            yield slice(None), self._held
            return
        for start in range(0, len(model.strata), _BLOCK):
            rows = model.order[start : start + _BLOCK]
            yield rows, self._values(rows)

    @cached_property
    def _held(self) -> Array:
        return self._values(slice(None))

    def _values(self, rows: Array | slice) -> Array:
        values = self._points.kernel(self.kernel, self._points.coordinates[rows], self._landmarks)
        roots = self._model.root_weights
        return values if roots is None else values * roots[rows, None]

    def fit(self, features: Array, design_effects: Array) -> Fit:
        """REML for orthonormal linear residuals.

        Clusters and weights make the noise larger along the eigenvectors, by the `design_effects`.
        """
        moments = sum(features[:, rows] @ block for rows, block in self._blocks())
        rotated = moments @ self._rotation
        squares = np.square(rotated)
        beyond = np.maximum(1 - squares.sum(axis=1), 1e-12)[:, None]
        noise = squares @ self._shrinkages.T + beyond
        worth = np.maximum(self._model.dof / design_effects, 1)[:, None]
        gains = -(self._log_determinants + worth * np.log(noise)) / 2
        best, each = gains.argmax(axis=1), np.arange(len(features))
        return Fit(
            rotated,
            self._ratios[best],
            gains[each, best],
            noise[each, best],
            self._shrinkages[best],
        )

    def fitted(self, rotated: Array, shrinkage: Array) -> Array:
        """The values of the functions, for each row."""
        coefficients = (rotated * (1 - shrinkage)) @ self._rotation.T
        values = np.empty((len(rotated), len(self._model.strata)))
        for rows, block in self._blocks():
            values[:, rows] = coefficients @ block.T
        return self._model.residuals(values)
