"""What Bayesian and Markov networks share: a joint distribution that is a product of tables."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property
from math import exp, inf
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from indep.core import words
from indep.core.distribution import Model
from indep.core.graph import Node, Nodes
from indep.errors import IndepError, UnknownNameError
from indep.models.elimination import (
    Scope,
    Table,
    eliminate,
    log_sum_product,
    logarithm,
    reduced,
)
from indep.models.factor import Factor
from indep.models.gibbs import gibbs
from indep.models.planning import Plan, plan
from indep.models.sampling import conditionals, draw_rows, refuse_long, to_frame
from indep.models.variables import (
    Array,
    Evidence,
    States,
    chosen,
    generator,
    impossible,
    observed,
    refuse_large,
    whole_number,
)

if TYPE_CHECKING:
    import pandas as pd

SHOWN_TABLES = 12


class Network(Model):
    """A discrete model. Inside, a variable is its number in the graph, and a state its index."""

    states: States

    @property
    @abstractmethod
    def tables(self) -> list[Table]:
        """The tables whose product is proportional to the joint distribution."""

    @abstractmethod
    def _posterior(self, asked: list[Node], fixed: dict[Node, int]) -> Array:
        """P(asked | fixed) up to a constant: all zeros if the evidence is impossible."""

    @abstractmethod
    def _split(self, variables: list[Node]) -> tuple[list[Table], list[Table]]:
        """The tables that bear on these variables, and conditionals for the rest, parents first."""

    @abstractmethod
    def log_partition_function(self) -> float:
        """log Z, where Z is the sum over all assignments of the product of the tables."""

    @cached_property
    def _sizes(self) -> list[int]:
        return [len(self.states[node]) for node in self.graph.nodes]

    @cached_property
    def _constants(self) -> dict[int, int]:
        """A variable with one state is as good as observed, and then takes up no axis."""
        return {variable: 0 for variable, size in enumerate(self._sizes) if size == 1}

    def _numbered(self, fixed: Mapping[Node, int]) -> dict[int, int]:
        number = self.graph._wiring.number
        return self._constants | {number[node]: state for node, state in fixed.items()}

    def _planned(
        self, tables: Iterable[Table], asked: list[Node], fixed: Mapping[Node, int]
    ) -> tuple[list[Table], Plan, Scope]:
        """The arguments of `eliminate`, once it is known to fit."""
        evidence = self._numbered(fixed)
        wanted = self.graph._wiring.numbers(asked)
        refuse_large([self._sizes[variable] for variable in wanted], "the margin")
        keep = tuple([variable for variable in wanted if variable not in evidence])
        tables = reduced(tables, evidence)
        order = plan([scope for scope, _ in tables], self._sizes, keep)
        order.refuse_large("exact inference")
        return tables, order, keep

    def log_weights(self, asked: list[Node], fixed: Mapping[Node, int]) -> Array:
        """The logarithm of Z · P(asked, fixed), with an axis for each of `asked`."""
        tables, _ = self._split([*asked, *fixed])
        logs = in_logarithms(*self._planned(tables, asked, fixed))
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
        weights = self._posterior(list(states), observed(self.states, given, states))
        if not (total := weights.sum()):
            raise impossible(given)
        return Factor.trusted(states, (weights / total).reshape(list(map(len, states.values()))))

    def joint(self) -> Factor:
        """The whole distribution as one table."""
        return self.query(list(self.states))

    def log_probability(self, event: Evidence) -> float:
        """The logarithm of `probability`, which stays finite for an event of many variables."""
        log_weight = float(self.log_weights([], observed(self.states, event)))
        return log_weight - self.log_partition_function()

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
        n, random = whole_number(n, "the number of rows"), generator(seed)
        refuse_long(n, self.states)
        fixed = observed(self.states, given)
        evidence = self._numbered(fixed)
        if method == "gibbs":
            sweeps = whole_number(burn_in, "burn_in"), whole_number(thin, "thin", 1)
            codes = gibbs(reduced(self.tables, evidence), self._sizes, n, *sweeps, random)
        elif method == "exact":
            bearing, rest = self._split(list(fixed))
            steps = conditionals(reduced(bearing, evidence), self._sizes)
            if steps is None:
                raise impossible(given)
            free = [table for table in rest if table[0][-1] not in evidence]
            codes = draw_rows(steps + reduced(free, evidence), n, random)
        else:
            raise UnknownNameError.among(method, ["exact", "gibbs"], "method")
        codes |= {v: np.broadcast_to(np.int32(state), n) for v, state in evidence.items()}
        return to_frame(self.states, [codes[variable] for variable in range(len(codes))], n)

    @abstractmethod
    def _listed(self) -> list[Factor]:
        """The factors as they were given."""

    def _table_text(self, factor: Factor) -> str:
        return str(factor)

    def __str__(self) -> str:
        factors = self._listed()
        parts = list(map(self._table_text, factors[:SHOWN_TABLES]))
        if rest := len(factors) - len(parts):
            parts.append(f"… and {words.count(rest, 'more table')}")
        return "\n\n".join(parts)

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


def in_logarithms(tables: list[Table], order: Plan, keep: Scope) -> Array:
    """`eliminate`, giving the logarithm of the result."""
    logs = [(scope, logarithm(values)) for scope, values in tables]
    return eliminate(logs, order, keep, log_sum_product)


def rescaled(logs: Array) -> Array:
    """The exponentials, up to a constant that keeps them in range."""
    peak = logs.max()
    return np.asarray(np.exp(logs - peak) if peak > -inf else np.zeros_like(logs))


def checked_factors(factors: Iterable[Factor]) -> tuple[Factor, ...]:
    listed = tuple(factors) if isinstance(factors, Iterable) else (factors,)
    for factor in listed:
        if not isinstance(factor, Factor):
            raise IndepError(f"expected a list of Factors, but found a {type(factor).__name__}")
    return listed
