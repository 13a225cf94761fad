"""Taking Z out of other columns: a mean for each stratum, and splines of what is continuous.

Rows go through in blocks, so memory does not grow with the number of terms.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from indep.data.dataset import Array

Terms: TypeAlias = Callable[[Array], Array]  # the regressors of a block of rows

MAX_SPLINE_DOF = 16
MAX_TERMS = 300
_BLOCK = 8192


class Fit(NamedTuple):
    residuals: Array
    leverage: Array

    @property
    def dof(self) -> float:
        """The degrees of freedom that are left."""
        return float(round(len(self.leverage) - self.leverage.sum()))


def blocks(rows: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, rows, _BLOCK))


def regress(targets: Array, strata: Array, terms: Terms | None) -> Fit:
    """Least squares on an indicator for each of the `strata`, numbered from 0, and on `terms`."""
    sizes = np.bincount(strata)
    means = np.array([np.bincount(strata, target) for target in targets.T]).T / sizes[:, None]
    residuals, leverage = targets - means[strata], 1 / sizes[strata]
    if terms is None:
        return Fit(residuals, leverage)

    # In the order of their strata, a block's rows can be centred without seeing the others,
    # once the means of the strata that straddle two blocks are known.
    order = np.argsort(strata, kind="stable")
    centred = _Centred(terms, strata, sizes, order)
    gram, moments = 0, 0
    for rows, block in centred:
        gram, moments = gram + block.T @ block, moments + block.T @ residuals[rows]
    whiten = whitener(np.asarray(gram), floor=1e-12 * centred.scale)
    coefficients = whiten.T @ moments
    for rows, block in centred:
        block = block @ whiten
        residuals[rows] -= block @ coefficients
        leverage[rows] += np.einsum("ij,ij->i", block, block)
    return Fit(residuals, leverage)


class _Centred:
    """Blocks of terms, less the mean of each row's stratum."""

    def __init__(self, terms: Terms, strata: Array, sizes: Array, order: Array):
        self.terms, self.strata, self.sizes, self.order = terms, strata, sizes, order
        self.edges: dict[int, Array] = {}
        self.scale: Array = np.zeros(1)
        self.only = None
        for part in blocks(len(order)):
            self.only = block = self._block(part)
            values, present, sums = block[1], block[2], block[3]
            self.scale = self.scale + np.einsum("ij,ij->j", values, values)
            for k in {0, len(present) - 1}:
                self.edges[present[k]] = self.edges.get(present[k], 0) + sums[k]

    def _block(self, part: slice) -> tuple[Array, Array, Array, Array, Array]:
        rows = self.order[part]
        values = self.terms(rows)
        present, starts, counts = np.unique(
            self.strata[rows], return_index=True, return_counts=True
        )
        return rows, values, present, np.add.reduceat(values, starts), counts

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        for part in blocks(len(self.order)):
            rows, values, present, sums, counts = (
                self.only if len(self.order) <= _BLOCK else self._block(part)
            )
            sums[0], sums[-1] = self.edges[present[0]], self.edges[present[-1]]
            yield rows, values - np.repeat(sums / self.sizes[present, None], counts, axis=0)


def whitener(gram: Array, floor: Array | float = 0) -> Array:
    """W with Wᵀ·gram·W = I, without the directions that have no variance, or none above `floor`."""
    squares = np.diag(gram)
    scale = np.divide(1, np.sqrt(squares), out=np.zeros(len(gram)), where=squares > floor)
    values, vectors = np.linalg.eigh(gram * scale * scale[:, None])
    kept = values > 1e-11
    return scale[:, None] * vectors[:, kept] / np.sqrt(values[kept])  # type: ignore[no-any-return]


def linear_terms(numbers: Sequence[Array]) -> Terms | None:
    return (lambda rows: np.column_stack([z[rows] for z in numbers])) if numbers else None


def spline_terms(
    numbers: Sequence[Array], groups: Sequence[Array], spare: int, rich: bool
) -> Terms | None:
    """A natural cubic spline of each number, and the products of pairs, in `spare` rows' room.

    `groups` are indicators of categories, within which the curves may differ. The products are
    of straight lines or, if `rich`, of splines.
    """
    if not numbers:
        return None
    room = min(spare // (3 if rich else 4), MAX_TERMS)
    dof = min(round(1.3 * len(numbers[0]) ** 0.25), MAX_SPLINE_DOF) * (2 if rich else 1)
    dof = max(min(dof, room // (2 * len(numbers))), 1)
    room -= dof * len(numbers)
    pairs, slopes = len(numbers) * (len(numbers) - 1) // 2, len(numbers) * len(groups)
    fitting = [k for k in range(1, dof + 1) if pairs * (k * k if rich else 1) + slopes * k <= room]
    inner = max(fitting, default=0) if rich else min(max(fitting, default=0), (dof + 1) // 2)
    curves = [_spline(z, dof) for z in numbers]
    within = [_spline(z, inner) for z in numbers] if inner and (groups or (rich and pairs)) else []

    def terms(rows: Array) -> Array:
        parts = [curve(rows) for curve in curves]
        if inner:
            small = [curve(rows) for curve in within]
            factors = small if rich else [z[rows, None] for z in numbers]
            parts += (products(a, b) for a, b in combinations(factors, 2))
            parts += (group[rows, None] * curve for group in groups for curve in small)
        return np.hstack(parts)

    return terms


def _spline(z: Array, dof: int) -> Terms:
    """The natural cubic splines that are 1 at one knot and 0 at the others, bar the first."""
    knots = np.unique(np.quantile(z, np.linspace(0, 1, dof + 1), method="inverted_cdf"))
    if len(knots) <= dof:  # ties have swallowed knots, so spread them over the distinct values
        spread = np.quantile(np.unique(z), np.linspace(0, 1, dof + 1), method="inverted_cdf")
        knots = np.unique(spread)
    if len(knots) < 3:
        return lambda rows: z[rows, None]
    from scipy.interpolate import CubicSpline  # slow to import, and categories never need it

    curves = CubicSpline(knots, np.eye(len(knots))[:, 1:], bc_type="natural")
    return lambda rows: curves(z[rows])


def products(a: Array, b: Array) -> Array:
    """Row by row, every column of a times every column of b."""
    return (a[:, :, None] * b[:, None, :]).reshape(len(a), -1)


def neighbourhoods(strata: Array, numbers: Sequence[Array], size: int) -> Array:
    """Halve the strata at the median of each number in turn, down to about `size` rows each."""
    ranks = [np.unique(z, return_inverse=True)[1] for z in numbers]
    for step in range(len(strata).bit_length()):
        sizes = np.bincount(strata)
        if sizes.max() < 2 * size:
            break
        rank = ranks[step % len(ranks)]
        keys = strata * len(strata) + rank
        medians = np.sort(keys)[np.cumsum(sizes) - (sizes + 1) // 2]
        halves = 2 * strata + ((keys >= medians[strata]) & (sizes >= 2 * size)[strata])
        strata = (np.cumsum(np.bincount(halves) > 0) - 1)[halves]
    return strata
