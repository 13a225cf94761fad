"""A claim in numbers that people can read: P(X | Z) beside P(X | Y, Z), from random tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, isnan, log10, prod
from typing import Any, NamedTuple

import numpy as np

from indep import limits
from indep.core import words
from indep.core.blocks import Block, Indent, Sentence, Table, more
from indep.core.claim import Claim
from indep.core.graph import Graph
from indep.core.phrases import Phrase, name, names
from indep.core.results import Result
from indep.errors import IndepError
from indep.models import random_model
from indep.models.roles import with_noise_where_known

SHOWN_ROWS = 32
NOISE = 1e-13  # a smaller difference may be rounding


class Row(NamedTuple):
    """P(x | z) and P(x | y, z), where `states` are those of z, then y, then x."""

    states: tuple[int, ...]
    before: float
    after: float


@dataclass(frozen=True, repr=False)
class ReadableNumbers(Result):
    """Does learning Y change the chances of X? Impossible cases have no row."""

    claim: Claim
    rows: tuple[Row, ...]
    separated: bool
    seed: int

    @property
    def difference(self) -> float:
        return max(abs(row.after - row.before) for row in self.rows)

    def conclusion(self) -> Phrase:
        x, y, _ = map(names, self.claim.parts)
        if self.difference > NOISE:
            return Phrase(
                "Learning ", y, " changes the chances of ", x, f", by up to {self.difference:.2g}."
            )
        if self.separated:
            return Phrase("The columns agree: learning ", y, " changes nothing about ", x, ".")
        return Phrase("The dependence of ", x, " on ", y, " is too weak to show in these tables.")

    def blocks(self) -> Iterator[Block]:
        x, y, z = self.claim.parts
        last = max(row.states[-1] for row in self.rows)
        event = name(x[0]) + f"={last}" if len(x) == 1 else names(x)
        shown = z + y if len(x) == 1 else z + y + x
        before = Phrase("P(", event, " | " + names(z) if z else "", ")")
        header = [*map(name, shown), before, Phrase("P(", event, " | ", names(y + z), ")")]
        rows, rest = words.first(
            (r for r in self.rows if len(x) > 1 or r.states[-1] == last), SHOWN_ROWS
        )
        places = max(4, ceil(-log10(self.difference)) + 1) if self.difference > NOISE else 4
        body = [
            [*map(str, states[: len(shown)]), f"{p:.{places}f}", f"{q:.{places}f}"]
            for states, p, q in rows
        ]
        yield Sentence(f"With random tables (seed {self.seed}):")
        yield Indent([Table(body, header), *more(rest, "row")])
        yield Sentence(self.conclusion())

    def to_dict(self) -> dict[str, Any]:
        x, y, z = self.claim.parts
        return {
            "variables": list(z + y + x),
            "rows": [row._asdict() for row in self.rows],
            "difference": self.difference,
            "seed": self.seed,
        }


def readable_numbers(graph: Graph, claim: Claim, separated: bool, seed: int) -> ReadableNumbers:
    """Both columns come from one joint table, so that their agreeing owes nothing to Bayes-ball."""
    if graph.kind == "linear-cyclic":
        raise IndepError("a linear model with feedback has no tables; draw samples from it instead")
    limits.CONFIRM_TABLE_VARIABLES.check(len(claim.variables), "it would be too long to read")
    x, y, z = claim.parts
    table = random_model(with_noise_where_known(graph, claim), seed=seed).query(list(z + y + x))
    joint = table.values.reshape([prod(len(table.states[v]) for v in part) for part in (z, y, x)])
    with np.errstate(invalid="ignore"):
        after = joint / joint.sum(axis=2, keepdims=True)
        before = joint.sum(axis=1, keepdims=True) / joint.sum(axis=(1, 2), keepdims=True)
    columns = (column.ravel().tolist() for column in np.broadcast_arrays(before, after))
    rows = map(Row, np.ndindex(table.values.shape), *columns)
    return ReadableNumbers(
        claim.independence, tuple(r for r in rows if not isnan(r.after)), separated, seed
    )
