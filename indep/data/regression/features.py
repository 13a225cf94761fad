"""The functions of a column that enter a regression. Only the order of its values counts."""

from functools import cached_property

import numpy as np
from scipy.special import ndtri

from indep.data.columns import Array, Column, renumbered
from indep.data.samples import Rows

MOST_INDICATORS = 20
_MOST_COSINES, _ROWS_TO_A_COSINE = 16, 25


def has_order(column: Column) -> bool:
    """Whether it is a number or a grade, or categories whose labels are numbers."""
    return not column.nominal or (column.labels is not None and column.labels.dtype.kind in "iuf")


class Ranked:
    """The `places` of a column's distinct values from 0 to 1, and the `codes` of each row's value.

    A place is a midrank, which allows for ties and weights.
    """

    def __init__(self, column: Column, rows: Rows):
        values = rows.take(column.values)
        if column.labels is None:
            self.codes = np.unique(values, return_inverse=True)[1].astype(np.uint32)
        else:
            self.codes = renumbered(values)
        roots = rows.root_weights
        totals = np.bincount(self.codes, None if roots is None else roots**2)
        self.places = (np.cumsum(totals) - totals / 2 + 0.5) / (totals.sum() + 1)

    @property
    def scores(self) -> Array:
        """Van der Waerden's normal scores, standardized."""
        if len(self.places) == 1:
            return np.zeros(len(self.codes))
        scores = ndtri(self.places)[self.codes]
        return (scores - scores.mean()) / scores.std()  # type: ignore[no-any-return]

    @cached_property
    def cosines(self) -> Array:
        """Waves over the ranks, from one period up, as in Neyman's smooth test."""
        count = min(
            _MOST_COSINES, max(len(self.codes) // _ROWS_TO_A_COSINE, 1), len(self.places) - 2
        )
        waves = np.cos(np.pi * np.arange(2, count + 2)[:, None] * self.places)
        return waves.take(self.codes, axis=1)  # type: ignore[no-any-return]


def indicators(codes: Array) -> Array:
    """One for each of the commonest categories. The rest, at least one, are pooled.

    Of two categories the later is marked, which gives a correlation its sign.
    """
    counts = np.bincount(codes)
    found = np.count_nonzero(counts)
    common = np.argsort(-counts, kind="stable")[: min(found - 1, MOST_INDICATORS)]
    return codes == ([[len(counts) - 1]] if found == 2 else common[:, None])  # type: ignore[no-any-return]
