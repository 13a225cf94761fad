"""The order in which to sum variables out, chosen before any table is built.

Summing a variable out builds a table over it and its neighbours, and joins those neighbours. The
best order is NP-hard to find, so three heuristics are tried, the slower ones only if they can pay.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations
from math import prod
from typing import NamedTuple, TypeAlias

from indep import limits
from indep.limits import Limit
from indep.models.variables import refuse_large

MAX_CELLS = limits.TABLE_CELLS.most
SMALL_TABLE = 128  # cells in a table that takes no longer to compute than to call for
CHEAP = 3000  # cells for each variable, below which more planning costs more than it saves


class Plan(NamedTuple):
    """The variables in the order of elimination, each with those that its sum leaves in a table.

    `largest` has the axes of the largest table, and `cells` counts all. A plan stops at the first
    table that is past the limit.
    """

    order: dict[int, tuple[int, ...]]
    largest: list[int]
    cells: int

    @property
    def fits(self) -> bool:
        return prod(self.largest) <= MAX_CELLS

    def refuse_large(self, what: str, limit: Limit) -> None:
        """`limit` is on all the cells together."""
        if not self.fits or len(self.largest) > limits.TABLE_VARIABLES.most:
            one_table = limits.TABLE_CELLS._replace(remedy=limit.remedy)
            refuse_large(self.largest, f"{what}, in the best order found,", one_table)
        if self.cells > limit.most:
            raise limit.error(f"{what} needs {self.cells:,}. {limit.remedy}".rstrip(". "))


class Interactions:
    """Which variables share a table, and the cells in the table that each would build."""

    def __init__(self, scopes: Iterable[Sequence[int]], sizes: Sequence[int]):
        self.sizes = sizes
        self.around: dict[int, set[int]] = {}  # each variable is among its own neighbours
        for scope in scopes:
            for variable in scope:
                if variable in self.around:
                    self.around[variable].update(scope)
                else:
                    self.around[variable] = set(scope)

    def cells(self, variable: int) -> int:
        near = self.around[variable]
        if len(near) > 64:  # far too many, and a hub must not be recounted for each of its spokes
            return len(near) << 64
        return prod(map(self.sizes.__getitem__, near))

    def fill(self, variable: int) -> int:
        """The new edges that summing `variable` out would add, weighted by their states."""
        if (cells := self.cells(variable)) > MAX_CELLS:
            return cells * MAX_CELLS**2
        around, sizes = self.around, self.sizes
        pairs = combinations(around[variable], 2)
        return sum(sizes[u] * sizes[v] for u, v in pairs if v not in around[u]) * MAX_CELLS + cells

    def remove(self, variable: int) -> set[int]:
        """Join the variable's neighbours, and give them."""
        around = self.around
        near = around.pop(variable)
        near.remove(variable)
        for other in near:
            joined = around[other]
            joined |= near
            joined.remove(variable)
        return near


# Gives the variables one at a time, each after the last is removed, with the cells that it needs.
Heuristic: TypeAlias = Callable[[Interactions, Collection[int]], Iterator[tuple[int, int]]]


def plan(scopes: Sequence[Sequence[int]], sizes: Sequence[int], keep: Collection[int]) -> Plan:
    """The cheapest order found for the variables of `scopes` that are not in `keep`."""
    best = _follow(_small_tables, Interactions(scopes, sizes), keep)
    for heuristic in (_least_fill, _sweep):
        if best.cells <= min(CHEAP * len(scopes), MAX_CELLS):
            break
        other = _follow(heuristic, Interactions(scopes, sizes), keep)
        best = min(best, other, key=lambda each: (not each.fits, each.cells))
    return best


def shallow_plan(
    scopes: Sequence[Sequence[int]], sizes: Sequence[int], keep: Collection[int]
) -> Plan:
    """An order with larger tables, in which each table is about log n sums from the result."""
    return _follow(_in_rounds, Interactions(scopes, sizes), keep)


def _follow(heuristic: Heuristic, graph: Interactions, keep: Collection[int]) -> Plan:
    order, total, most = {}, 0, 0
    largest: tuple[int, ...] = ()
    for variable, cells in heuristic(graph, keep):
        order[variable] = rest = tuple(graph.remove(variable))
        total += cells
        if cells > most:
            most, largest = cells, (variable, *rest)
            if cells > MAX_CELLS:
                break
    return Plan(order, [graph.sizes[variable] for variable in largest], total)


def _small_tables(graph: Interactions, keep: Collection[int]) -> Iterator[tuple[int, int]]:
    """Roughly the smallest table first. To be quick, a size is looked at again only in its turn."""
    heap = [(graph.cells(variable), variable) for variable in graph.around if variable not in keep]
    heapify(heap)
    while heap:
        queued, variable = heappop(heap)
        cells = graph.cells(variable)
        if cells > queued and cells > SMALL_TABLE:
            heappush(heap, (cells, variable))
        else:
            yield variable, cells


def _least_fill(graph: Interactions, keep: Collection[int]) -> Iterator[tuple[int, int]]:
    fills = {variable: graph.fill(variable) for variable in graph.around if variable not in keep}
    heap = sorted(zip(fills.values(), fills, strict=True))
    while fills:
        queued, variable = heappop(heap)
        if fills.get(variable) == queued:
            del fills[variable]
            near = [other for other in graph.around[variable] if other in fills]
            yield variable, graph.cells(variable)
            for other in near:
                fills[other] = graph.fill(other)
                heappush(heap, (fills[other], other))


def _sweep(graph: Interactions, keep: Collection[int]) -> Iterator[tuple[int, int]]:
    """The leaves, then one front from end to end: on a grid, far narrower than a greedy order."""
    leaves = [v for v, near in graph.around.items() if len(near) <= 2 and v not in keep]
    yield from ((leaf, graph.cells(leaf)) for leaf in leaves)
    for start in list(graph.around):
        if start in graph.around and start not in keep:
            far_end = _breadth_first(graph, start)[-1]
            yield from (
                (v, graph.cells(v)) for v in _breadth_first(graph, far_end) if v not in keep
            )


def _in_rounds(graph: Interactions, keep: Collection[int]) -> Iterator[tuple[int, int]]:
    """Parallel tree contraction: each round takes variables that are not neighbours."""
    while left := sorted(graph.around.keys() - keep, key=lambda v: len(graph.around[v])):
        median = len(graph.around[left[len(left) // 2]])
        taken: set[int] = set()
        for variable in left:
            if variable not in taken and len(graph.around[variable]) <= median:
                taken |= graph.around[variable]
                yield variable, graph.cells(variable)


def _breadth_first(graph: Interactions, start: int) -> list[int]:
    order, seen = [start], {start}
    for variable in order:
        new = graph.around[variable] - seen
        order += sorted(new)
        seen |= new
    return order
