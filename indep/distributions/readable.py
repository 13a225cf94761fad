"""A claim in numbers that people can read: P(X | Z) beside P(X | Y, Z), from random tables."""

from dataclasses import dataclass
from itertools import product
from math import ceil, log10
from typing import Any, NamedTuple

import numpy as np

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph
from indep.core.results import Result
from indep.errors import TooLargeError
from indep.models import random_model
from indep.structure.moral import ancestral_graph

MAX_VARIABLES = 12
SHOWN_ROWS = 32
NOISE = 1e-13  # a smaller difference may be rounding


class Row(NamedTuple):
    """P(x | z) and P(x | y, z), where `states` are those of z, then y, then x."""

    states: tuple[int, ...]
    before: float
    after: float


@dataclass(frozen=True, repr=False)
class ReadableNumbers(Result):
    """Does learning Y change the chances of X? Every variable has the states 0 and 1."""

    claim: Claim
    rows: tuple[Row, ...]
    separated: bool
    seed: int

    @property
    def difference(self) -> float:
        return max(abs(row.after - row.before) for row in self.rows)

    def conclusion(self) -> str:
        x, y, _ = map(words.names, self.claim.parts)
        if self.difference > NOISE:
            return f"Learning {y} changes the chances of {x}, by up to {self.difference:.2g}."
        if self.separated:
            return f"The columns agree: learning {y} changes nothing about {x}."
        return f"The dependence of {x} on {y} is too weak to show in floating point."

    def __str__(self) -> str:
        x, y, z = self.claim.parts
        event = f"{words.name(x[0])}=1" if len(x) == 1 else words.names(x)
        shown = z + y if len(x) == 1 else z + y + x
        before = f"P({event} | {words.names(z)})" if z else f"P({event})"
        header = [*map(words.name, shown), before, f"P({event} | {words.names(y + z)})"]
        rows = [row for row in self.rows if len(x) > 1 or row.states[-1] == 1]
        places = max(4, ceil(-log10(self.difference)) + 1) if self.difference > NOISE else 4
        body = [
            [*map(str, states[: len(shown)]), f"{p:.{places}f}", f"{q:.{places}f}"]
            for states, p, q in rows[:SHOWN_ROWS]
        ]
        lines = [f"With random tables (seed {self.seed}):", *words.columns([header, *body])]
        if rest := len(rows) - len(body):
            lines.append(f"  … and {words.count(rest, 'more row')}")
        return "\n".join([*lines, self.conclusion()])

    def to_dict(self) -> dict[str, Any]:
        x, y, z = self.claim.parts
        return {
            "variables": list(z + y + x),
            "rows": [row._asdict() for row in self.rows],
            "difference": self.difference,
            "seed": self.seed,
        }


def readable_numbers(graph: Graph, claim: Claim, seed: int) -> ReadableNumbers:
    """Both columns come from one joint table, so that their agreeing owes nothing to Bayes-ball."""
    x, y, z = claim.parts
    if len(claim.variables) > MAX_VARIABLES:
        raise TooLargeError(
            f"a table of numbers for {len(claim.variables):,} variables is too long to read; "
            f"the limit is {MAX_VARIABLES}"
        )
    model = random_model(ancestral_graph(graph, list(claim.variables)), seed=abs(seed))
    joint = model.query(list(z + y + x)).values.reshape(2 ** len(z), 2 ** len(y), 2 ** len(x))
    after = joint / joint.sum(axis=2, keepdims=True)
    before = joint.sum(axis=1, keepdims=True) / joint.sum(axis=(1, 2), keepdims=True)
    cases = product((0, 1), repeat=len(claim.variables))
    columns = (column.ravel().tolist() for column in np.broadcast_arrays(before, after))
    separated = graph._kernel.separated(list(x), list(y), list(z))
    return ReadableNumbers(claim.independence, tuple(map(Row, cases, *columns)), separated, seed)
