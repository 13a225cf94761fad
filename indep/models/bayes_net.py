"""`BayesNet`: a DAG with a table P(node | parents) for each node."""

from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, product
from typing import Any

import numpy as np

from indep.core import words
from indep.core.arguments import several
from indep.core.blocks import Block, Indent, Sentence, more
from indep.core.blocks import Table as Rows
from indep.core.graph import Graph, Node, Nodes
from indep.core.phrases import Phrase, name, names
from indep.errors import IndepError
from indep.models.elimination import (
    Table,
    eliminate,
    log_sum_product,
    logarithms,
    planned,
    rescaled,
    sum_product,
)
from indep.models.factor import SHOWN_ROWS, Factor
from indep.models.frozen import FrozenDict
from indep.models.markov_net import MarkovNet
from indep.models.network import Network, checked_factors
from indep.models.roles import without_roles
from indep.models.typed_tables import typed_factors
from indep.models.variables import Array, StatesLike, assignment, merged_states, state_text

ROUNDING = 0.005  # how far a row's sum may be from 1, as in 0.333 0.333 0.333
TINY = 1e-200  # a total above this has lost nothing that matters to underflow


class BayesNet(Network):
    """P(x) = Π P(node | parents), the chain rule.

    A key of `tables` is `"G | I, D"`, or the tuple `("G", "I", "D")`. Its value has a row for each
    assignment of the parents: in a list, with the last parent changing fastest, or in a dict by
    their states. `states` names the states; those of any other node are 0, 1, …. The roles and
    `attributes` are those of a `Graph`.

    >>> net = BayesNet(
    ...     {"Rain": [0.8, 0.2], "Wet | Rain": {"no": [0.9, 0.1], "yes": [0.1, 0.9]}},
    ...     states={"Rain": ["no", "yes"]},
    ... )
    >>> round(net.query("Rain", given={"Wet": 1})["yes"], 4)
    0.6923
    """

    factors: dict[Node, Factor]

    def __init__(
        self,
        tables: Mapping[Any, Any],
        states: StatesLike | None = None,
        *,
        latent: Nodes = (),
        fixed: Nodes = (),
        deterministic: Nodes = (),
        selected: Nodes = (),
        attributes: Mapping[Node, Mapping[str, str]] | None = None,
    ):
        factors = typed_factors(tables, states or {})
        self._assemble(factors, latent, fixed, deterministic, selected, attributes)

    @classmethod
    def from_factors(
        cls,
        factors: Iterable[Factor],
        *,
        latent: Nodes = (),
        fixed: Nodes = (),
        deterministic: Nodes = (),
        selected: Nodes = (),
        attributes: Mapping[Node, Mapping[str, str]] | None = None,
    ) -> "BayesNet":
        """From a factor for each node, whose last variable is the node and the rest its parents."""
        network = object.__new__(cls)
        network._assemble(factors, latent, fixed, deterministic, selected, attributes)
        return network

    def _assemble(
        self,
        factors: Iterable[Factor],
        latent: Nodes,
        fixed: Nodes,
        deterministic: Nodes,
        selected: Nodes,
        attributes: Mapping[Node, Mapping[str, str]] | None,
    ) -> None:
        own: dict[Node, Factor] = {}
        edges = []
        for factor in checked_factors(factors):
            if not factor.states:
                raise IndepError("a table of a Bayesian network needs at least one variable")
            *parents, node = factor.states
            if node in own:
                raise IndepError(f"{words.name(node)} has two tables")
            own[node] = factor
            edges += [(parent, "->", node) for parent in parents]
        states = merged_states([factor.states for factor in own.values()])
        if len(states) > len(own):
            missing = (node for node in states if node not in own)
            raise IndepError(f"there is no table for {words.names(missing, 8)}")
        graph = Graph(
            edges,
            nodes=own,
            latent=latent,
            fixed=fixed,
            deterministic=deterministic,
            selected=selected,
            attributes=attributes,
        )
        self._set(
            factors=FrozenDict(own), states=FrozenDict({v: states[v] for v in own}), graph=graph
        )
        for table, given, row in uneven_rows(self._listed(), ROUNDING):
            event = name(graph.nodes[table]) + (" | " + given if given else "")
            raise IndepError(f"P({event}) sums to {sum(row.tolist()):.6g}, not 1")
        for node in graph.ordered(several(deterministic, own)):
            if not self._is_function(node):
                raise IndepError(
                    f"{words.name(node)} is deterministic, but its table is not all 0 and 1"
                )

    def _is_function(self, node: Node) -> bool:
        return bool((np.count_nonzero(self.factors[node].values, axis=-1) == 1).all())

    @cached_property
    def _imap(self) -> Graph:
        """A file can call a node deterministic and still give it a random table."""
        marked = self.graph.deterministic - self.graph.fixed
        return without_roles(self.graph, {node for node in marked if not self._is_function(node)})

    @cached_property
    def tables(self) -> list[Table]:
        """Rounded rows are scaled to sum to 1, so that a table that is left out changes nothing."""
        numbers = self.graph._wiring.numbers
        return [
            (tuple(numbers(list(each.states))), each.values / each.values.sum(-1, keepdims=True))
            for each in self.factors.values()
        ]

    def _bearing(self, variables: list[Node]) -> list[Table]:
        return [self.tables[k] for k in self._ancestors(self.graph._wiring.numbers(variables), ())]

    def _conditionals(self, bearing: list[Table]) -> list[Table]:
        above = {scope[-1] for scope, _ in bearing}
        return [self.tables[k] for k in self.graph._wiring.topological() if k not in above]

    def _ancestors(self, nodes: list[int], evidence: Container[int]) -> list[int]:
        """`nodes`, and the ancestors that no observation hides from them."""
        found = list(dict.fromkeys(nodes))
        reached = set(found)
        for node in found:
            for parent in self.tables[node][0]:
                if parent not in reached and parent not in evidence:
                    reached.add(parent)
                    found.append(parent)
        return found

    def _requisite(self, asked: list[Node], given: list[Node]) -> list[int]:
        return self.graph._wiring.requisite(asked, given)[0]

    def _posterior(self, asked: list[Node], seen: dict[Node, int]) -> Array:
        given = list(seen)
        evidence = dict(zip(self.graph._wiring.numbers(given), seen.values(), strict=True))
        needed = self._requisite(asked, given)
        weights = self._weights(needed, asked, seen)
        # The rest of the evidence can't change the answer, only be impossible.
        unused = evidence.keys() - needed
        doubtful = [node for node in unused if not self._always_possible[node][evidence[node]]]
        if doubtful and not self._weights(self._ancestors(doubtful, evidence), [], seen):
            return np.zeros_like(weights)
        return weights

    @cached_property
    def _always_possible(self) -> list[list[bool]]:
        """For each state of each variable, whether every assignment of the parents allows it."""
        return [list(values.reshape(-1, values.shape[-1]).min(0) > 0) for _, values in self.tables]

    def _weights(self, nodes: list[int], asked: list[Node], seen: dict[Node, int]) -> Array:
        """The sum of these tables' product, up to a constant. Logarithms only if need be."""
        tables, keep = self._reduced(map(self.tables.__getitem__, nodes), asked, seen)
        order = planned(tables, self._sizes, keep)
        weights = eliminate(tables, order, keep, sum_product)
        if weights.sum() > TINY:
            return weights
        return rescaled(eliminate(logarithms(tables), order, keep, log_sum_product))

    def log_partition_function(self) -> float:
        return 0.0

    def to_markov_net(self) -> MarkovNet:
        """The same joint distribution on the moral graph, with each table as a potential."""
        pairs = zip(self.factors.values(), self.tables, strict=True)
        factors = tuple(Factor.trusted(f.states, values, f._rounding) for f, (_, values) in pairs)
        network = object.__new__(MarkovNet)
        functions = self.graph.deterministic - self.graph.fixed  # of parents, which are gone
        network._assemble(factors, self.states, without_roles(self.graph, functions))
        return network

    def _listed(self) -> list[Factor]:
        return list(self.factors.values())

    def _table_blocks(self, factor: Factor) -> list[Block]:
        """A row for each assignment of the parents, and a column for each state."""
        *parents, node = factor.states
        states = factor.states[node]
        header = [*map(name, parents), *(assignment([(node, state)]) for state in states)]
        cases = product(*(factor.states[parent] for parent in parents))
        values = factor.values.reshape(-1, len(states))
        rows = [
            [*map(state_text, case), *(f"{p:g}" for p in row)]
            for case, row in zip(cases, values[:SHOWN_ROWS], strict=False)
        ]
        title = Phrase("P(", name(node), " | " + names(parents) if parents else "", ")")
        return [
            Sentence(title),
            Indent([Rows(rows, header), *more(len(values) - len(rows), "row")]),
        ]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BayesNet):
            return NotImplemented
        return self.graph == other.graph and self.factors == other.factors

    __hash__ = Network.__hash__


def uneven_rows(factors: list[Factor], tolerance: float) -> Iterator[tuple[int, Phrase, Array]]:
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
