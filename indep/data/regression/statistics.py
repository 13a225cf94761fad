"""Statistics on the residuals of two sides: their correlations, and how those differ by group."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, stdtr, stdtrit

from indep.data.columns import Array
from indep.data.contingency.moments import gamma_tail
from indep.data.findings import Effect, OddsRatio
from indep.data.regression.residuals import Residuals, correlate

_SMALLEST_GROUP = 10
_BLOCK_VALUES = 2**21
_LARGEST_LOG_ODDS = 20


class Statistic(NamedTuple):
    """A χ² `value` and its p-value. `rows` is what the data are worth in independent rows.

    One correlation also has its `r`, and `t_dof` for its Student's t.
    """

    p: float
    value: float
    dof: float
    variance: float
    rows: float
    r: float | None = None
    t_dof: float = inf

    def effect(self, level: float) -> Effect:
        """With bounds that leave out 0 just when p is at most `level`."""
        if self.r is None:
            excess = self.value - self.dof
            return Effect.of_excess(excess, self.variance, self.rows, level, self.p <= level)
        critical = -float(stdtrit(self.t_dof, level / 2)) / sqrt(self.rows)
        # Rows that all agree, as binary ones can, are one row away from not doing so.
        most = max(1 - 1 / self.rows, (1 + critical) / 2)
        near = Effect.of_correlation(min(max(self.r, -most), most), critical)
        return Effect("r", self.r, min(near.low, self.r), max(near.high, self.r))


class Pair:
    """Features of two sides, fitted with these `kernels` or, with none, by the linear model.

    Variances are sandwich estimates, by cluster if need be.
    """

    def __init__(self, x: Residuals, y: Residuals, kernels: tuple[str, ...]):
        self.rows, self._model = x.regression.rows, x.regression.model
        self._estimates = correlate(x, y, kernels)
        self._a, self._b = x.left(kernels), y.left(kernels)

    @property
    def misfit(self) -> float:
        """How much correlation the fit's errors were found to account for."""
        return float(np.abs(self._estimates.correction).max())

    def correlation(self, bias: float = 0) -> Statistic:
        """Whether any feature of x goes with any of y, beyond a `bias` of about this size."""
        a, b = self._a, self._b
        r, variance, doubt, _ = (each.ravel() for each in self._estimates)
        gram = self._product_gram(a, b)
        spread = _spread(gram.diagonal() * self._model.shared_rows, (a @ b.T).ravel())
        r, variance = r.clip(-1, 1), variance * spread + doubt + bias**2
        value, rows = float((r * r / variance).sum()), 1 / float(variance.mean())
        if len(r) == 1:
            clusters = self.rows.cluster_codes
            t_dof = self._model.dof if clusters is None else max(int(clusters.max()), 1)
            p = float(2 * stdtr(t_dof, -sqrt(value)))
            return Statistic(p, value, 1, 2, rows, float(r[0]), t_dof)
        # The sum of correlated squares, by its first three cumulants.
        scale = 1 / np.sqrt(np.maximum(gram.diagonal(), 1e-200))
        among = gram * scale * scale[:, None]
        np.fill_diagonal(among, 1)
        second, third = 2 * float(np.vdot(among, among)), 8 * float(np.vdot(among @ among, among))
        return Statistic(
            float(gamma_tail(value, len(r), second, third)), value, len(r), second, rows
        )

    def _product_gram(self, a: Array, b: Array) -> Array:
        if self.rows.clusters is not None:
            totals = np.concatenate([self.rows.totals(each * b) for each in a])
            return totals @ totals.T  # type: ignore[no-any-return]
        step, gram = max(_BLOCK_VALUES // (len(a) * len(b)), 1), np.zeros(1)
        for start in range(0, a.shape[1], step):
            block = np.s_[:, start : start + step]
            products = (a[block][:, None] * b[block]).reshape(len(a) * len(b), -1)
            gram = gram + products @ products.T
        return gram

    def heterogeneity(self, of_x: int, of_y: int, groups: Array) -> Statistic | None:
        """Cochran's Q: whether two features' correlation differs between the larger groups."""
        a, b = self._a[of_x], self._b[of_y]
        products, sizes = a * b, np.bincount(groups)
        cross, of_a, of_b = (np.bincount(groups, each) for each in (products, a * a, b * b))
        if (clusters := self.rows.cluster_codes) is None:
            squares = np.bincount(groups, products * products)
        else:
            cells, found = pd.factorize(clusters.astype(np.int64) * len(sizes) + groups)
            squares = np.bincount(found % len(sizes), np.bincount(cells, products) ** 2, len(sizes))
        kept = (sizes >= _SMALLEST_GROUP) & (of_a * of_b > 1e-24)
        if (dof := int(np.count_nonzero(kept)) - 1) < 1:
            return None
        sizes, scale = sizes[kept], np.sqrt(of_a * of_b)[kept]
        r = cross[kept] / scale
        variance = _spread(squares[kept] * sizes / scale**2, r) / (sizes - 1)
        # What the fit missed of a shared function may all lie in any one group.
        variance += np.square(self._estimates.correction[of_x, of_y] / scale)
        weights = 1 / variance
        value = float(weights @ np.square(r - weights @ r / weights.sum()))
        return Statistic(float(chdtrc(dof, value)), value, dof, 2 * dof, float(weights.sum()))

    def odds_ratio(self, effect: Effect, x_values: Array, y_values: Array) -> OddsRatio:
        """For two binary sides, the common odds ratios that would give r and its bounds."""
        roots = self._model.root_weights
        step = max(len(x_values) // 1000, 1)
        chances = []
        for values, residuals in ((x_values, self._a[0]), (y_values, self._b[0])):
            weighted = self._model.weighted(values.astype(float))
            # An indicator is its fit plus a multiple of its residual, nearly at right angles.
            fitted = weighted - residuals * (residuals @ weighted)
            chances.append(np.clip((fitted if roots is None else fitted / roots)[::step], 0, 1))
        p, q = chances
        weights = np.ones(len(p)) if roots is None else roots[::step] ** 2
        scale = sqrt((weights @ (p * (1 - p))) * (weights @ (q * (1 - q))))
        wanted = np.array([effect.size, effect.low, effect.high]) * scale

        logs, width = np.zeros(3), _LARGEST_LOG_ODDS / 2
        while width > 1e-4:
            found = _both(p, q, np.exp(logs)[:, None]) @ weights - (p * q) @ weights
            logs, width = logs + width * np.sign(wanted - found), width / 2
        ratios = np.where(
            np.abs(logs) > _LARGEST_LOG_ODDS - 1, np.where(logs > 0, inf, 0), np.exp(logs)
        )
        return OddsRatio(*ratios.tolist())


def _spread(kurtosis: Array, r: Array) -> Array:
    """The variance of a correlation over what normal data with equal spread would give.

    An estimate below 1 is often the luck of skewed data, and trusting it rejects true claims.
    """
    return np.maximum(kurtosis / (1 + 2 * r * r), 1)  # type: ignore[no-any-return]


def _both(p: Array, q: Array, ratio: Array) -> Array:
    """Plackett's chance of two events together, from their own chances and their odds ratio."""
    middle = 1 + (p + q) * (ratio - 1)
    root = np.sqrt(np.maximum(middle**2 - 4 * ratio * (ratio - 1) * p * q, 0))
    return 2 * ratio * p * q / np.maximum(middle + root, 1e-300)  # type: ignore[no-any-return]
