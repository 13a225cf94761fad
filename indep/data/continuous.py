"""Tests of X ⊥ Y | Z where some columns are continuous.

The default is a generalized covariance measure (Shah and Peters, 2020): take Z out of both sides
by regression, and ask whether what is left of them is correlated. That is valid as long as one of
the two regressions is close to right, so a rejection must survive richer ones.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log1p, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc, stdtr

from indep.core import words
from indep.data import regression
from indep.data.dataset import Array, Column, Sample, joint_codes
from indep.data.findings import Effect, Finding, strength
from indep.data.regression import Fit, blocks, products, regress, whitener
from indep.errors import IndepError, TooLargeError

COVARIANCE, CORRELATION = "generalized covariance", "partial correlation"
MAX_EXPANDED_ROWS = 20_000_000
MAX_INDICATORS = 20
CURVED_SHARE = 0.1  # of the error rate, spent on looking for a U shape
_EXACT = 1e-13  # a residual with less than this share of the variance is rounding


def correlation_test(sample: Sample) -> Finding:
    """The t-test of one partial correlation, which is exact in a linear Gaussian model."""
    for column in (*sample.x, *sample.y):
        if (column.levels or 0) > 2:
            raise IndepError(
                f"the correlation test needs numbers, but {words.name(column.name)} has "
                f"{column.levels:,} categories; the default test takes both"
            )
    problem = _Problem(sample)
    fit = regress(problem.targets, problem.strata, regression.linear_terms(problem.numbers))
    if obstacle := problem.obstacle(fit):
        return Finding(CORRELATION, sample.rows, caveat=obstacle)
    a, b = (fit.residuals[:, side.means][:, 0] for side in problem.sides)
    r, dof = float(a @ b / sqrt((a @ a) * (b @ b))), int(fit.dof) - 1
    t = r * sqrt(dof / max(1 - r * r, 1e-16))
    effect = Effect.of_correlation(r, 1 / sqrt(max(dof - 1, 0.01)))
    evidence = strength(dof * log1p(t * t / dof), 1)
    return Finding(
        CORRELATION, sample.rows, float(2 * stdtr(dof, -abs(t))), t, dof, effect, evidence
    )


def covariance_test(sample: Sample, alpha: float) -> Finding:
    """The generalized covariance measure. A p-value below `alpha` is checked by richer fits."""
    problem = _Problem(sample)
    fits = problem.fits()
    fit = next(fits)
    if obstacle := problem.obstacle(fit):
        return Finding(COVARIANCE, sample.rows, caveat=obstacle)
    finding = problem.judge(fit)
    if (finding.p_value or 0) > alpha:
        return finding
    coarser = None
    for richer in fits:
        if richer.dof < 10 or not problem.both_improve(fit, richer):
            continue
        if obstacle := problem.obstacle(richer):
            return Finding(COVARIANCE, sample.rows, caveat=obstacle)
        coarser, fit = fit, richer
    if coarser is None:
        return finding
    given = words.names((column.name for column in sample.given), 8)
    caveat = f"a first fit on {given} showed a dependence, which did not survive a richer fit"
    return replace(problem.judge(fit, coarser), caveat=caveat)


class _Side(NamedTuple):
    """Where one side's features are among the targets: its values, and their bends."""

    means: slice
    bends: slice


