"""A claim as a regression problem: the features of X and Y, and what Z leaves of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from indep.core import words
from indep.data.bases import linear_terms, spline_terms, with_slopes
from indep.data.dataset import Array, Column, Sample, joint_codes
from indep.data.regression import Fit, demeaned, regress, whitener
from indep.errors import TooLargeError

MAX_EXPANDED_ROWS = 5_000_000
MAX_INDICATORS = 20
_EXACT = 1e-13  # a residual with less than this share of the variance is rounding


class Side(NamedTuple):
    """Where one side's features are among the targets: its values, and U shapes of its numbers."""

    means: slice
    bends: slice


class Problem:
    """A sample's complete rows, with each category as an indicator or, if given, as a stratum."""

    def __init__(self, sample: Sample):
        if sample.counts is not None and sample.rows > MAX_EXPANDED_ROWS:
            raise TooLargeError(
                f"with a continuous column the counts may add up to {MAX_EXPANDED_ROWS:,}, not "
                f"{sample.rows:,}; declare it categorical, or group it into ranges"
            )
        self.sample = sample
        self.numbers, self.strata = self._split(sample.given)
        features: list[Array] = []
        self.sides = []
        self.caveat = ""  # why the test could miss a large effect
        for columns in (sample.x, sample.y):
            numbers, codes = self._split(columns)
            if codes.max() > MAX_INDICATORS:
                names = words.names((c.name for c in columns if c.levels is not None), 4)
                self.caveat = (
                    f"only the {MAX_INDICATORS} commonest values of {names} are told apart"
                )
            start = len(features)
            # Of two categories the later is marked, which gives a correlation its sign.
            indicators = [codes == 1] if codes.max() == 1 else _indicators(codes)
            features += numbers + indicators or [np.zeros(sample.rows)]
            middle = len(features)
            features += (np.square(z) / (4 + np.square(z)) for z in numbers)
            self.sides.append(Side(slice(start, middle), slice(middle, len(features))))
        self.targets = np.column_stack(features).astype(float, copy=False)
        self._floor = _EXACT * sample.rows * np.array([feature.var() for feature in features])

    def _rows(self, values: Array) -> Array:
        kept, counts = self.sample.kept(values), self.sample.counts
        return kept if counts is None else np.repeat(kept, counts.astype(int))

    def _split(self, columns: Sequence[Column]) -> tuple[list[Array], Array]:
        """The continuous columns, standardized, and one code for the categorical ones."""
        numbers = [_standardized(self._rows(c.values)) for c in columns if c.levels is None]
        categorical = [column for column in columns if column.levels is not None]
        codes = self._rows(joint_codes(categorical, len(self.sample.x[0].values))[0])
        return numbers, (np.cumsum(np.bincount(codes) > 0) - 1)[codes]

    def linear_fit(self) -> Fit:
        return regress(self.targets, self.strata, linear_terms(self.numbers))

    def spline_fit(self, rich: bool = False) -> Fit:
        categorical = [c for c in self.sample.given if c.levels is not None and self.numbers]
        groups = [group for c in categorical for group in _indicators(self._rows(c.values))]
        spare = self.sample.rows - int(self.strata.max()) - 1
        terms = spline_terms(self.numbers, groups, self._scores, spare, rich)
        if rich and terms and self.strata.max() > len(groups):  # more than the groups tell apart
            terms = with_slopes(terms, self.numbers, self.strata, spare)
        return regress(self.targets, self.strata, terms)

    @cached_property
    def _scores(self) -> list[Array]:
        """The sum of the given numbers that best predicts X, and the same for Y."""
        if len(self.numbers) < 3:  # two have their product, and a rich fit has their surface
            return []
        given = demeaned(np.column_stack(self.numbers), self.strata)
        firsts = self.targets[:, [side.means.start for side in self.sides]]
        slopes = np.linalg.lstsq(given.T @ given, given.T @ firsts)[0]
        return [_standardized(score) for score in (np.column_stack(self.numbers) @ slopes).T]

    def unexplained(self, fit: Fit, features: slice) -> Array:
        """What is left of some features, as orthonormal columns."""
        left = fit.residuals[:, features]
        return left @ whitener(left.T @ left, self._floor[features])

    def obstacle(self, fit: Fit) -> str:
        """Why there is nothing to test, if so."""
        if fit.dof < 2:
            return "there are too few rows" + " for the columns given" * bool(self.sample.given)
        left = [self.unexplained(fit, side.means) for side in self.sides]
        for residuals, columns in zip(left, (self.sample.x, self.sample.y), strict=True):
            if not residuals.size:
                return self.sample.fixed(columns)
        if np.square(left[0]).sum(axis=1) @ np.square(left[1]).sum(axis=1) < 1e-20:
            return "the two sides never both vary at one value of the columns given"
        return ""


def _standardized(values: Array) -> Array:
    """About the median, in units that outliers don't inflate."""
    centred = values - np.median(values)
    distances = np.abs(centred)
    return centred / (1.5 * (np.median(distances) or distances.mean()) or 1)  # type: ignore[no-any-return]


def _indicators(codes: Array) -> list[Array]:
    """One for each of the commonest categories but the last. Rarer ones are pooled with it."""
    counts = np.bincount(codes)
    common = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts) - 1, MAX_INDICATORS)]
    return [codes == code for code in common]
