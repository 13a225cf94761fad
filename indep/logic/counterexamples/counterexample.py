"""`Counterexample`: a table with the user's names on it, and the numbers that show the failure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from indep import limits
from indep.core import typeset
from indep.core.blocks import Block, Indent, Sentence, more
from indep.core.blocks import Table as Rows
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.core.phrases import Phrase, join, name, names
from indep.core.results import Result
from indep.logic.counterexamples.tables import Table
from indep.logic.variables import Variables

if TYPE_CHECKING:
    from indep.models import Factor

MAX_ROWS_SHOWN = 72


@dataclass(frozen=True, repr=False)
class Counterexample(Result):
    """A joint distribution, in exact fractions, in which the independences `broken` fail."""

    table: Table
    names: Variables
    broken: Sequence[Claim]

    @cached_property
    def variables(self) -> tuple[Node, ...]:
        """Those that vary, in the order of the table. One stands for each block."""
        return tuple(self.names.blocks[k][0] for k in self.table.variables)

    @cached_property
    def constants(self) -> tuple[Node, ...]:
        return tuple(node for node in self.names.names if node not in self.variables)

    @cached_property
    def factor(self) -> "Factor":
        """The joint distribution. A constant has the one state 0."""
        from indep.models import Factor

        weights = self.table.weights
        states = {
            name: list(range(n)) for name, n in zip(self.variables, weights.shape, strict=True)
        }
        if len(self.names.names) <= limits.TABLE_VARIABLES.most:
            states |= {name: [0] for name in self.constants}
        values = (weights / self.table.total).astype(float)
        return Factor(states, values.reshape([len(each) for each in states.values()]))

    @cached_property
    def graph(self) -> Graph | None:
        """A graph that the distribution is Markov to, with the premises and without `broken`."""
        if self.table.edges is None:
            return None
        blocks = self.names.blocks
        edges = [(blocks[u][0], mark, blocks[v][0]) for u, mark, v in self.table.edges]
        return Graph(edges, nodes=list(self.names.names))

    def rows(self, limit: int | None = None) -> list[tuple[tuple[int, ...], Fraction]]:
        """The states that can occur, each with its probability."""
        cells = (tuple(map(int, cell)) for cell in islice(np.argwhere(self.table.weights), limit))
        return [(cell, Fraction(int(self.table.weights[cell]), self.table.total)) for cell in cells]

    def _failure(self, claim: Claim) -> tuple[list[list[tuple[Node, int]]], Fraction, Fraction]:
        """States x, y, z at which P(x | y, z) is furthest from P(x | z), and those two."""
        triple = self.names.triple(claim)
        xyz, z, xz, yz = np.broadcast_arrays(*self.table.margins(triple))
        gaps = ((xyz * z - xz * yz) / np.maximum(yz * z, 1)).astype(float)
        cell = np.unravel_index(gaps.argmax(), gaps.shape)
        states = list(zip(self.table.variables, self.variables, map(int, cell), strict=True))
        parts = [[(name, state) for k, name, state in states if part >> k & 1] for part in triple]
        return parts, Fraction(int(xyz[cell]), int(yz[cell])), Fraction(int(xz[cell]), int(z[cell]))

    def _contrast(self, claim: Claim) -> Sentence:
        (x, y, z), with_y, without_y = self._failure(claim)

        def equation(given: list[tuple[Node, int]], value: Fraction) -> Phrase:
            sides = (join(", ", (name(n) + f"={state}" for n, state in s)) for s in (x, given) if s)
            return "P(" + join(" | ", sides) + f") = {value}"

        numbers = equation(y + z, with_y) + ", but " + equation(z, without_y)
        return Sentence(claim.phrase(12) + " fails: " + numbers + ".")

    def _rows(self) -> Rows:
        """The rows that are shown, with one denominator so that they can be added."""
        total = self.table.total // int(np.gcd.reduce(self.table.weights, axis=None))
        rows = [[*map(str, cell), f"{p * total}/{total}"] for cell, p in self.rows(MAX_ROWS_SHOWN)]
        return Rows(rows, [*map(name, self.variables), "P"])

    def _remarks(self) -> Iterator[Block]:
        yield from more(max(0, int(np.count_nonzero(self.table.weights)) - MAX_ROWS_SHOWN), "row")
        if self.table.recipe:
            yield Sentence(self.table.recipe)
        if self.constants:
            verb = "is" if len(self.constants) == 1 else "are"
            yield Sentence(names(self.constants, 8) + f" {verb} constant.")
        if self.graph and self.graph.edges:
            edges = (name(u) + f" {mark} " + name(v) for u, mark, v in self.graph.edges)
            yield Sentence("Its graph is " + join("; ", edges) + ".")
        yield from map(self._contrast, self.broken)

    def blocks(self) -> list[Block]:
        return [Indent([self._rows()]), *self._remarks()]

    def to_latex(self) -> str:
        """A `tabular` of the rows, then the numbers that differ."""
        return typeset.latex([self._rows(), *self._remarks()])

    def to_dict(self) -> dict[str, Any]:
        return {
            "variables": list(self.variables),
            "constants": list(self.constants),
            "rows": [
                {"states": list(cell), "probability": float(p), "exactly": str(p)}
                for cell, p in self.rows()
            ],
            "graph": self.graph.to_dict() if self.graph else None,
        }
