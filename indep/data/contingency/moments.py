"""The exact mean, variance and third cumulant of Pearson's X² over tables with given margins.

They need only a table's total n and, for its rows and for its columns, how many are not empty and
the sums of 1/total and 1/total². So sparse tables are no harder than dense ones.
"""

from collections.abc import Iterator
from functools import cache
from math import factorial, prod, sqrt
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.special import gammaincc, ndtr

from indep.data.columns import Array

T = TypeVar("T")


class Margin(NamedTuple):
    """The totals along one side of each of several tables."""

    levels: Array
    inverses: Array
    inverse_squares: Array


def cumulants(n: Array, rows: Margin, columns: Margin) -> tuple[Array, Array, Array]:
    """For each table of n ≥ 2 observations, the first three cumulants of X² under permutation."""
    mean = n * (rows.levels - 1) * (columns.levels - 1) / (n - 1)

    (row_even, row_uneven), (column_even, column_uneven) = _spread(n, rows), _spread(n, columns)
    variance = n * n / (n - 1) * row_uneven * column_uneven
    variance += (n > 3) * 2 * n / np.maximum(n - 3, 1) * row_even * column_even

    a, b = _traces(n, rows), _traces(n, columns)
    third, scale = np.zeros_like(n), n**3
    for m, weights in enumerate(_weights()):
        scale = scale * (n > m) / np.maximum(n - m, 1)
        third += scale * (a * (weights @ b)).sum(axis=0)
    return mean, variance, third - 3 * mean * variance - mean**3


def gamma_tail(value: float | Array, mean: float, variance: float, third: float) -> Array:
    """P(T ≥ value) on the shifted gamma curve with these cumulants; if not skewed, the normal."""
    z, skewness = (value - mean) / sqrt(variance), third / variance**1.5
    if skewness < 1e-3:
        return np.asarray(ndtr(-z))
    shape = 4 / skewness**2
    return np.asarray(gammaincc(shape, np.maximum(shape + z * sqrt(shape), 0)))


def _spread(n: Array, margin: Margin) -> tuple[Array, Array]:
    """A margin's two factors of the variance. The second is zero if its totals are equal."""
    uneven = (n * margin.inverses - margin.levels**2) / np.maximum(n - 2, 1)
    return (n - margin.levels) * (margin.levels - 1) / (n - 1) - uneven, uneven


# (X²)³ is a sum over three pairs of observations. A way for those six to coincide is known by its
# blocks, each as (size, whole pairs inside); `_traces` has a margin's sum for each, in this order.
_PATTERNS = (
    [(2, 1), (2, 1), (2, 1)],
    [(2, 0), (2, 0), (2, 1)],
    [(2, 0), (2, 0), (2, 0)],
    [(2, 1), (4, 2)],
    [(6, 3)],
    [(3, 0), (3, 0)],
    [(3, 1), (3, 1)],
    [(2, 0), (4, 1)],
)


def _traces(n: Array, margin: Margin) -> Array:
    k, h1, h2 = margin
    d = k - 1
    squares = h1 - (2 * k - 1) / n
    cubes = h2 - 3 * h1 / n + (3 * k - 1) / n**2
    return np.array(
        [d**3, d**2, d, d * squares, cubes, h1 - (3 * k - 2) / n, h1 - k**2 / n, squares]
    )


@cache
def _weights() -> Array:
    """For m = 1…6, the bilinear form that sums the terms with exactly m distinct observations.

    Möbius inversion turns each sum over distinct observations into the free sums of `_traces`.
    """
    weights = np.zeros((6, len(_PATTERNS), len(_PATTERNS)))
    for blocks in _partitions(list(range(6))):
        terms = np.zeros(len(_PATTERNS))
        for merging in _partitions(blocks):
            merged = [[index // 2 for block in group for index in block] for group in merging]
            if min(map(len, merged)) > 1:  # a lone index sums a centred matrix, to zero
                pattern = sorted((len(pairs), len(pairs) - len(set(pairs))) for pairs in merged)
                terms[_PATTERNS.index(pattern)] += prod(
                    (-1) ** (len(group) - 1) * factorial(len(group) - 1) for group in merging
                )
        weights[len(blocks) - 1] += np.outer(terms, terms)
    return weights


def _partitions(items: list[T]) -> Iterator[list[list[T]]]:
    if not items:
        yield []
        return
    for rest in _partitions(items[1:]):
        yield [[items[0]], *rest]
        for k, block in enumerate(rest):
            yield [*rest[:k], [items[0], *block], *rest[k + 1 :]]
