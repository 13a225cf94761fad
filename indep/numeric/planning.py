"""The order in which to sum variables out, chosen before any table is built.

Summing a variable out builds a table over it and its neighbours, and joins those neighbours. The
best order is NP-hard to find, so three heuristics are tried, the slower ones only if they can pay.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import combinations
from math import prod
from typing import TypeAlias

from indep.errors import TooLargeError
from indep.numeric.variables import MAX_CELLS, refuse_large

MAX_WORK = 2**30  # cells in all the tables of one elimination
CHEAP = 3000  # cells for each variable, below which more planning costs more than it saves


@dataclass(frozen=True)
class Plan:
    """An order of elimination, the axes of its largest table, and the cells in all its tables.

    A plan stops at the first table that is past the limit.
    """

    order: list[int]
    largest: list[int]
    cells: int

    @property
    def fits(self) -> bool:
        return prod(self.largest) <= MAX_CELLS

    def refuse_large(self, what: str, work: int = MAX_WORK) -> None:
        refuse_large(self.largest, f"{what}, in the best order of elimination found,")
        if self.cells > work:
            raise TooLargeError(
                f"{what} needs tables of {self.cells:,} cells in all; the limit is {work:,}"
            )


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
        near = self.around.pop(variable)
        for other in near:
            if other != variable:
                joined = self.around[other]
                joined |= near
                joined.remove(variable)
        return near


Heuristic: TypeAlias = Callable[[Interactions, Collection[int]], Iterator[int]]


def plan(scopes: Sequence[Sequence[int]], sizes: Sequence[int], keep: Collection[int]) -> Plan:
    """The cheapest order found for the variables of `scopes` that are not in `keep`."""
    best = _follow(_smallest_table, Interactions(scopes, sizes), keep)
    for heuristic in (_least_fill, _sweep):
        if best.fits and best.cells <= CHEAP * len(scopes):
            break
        other = _follow(heuristic, Interactions(scopes, sizes), keep)
        best = min(best, other, key=lambda each: (not each.fits, each.cells))
    return best


def _follow(heuristic: Heuristic, graph: Interactions, keep: Collection[int]) -> Plan:
    order, total, most = [], 0, 0
    largest: set[int] = set()
    for variable in heuristic(graph, keep):
        cells = graph.cells(variable)
        order.append(variable)
        total += cells
        if cells > most:
            most, largest = cells, graph.around[variable]
            if cells > MAX_CELLS:
                break
        graph.remove(variable)
    return Plan(order, [graph.sizes[variable] for variable in largest], total)


def _greedy(
    graph: Interactions, keep: Collection[int], cost: Callable[[int], int]
) -> Iterator[int]:
    costs = {variable: cost(variable) for variable in graph.around if variable not in keep}
    heap = list(zip(costs.values(), costs, strict=True))
    heapify(heap)
    while costs:
        queued, variable = heappop(heap)
        if costs.get(variable) == queued:
            del costs[variable]
            near = graph.around[variable]
            yield variable
            for other in near:
                if other in costs:
                    costs[other] = latest = cost(other)
                    heappush(heap, (latest, other))


def _smallest_table(graph: Interactions, keep: Collection[int]) -> Iterator[int]:
    return _greedy(graph, keep, graph.cells)


def _least_fill(graph: Interactions, keep: Collection[int]) -> Iterator[int]:
    return _greedy(graph, keep, graph.fill)


def _sweep(graph: Interactions, keep: Collection[int]) -> Iterator[int]:
    """The leaves, then one front from end to end: on a grid, far narrower than a greedy order."""
    yield from [v for v, near in graph.around.items() if len(near) <= 2 and v not in keep]
    for start in list(graph.around):
        if start in graph.around and start not in keep:
            far_end = _breadth_first(graph, start)[-1]
            yield from (v for v in _breadth_first(graph, far_end) if v not in keep)


def _breadth_first(graph: Interactions, start: int) -> list[int]:
    order, seen = [start], {start}
    for variable in order:
        new = graph.around[variable] - seen
        order += sorted(new)
        seen |= new
    return order
