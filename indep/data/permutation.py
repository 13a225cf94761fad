"""X² of random tables with given margins, and Besag and Clifford's sequential p-value from it."""

from collections.abc import Callable
from itertools import groupby
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from indep.data.dataset import Array

Margins: TypeAlias = tuple[list[int], list[int]]  # row and column totals, each descending

EXCEEDANCES = 20
_BATCH_CELLS = 2**21


def sequential_p(draw: Callable[[int], Array], observed: float, guess: float, most: int) -> float:
    """Draw until the 20th value that reaches `observed`, or until there are `most`.

    The p-value is valid either way. A `guess` at it only sizes the first batch.
    """
    done = reached = 0
    while done < most:
        rate = (reached + 1) / (done + 1 / max(guess, 0.02))
        hits = np.flatnonzero(
            draw(size := min(int(1.2 * (EXCEEDANCES - reached) / rate) + 1, most - done, 50_000))
            >= observed
        )
        if reached + len(hits) >= EXCEEDANCES:
            return EXCEEDANCES / (done + int(hits[EXCEEDANCES - reached - 1]) + 1)
        done, reached = done + size, reached + len(hits)
    return (reached + 1) / (most + 1)


class RandomTables:
    """Independent tables with these margins. A draw is the sum of their X²."""

    def __init__(self, margins: list[Margins]):
        # One order, however the data's rows, labels and sides were arranged.
        upright = [(r, c) if (len(r), r) <= (len(c), c) else (c, r) for r, c in margins]
        upright.sort(key=lambda table: (_size_class(table), table))
        self._sparse = [table for table in upright if _is_sparse(table)]
        self._stacks = [
            tuple(map(_padded, zip(*similar, strict=True)))
            for _, similar in groupby((t for t in upright if not _is_sparse(t)), _size_class)
        ]
        cells = [columns.size for _, columns in self._stacks] + [sum(r) for r, _ in self._sparse]
        self._batch = max(_BATCH_CELLS // max(cells), 1)

    def draw(self, size: int, rng: Generator) -> Array:
        total = np.zeros(size)
        for start in range(0, size, self._batch):
            part = total[start : start + self._batch]
            for rows, columns in self._stacks:
                part += _cell_by_cell(rows, columns, len(part), rng)
            for table in self._sparse:
                part += _by_shuffling(table, len(part), rng)
        return total


def _size_class(table: Margins) -> int:
    return (len(table[1]) - 1).bit_length() // 3


def _is_sparse(table: Margins) -> bool:
    cells = len(table[0]) * len(table[1])
    return cells > 100 and sum(table[0]) < 2 * cells


def _padded(totals: tuple[list[int], ...]) -> Array:
    """An array by level, table and (of length one) draw."""
    levels = max(map(len, totals))
    return np.array([each + [0] * (levels - len(each)) for each in totals]).T[:, :, None]


def _cell_by_cell(rows: Array, columns: Array, size: int, rng: Generator) -> Array:
    """Given those before it, a cell is hypergeometric. The first row and column take the rest."""
    n = rows.sum(axis=0)
    sample = rng.hypergeometric if n.max() < 10**9 else _huge_hypergeometric(rng)
    row_weights, column_weights = n / np.maximum(rows, 1), 1 / np.maximum(columns, 1)
    left = np.repeat(columns, size, axis=2)
    total = np.zeros(left.shape[1:])
    cells = np.empty_like(left)
    for i in reversed(range(len(rows))):
        if i:
            need, pool = rows[i], rows[: i + 1].sum(axis=0)
            for j in reversed(range(1, len(columns))):
                # Rows and columns play the same part, and a small sample is quick to draw.
                few, many = np.minimum(left[j], need), np.maximum(left[j], need)
                cells[j] = sample(many, pool - many, few)
                pool = pool - left[j]
                need = need - cells[j]
            cells[0] = need
            left -= cells
        total += row_weights[i] * (
            column_weights * np.square(cells if i else left, dtype=float)
        ).sum(axis=0)
    return (total - n).sum(axis=0)  # type: ignore[no-any-return]


def _huge_hypergeometric(rng: Generator) -> Callable[[Array, Array, Array], Array]:
    """Past numpy's limit of 10⁹: the binomial limit, narrowed to the right variance."""

    def sample(good: Array, bad: Array, few: Array) -> Array:
        total = np.maximum(good + bad, 1)
        share = good / total
        deviation = (rng.binomial(few, share) - few * share) * np.sqrt(1 - few / total)
        drawn = np.rint(few * share + deviation).astype(np.int64)
        return np.asarray(np.clip(drawn, np.maximum(few - bad, 0), few))

    return sample


def _by_shuffling(table: Margins, size: int, rng: Generator) -> Array:
    """For a table with more cells than observations."""
    rows, columns = map(np.array, table)
    x, y = (np.repeat(np.arange(len(totals)), totals) for totals in table)
    shuffled = rng.permuted(np.tile(y, (size, 1)), axis=1)
    keys = (np.arange(size)[:, None] * len(rows) + x) * len(columns) + shuffled
    cells, counts = np.unique(keys, return_counts=True)
    draw, i, j = np.unravel_index(cells, (size, len(rows), len(columns)))
    return len(x) * (np.bincount(draw, counts**2 / (rows[i] * columns[j])) - 1)
