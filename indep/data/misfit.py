"""How much of a correlation between residuals is a function of Z that the regressions missed.

A true dependence ties a row's x to its own y alone. A missed function ties it to the y of
similar rows too, and that part can be measured.
"""

from functools import cached_property
from math import hypot, sqrt

import numpy as np

from indep.data.dataset import Array
from indep.data.regression import Fit
from indep.data.residuals import Problem
from indep.data.surface import CLIFFS, HILLS, STEPS, Shape, Span, Surface, panels

NEIGHBOURS, MAX_NEIGHBOURED_ROWS = 4, 50_000


class Misfit:
    """What `fit` may have missed."""

    def __init__(self, problem: Problem, fit: Fit):
        self.problem, self.fit = problem, fit
        self.points = np.arcsinh(np.column_stack(problem.numbers))  # tames long tails

    def lessened(self, score: float, a: Array, b: Array) -> float:
        """What is left of a `score` Σ a·b, in standard errors, once the misfit is allowed for."""
        score -= self._local_bias(a, b)
        if score > 1 and self._doubt:
            # The shape that the residuals support best is the one allowed for.
            evidence, error = max((each.evidence(a, b), each.error) for each in self._surfaces)
            error *= self._doubt
            # The surface's part is itself an estimate, so the rest is less certain.
            score = min(score, (score - error * evidence) / hypot(1, error))
        return max(score, 0)

    def _local_bias(self, a: Array, b: Array) -> float:
        """An allowance for sharp features, from the nearest rows.

        They show there only in part, so what stands out from the noise is taken three times over.
        """
        rows, near = self._neighbours
        shared = (a[rows] * b[near].mean(axis=1) + b[rows] * a[near].mean(axis=1)).sum(axis=1) / 2
        noise = sqrt(2 * float(shared @ shared))
        return 3 * max(float(shared.sum()) - noise, 0) * len(a) / len(rows)

    @cached_property
    def _neighbours(self) -> tuple[Array, Array]:
        """Some rows, and for each the others that are nearest in Z."""
        from scipy.spatial import KDTree

        size, count = self.points.shape
        rows = np.linspace(0, size - 1, min(size, MAX_NEIGHBOURED_ROWS)).astype(int)
        # A little noise parts rows that are tied, which would all have the same neighbours.
        points = np.column_stack([self.points, 100.0 * self.problem.strata])
        points += 1e-6 * np.random.default_rng(0).random(points.shape)
        tree = KDTree(points, balanced_tree=False)
        near = tree.query(points[rows], min(NEIGHBOURS + 1, size), eps=count // 4)[1]
        return rows, np.asarray(near)[:, 1:]

    @cached_property
    def _panels(self) -> list[Array]:
        return panels(self.points, self.problem.strata)

    @cached_property
    def _hills(self) -> list[Array]:
        return self._covariances(HILLS)

    @cached_property
    def _surfaces(self) -> list[Surface]:
        span = Span(self.fit, self.problem.strata, self._panels)
        rough = (self._covariances(shape) for shape in (STEPS, CLIFFS))
        return [Surface(span, covariances) for covariances in (self._hills, *rough)]

    def _covariances(self, shape: Shape) -> list[Array]:
        return [shape.covariance(self.points[rows]) for rows in self._panels]

    @cached_property
    def _doubt(self) -> float:
        """How much of the surface to allow for, from 0 to 1.

        The fit and the neighbours follow a curve in one number, and mostly a surface over two.
        """
        count = len(self.problem.numbers)
        return 0 if count == 1 else min((count - 1) / 2, 1) * self._curvature()

    def _curvature(self) -> float:
        """From 0, where the sides look like planes in Z, to 1."""
        linear = self.problem.linear_fit()
        a, b = (self.problem.unexplained(linear, side.means) for side in self.problem.sides)
        left, _, right = np.linalg.svd(a.T @ b)
        common = a @ left[:, :1] + b @ right[:1].T  # where a shared function shows best
        weight = sqrt(linear.dof / 2) / np.square(common).sum()
        hills = Surface(Span(linear, self.problem.strata, self._panels), self._hills)
        evidence = hills.evidence(weight * common, common)
        return float(np.clip((1 + evidence) / 2, 0, 1))
