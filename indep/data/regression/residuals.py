"""What Z leaves of two sides, and how that goes together.

No fit is perfect, and what it misses of a function that both sides share looks like a correlation.
So the pair is taken as a bivariate mixed model, with a covariance between the two random functions
and another between the two noises. The first is estimated, and the second is what is tested.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from indep.data.columns import Array, Column, joint_codes, renumbered
from indep.data.regression import features
from indep.data.regression.kernels import COARSE, KERNELS, Fit, Points, Smoother
from indep.data.regression.linear import LinearModel, category_terms, raw_values
from indep.data.samples import Rows

Ranks: TypeAlias = Callable[[Column, Rows], features.Ranked]

PILOT_ROWS = 10_000  # of a larger table stand for it, where precision is not at stake
# A smaller gain in log likelihood counts as no curvature. Linear data pass it one time in ten.
_CURVATURE = 1.5
_LEAST_UNSHARED = 0.1
_MOSTLY_NOISE = 0.8
# The kernel is only a model, so the correction for a shared function may be off by this share.
_CORRECTION_ERROR = 0.5
_CLUSTERS_TO_A_LANDMARK = 4


class Regression:
    """The given columns, as linear terms and, unless strata say all there is, as `points`."""

    def __init__(self, given: Iterable[Column], rows: Rows, ranks: Ranks):
        self.given, self.rows, self.ranks = sorted(given, key=lambda c: str(c.name)), rows, ranks
        strata, indicators = category_terms(self.given, rows)
        numbers = [ranks(column, rows).scores for column in self.given if column.labels is None]
        self.model = LinearModel([*numbers, *indicators], strata, rows)
        self.may_curve = len(self.model.terms) > 0 and self.model.dof > 2
        self._smoothers: dict[str, Smoother] = {}

    @cached_property
    def _points(self) -> Points:
        parts = [self.ranks(c, self.rows).scores for c in self.given if not c.nominal]
        scores = len(parts)
        for column in self.given:
            if column.nominal:
                marked = features.indicators(self.rows.take(column.values))
                parts += [*marked, marked.sum(axis=0) == 0]
        return Points(
            np.column_stack(parts).astype(float, copy=False),
            scores,
            len(self.given),
            self._most_landmarks(),
        )

    def _most_landmarks(self) -> int:
        """A number that is constant in clusters tells them apart, and a fine fit would use that."""
        clusters = self.rows.cluster_codes
        for column in self.given:
            if column.labels is None and clusters is not None:
                values, own = self.rows.take(column.values), np.empty(clusters.max() + 1)
                own[clusters] = values
                if (own[clusters] == values).all():
                    return max(len(own) // _CLUSTERS_TO_A_LANDMARK, 3)
        return self.rows.size

    def smoother(self, kernel: str) -> Smoother:
        if kernel not in self._smoothers:
            self._smoothers[kernel] = Smoother(kernel, self._points, self.model)
        return self._smoothers[kernel]

    @cached_property
    def _raw(self) -> tuple[Rows, LinearModel]:
        rows = self.rows.thinned(PILOT_ROWS)
        return rows, LinearModel.on_raw_values(self.given, rows)

    def is_linear_in_given(self, column: Column) -> bool:
        """Whether a number is an exact linear function of those given, which ranks would hide."""
        if column.labels is not None or len(self.given) < 2:
            return False
        rows, model = self._raw
        values = raw_values(column, rows)
        return model.dof > 1 and bool(values.any()) and not len(model.orthonormal(values[None]))

    @cached_property
    def groupings(self) -> list[tuple[Sequence[Column], Array]]:
        """Ways to split the rows: by each given category, by all together, and by quartiles."""
        found: list[tuple[Sequence[Column], Array]] = []
        for column in self.given:
            if column.labels is None:
                ranked = self.ranks(column, self.rows)
                found.append(([column], (4 * ranked.places).astype(np.uint8)[ranked.codes]))
            else:
                found.append(([column], self.rows.take(column.values)))
        if len(columns := [c for c in self.given if c.labels is not None]) > 1:
            found.append((columns, self.rows.take(joint_codes(columns, self.rows.length)[0])))
        return found

    def design_effects(self, residuals: Array) -> Array:
        """How much clusters and weights add to the variance of each feature's slopes."""
        if self.rows.independent:
            return np.ones(len(residuals))
        terms = self.model.terms[:: -(-len(self.model.terms) // 5)]
        variances = [np.square(self.rows.totals(residuals * term)).sum(axis=1) for term in terms]
        return np.maximum(np.mean(variances, axis=0) * self.rows.size, 1)  # type: ignore[no-any-return]


class Residuals:
    """Features, as orthonormal residuals of the `linear` model, and their fits under kernels."""

    def __init__(self, linear: Array, regression: Regression):
        self.linear, self.regression = linear, regression
        self._fits: dict[str, Fit] = {}
        self._left: dict[tuple[str, ...], Array] = {(): linear}

    def __len__(self) -> int:
        return len(self.linear)

    @cached_property
    def _design_effects(self) -> Array:
        return self.regression.design_effects(self.linear)

    def fit(self, kernel: str) -> Fit:
        if kernel not in self._fits:
            smoother = self.regression.smoother(kernel)
            self._fits[kernel] = smoother.fit(self.linear, self._design_effects)
        return self._fits[kernel]

    def left(self, kernels: tuple[str, ...]) -> Array:
        """Each feature less its fit under the kernel that suits it best, at length 1."""
        if kernels in self._left:
            return self._left[kernels]
        gains = np.array([self.fit(kernel).gain for kernel in kernels])
        best = np.where(gains.max(axis=0) > _CURVATURE, gains.argmax(axis=0), -1)
        left = self.linear.copy() if best.max() >= 0 else self.linear
        for k in set(best.tolist()) - {-1}:
            fit, own = self.fit(kernels[k]), best == k
            smoother = self.regression.smoother(kernels[k])
            rest = left[own] - smoother.fitted(fit.rotated[own], fit.shrinkage[own])
            left[own] = rest / np.linalg.norm(rest, axis=1, keepdims=True)
        return self._left.setdefault(kernels, left)


class Side:
    """The features of one side of a claim. The `main` ones are its scores and indicators.

    Categories that are labelled by numbers may or may not have an order, so their score is a
    `trend` of its own. Some categories are `pooled` if there are too many to tell apart.
    """

    def __init__(self, columns: Sequence[Column], regression: Regression):
        self.regression = regression
        model, rows = regression.model, regression.rows
        ordered = [c for c in columns if not c.nominal and not regression.is_linear_in_given(c)]
        self._ranked = [regression.ranks(column, rows) for column in ordered]
        self._single = len(columns) == len(ordered) == 1
        main = [ranked.scores for ranked in self._ranked]
        self.pooled = False
        self.trend: Residuals | None = None
        if nominal := [column for column in columns if column.nominal]:
            codes = renumbered(rows.take(joint_codes(nominal, rows.length)[0]))
            main += list(features.indicators(codes))
            self.pooled = codes.max() > features.MOST_INDICATORS
            if len(columns) == 1 and codes.max() > 1 and features.has_order(columns[0]):
                scores = regression.ranks(columns[0], rows).scores
                self.trend = Residuals(model.orthonormal(scores[None]), regression)
        values = np.array(main, float).reshape(-1, rows.size)
        self.main = Residuals(model.orthonormal(values), regression)

    @cached_property
    def curved(self) -> bool:
        """Whether so much of the linear residual is curvature that it could hide other things."""
        if not self.regression.may_curve:
            return False
        fit = self.main.fit(COARSE)
        return bool(((fit.gain > _CURVATURE) & (fit.noise < _MOSTLY_NOISE)).any())

    @cached_property
    def waves(self) -> Residuals:
        """For one column with an order: waves over its ranks, beyond its score."""
        return self._beyond_score(self._ranked[0].cosines if self._single else None)

    @cached_property
    def spread(self) -> Residuals:
        """For one column with an order: the size of its residual."""
        roots = self.regression.model.root_weights
        left = self.main.left(KERNELS if self.curved else ())
        sizes = np.abs(left if roots is None else left / roots)
        return self._beyond_score(sizes if self._single else None)

    def _beyond_score(self, values: Array | None) -> Residuals:
        score, model = self.main.linear, self.regression.model
        left = score[:0] if values is None else model.orthonormal(values, beside=score)
        return Residuals(left, self.regression)


class Correlations(NamedTuple):
    """For each feature of x and each of y, the correlation `r` of their noises.

    `variance` is that of r if the rows are independent and of equal spread. `doubt` is a further
    variance, from the choice of a kernel and the `correction` that was taken from the plain r.
    """

    r: Array
    variance: Array
    doubt: Array
    correction: Array


def curvature(x: Residuals, y: Residuals, kernels: Sequence[str]) -> tuple[Array, Array]:
    """For each pair of features, what each kernel gains, and whether the best gains enough."""
    gains = np.array([x.fit(kernel).gain[:, None] + y.fit(kernel).gain for kernel in kernels])
    # It takes much curvature to mimic a strong correlation, and much curvature gains much.
    unshared = np.maximum(1 - np.square(x.linear @ y.linear.T), _LEAST_UNSHARED)
    return gains, gains.max(axis=0) > _CURVATURE / unshared


def correlate(x: Residuals, y: Residuals, kernels: Sequence[str]) -> Correlations:
    """The estimates under the kernels, averaged by their likelihoods."""
    plain, dof = x.linear @ y.linear.T, x.regression.model.dof
    linear = Correlations(plain, np.full_like(plain, 1 / dof), 0 * plain, 0 * plain)
    if not kernels:
        return linear
    gains, curved = curvature(x, y, kernels)
    if not curved.any():
        return linear
    each = np.array([_under(kernel, x, y, plain) for kernel in kernels])
    r, variance, correction = each.swapaxes(0, 1)
    weights = np.exp(gains - gains.max(axis=0))
    weights /= weights.sum(axis=0)
    mean = (weights * r).sum(axis=0)
    doubt = np.square(r - mean) + np.square(_CORRECTION_ERROR * correction)
    averages = (weights * np.array([r, variance, doubt, correction])).sum(axis=1)
    return Correlations(*np.where(curved, averages, linear))


def _under(kernel: str, x: Residuals, y: Residuals, plain: Array) -> tuple[Array, Array, Array]:
    """r, its variance and its correction, under one kernel.

    Along an eigenvector with eigenvalue s, the product of the two sides has the mean r + b·s, where
    b is the covariance of the functions. This is the weighted regression of the products on s, with
    a prior on b that is as wide as the two functions allow.
    """
    a, b, smoother = x.fit(kernel), y.fit(kernel), x.regression.smoother(kernel)
    dof, least = x.regression.model.dof, smoother.remainder
    powers = (smoother.eigenvalues + least) ** np.arange(3)[:, None, None]
    least_powers = least ** np.arange(3)[:, None, None]
    # The directions that the landmarks don't reach all have the weight 1, and the remainder as s.
    others = dof - len(smoother.eigenvalues)
    m0, m1, m2 = (a.shrinkage * powers) @ b.shrinkage.T + others * least_powers
    products = (a.rotated * a.shrinkage * powers[:2]) @ (b.rotated * b.shrinkage).T
    products += (plain - a.rotated @ b.rotated.T) * least_powers[:2]
    t0, t1 = products * (dof / np.sqrt(a.noise[:, None] * b.noise))
    prior = a.ratio[:, None] * b.ratio
    slope = m1 * prior / (m2 * prior + 1)
    information = np.maximum(m0 - slope * m1, 1e-9)
    r = (t0 - slope * t1) / information
    return r, 1 / information, t0 / m0 - r
