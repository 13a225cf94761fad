"""The classical tests for categories: Pearson's X², or the deviance G, on the χ² curve."""

from collections.abc import Iterable, Iterator
from math import inf

from scipy.special import chdtrc

from indep.data.contingency.strata import batches
from indep.data.contingency.tables import Tables
from indep.data.findings import Finding
from indep.data.methods.method import Method, unless_categories
from indep.data.options import Options
from indep.data.samples import Sample


def _classical(name: str, statistic: str) -> Method:
    def run(samples: Iterable[Sample], options: Options, family: int) -> Iterator[Finding]:
        for batch, strata in batches(samples):
            tables = Tables(batch, strata, exact=False)
            for claim, sums in enumerate(tables.sums):
                if sums.rows:
                    value = getattr(sums, statistic)
                    yield tables.finding(
                        claim, float(chdtrc(sums.dof, value)), value, options.alpha
                    )
                else:
                    yield tables.untestable(claim)

    return Method(name, run, unless_categories, joint=inf, pairs=False)


PEARSON, G = _classical("Pearson's χ²", "pearson"), _classical("G", "deviance")
