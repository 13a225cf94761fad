"""A calibrated junction tree: after one pass each way, a margin costs only what lies between its
variables. Its cliques are the buckets of an elimination."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush

import numpy as np

from indep.models.elimination import (
    Scope,
    Table,
    eliminate,
    log_margin,
    log_product,
    log_sum,
    log_sum_product,
)
from indep.models.planning import Plan
from indep.models.variables import Array


class JunctionTree:
    """For each variable, its conditional given those that go later, and the margin of its clique.

    All tables hold logarithms, and the product must not be zero everywhere.
    """

    def __init__(self, logs: list[Table], sizes: Sequence[int], order: Plan):
        self.sizes, self.variables = sizes, list(order.order)
        self.turn = {variable: k for k, variable in enumerate(self.variables)}
        self.conditionals: dict[int, Table] = {}
        eliminate(logs, order, (), self._collect)
        self.cliques: dict[int, Table] = {}
        for variable, separator in reversed(order.order.items()):
            tables = [self.conditionals[variable]]
            if separator:
                parent = self.cliques[min(separator, key=self.turn.__getitem__)]
                for other in set(parent[0]).difference(separator):
                    parent = log_sum_product(
                        [parent], tuple(v for v in parent[0] if v != other), other
                    )
                tables.append(parent)
            self.cliques[variable] = tables[0][0], log_product(tables, tables[0][0])

    def _collect(self, bucket: list[Table], scope: Scope, variable: int | None) -> Table:
        if variable is None:
            return scope, log_product(bucket, scope)
        product = log_product(bucket, (variable, *scope))
        message = log_sum(product.copy())
        self.conditionals[variable] = (variable, *scope), product - np.nan_to_num(message, neginf=0)
        return scope, message

    def log_margin(self, keep: Scope) -> Array:
        """Climb from the variables until one clique holds all that is still needed."""
        needed, tables = set(keep), []
        heapify(turns := [self.turn[variable] for variable in keep])
        while turns:
            variable = self.variables[heappop(turns)]
            scope = self.cliques[variable][0]
            if len(needed) <= len(scope) and needed.issubset(scope):
                tables.append(self.cliques[variable])
                break
            tables.append(self.conditionals[variable])
            for other in set(scope) - needed:
                heappush(turns, self.turn[other])
            needed.update(scope)
            needed.remove(variable)
        return log_margin(tables, self.sizes, keep)
