"""Tests of X ⊥ Y | Z where some columns are continuous.

The default is a generalized covariance measure (Shah and Peters, 2020): take Z out of both sides
by regression, and ask whether what is left of them is correlated. That is valid as long as one of
the two regressions is close to right, so a rejection has to survive a check on them.
"""

from dataclasses import replace
from math import log1p, sqrt

import numpy as np
from scipy.special import chdtrc, fdtrc, stdtr

from indep.core import words
from indep.data.dataset import Array, Sample
from indep.data.findings import Effect, Finding, strength
from indep.data.misfit import Misfit
from indep.data.regression import Fit, blocks, products
from indep.data.residuals import Problem
from indep.errors import IndepError

COVARIANCE, CORRELATION = "generalized covariance", "partial correlation"
CURVED_SHARE = 0.1  # of the error rate, spent on looking for a U shape


def correlation_test(sample: Sample) -> Finding:
    """The t-test of one partial correlation, which is exact in a linear Gaussian model."""
    for column in (*sample.x, *sample.y):
        if (column.levels or 0) > 2:
            raise IndepError(
                f"the correlation test needs numbers, but {words.name(column.name)} has "
                f"{column.levels:,} categories; the default test takes both"
            )
    problem = Problem(sample)
    fit = problem.linear_fit()
    if obstacle := problem.obstacle(fit):
        return Finding(CORRELATION, sample.rows, caveat=obstacle)
    a, b = (fit.residuals[:, side.means.start] for side in problem.sides)
    r, dof = float(a @ b / sqrt((a @ a) * (b @ b))), fit.dof - 1
    t = r * sqrt(dof / max(1 - r * r, 1e-16))
    p = float(2 * stdtr(dof, -abs(t)))
    effect = Effect.of_correlation(r, 1 / sqrt(max(dof - 1, 0.01)))
    return Finding(
        CORRELATION, sample.rows, p, t, dof, effect, strength(dof * log1p(t * t / dof), 1)
    )


def covariance_test(sample: Sample, alpha: float) -> Finding:
    """The generalized covariance measure. A p-value below `alpha` gets a second look."""
    problem = Problem(sample)
    fit = problem.spline_fit()
    if obstacle := problem.obstacle(fit):
        return Finding(COVARIANCE, sample.rows, caveat=obstacle)
    first = replace(_judge(problem, fit), caveat=problem.caveat)
    if not problem.numbers or not first.below(alpha):
        return first
    if _both_improve(problem, fit, richer := problem.spline_fit(rich=True)):
        fit = richer
        if obstacle := problem.obstacle(fit):
            return Finding(COVARIANCE, sample.rows, caveat=obstacle)
    second = _judge(problem, fit, first)
    if second.below(alpha):
        return replace(second, caveat=problem.caveat)
    given = words.names((column.name for column in sample.given), 8)
    return replace(second, caveat=f"an apparent dependence could come from a poor fit on {given}")


def _both_improve(problem: Problem, fit: Fit, richer: Fit) -> bool:
    """Whether F-tests suggest that `fit` missed structure on both sides, as a bias requires."""
    if (spent := fit.dof - richer.dof) < 1 or richer.dof < 10:
        return False
    before, after = (np.square(each.residuals).sum(axis=0) for each in (fit, richer))
    ratio = (before - after) / spent / np.maximum(after / richer.dof, 1e-200)
    p = fdtrc(spent, richer.dof, np.clip(ratio, 0, 1e30))
    return all(p[side.means].min() * len(p[side.means]) < 0.3 for side in problem.sides)


def _judge(problem: Problem, fit: Fit, first: Finding | None = None) -> Finding:
    """Test the two sides against each other, and each against the other's bends.

    After a `first` finding, each statistic is lessened by what a poor fit could account for.
    """
    misfit = None if first is None else Misfit(problem, fit)

    def look(a: Array, b: Array, share: float) -> Finding:
        score, weights, dof, effect = _association(a, b, fit)
        if first is not None and misfit is not None:
            # A refit that removed much has likely left a little.
            removed = max(sqrt(first.statistic or 0) - score, 0)
            score = misfit.lessened(score - 0.15 * removed, a @ weights, b)
        p = min(float(chdtrc(dof, score**2)) / share, 1.0)
        return Finding(COVARIANCE, len(a), p, score**2, dof, effect, strength(score**2, dof))

    x, y = ([problem.unexplained(fit, features) for features in side] for side in problem.sides)
    curved = [(a, b) for a, b in ((x[1], y[0]), (x[0], y[1])) if a.size and b.size]
    plain = look(x[0], y[0], 1 - CURVED_SHARE * bool(curved))
    bent = [look(a, b, CURVED_SHARE / len(curved)) for a, b in curved]
    best = min([plain, *bent], key=lambda each: (each.p_value, -each.strength))
    assert best.effect is not None and plain.effect is not None
    if best.below(0.05) and abs(best.effect.size) > plain.effect.bound:
        return replace(best, test=f"{COVARIANCE} (U shape)", effect=best.effect.unsigned())
    return replace(plain, p_value=best.p_value)


def _association(a: Array, b: Array, fit: Fit) -> tuple[float, Array, float, Effect]:
    """How orthonormal residuals a and b go together.

    The score is Σ (a·weights)·b over the rows, and its square is χ² with `dof` under independence.
    """
    unbiased = 1 / np.sqrt(np.maximum(1 - fit.leverage, 1e-8))
    covariance = np.zeros(1)
    for rows in blocks(len(a)):
        terms = products(a[rows] * unbiased[rows, None], b[rows])
        covariance = covariance + terms.T @ terms
    # In units of the variance that equal spread would give. An estimate below that is often the
    # luck of skewed data, and trusting it rejects true claims; such directions count for less.
    variances, directions = np.linalg.eigh(covariance * fit.dof)
    dof = max(float(np.clip(1.5 * variances, 0, 1).sum()), 1)
    variances = np.maximum(variances, 1)
    correlations = (a.T @ b).ravel()
    pull = fit.dof * directions @ (correlations @ directions / variances)
    score = sqrt(max(float(correlations @ pull), 1e-200))

    squared = float(correlations @ correlations)
    if len(correlations) == 1:
        spread = max(variances[0] / (1 + 2 * squared), 1)
        effect = Effect.of_correlation(
            float(correlations[0]), sqrt(spread / max(fit.dof - 2, 0.01))
        )
    else:
        rows_worth = fit.dof / float(variances.mean())
        effect = Effect.of_excess(rows_worth * squared - dof, 2 * dof, rows_worth)
    return score, (pull / score).reshape(a.shape[1], b.shape[1]), dof, effect
