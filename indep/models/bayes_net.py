"""`BayesNet`: a DAG with a table P(node | parents) for each node."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, product
from typing import Any

import numpy as np

from indep.core import words
from indep.core.graph import Graph, Node, Nodes
from indep.errors import IndepError
from indep.models.elimination import Table, eliminate, sum_product
from indep.models.factor import SHOWN_ROWS, Factor
from indep.models.markov_net import MarkovNet
from indep.models.network import Network, checked_factors, in_logarithms, rescaled
from indep.models.requisite import above, requisite
from indep.models.typed_tables import typed_factors
from indep.models.variables import Array, StatesLike, assignment, merged_states
from indep.structure.moral import moral_graph

ROUNDING = 0.005  # how far a row's sum may be from 1, as in 0.333 0.333 0.333
TINY = 1e-200  # a total above this has lost nothing that matters to underflow


class BayesNet(Network):
    """P(x) = Π P(node | parents), the chain rule.

    A key of `tables` is `"G | I, D"`, or the tuple `("G", "I", "D")`. Its value has a row for each
    assignment of the parents: in a list, with the last parent changing fastest, or in a dict by
    their states. `states` names the states; those of any other node are 0, 1, ….

    >>> net = BayesNet(
    ...     {"Rain": [0.8, 0.2], "Wet | Rain": {"no": [0.9, 0.1], "yes": [0.1, 0.9]}},
    ...     states={"Rain": ["no", "yes"]},
    ... )
    >>> round(net.query("Rain", given={"Wet": 1})["yes"], 4)
    0.6923
    """

    factors: dict[Node, Factor]

    def __init__(self, tables: Mapping[Any, Any], states: StatesLike | None = None):
        self._assemble(typed_factors(tables, states or {}), (), None)

    @classmethod
    def from_factors(
        cls,
        factors: Iterable[Factor],
        *,
        latent: Nodes = (),
        attributes: Mapping[Node, Mapping[str, str]] | None = None,
    ) -> "BayesNet":
        """From a factor for each node, whose last variable is the node and the rest its parents."""
        network = object.__new__(cls)
        network._assemble(factors, latent, attributes)
        return network

    def _assemble(
        self,
        factors: Iterable[Factor],
        latent: Nodes,
        attributes: Mapping[Node, Mapping[str, str]] | None,
    ) -> None:
        self.factors = {}
        edges = []
        for factor in checked_factors(factors):
            if not factor.states:
                raise IndepError("a table of a Bayesian network needs at least one variable")
            *parents, node = factor.states
            if node in self.factors:
                raise IndepError(f"{words.name(node)} has two tables")
            self.factors[node] = factor
            edges += [(parent, "->", node) for parent in parents]
        states = merged_states([factor.states for factor in self.factors.values()])
        if len(states) > len(self.factors):
            missing = (node for node in states if node not in self.factors)
            raise IndepError(f"there is no table for {words.names(missing, 8)}")
        self.states = {node: states[node] for node in self.factors}
        self.graph = Graph(edges, nodes=self.factors, latent=latent, attributes=attributes)
        for table, given, row in uneven_rows(self._listed(), ROUNDING):
            name = words.name(self.graph.nodes[table]) + f" | {given}" * bool(given)
            raise IndepError(f"P({name}) sums to {sum(row.tolist()):.6g}, not 1")

    @cached_property
    def tables(self) -> list[Table]:
        """Rounded rows are scaled to sum to 1, so that a table that is left out changes nothing."""
        numbers = self.graph._wiring.numbers
        return [
            (tuple(numbers(list(each.states))), each.values / each.values.sum(-1, keepdims=True))
            for each in self.factors.values()
        ]

    def _split(self, variables: list[Node]) -> tuple[list[Table], list[Table]]:
        ancestors = dict.fromkeys(above(self.tables, self.graph._wiring.numbers(variables), ()))
        below = [self.tables[k] for k in self._parents_first if k not in ancestors]
        return [self.tables[k] for k in ancestors], below

    @cached_property
    def _parents_first(self) -> list[int]:
        return self.graph._wiring.topological()

    def _posterior(self, asked: list[Node], fixed: dict[Node, int]) -> Array:
        numbers = self.graph._wiring.numbers
        evidence = dict(zip(numbers(list(fixed)), fixed.values(), strict=True))
        needed = requisite(self.tables, numbers(asked), evidence)
        weights = self._weights(needed, asked, fixed)
        # The rest of the evidence can't change the answer, only be impossible.
        unused = evidence.keys() - needed
        doubtful = [node for node in unused if not self._always_possible[node][evidence[node]]]
        if doubtful and not self._weights(above(self.tables, doubtful, evidence), [], fixed):
            return np.zeros_like(weights)
        return weights

    @cached_property
    def _always_possible(self) -> list[list[bool]]:
        """For each state of each variable, whether every assignment of the parents allows it."""
        return [list(values.reshape(-1, values.shape[-1]).min(0) > 0) for _, values in self.tables]

    def _weights(self, nodes: list[int], asked: list[Node], fixed: dict[Node, int]) -> Array:
        """The sum of these tables' product, up to a constant. Logarithms only if need be."""
        work = self._planned(map(self.tables.__getitem__, nodes), asked, fixed)
        weights = eliminate(*work, sum_product)
        return weights if weights.sum() > TINY else rescaled(in_logarithms(*work))

    def log_partition_function(self) -> float:
        return 0.0

    def to_markov_net(self) -> MarkovNet:
        """The same joint distribution on the moral graph, with each table as a potential."""
        pairs = zip(self.factors.values(), self.tables, strict=True)
        network = MarkovNet(Factor.trusted(factor.states, values) for factor, (_, values) in pairs)
        network.states, network.graph = self.states, moral_graph(self.graph)  # in this order
        return network

    def _listed(self) -> list[Factor]:
        return list(self.factors.values())

    def _table_text(self, factor: Factor) -> str:
        """A row for each assignment of the parents, and a column for each state."""
        *parents, node = factor.states
        states = factor.states[node]
        header = [*map(words.name, parents), *(assignment([(node, state)]) for state in states)]
        cases = product(*(factor.states[parent] for parent in parents))
        values = factor.values.reshape(-1, len(states))
        rows = [
            [*(words.printable(str(state)) for state in case), *(f"{p:g}" for p in row)]
            for case, row in zip(cases, values[:SHOWN_ROWS], strict=False)
        ]
        given = f" | {words.names(parents)}" if parents else ""
        lines = [f"P({words.name(node)}{given})", *words.columns([header, *rows])]
        if rest := len(values) - len(rows):
            lines.append(f"  … and {words.count(rest, 'more row')}")
        return "\n".join(lines)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BayesNet):
            return NotImplemented
        return self.graph == other.graph and self.factors == other.factors

    __hash__ = Network.__hash__


def uneven_rows(factors: list[Factor], tolerance: float) -> Iterator[tuple[int, str, Array]]:
    """Each row whose sum is that far from 1, after the number of its table and its parents' states.

    The rows are summed together, as a network has many small tables.
    """
    if not factors:
        return
    arrays = [factor.values for factor in factors]
    counts = [values.size // values.shape[-1] for values in arrays]
    lengths = np.repeat([values.shape[-1] for values in arrays], counts)
    numbers = np.concatenate(arrays, axis=None).clip(max=2)  # so that no sum overflows
    sums = np.add.reduceat(numbers, lengths.cumsum() - lengths)
    firsts = [0, *accumulate(counts)]
    for row in np.flatnonzero(~(np.abs(sums - 1) <= tolerance)).tolist():
        table = bisect_right(firsts, row) - 1
        cell = np.unravel_index(row - firsts[table], arrays[table].shape[:-1])
        pairs = zip(factors[table].states.items(), cell, strict=False)
        yield table, assignment((p, states[k]) for (p, states), k in pairs), arrays[table][cell]
