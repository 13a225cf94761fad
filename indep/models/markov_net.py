"""`MarkovNet`: a distribution that is proportional to a product of potentials."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import combinations
from math import exp, inf, log

from numpy.typing import ArrayLike

from indep.core.graph import Graph, Node, Nodes
from indep.errors import IndepError
from indep.models.elimination import Table, rescaled
from indep.models.factor import Factor
from indep.models.frozen import FrozenDict
from indep.models.network import Network, checked_factors
from indep.models.variables import Array, States, StatesLike, impossible, merged_states


class MarkovNet(Network):
    """P(x) = Π ψ(x) / Z. Its graph joins the variables that share a potential.

    >>> agree = [[2, 1], [1, 2]]
    >>> net = MarkovNet([Factor({"A": 2, "B": 2}, agree), Factor({"B": 2, "C": 2}, agree)])
    >>> print(net.graph)
    A -- B; B -- C
    >>> round(net.partition_function(), 9)
    18.0
    """

    factors: tuple[Factor, ...]

    def __init__(
        self,
        factors: Iterable[Factor],
        *,
        latent: Nodes = (),
        fixed: Nodes = (),
        selected: Nodes = (),
        attributes: Mapping[Node, Mapping[str, str]] | None = None,
    ):
        listed = checked_factors(factors)
        states = merged_states(factor.states for factor in listed)
        nodes = Graph(
            nodes=states, latent=latent, fixed=fixed, selected=selected, attributes=attributes
        )
        self._assemble(listed, states, nodes)

    def _assemble(self, factors: tuple[Factor, ...], states: States, nodes: Graph) -> None:
        """`nodes` has the variables, in the order of `states`, and what is said of them."""
        edges = [(u, "--", v) for each in factors for u, v in combinations(each.states, 2)]
        self._set(factors=factors, states=FrozenDict(states), graph=nodes.with_edges(edges))

    @classmethod
    def from_energies(cls, terms: Iterable[tuple[StatesLike, ArrayLike]]) -> "MarkovNet":
        """P(x) = exp(−Σ E(x)) / Z, from the states and the energies of each term."""
        listed = list(terms)
        if not all(isinstance(term, tuple | list) and len(term) == 2 for term in listed):
            raise IndepError("each term is its states and its energies, as in ({'A': 2}, [0, 1.5])")
        return cls(Factor.from_energies(*term) for term in listed)

    @cached_property
    def tables(self) -> list[Table]:
        numbers = self.graph._wiring.numbers
        return [(tuple(numbers(list(factor.states))), factor.values) for factor in self.factors]

    def _listed(self) -> list[Factor]:
        return list(self.factors)

    @cached_property
    def _tables_at(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.states]
        for k, (scope, _) in enumerate(self.tables):
            for variable in scope:
                found[variable].append(k)
        return found

    def _requisite(self, asked: list[Node], given: list[Node]) -> list[int]:
        reached, _ = self.graph._wiring.requisite(asked, given)
        return sorted({k for variable in reached for k in self._tables_at[variable]})

    def _posterior(self, asked: list[Node], seen: dict[Node, int]) -> Array:
        needed, table = self._requisite(asked, list(seen)), self.tables.__getitem__
        weights = rescaled(self._log_sum(map(table, needed), asked, seen))
        # Tables that the evidence cuts off can't change the answer, only make it impossible.
        doubtful = sorted(self._with_zeros.difference(needed))
        return weights * (self._log_sum(map(table, doubtful), [], seen) > -inf)

    @cached_property
    def _with_zeros(self) -> frozenset[int]:
        return frozenset(k for k, (_, values) in enumerate(self.tables) if not values.all())

    def log_partition_function(self) -> float:
        if self._log_z == -inf:
            raise impossible(None)
        return self._log_z

    @cached_property
    def _log_z(self) -> float:
        return float(self._log_weights([], {}))

    def partition_function(self) -> float:
        """Z, the sum over all assignments of the product of the potentials."""
        log_z = self.log_partition_function()
        if abs(log_z) > -log(sys.float_info.min):
            raise IndepError(
                f"Z is exp({log_z:.6g}), beyond the range of a float; use log_partition_function()"
            )
        return exp(log_z)

    def __eq__(self, other: object) -> bool:
        """The same potentials, each as many times, in any order."""
        if not isinstance(other, MarkovNet):
            return NotImplemented
        unmatched = defaultdict(list)
        for factor in other.factors:
            unmatched[hash(factor)].append(factor)
        for factor in self.factors:
            if factor not in unmatched[hash(factor)]:
                return False
            unmatched[hash(factor)].remove(factor)
        return self.graph == other.graph and not any(unmatched.values())

    __hash__ = Network.__hash__
