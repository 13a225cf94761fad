"""Tests of X ⊥ Y | Z on categories.

The default compares Pearson's X², summed over the strata of Z, with its distribution when Y is
shuffled within each stratum. Three exact moments place it on a gamma curve. Where that puts it in
the tail, the strata that are too coarse for a smooth curve are shuffled in earnest.
"""

from collections.abc import Iterable, Iterator
from math import exp, log, sqrt

import numpy as np
from scipy.special import chdtrc, gammaincc, ndtr

from indep.core import words
from indep.data.dataset import Array, Sample
from indep.data.findings import Effect, Finding, strength
from indep.data.moments import cumulants
from indep.data.options import Options
from indep.data.permutation import RandomTables, sequential_p
from indep.data.strata import Cells, Strata, tabulate

NAMES = {"auto": "permutation χ²", "chi2": "Pearson's χ²", "g": "G"}
MIN_DRAWS, MAX_DRAWS = 5000, 1_250_000
_BATCH_CELLS, _BATCH_CLAIMS = 50_000, 200
_SPARSE = "the strata are too sparse to bound the effect"


def categorical_tests(
    samples: Iterable[Sample], options: Options, family: int
) -> Iterator[Finding]:
    """A finding for each sample. Small p-values are resolved finely enough for `family` claims."""
    batch: list[tuple[Sample, Cells]] = []
    size = 0
    for sample in samples:
        batch.append((sample, cells := tabulate(sample)))
        size += len(cells.keys)
        if size > _BATCH_CELLS or len(batch) == _BATCH_CLAIMS:
            yield from _Batch(batch, options, family).findings()
            batch, size = [], 0
    if batch:
        yield from _Batch(batch, options, family).findings()


class _Batch:
    def __init__(self, batch: list[tuple[Sample, Cells]], options: Options, family: int):
        self.samples = [sample for sample, _ in batch]
        self.options = options
        self.resolution = min(options.alpha / (2.5 * family), 1 / MIN_DRAWS)
        # Where no affordable number of shuffles could reject a claim, few are spent.
        self.draws = round(1 / self.resolution) if self.resolution * MAX_DRAWS >= 1 else MIN_DRAWS
        self.strata = strata = Strata([cells for _, cells in batch])
        moments = cumulants(np.maximum(strata.n, 2), strata.rows.margin(), strata.columns.margin())
        # Where every shuffle gives the same X², a stratum says nothing.
        self.telling = (strata.dof > 0) & (moments[1] > 1e-9 * moments[0])
        self.moments = np.array([strata.pearson, *moments]) * self.telling

    def findings(self) -> Iterator[Finding]:
        strata, test = self.strata, self.options.test
        used = self.telling if test == "auto" else strata.dof > 0
        thin = strata.n < np.maximum(5 * strata.rows.levels * strata.columns.levels, 10)
        per_stratum = [strata.pearson, strata.deviance, strata.dof, (strata.n - 1) * used]
        totals = map(strata.by_claim, [*per_stratum, strata.n * thin, *self.moments])
        for k, (sample, *sums) in enumerate(zip(self.samples, *totals, strict=True)):
            pearson, deviance, dof, rows, thin_rows, observed, mean, variance, third = sums
            if not rows:
                yield Finding(NAMES[test], sample.rows, caveat=self._why_untestable(k))
                continue
            statistic = deviance if test == "g" else pearson
            if test == "auto":
                p = self._permutation_p(k, observed, mean, variance, third)
            else:
                p = float(chdtrc(dof, statistic))
            effect = Effect.of_excess(observed - mean, variance, rows)
            evidence, caveat = strength(deviance, dof), _SPARSE * (thin_rows > 0.1 * sample.rows)
            yield Finding(
                NAMES[test], sample.rows, p, statistic, int(dof), effect, evidence, caveat
            )

    def _permutation_p(
        self, claim: int, observed: float, mean: float, variance: float, third: float
    ) -> float:
        p = gamma_tail(observed, mean, variance, third)
        if p >= (0.1 if third > 0.5 * variance**1.5 else 0.01):
            return p
        strata = self.strata
        own = strata.of_claim(claim)
        own = own[self.telling[own]]
        # A smooth curve fits while the jumps of X² are small beside its spread, and the further
        # out in the tail, the smaller they must be.
        depth = -log(max(p, self.resolution))
        coarse = strata.least_expected[own] * sqrt(variance) < max(3 * depth, depth**3 / 3)
        if not coarse.any():
            return p
        if p * self.draws < 1 and (bound := self._tail_bound(own)) * self.draws < 1:
            return bound

        tables = RandomTables(
            [(strata.rows.descending(k), strata.columns.descending(k)) for k in own[coarse]]
        )
        smooth = self.moments[1:, own[~coarse]].sum(axis=1)
        rng = np.random.default_rng(self.options.seed)

        def draw(size: int) -> Array:
            return tables.draw(size, rng) + _gamma_draws(smooth, size, rng)

        rounding = 1e-9 * observed + 1e-14 * strata.n[own].sum()
        return sequential_p(draw, observed - rounding, p, self.draws)

    def _tail_bound(self, own: Array) -> float:
        """A p-value by Markov's inequality, which spares the shuffles when evidence is plain.

        Each stratum stakes a share on its surprise. The factor of 100 keeps this second chance of
        rejection to a hundredth of the first.
        """
        stake = 1 / (len(own) + 1)
        gains = np.logaddexp(log(1 - stake), log(stake) + self.strata.log_surprise[own])
        return 100 * exp(-gains.sum())

    def _why_untestable(self, claim: int) -> str:
        strata, sample = self.strata, self.samples[claim]
        own = strata.of_claim(claim)
        given = words.names((column.name for column in sample.given), 8)
        if given and strata.n[own].max() == 1:
            return f"no two rows agree on {given}"
        for side, columns in ((strata.rows, sample.x), (strata.columns, sample.y)):
            if side.levels[own].max() == 1:
                return sample.fixed(columns)
        if strata.dof[own].any():
            return "too few rows share a value: any shuffle of them fits equally well"
        return f"the two sides never both vary at one value of {given}"


def gamma_tail(value: float, mean: float, variance: float, third: float) -> float:
    """P(T ≥ value) on the shifted gamma curve with these cumulants; if not skewed, the normal."""
    z, skewness = (value - mean) / sqrt(variance), third / variance**1.5
    if skewness < 1e-3:
        return float(ndtr(-z))
    shape = 4 / skewness**2
    return float(gammaincc(shape, max(shape + z * sqrt(shape), 0)))


def _gamma_draws(moments: Array, size: int, rng: np.random.Generator) -> Array:
    mean, variance, third = moments
    if not variance:
        return np.zeros(size)
    shape = 4 / max(third / variance**1.5, 1e-3) ** 2
    return mean + (rng.standard_gamma(shape, size) - shape) * sqrt(variance / shape)  # type: ignore[no-any-return]
