"""`Counterexample`: a table with the user's names on it, and the numbers that show the failure."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from indep.core import latex, words
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.core.results import Result
from indep.logic.counterexamples.tables import Table
from indep.logic.variables import Variables

if TYPE_CHECKING:
    from indep.models import Factor

MAX_AXES = 64  # past this, the constants are left out of the factor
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
        return tuple(name for name in self.names.names if name not in self.variables)

    @cached_property
    def factor(self) -> "Factor":
        """The joint distribution. A constant has the one state 0."""
        from indep.models import Factor

        weights = self.table.weights
        states = {
            name: list(range(n)) for name, n in zip(self.variables, weights.shape, strict=True)
        }
        if len(self.names.names) <= MAX_AXES:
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

    def _contrast(self, claim: Claim, as_latex: bool = False) -> str:
        (x, y, z), with_y, without_y = self._failure(claim)
        name, bar = (latex.name, r" \mid ") if as_latex else (words.name, " | ")

        def equation(given: list[tuple[Node, int]], value: Fraction) -> str:
            sides = (", ".join(f"{name(n)}={state}" for n, state in s) for s in (x, given) if s)
            text = f"P({bar.join(sides)}) = {value}"
            return f"${text}$" if as_latex else text

        written = f"${claim.to_latex()}$" if as_latex else claim.text(12)
        return f"{written} fails: {equation(y + z, with_y)}, but {equation(z, without_y)}."

    def _cells(self) -> list[list[str]]:
        """The rows that are shown, with one denominator so that they can be added."""
        total = self.table.total // int(np.gcd.reduce(self.table.weights, axis=None))
        return [[*map(str, cell), f"{p * total}/{total}"] for cell, p in self.rows(MAX_ROWS_SHOWN)]

    def _cut(self) -> list[str]:
        more = int(np.count_nonzero(self.table.weights)) - MAX_ROWS_SHOWN
        return [f"The table has {words.count(more, 'more row')}, in the JSON."] if more > 0 else []

    def __str__(self) -> str:
        lines = words.columns([[*map(words.name, self.variables), "P"], *self._cells()])
        lines += filter(None, [*self._cut(), self.table.recipe])
        if self.constants:
            verb = "is" if len(self.constants) == 1 else "are"
            lines.append(f"{words.names(self.constants, 8)} {verb} constant.")
        if self.graph and self.graph.edges:
            lines.append(f"Its graph is {self.graph.subgraph(list(self.variables))}.")
        return "\n".join([*lines, *map(self._contrast, self.broken)])

    def to_latex(self) -> str:
        """A `tabular` of the rows, then the numbers that differ."""
        head = [*(f"${latex.name(name)}$" for name in self.variables), "$P$"]
        first, *rest = (" & ".join(row) + r" \\" for row in [head, *self._cells()])
        table = [
            rf"\begin{{tabular}}{{{'c' * len(head)}}}",
            first,
            r"\hline",
            *rest,
            r"\end{tabular}",
        ]
        constants = [f"Constant: ${latex.names(self.constants)}$."] * bool(self.constants)
        contrasts = (self._contrast(claim, as_latex=True) for claim in self.broken)
        return "\n\n".join(["\n".join(table), *self._cut(), *constants, *contrasts])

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
