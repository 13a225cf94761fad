"""What the tests on categories share: each claim's sums over its strata, and its effect."""

from collections.abc import Sequence
from math import exp, log, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from indep.core.phrases import Text
from indep.data.contingency.moments import cumulants
from indep.data.contingency.strata import Strata
from indep.data.findings import Effect, Finding, OddsRatio, strength
from indep.data.samples import Sample, listed

_SPARSE_SHARE = 0.1  # of the rows may lie in sparse strata before the bounds are distrusted


class Sums(NamedTuple):
    """One claim's. The last four are X² and its cumulants in the strata where it can vary."""

    pearson: float
    deviance: float
    dof: float
    rows: float
    sparse_rows: float
    observed: float
    mean: float
    variance: float
    third: float


class Tables:
    """The contingency tables of several samples. `moments` has the last four sums by stratum."""

    def __init__(self, samples: Sequence[Sample], strata: Strata, exact: bool):
        self.samples, self.strata = samples, strata
        moments = cumulants(np.maximum(strata.n, 2), strata.rows.margin(), strata.columns.margin())
        # Where every shuffle gives the same X², a stratum says nothing.
        self.informative = (strata.dof > 0) & (moments[1] > 1e-9 * moments[0])
        self.moments = np.array([strata.pearson, *moments]) * self.informative
        used = self.informative if exact else strata.dof > 0
        sparse = strata.n < np.maximum(5 * strata.rows.levels * strata.columns.levels, 10)
        by_stratum = [strata.pearson, strata.deviance, strata.dof, (strata.n - 1) * used]
        by_claim = map(strata.by_claim, [*by_stratum, strata.n * sparse, *self.moments])
        self.sums = [Sums(*each) for each in zip(*by_claim, strict=True)]
        self._odds = self._odds_sums() if any(sample.binary for sample in samples) else []

    def finding(self, claim: int, p: float, statistic: float, alpha: float) -> Finding:
        sample, sums = self.samples[claim], self.sums[claim]
        sparse = sums.sparse_rows > _SPARSE_SHARE * sample.rows.size
        excess = sums.observed - sums.mean
        return Finding(
            p,
            statistic,
            int(sums.dof),
            Effect.of_excess(excess, sums.variance, sums.rows, alpha, p <= alpha),
            strength(sums.deviance, sums.dof),
            "the strata are too sparse to bound the effect" if sparse else "",
            self._odds_ratio(claim, p, alpha) if sample.binary else None,
        )

    def _odds_sums(self) -> list[tuple[float, ...]]:
        """Those of Mantel and Haenszel's ratio, and of Robins, Breslow and Greenland's variance."""
        strata, cells = self.strata, self.strata.fourfold
        # Where the ratio would be 0 or infinite, half an observation in all is added to each cell.
        square = strata.dof == 1
        empty = (
            np.minimum(strata.by_claim(cells[0] * cells[3]), strata.by_claim(cells[1] * cells[2]))
            == 0
        )
        a, b, c, d = (
            cells + square * (empty / 2 / np.maximum(strata.by_claim(square), 1))[strata.claim]
        )
        n = np.maximum(a + b + c + d, 1)
        r, s, p, q = a * d / n, b * c / n, (a + d) / n, (b + c) / n
        return list(zip(*map(strata.by_claim, [r, s, p * r, p * s + q * r, q * s]), strict=True))

    def _odds_ratio(self, claim: int, p: float, alpha: float) -> OddsRatio | None:
        """Its bounds leave out 1 just when the test rejects. Strata that disagree have none."""
        r, s, first, mixed, last = self._odds[claim]
        ratio = log(r / s)
        reach = -float(ndtri(alpha / 2)) * sqrt((first / r**2 + mixed / (r * s) + last / s**2) / 2)
        low, high = ratio - reach, ratio + reach
        if p > alpha:
            low, high = min(low, 0), max(high, 0)
        elif low <= 0 <= high:
            if self.sums[claim].dof > 1:
                return None
            low, high = (1e-9, high) if ratio > 0 else (low, -1e-9)
        return OddsRatio(exp(ratio), exp(low), exp(min(high, 700)))

    def untestable(self, claim: int) -> Finding:
        return Finding(caveat=self._obstacle(claim))

    def _obstacle(self, claim: int) -> Text:
        strata, sample = self.strata, self.samples[claim]
        own = strata.of_claim(claim)
        if sample.given and strata.n[own].max() == 1:
            return "no two rows agree on " + listed(sample.given)
        for side, columns in ((strata.rows, sample.x), (strata.columns, sample.y)):
            if side.levels[own].max() == 1:
                return sample.no_variation(columns)
        if strata.dof[own].any():
            return "too few rows share a value: any shuffle of them fits equally well"
        return "the two sides never both vary at one value of " + listed(sample.given)
