"""Contingency tables: one of X against Y for each value of Z, for many claims at once.

Only the cells that are not empty are kept, so memory follows the rows, never the product of the
numbers of categories. Tables are small, so one pass over all of them is far quicker than many.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from indep.data.columns import Array, crossed, joint_codes
from indep.data.contingency.moments import Margin
from indep.data.samples import Sample

_BATCH_CELLS, _BATCH_CLAIMS = 50_000, 200


class Cells(NamedTuple):
    """One claim's counts, in the order of their `keys`, (z · height + x) · width + y."""

    keys: Array
    counts: Array
    height: int
    width: int


def tabulate(sample: Sample) -> Cells:
    length = len(sample.x[0].values)
    (x, height), (y, width) = joint_codes(sample.x, length), joint_codes(sample.y, length)
    z, size = joint_codes(sample.given, length)
    if size * height * width >= 2**62:  # renumber the pairs (z, x) within each z
        pairs, x = np.unique(crossed(z, size, x, height)[0], return_inverse=True)
        x -= np.searchsorted(pairs // height, z)
        height = int(x.max()) + 1
    keys, size = crossed(*crossed(z, size, x, height), y, width)
    keys = sample.rows.keep(keys).astype(np.uint32 if size <= 2**32 else np.int64)
    if sample.rows.counts is not None:
        found, cell = np.unique(keys, return_inverse=True)
        counts = np.bincount(cell, sample.rows.keep(sample.rows.counts))
        return Cells(found[counts > 0], counts[counts > 0], height, width)
    keys.sort()  # which numpy vectorizes, so that it beats counting into bins
    edges = np.empty(len(keys) + 1, bool)
    edges[0] = edges[-1] = True
    np.not_equal(keys[1:], keys[:-1], out=edges[1:-1])
    starts = edges.nonzero()[0]
    return Cells(keys[starts[:-1]], starts[1:] - starts[:-1], height, width)


class Side:
    """The rows, or the columns, of every stratum: `totals`, with stratum k's from `starts[k]`."""

    def __init__(self, stratum: Array, level: Array, counts: Array):
        levels = int(level.max()) + 1
        keys, line = np.unique(stratum * levels + level, return_inverse=True)
        self.totals = np.bincount(line, counts)
        self.of_cell = self.totals[line]
        self.stratum = keys // levels
        self.starts = _starts(self.stratum)
        self.levels = np.bincount(self.stratum)
        self.line = line - self.starts[stratum]  # for each cell, within its stratum

    def sum(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts)

    def margin(self) -> Margin:
        inverses = 1 / self.totals
        return Margin(self.levels.astype(float), self.sum(inverses), self.sum(inverses**2))

    def smallest(self) -> Array:
        return np.minimum.reduceat(self.totals, self.starts)


class Strata:
    """The strata of several claims, end to end. Each array has an entry for each stratum."""

    def __init__(self, tables: Sequence[Cells]):
        claim = np.repeat(np.arange(len(tables)), [len(table.keys) for table in tables])
        heights, widths = np.array([(table.height, table.width) for table in tables]).T
        rest, y = np.divmod(np.concatenate([table.keys for table in tables]), widths[claim])
        z, x = np.divmod(rest, heights[claim])
        opens = np.concatenate([[True], (z[1:] != z[:-1]) | (claim[1:] != claim[:-1])])
        self._stratum = stratum = np.cumsum(opens) - 1

        self._counts = np.concatenate([table.counts for table in tables], dtype=float)
        self._starts = opens.nonzero()[0]
        self.claim = claim[self._starts]
        self.firsts = _starts(self.claim)
        self.n = self._over_cells(self._counts)
        self.rows, self.columns = Side(stratum, x, self._counts), Side(stratum, y, self._counts)
        self.dof = (self.rows.levels - 1) * (self.columns.levels - 1)

        ratio = self._counts * self.n[stratum] / (self.rows.of_cell * self.columns.of_cell)
        self.pearson = np.maximum(self._over_cells(self._counts * (ratio - 1)), 0)
        self.deviance = np.maximum(2 * self._over_cells(self._counts * np.log(ratio)), 0)

    def _over_cells(self, values: Array) -> Array:
        return np.add.reduceat(values, self._starts)

    def by_claim(self, values: Array) -> list[float]:
        return np.add.reduceat(values, self.firsts, dtype=float).tolist()  # type: ignore[no-any-return]

    def of_claim(self, claim: int) -> Array:
        return np.arange(*np.searchsorted(self.claim, [claim, claim + 1]))

    def table(self, stratum: int) -> Cells:
        """One stratum's counts, without its empty rows and columns."""
        ends = self._starts[stratum : stratum + 2]
        cells = slice(ends[0], ends[1] if len(ends) > 1 else None)
        height, width = int(self.rows.levels[stratum]), int(self.columns.levels[stratum])
        keys = self.rows.line[cells] * width + self.columns.line[cells]
        return Cells(keys, self._counts[cells].astype(np.int64), height, width)

    @cached_property
    def fourfold(self) -> Array:
        """The cells 00, 01, 10 and 11 of each 2×2 stratum, as four rows; zeros for the others."""
        square = (self.dof == 1)[self._stratum]
        cells = np.zeros((4, len(self.n)))
        place = 2 * self.rows.line + self.columns.line
        cells[place[square], self._stratum[square]] = self._counts[square]
        return cells

    @cached_property
    def least_expected(self) -> Array:
        """The smallest expected count. One observation in that cell adds its inverse to X²."""
        return self.rows.smallest() * self.columns.smallest() / self.n  # type: ignore[no-any-return]

    @cached_property
    def log_e_value(self) -> Array:
        """The log of an e-value: a ratio whose mean under independence is at most 1.

        It is 1 / (the table's probability × a bound on the number of tables with its margins).
        """
        probability = -gammaln(self.n + 1) - self._over_cells(gammaln(self._counts + 1))
        tables = []
        for side, across in ((self.rows, self.columns), (self.columns, self.rows)):
            probability += side.sum(gammaln(side.totals + 1))
            parts = across.levels[side.stratum]
            ways = gammaln(side.totals + parts) - gammaln(side.totals + 1) - gammaln(parts)
            tables.append(side.sum(ways) - np.maximum.reduceat(ways, side.starts))
        return -probability - np.minimum(*tables)  # type: ignore[no-any-return]


def batches(samples: Iterable[Sample]) -> Iterator[tuple[list[Sample], Strata]]:
    """The samples a few at a time, with their strata."""
    batch, tables, size = [], [], 0
    for sample in samples:
        batch.append(sample)
        tables.append(tabulate(sample))
        size += len(tables[-1].keys)
        if size > _BATCH_CELLS or len(batch) == _BATCH_CLAIMS:
            yield batch, Strata(tables)
            batch, tables, size = [], [], 0
    if batch:
        yield batch, Strata(tables)


def _starts(groups: Array) -> Array:
    return np.flatnonzero(np.diff(groups, prepend=-1))
