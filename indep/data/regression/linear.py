"""Least squares on what is given. A set of features is an array with a row for each feature."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from indep.core.phrases import Text
from indep.data.columns import Array, Column, joint_codes, renumbered
from indep.data.samples import Rows, Sample

_EXACT = 1e-13  # a residual with less than this share of the sum of squares is rounding
_ROWS_TO_A_STRATUM = 4  # with fewer, a mean for each costs more than an eighth of the precision
_MOST_INDICATORS = 300


class LinearModel:
    """A mean for each of the `strata`, and a slope for each term.

    `shared_rows` are those not alone in their stratum. With sampling weights, every feature
    is scaled by their roots, and residuals stay so.
    """

    def __init__(self, terms: Sequence[Array], strata: Array, rows: Rows):
        self.root_weights = rows.root_weights
        self.strata, self.strata_count = strata, int(strata.max()) + 1
        roots = np.ones(len(strata)) if self.root_weights is None else self.root_weights
        # The indicators of the strata, each of length 1, have one entry for each observation.
        self.unit_means = roots / np.sqrt(np.bincount(strata, roots**2))[strata]
        if self.strata_count > 1:
            self._means = csr_array((self.unit_means, strata, np.arange(len(strata) + 1)))
        self.terms = np.empty((0, len(strata)))
        if terms:
            self.terms = self.orthonormal(np.array(terms, float))
        self.shared_rows = len(strata) - np.count_nonzero(np.bincount(strata) == 1)
        self.dof = rows.size - self.strata_count - len(self.terms)

    @classmethod
    def on_raw_values(cls, given: Sequence[Column], rows: Rows) -> "LinearModel":
        """On the given numbers as they are, within each combination of the given categories."""
        strata = joint_codes(
            [column for column in given if column.labels is not None], rows.length
        )[0]
        numbers = [raw_values(column, rows) for column in given if column.labels is None]
        return cls(numbers, renumbered(rows.take(strata)), rows)

    @cached_property
    def order(self) -> Array:
        """The rows, stratum by stratum."""
        return np.argsort(self.strata, kind="stable")

    def stratum_sums(self, block: Array, rows: Array | slice) -> Array:
        """The coordinates of some rows of a matrix along the strata that those rows span."""
        if self.strata_count == 1:
            return self.unit_means[None, rows] @ block
        strata = self.strata[rows]
        entries = self.unit_means[rows], strata - strata.min(), np.arange(len(strata) + 1)
        return csr_array(entries).T @ block  # type: ignore[no-any-return]

    def weighted(self, features: Array) -> Array:
        return features if self.root_weights is None else features * self.root_weights

    def residuals(self, weighted: Array) -> Array:
        if self.strata_count > 1:
            left = weighted - (self._means @ (self._means.T @ weighted.T)).T
        else:
            left = weighted - np.outer(weighted @ self.unit_means, self.unit_means)
        if len(self.terms):
            left -= (left @ self.terms.T) @ self.terms
        return left  # type: ignore[no-any-return]

    def orthonormal(self, features: Array, beside: Array | None = None) -> Array:
        """What is left of the features, made orthonormal, also to those `beside` them.

        Features that add nothing are dropped.
        """
        weighted = self.weighted(features)
        left = self.residuals(weighted)
        if beside is not None:
            left -= (left @ beside.T) @ beside
        gram = left @ left.T
        kept = gram.diagonal() > _EXACT * np.einsum("ij,ij->i", weighted, weighted)
        if not kept.all():
            left, gram = left[kept], gram[np.ix_(kept, kept)]
        scale = 1 / np.sqrt(gram.diagonal())
        if len(left) < 2:
            return left * scale[:, None]  # type: ignore[no-any-return]
        variances, directions = np.linalg.eigh(gram * scale * scale[:, None])
        kept = variances > 1e3 * _EXACT
        rotation = directions[:, kept] / np.sqrt(variances[kept])
        if kept.all():  # Löwdin's rotation, which keeps each nearest to what it was
            rotation = rotation @ directions.T
        return (rotation.T * scale) @ left  # type: ignore[no-any-return]


def raw_values(column: Column, rows: Rows) -> Array:
    """Numbers, or the codes of categories, from their median and at most 1 in size."""
    values = rows.take(column.values) / 2
    values -= np.median(values[:1000])
    return values / (np.abs(values).max() or 1)


def category_terms(given: Sequence[Column], rows: Rows) -> tuple[Array, list[Array]]:
    """Strata and indicators for the given categories. No indicators means that all are crossed.

    They are crossed if the rows suffice. Otherwise the column with the most categories makes the
    strata, and the others get an indicator for each category.
    """
    columns = sorted((c for c in given if c.labels is not None), key=lambda c: -(c.levels or 0))
    strata = renumbered(rows.take(joint_codes(columns, rows.length)[0]))
    if strata.max() < rows.size / _ROWS_TO_A_STRATUM or len(columns) < 2:
        return strata, []
    first, *others = (renumbered(rows.take(column.values)) for column in columns)
    if sum(codes.max() for codes in others) > _MOST_INDICATORS:
        return strata, []
    return first, [codes == code for codes in others for code in range(1, codes.max() + 1)]


def obstacle(sample: Sample, dof: int, x: Array, y: Array) -> Text:
    """Why there is nothing to test in the two sides' residuals, if so."""
    if dof < 2:
        return "there are too few rows" + (" for the columns given" if sample.given else "")
    for residuals, columns in ((x, sample.x), (y, sample.y)):
        if not len(residuals):
            return sample.no_variation(columns)
    if np.einsum("ij,ij->j", x, x) @ np.einsum("ij,ij->j", y, y) < 1e-20:
        return "the two sides never both vary at one value of the columns given"
    return ""