class _Problem:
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
        for columns in (sample.x, sample.y):
            numbers, codes = self._split(columns)
            start = len(features)
            features += numbers + _indicators(codes) or [np.zeros(sample.rows)]
            middle = len(features)
            features += (np.square(z) / (4 + np.square(z)) for z in numbers)
            self.sides.append(_Side(slice(start, middle), slice(middle, len(features))))
        self.targets = np.column_stack(features).astype(float, copy=False)
        self.floor = _EXACT * sample.rows * self.targets.var(axis=0)

    def _rows(self, values: Array) -> Array:
        kept, counts = self.sample.kept(values), self.sample.counts
        return kept if counts is None else np.repeat(kept, counts.astype(int))

    def _split(self, columns: Sequence[Column]) -> tuple[list[Array], Array]:
        """The continuous columns, standardized, and one code for the categorical ones."""
        numbers = [_standardized(self._rows(c.values)) for c in columns if c.levels is None]
        categorical = [column for column in columns if column.levels is not None]
        codes = self._rows(joint_codes(categorical, len(self.sample.x[0].values))[0])
        return numbers, (np.cumsum(np.bincount(codes) > 0) - 1)[codes]

    def fits(self) -> Iterator[Fit]:
        """Splines; then their products too; then also a mean for each small neighbourhood."""
        spare = self.sample.rows - int(self.strata.max()) - 1
        categories = [self._rows(c.values) for c in self.sample.given if c.levels is not None]
        groups = [g for codes in categories for g in _indicators(codes)] if self.numbers else []
        terms = regression.spline_terms(self.numbers, groups, spare, rich=False)
        yield regress(self.targets, self.strata, terms)
        if self.numbers:
            terms = regression.spline_terms(self.numbers, groups, spare, rich=True)
            yield regress(self.targets, self.strata, terms)
            yield regress(
                self.targets, regression.neighbourhoods(self.strata, self.numbers, 4), terms
            )

    def _unexplained(self, fit: Fit, features: slice) -> Array:
        """What is left of some features, as orthonormal columns."""
        left = fit.residuals[:, features]
        return left @ whitener(left.T @ left, self.floor[features])  # type: ignore[no-any-return]

    def obstacle(self, fit: Fit) -> str:
        """Why there is nothing to test, if so."""
        if fit.dof < 2:
            return (
                "too few rows are left once the given columns are fitted"
                if self.sample.given
                else "there are too few rows"
            )
        left = [self._unexplained(fit, side.means) for side in self.sides]
        for residuals, columns in zip(left, (self.sample.x, self.sample.y), strict=True):
            if not residuals.size:
                return self.sample.fixed(columns)
        if np.square(left[0]).sum(axis=1) @ np.square(left[1]).sum(axis=1) < 1e-20:
            return "the two sides never both vary at one value of the given columns"
        return ""

    def both_improve(self, fit: Fit, richer: Fit) -> bool:
        """Whether F-tests find that `fit` missed structure on both sides, as a bias requires."""
        if (spent := fit.dof - richer.dof) < 1:
            return False
        before, after = (np.square(each.residuals).sum(axis=0) for each in (fit, richer))
        ratio = (before - after) / spent / np.maximum(after / richer.dof, 1e-300)
        p = fdtrc(spent, richer.dof, np.clip(ratio, 0, 1e30))
        return all(p[side.means].min() * len(p[side.means]) < 0.05 for side in self.sides)

    def judge(self, fit: Fit, coarser: Fit | None = None) -> Finding:
        """Test the two sides against each other, and each against the other's bends."""
        x, y = self.sides
        looks = [(x.means, y.means), (x.bends, y.means), (x.means, y.bends)]
        looks = [(a, b) for a, b in looks if a.stop > a.start and b.stop > b.start]
        curved = len(looks) - 1
        findings = []
        for k, (a, b) in enumerate(looks):
            share = CURVED_SHARE / curved if k else 1 - CURVED_SHARE * bool(curved)
            found = _association(self._unexplained(fit, a), self._unexplained(fit, b), fit)
            if found is None:
                continue
            statistic, dof, effect, evidence = found
            if coarser:
                # Allow for as much bias again as the last refinement removed.
                now, before = (
                    np.linalg.norm(each.residuals[:, a].T @ each.residuals[:, b]) / each.dof
                    for each in (fit, coarser)
                )
                statistic *= float(np.clip(2 - before / max(now, 1e-300), 0, 1)) ** 2
            p = min(float(chdtrc(dof, statistic)) / share, 1.0)
            name = COVARIANCE + " (U-shaped)" * bool(k)
            findings.append(Finding(name, self.sample.rows, p, statistic, dof, effect, evidence))
        best = min(findings, key=lambda each: (each.p_value, -each.strength))
        # Unless a bend is what stands out, the effect to report is the plain one.
        return best if (best.p_value or 0) < 0.05 else replace(findings[0], p_value=best.p_value)


def _association(a: Array, b: Array, fit: Fit) -> tuple[float, int, Effect, float] | None:
    """The statistic, its degrees of freedom, effect and strength, from orthonormal residuals."""
    if not a.size or not b.size:
        return None
    correlations = (a.T @ b).ravel()
    weights = 1 / np.sqrt(np.maximum(1 - fit.leverage, 1e-8))
    covariance = np.zeros((len(correlations),) * 2)
    for rows in blocks(len(a)):
        terms = products(a[rows] * weights[rows, None], b[rows])
        covariance += terms.T @ terms
    # In units of the variance that equal spread would give. An estimate below that is mostly the
    # luck of skewed data, and trusting it rejects true claims.
    variances, directions = np.linalg.eigh(covariance * fit.dof)
    variances = np.maximum(variances, 1)
    statistic = float(fit.dof * np.sum((correlations @ directions) ** 2 / variances))
    dof, squared = len(correlations), float(correlations @ correlations)
    if dof == 1:
        spread = max(variances[0] / (1 + 2 * squared), 1)
        effect = Effect.of_correlation(
            float(correlations[0]), sqrt(spread / max(fit.dof - 2, 0.01))
        )
    else:
        spread = float(variances.mean())
        effect = Effect.of_excess(fit.dof * squared / spread - dof, 2 * dof, fit.dof / spread)
    return statistic, dof, effect, strength(statistic, dof)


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
