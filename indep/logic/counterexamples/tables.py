"""Joint tables in whole numbers, so that independence is decided exactly."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod
from operator import or_
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from indep import limits
from indep.logic.triples import Triple, members, restricted

MAX_CELLS = limits.COUNTEREXAMPLE_CELLS.most
MAX_BITS = MAX_CELLS.bit_length() - 1

Edge: TypeAlias = tuple[int, str, int]
Odds: TypeAlias = tuple[int, int]  # of 0 and of 1
FAIR: Odds = (1, 1)
RARE: Odds = (9, 1)


@dataclass(frozen=True, eq=False)
class Table:
    """Weights with an axis for each of `variables`, in order. All other variables are constant.

    `recipe` says in words how it arises. `edges`, if any, are of a graph that it is Markov to.
    """

    variables: tuple[int, ...]
    weights: NDArray[Any]
    recipe: str = ""
    edges: tuple[Edge, ...] | None = None

    @classmethod
    def of_rows(cls, columns: dict[int, tuple[int, ...]], recipe: str) -> "Table":
        """Equally likely rows, given as each variable's column of states."""
        variables = tuple(sorted(k for k, column in columns.items() if any(column)))
        weights = np.zeros([max(columns[k]) + 1 for k in variables], dtype=np.int64)
        for row, count in Counter(zip(*(columns[k] for k in variables), strict=True)).items():
            weights[row] = count
        return cls(variables, weights, recipe)

    @classmethod
    def of_flips(
        cls, flips: list[tuple[int, Odds]], recipe: str, edges: tuple[Edge, ...] | None = None
    ) -> "Table":
        """Bits that start at 0. Independently, each set in `flips` is flipped with its odds."""
        variables = tuple(members(reduce(or_, (mask for mask, _ in flips))))
        weights = np.zeros([2] * len(variables), _exact(prod(sum(odds) for _, odds in flips)))
        weights.flat[0] = 1
        for mask, (stay, flip) in flips:
            axes = tuple(map(variables.index, members(mask)))
            weights = stay * weights + flip * np.flip(weights, axes)
        return cls(variables, weights, recipe, edges)

    @cached_property
    def total(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def mask(self) -> int:
        return sum(2**k for k in self.variables)

    def margins(self, triple: Triple) -> list[NDArray[Any]]:
        """The weights of XYZ, Z, XZ and YZ, each with all the axes."""
        x, y, z = triple
        joint = self._margin(self.weights, x | y | z)
        return [joint, *(self._margin(joint, kept) for kept in (z, x | z, y | z))]

    def _margin(self, weights: NDArray[Any], kept: int) -> NDArray[Any]:
        axes = enumerate(self.variables, -len(self.variables))  # from the end, so tables can stack
        summed = tuple(axis for axis, k in axes if not kept >> k & 1)
        return np.asarray(weights.sum(summed, keepdims=True))

    def satisfies(self, triples: Iterable[Triple]) -> bool:
        margins = map(self.margins, restricted(list(triples), self.mask))
        return all(np.array_equal(xyz * z, xz * yz) for xyz, z, xz, yz in margins)

    def states(self, variable: int) -> int:
        return (
            self.weights.shape[self.variables.index(variable)] if self.mask >> variable & 1 else 1
        )

    def times(self, other: "Table") -> "Table":
        """Each variable as a pair of independent parts. A statement holds if it does in both."""
        limits.COUNTEREXAMPLE_CELLS.check(
            self.weights.size * other.weights.size,
            "the claim does not follow, but it takes more to meet all the negated premises",
        )
        variables = tuple(members(self.mask | other.mask))
        kind = _exact(self.total * other.total)
        first, second = (
            table.weights.astype(kind).reshape([table.states(k) for k in variables])
            for table in (self, other)
        )
        drawn = self.edges is not None and other.edges is not None
        edges = (*(self.edges or ()), *(other.edges or ())) if drawn else None
        recipe = "Independent examples are combined, one for each independence that must fail."
        return Table(variables, np.kron(first, second), recipe, edges)


def nearest_first(goal: Triple, size: int) -> list[int]:
    """The variables worth varying: one from each side, the rest of the goal, then the others."""
    sides = [next(members(side)) for side in goal[:2]]
    return list(dict.fromkeys([*sides, *members(sum(goal)), *range(size)]))[:MAX_BITS]


def _exact(total: int) -> np.dtype[Any]:
    """A type in which the product of two weights can't overflow."""
    return np.dtype(np.int64 if total < 2**31 else object)
