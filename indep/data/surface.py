"""The variance component of a random function of Z, by the method of moments.

Let K hold the function's covariance between rows, and M project on the residuals of a fit. If two
sides share the function, their residuals have E[a·bᵀ] = β·MKM + ρ·M, where ρ is the true
dependence. With μ the mean eigenvalue of MKM, the contrast MKM − μ·M is blind to ρ and measures β.
"""

from math import sqrt
from typing import Literal, NamedTuple

import numpy as np

from indep.data.dataset import Array
from indep.data.regression import Fit, demeaned, whitener

PANEL_ROWS, MAX_PANELS = 1000, 4  # K is quadratic in the rows, so it is formed in pieces


class Shape(NamedTuple):
    """A kind of function: its covariance is exp(-decay) between two rows at a typical distance."""

    metric: Literal["sqeuclidean", "cityblock", "euclidean"]
    decay: float

    def covariance(self, points: Array) -> Array:
        from scipy.spatial.distance import pdist, squareform

        distances = pdist(points, self.metric)
        between = squareform(np.exp(distances * (-self.decay / (distances.mean() or 1))))
        np.fill_diagonal(between, 1)
        return between


# The rates of decay were chosen by simulation.
HILLS = Shape("sqeuclidean", 2.5)  # smooth
STEPS = Shape("cityblock", 2)  # with jumps along the axes
CLIFFS = Shape("euclidean", 2)  # with jumps in any direction


def panels(points: Array, strata: Array) -> list[Array]:
    """Random sets of rows that keep the strata together, whatever order the rows came in."""
    order = np.random.default_rng(0).permutation(np.argsort(points.sum(axis=1), kind="stable"))
    order = order[np.argsort(strata[order], kind="stable")]
    parts = np.array_split(order, -(-len(order) // PANEL_ROWS))
    count = min(len(parts), MAX_PANELS)
    return [parts[k * len(parts) // count] for k in range(count)]


class Span:
    """What a fit takes out of the rows of each panel, as orthonormal columns."""

    def __init__(self, fit: Fit, strata: Array, panels: list[Array]):
        assert fit.terms is not None
        self.dof, self.panels, self.bases = fit.dof, panels, []
        for rows in panels:
            _, groups, sizes = np.unique(strata[rows], return_inverse=True, return_counts=True)
            terms = fit.terms(rows)
            within = demeaned(terms, groups)
            whiten = whitener(within.T @ within, floor=1e-13 * np.square(terms).sum(axis=0))
            self.bases.append(np.hstack([np.diag(sizes**-0.5)[groups], within @ whiten]))


class Surface:
    """What residuals can tell of a missed function, which has these `covariances` in the panels."""

    def __init__(self, span: Span, covariances: list[Array]):
        self.parts = list(zip(span.panels, span.bases, covariances, strict=True))
        trace = squares = dof = 0.0
        for rows, basis, covariance in self.parts:
            mixed = covariance @ basis
            fitted = basis.T @ mixed
            dof += len(rows) - len(fitted)
            trace += covariance.trace() - fitted.trace()
            squares += np.vdot(covariance, covariance) + np.vdot(fitted, fitted)
            squares -= 2 * np.vdot(mixed, mixed)
        self.mean = max(trace, 0) / max(dof, 1)
        self.unit = sqrt(span.dof / max(squares - dof * self.mean**2, 1e-9))

    @property
    def error(self) -> float:
        """The standard error of the function's part in a score, in units of the score's own."""
        return self.mean * self.unit

    def evidence(self, a: Array, b: Array) -> float:
        """That a and b share the function. It is in standard errors if the score Σ a·b is."""
        total = 0.0
        for rows, basis, covariance in self.parts:
            left, right = (side[rows] - basis @ (basis.T @ side[rows]) for side in (a, b))
            total += float(np.vdot(left, covariance @ right - self.mean * right))
        return total * self.unit
