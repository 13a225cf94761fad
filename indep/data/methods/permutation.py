"""The permutation χ² test, for categories.

It compares Pearson's X², summed over the strata of Z, with its distribution when Y is shuffled
within each stratum. Three exact moments place it on a gamma curve. Where that puts it in the tail,
the strata that are too coarse for a smooth curve are drawn at random.
"""

from collections.abc import Iterable, Iterator
from math import exp, inf, log, sqrt

import numpy as np

from indep.data.columns import Array
from indep.data.contingency.moments import gamma_tail
from indep.data.contingency.random_tables import tail_probability
from indep.data.contingency.strata import batches
from indep.data.contingency.tables import Tables
from indep.data.findings import Finding
from indep.data.methods.method import Method, unless_categories
from indep.data.options import Options
from indep.data.samples import Sample

_RESOLUTION = 1 / 5000  # of a p-value that stands alone
_FAMILY_EFFORT, _LEAST_EFFORT = 2_000_000, 10_000  # random cells, for all claims and for each
_MOST_DRAWN = 1000  # strata; so many others add up to a smooth curve


def _run(samples: Iterable[Sample], options: Options, family: int) -> Iterator[Finding]:
    for batch, strata in batches(samples):
        tables = Tables(batch, strata, exact=True)
        for claim, sums in enumerate(tables.sums):
            if sums.rows:
                p = _p_value(tables, claim, options, family)
                yield tables.finding(claim, p, sums.pearson, options.alpha)
            else:
                yield tables.untestable(claim)


def _p_value(tables: Tables, claim: int, options: Options, family: int) -> float:
    strata, sums = tables.strata, tables.sums[claim]
    p = float(gamma_tail(sums.observed, sums.mean, sums.variance, sums.third))
    skewed = sums.third > 0.5 * sums.variance**1.5
    if p >= (0.1 if skewed else 0.01):
        return p
    own = strata.of_claim(claim)
    own = own[tables.informative[own]]
    own = own[np.argsort(strata.least_expected[own], kind="stable")]
    # A smooth curve fits while the jumps of X² are small beside its spread, and the further out
    # in the tail, the smaller they must be.
    resolution = min(options.alpha / (2.5 * family), _RESOLUTION)
    depth = -log(max(p, resolution))
    coarse = strata.least_expected[own] * sqrt(sums.variance) < max(3 * depth, depth**3 / 3)
    drawn = min(np.count_nonzero(coarse), _MOST_DRAWN)
    if not drawn:
        return p
    if p < resolution and (bound := _e_value_bound(strata.log_e_value[own])) < resolution:
        return bound

    rest, mean, variance, third = tables.moments[:, own[drawn:]].sum(axis=1)
    return tail_probability(
        [strata.table(stratum) for stratum in own[:drawn]],
        rest,
        lambda values: gamma_tail(values, mean, variance, third) if variance else 0 * values,
        resolution,
        max(_FAMILY_EFFORT // family, _LEAST_EFFORT),
        np.random.default_rng(options.seed),
    )


def _e_value_bound(log_e_values: Array) -> float:
    """A p-value by Markov's inequality, which spares the draws when the evidence is plain.

    Each stratum's e-value is mixed with 1, so that one without evidence costs little, and they are
    multiplied. The factor of 100 keeps this second chance of rejection to a hundredth of the first.
    """
    share = 1 / (len(log_e_values) + 1)
    return 100 * exp(-np.logaddexp(log(1 - share), log(share) + log_e_values).sum())


PERMUTATION = Method("permutation χ²", _run, unless_categories, joint=inf)
