"""Rows from a product of tables.

A Bayesian network lists conditionals to draw from in turn. For any other product, elimination finds
them: each bucket's product is its variable's conditional, given the variables that go later.
"""

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from indep import limits
from indep.core.arguments import whole_number
from indep.errors import UnknownNameError
from indep.models.elimination import (
    Scope,
    Table,
    eliminate,
    log_product,
    log_sum,
    logarithms,
    reduced,
)
from indep.models.forward import draw_rows
from indep.models.frames import refuse_long, to_frame
from indep.models.gibbs import gibbs
from indep.models.planning import plan
from indep.models.variables import States, generator, impossible

if TYPE_CHECKING:
    import pandas as pd


def sample_rows(
    states: States,
    tables: list[Table],
    conditionals: list[Table],
    evidence: dict[int, int],
    n: int,
    seed: int | None,
    method: str,
    burn_in: int,
    thin: int,
) -> "pd.DataFrame":
    """`tables` bear on the evidence, and `conditionals` give the other variables, parents first."""
    n, random = whole_number(n, "the number of rows"), generator(seed)
    refuse_long(n, states)
    sizes = list(map(len, states.values()))
    constant = {variable: 0 for variable, size in enumerate(sizes) if size == 1} | evidence
    tables = reduced(tables, constant)
    free = reduced((table for table in conditionals if table[0][-1] not in constant), constant)
    if method == "gibbs":
        sweeps = whole_number(burn_in, "burn_in"), whole_number(thin, "thin", 1)
        codes = gibbs(tables + free, sizes, n, *sweeps, random)
    elif method == "exact":
        if (steps := _conditionals(tables, sizes)) is None:
            pairs = list(states.items())
            raise impossible({pairs[v][0]: pairs[v][1][k] for v, k in evidence.items()})
        codes = draw_rows(steps + free, n, random)
    else:
        raise UnknownNameError.among(method, ["exact", "gibbs"], "method")
    codes |= {v: np.broadcast_to(np.int32(state), n) for v, state in constant.items()}
    return to_frame(states, [codes[variable] for variable in range(len(codes))], n)


def _conditionals(tables: list[Table], sizes: Sequence[int]) -> list[Table] | None:
    """The product as tables in the order of drawing, each proportional to P(last | the others).

    None if the product is zero everywhere.
    """
    order = plan([scope for scope, _ in tables], sizes, ())
    order.refuse_large("exact sampling", limits.SAMPLING_CELLS)
    found: list[Table] = []

    def keep_product(bucket: list[Table], scope: Scope, variable: int | None) -> Table:
        if variable is None:
            return scope, log_product(bucket, scope)
        product = log_product(bucket, (variable, *scope))
        found.append(((*scope, variable), np.moveaxis(product, 0, -1)))
        return scope, log_sum(product)

    return found[::-1] if eliminate(logarithms(tables), order, (), keep_product) > -inf else None
