"""What Bayesian and Markov networks share: a joint distribution that is a product of tables."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from math import exp, inf, prod
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from indep.core import typeset, words
from indep.core.blocks import Block, Sentence, more
from indep.core.distribution import Model
from indep.core.graph import Graph, Node, Nodes
from indep.errors import IndepError
from indep.models.elimination import (
    Scope,
    Table,
    log_margin,
    logarithms,
    reduced,
)
from indep.models.factor import Factor
from indep.models.frozen import Frozen
from indep.models.roles import selection, without_roles
from indep.models.sampling import sample_rows
from indep.models.variables import (
    Array,
    Evidence,
    States,
    chosen,
    impossible,
    observed,
    refuse_large,
)

if TYPE_CHECKING:
    import pandas as pd

SHOWN_TABLES = 12


class Network(Frozen, Model):
    """A discrete model. Inside, a variable is its number in the graph, and a state its index.

    With selected nodes, its distribution is that of the rows that they select.
    """

    states: States

    @property
    @abstractmethod
    def tables(self) -> list[Table]:
        """The tables whose product is proportional to the joint distribution, before selection."""

    @abstractmethod
    def _listed(self) -> list[Factor]:
        """The factors as they were given."""

    @abstractmethod
    def _posterior(self, asked: list[Node], seen: dict[Node, int]) -> Array:
        """P(asked | seen) up to a constant: all zeros if the evidence is impossible."""

    @abstractmethod
    def _requisite(self, asked: list[Node], given: list[Node]) -> list[int]:
        """The numbers of the tables that P(asked | given) needs."""

    @abstractmethod
    def log_partition_function(self) -> float:
        """log Z, where Z is the sum over all assignments of the product of the tables."""

    def _bearing(self, variables: list[Node]) -> list[Table]:
        """The tables that the margin of these variables needs."""
        return self.tables

    def _conditionals(self, bearing: list[Table]) -> list[Table]:
        """The other tables, each a conditional distribution, parents first."""
        return []

    @cached_property
    def _imap(self) -> Graph:
        """The graph, with only those roles that the numbers bear out."""
        return without_roles(self.graph, self.graph.deterministic - self.graph.fixed)

    @cached_property
    def _rounding(self) -> float:
        return max((factor._rounding for factor in self._listed()), default=0.0)

    @cached_property
    def _sizes(self) -> list[int]:
        return [len(self.states[node]) for node in self.graph.nodes]

    @cached_property
    def _constants(self) -> dict[int, int]:
        """A variable with one state is as good as observed, and then takes up no axis."""
        return {variable: 0 for variable, size in enumerate(self._sizes) if size == 1}

    def _numbered(self, seen: Mapping[Node, int]) -> dict[int, int]:
        number = self.graph._wiring.number
        return self._constants | {number[node]: state for node, state in seen.items()}

    def _selected(self, seen: dict[Node, int]) -> dict[Node, int]:
        """The evidence, and the selection wherever the evidence says nothing else."""
        return seen | selection(self.graph, self.states, seen) if self.graph.selected else seen

    def _reduced(
        self, tables: Iterable[Table], asked: list[Node], seen: Mapping[Node, int]
    ) -> tuple[list[Table], Scope]:
        """The tables at the evidence, and the variables to keep."""
        evidence = self._numbered(seen)
        wanted = self.graph._wiring.numbers(asked)
        refuse_large([self._sizes[variable] for variable in wanted], "the margin")
        return reduced(tables, evidence), tuple([v for v in wanted if v not in evidence])

    def _log_sum(
        self, tables: Iterable[Table], asked: list[Node], seen: Mapping[Node, int]
    ) -> Array:
        """The logarithm of the tables' product at the evidence, summed down to `asked`."""
        tables, keep = self._reduced(tables, asked, seen)
        return log_margin(logarithms(tables), self._sizes, keep)

    def _log_weights(self, asked: list[Node], seen: dict[Node, int]) -> Array:
        """The logarithm of Z · P(asked, seen), with an axis for each of `asked`."""
        logs = self._log_sum(self._bearing([*asked, *seen]), asked, seen)
        return logs.reshape([len(self.states[node]) for node in asked])

    def query(self, x: Nodes, *, given: Evidence = None) -> Factor:
        """P(x | given), exactly, by variable elimination.

        The cost is exponential in the treewidth of the part that matters, so the work is planned
        first, and refused if it would not fit. Impossible evidence is an error.

        >>> from indep import example_model
        >>> print(example_model("student").query("I", given={"G": "g3"}))
        I   P
        i0  0.9211
        i1  0.0789
        """
        states = {node: self.states[node] for node in chosen(x, self.states)}
        seen = self._selected(observed(self.states, given, states))
        weights = self._posterior([node for node in states if node not in seen], seen)
        if not (total := weights.sum()):
            raise impossible({node: self.states[node][k] for node, k in seen.items()})
        shape = list(map(len, states.values()))
        if weights.size < prod(shape):  # a selected variable is asked about, and is certain
            refuse_large(shape, "the margin")
            whole, cell = np.zeros(shape), tuple(seen.get(node, slice(None)) for node in states)
            whole[cell] = weights.reshape(whole[cell].shape)
            weights = whole
        return Factor.trusted(states, (weights / total).reshape(shape), self._rounding)

    def joint(self) -> Factor:
        """The whole distribution as one table."""
        return self.query(list(self.states))

    def log_probability(self, event: Evidence) -> float:
        """The logarithm of `probability`, which stays finite for an event of many variables."""
        seen, selected = observed(self.states, event), self._selected({})
        if self._log_total == -inf:
            raise impossible({node: self.states[node][k] for node, k in selected.items()})
        if any(seen.get(node, state) != state for node, state in selected.items()):
            return -inf
        return float(self._log_weights([], seen | selected)) - self._log_total

    @cached_property
    def _log_total(self) -> float:
        if not self.graph.selected:
            return self.log_partition_function()
        return float(self._log_weights([], self._selected({})))

    def probability(self, event: Evidence) -> float:
        """The probability that some variables have these states. For all, the chain rule."""
        return exp(self.log_probability(event))

    def sample(
        self,
        n: int,
        *,
        seed: int | None = 0,
        given: Evidence = None,
        method: Literal["exact", "gibbs"] = "exact",
        burn_in: int = 200,
        thin: int = 1,
    ) -> "pd.DataFrame":
        """`n` rows from P(all | given), with a column for each variable, latent ones too.

        Rows are exact and independent, or refused where elimination would not fit. With
        `method="gibbs"` they come from one chain, `thin` sweeps apart after `burn_in` sweeps; that
        works at any size, but the rows are correlated. Whole-number states give integer columns,
        and others categorical ones.

        >>> from indep import example_model
        >>> example_model("student").sample(1000, seed=1).shape
        (1000, 5)
        """
        seen = self._selected(observed(self.states, given))
        evidence = {self.graph._wiring.number[node]: state for node, state in seen.items()}
        bearing = self._bearing(list(seen))
        rest = self._conditionals(bearing)
        return sample_rows(self.states, bearing, rest, evidence, n, seed, method, burn_in, thin)

    def _table_blocks(self, factor: Factor) -> list[Block]:
        return factor.blocks()

    def blocks(self) -> Iterator[Block]:
        shown, rest = words.first(self._listed(), SHOWN_TABLES)
        for place, part in enumerate(
            filter(None, [*map(self._table_blocks, shown), more(rest, "table")])
        ):
            yield from (Sentence(), *part) if place else part

    def __str__(self) -> str:
        return typeset.text(self.blocks())

    def to_dict(self) -> dict[str, Any]:
        return {
            "graph": self.graph.to_dict(),
            "factors": [each.to_dict() for each in self._listed()],
        }

    def __repr__(self) -> str:
        nodes, edges = len(self.states), self.graph._wiring.edge_count
        size = f"{words.count(nodes, 'variable')}, {words.count(edges, 'edge')}"
        return f"<{type(self).__name__}: {size}>"

    def __hash__(self) -> int:
        return hash(self.graph)


def checked_factors(factors: Iterable[Factor]) -> tuple[Factor, ...]:
    listed = tuple(factors) if isinstance(factors, Iterable) else (factors,)
    for factor in listed:
        if not isinstance(factor, Factor):
            raise IndepError(f"expected a list of Factors, but found a {type(factor).__name__}")
    return listed
