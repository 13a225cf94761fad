"""The user's own test: a function of a frame, two of its columns, and a list of those given."""

from collections.abc import Iterable, Iterator
from math import isnan
from numbers import Real
from typing import Any

import pandas as pd
from scipy.special import ndtri

from indep.data.columns import Column
from indep.data.findings import Effect, Finding
from indep.data.methods.method import Method, unless_independent
from indep.data.options import Options, OwnTest
from indep.data.samples import Rows, Sample
from indep.errors import IndepError


def custom(function: OwnTest) -> Method:
    """It returns a p-value, that and an `Effect`, or None or NaN if there is nothing to test."""
    name = getattr(function, "__name__", "<").isidentifier() and function.__name__

    def run(samples: Iterable[Sample], options: Options, family: int) -> Iterator[Finding]:
        for sample in samples:
            frame = pd.DataFrame({c.name: _cells(c, sample.rows) for c in sample.columns})
            given = [column.name for column in sample.given]
            yield _finding(function(frame, sample.x[0].name, sample.y[0].name, given))

    return Method(name or "your own function", run, unless_independent)


def _cells(column: Column, rows: Rows) -> Any:
    values = rows.take(column.values)
    if column.labels is None:
        return values
    return pd.Categorical.from_codes(values, column.labels, ordered=column.ordered)


def _finding(answer: Any) -> Finding:
    with_effect = isinstance(answer, tuple) and len(answer) == 2 and isinstance(answer[1], Effect)
    p, effect = answer if with_effect else (answer, None)
    if p is None or (isinstance(p, Real) and isnan(p)):
        return Finding(caveat="the test gave no p-value")
    if isinstance(p, bool) or not isinstance(p, Real) or not 0 <= float(p) <= 1:
        raise IndepError(
            f"a test returns a p-value from 0 to 1, or that and an Effect, not {answer!r:.80}"
        )
    evidence = -float(ndtri(min(max(float(p), 1e-300), 0.5)))
    caveat = "" if effect else "the test gives no bounds on the effect"
    return Finding(float(p), effect=effect, strength=evidence, caveat=caveat)
