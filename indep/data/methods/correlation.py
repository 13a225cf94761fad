"""The t-test of a partial correlation, which is exact in a linear Gaussian model."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import log1p, sqrt

import numpy as np
from scipy.special import stdtr, stdtrit

from indep.core.phrases import Text, name
from indep.data.findings import Effect, Finding, strength
from indep.data.methods.method import Method, unless_independent
from indep.data.options import Options
from indep.data.regression.linear import LinearModel, obstacle, raw_values
from indep.data.samples import Sample


def _run(samples: Iterable[Sample], options: Options, family: int) -> Iterator[Finding]:
    model_of = lru_cache(maxsize=1)(LinearModel.on_raw_values)
    for sample in samples:
        model = model_of(sample.given, sample.rows)
        sides = (raw_values(column, sample.rows) for column in sample.x + sample.y)
        x, y = (model.orthonormal(values[None]) for values in sides)
        if caveat := obstacle(sample, model.dof, x, y):
            yield Finding(caveat=caveat)
            continue
        r, dof = float(np.clip(x[0] @ y[0], -1, 1)), model.dof - 1
        t = r * sqrt(dof / max(1 - r * r, 1e-16))
        critical = -float(stdtrit(dof, options.alpha / 2))
        effect = Effect.of_correlation(r, critical / sqrt(critical**2 + dof))
        evidence = strength(dof * log1p(t * t / dof), 1)
        yield Finding(float(2 * stdtr(dof, -abs(t))), t, dof, effect, evidence)


def _refusal(sample: Sample) -> Text:
    for column in sample.x + sample.y:
        if column.nominal and (column.levels or 0) > 2:
            return "needs numbers, but " + name(column.name) + f" has {column.levels:,} categories"
    return unless_independent(sample)


CORRELATION = Method(
    "partial correlation",
    _run,
    _refusal,
    scope="sees only a linear dependence, and assumes a linear model",
)
