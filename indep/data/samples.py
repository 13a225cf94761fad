"""What a test is given: the columns of one claim, and the rows that are complete in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from indep import limits
from indep.core.phrases import Phrase, join, names
from indep.data.columns import Array, Column, renumbered


@dataclass(frozen=True, eq=False)
class Rows:
    """`size` observations: those of `length` rows that are `kept`, or all, each `counts` times.

    The `counts`, `weights` and `clusters` have an entry for each row of the table.
    """

    size: int
    length: int
    kept: Array | None = None
    counts: Array | None = None
    weights: Array | None = None
    clusters: Array | None = None

    @property
    def independent(self) -> bool:
        """Whether they are independent draws of equal weight."""
        return self.weights is None and self.clusters is None

    def keep(self, values: Array) -> Array:
        return values if self.kept is None else values[self.kept]

    def take(self, values: Array) -> Array:
        """A column's value for each observation."""
        if self.counts is None:
            return self.keep(values)
        limits.COUNTED_ROWS.check(self.size)
        return np.repeat(self.keep(values), self.keep(self.counts).astype(int))

    def where(self, mask: Array) -> "Rows":
        kept = mask if self.kept is None else mask & self.kept
        size = np.count_nonzero(kept) if self.counts is None else self.counts[kept].sum()
        return replace(self, size=int(size), kept=kept)

    def thinned(self, size: int) -> "Rows":
        """A fixed random subset of the observations, if there are more than `size`."""
        if self.size <= size:
            return self
        chosen = np.random.default_rng(0).choice(self.size, size, replace=False)
        kept = np.sort(self.take(np.arange(self.length))[chosen])
        return replace(self, size=size, kept=kept, counts=None)

    @cached_property
    def root_weights(self) -> Array | None:
        """For each observation, scaled to a mean square of 1."""
        if self.weights is None:
            return None
        weights = self.take(self.weights) / self.weights.max()
        return np.sqrt(weights / weights.mean())  # type: ignore[no-any-return]

    def totals(self, values: Array) -> Array:
        """Each row of `values`, which has an entry for each observation, summed within clusters."""
        codes = self.cluster_codes
        return values if codes is None else np.array([np.bincount(codes, row) for row in values])

    @cached_property
    def cluster_codes(self) -> Array | None:
        """For each observation, from 0 up."""
        return None if self.clusters is None else renumbered(self.take(self.clusters))


@dataclass(frozen=True)
class Sample:
    x: tuple[Column, ...]
    y: tuple[Column, ...]
    given: tuple[Column, ...]
    rows: Rows

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.x + self.y + self.given

    @property
    def binary(self) -> bool:
        """Whether the sides are two binary variables."""
        return len(self.x) == len(self.y) == 1 and self.x[0].levels == self.y[0].levels == 2

    def no_variation(self, side: Sequence[Column]) -> Phrase:
        """Why there is nothing to test, when this side never varies beside what is given."""
        cause = "is a function of " + listed(self.given) if self.given else "never varies"
        return join(" ", [listed(side), cause])


def listed(columns: Sequence[Column]) -> Phrase:
    return names((column.name for column in columns), 8)
