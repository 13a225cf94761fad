"""Least squares with a mean for each stratum. Rows go through in blocks, to bound the memory."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from indep.data.dataset import Array

Terms: TypeAlias = Callable[[Array], Array]  # from the numbers of some rows to their regressors

_BLOCK = 8192


class Fit(NamedTuple):
    residuals: Array
    leverage: Array
    terms: Terms | None

    @property
    def dof(self) -> int:
        """The degrees of freedom that are left."""
        return round(len(self.leverage) - float(self.leverage.sum()))


def blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, rows, _BLOCK))


def demeaned(columns: Array, strata: Array) -> Array:
    """Each column less its mean in each of the `strata`, which are numbered from 0."""
    sums = np.array([np.bincount(strata, column) for column in columns.T])
    return columns - (sums / np.bincount(strata)).T[strata]


def regress(targets: Array, strata: Array, terms: Terms | None) -> Fit:
    """Fit each target on an indicator for each stratum, and on `terms`."""
    residuals, leverage = demeaned(targets, strata), 1 / np.bincount(strata)[strata]
    if terms is None:
        return Fit(residuals, leverage, terms)
    design = _Design(terms, strata)
    gram, moments = np.zeros(1), np.zeros(1)
    for rows, block in design:
        gram, moments = gram + block.T @ block, moments + block.T @ residuals[rows]
    whiten = whitener(gram, floor=1e-13 * design.squares)
    coefficients = whiten.T @ moments
    for rows, block in design:
        block = block @ whiten
        residuals[rows] -= block @ coefficients
        leverage[rows] += np.einsum("ij,ij->i", block, block)
    return Fit(residuals, leverage, terms)


class _Design:
    """Blocks of terms, less their means in each stratum, each with the numbers of its rows.

    In the order of their strata, only a block's first and last stratum can reach outside it.
    """

    def __init__(self, terms: Terms, strata: Array):
        self.terms, self.strata, self.sizes = terms, strata, np.bincount(strata)
        self.order = np.argsort(strata, kind="stable")
        self.squares = np.zeros(1)
        self.shared: dict[int, Array] = {}
        for part in blocks(len(strata)):
            _, values, present, sums = self.last = self._block(part)
            self.squares = self.squares + np.einsum("ij,ij->j", values, values)
            for k in {0, len(present) - 1}:
                self.shared[present[k]] = self.shared.get(present[k], 0) + sums[k]

    def _block(self, part: slice) -> tuple[Array, Array, Array, Array]:
        rows = self.order[part]
        values = self.terms(rows)
        present, starts = np.unique(self.strata[rows], return_index=True)
        return rows, values, present, np.add.reduceat(values, starts)

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        for part in blocks(len(self.order)):
            rows, values, present, sums = (
                self._block(part) if part.stop < len(self.order) else self.last
            )
            sums[0], sums[-1] = self.shared[present[0]], self.shared[present[-1]]
            yield rows, values - (sums / self.sizes[present, None])[self.strata[rows] - present[0]]


def whitener(gram: Array, floor: Array) -> Array:
    """W with Wᵀ·gram·W = I. It leaves out repeated columns, and those no larger than `floor`."""
    squares = np.diag(gram)
    scale = np.divide(1, np.sqrt(squares), out=np.zeros(len(gram)), where=squares > floor)
    values, vectors = np.linalg.eigh(gram * scale * scale[:, None])
    kept = values > 1e-11
    return scale[:, None] * vectors[:, kept] / np.sqrt(values[kept])  # type: ignore[no-any-return]


def products(a: Array, b: Array) -> Array:
    """Row by row, every column of a times every column of b."""
    return (a[:, :, None] * b[:, None, :]).reshape(len(a), -1)
