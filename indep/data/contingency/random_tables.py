"""The tail of X², summed over tables with given margins, by importance sampling.

Half of a table's draws come from the null distribution and half from a wider one, so a few hundred
reach far into the tail. With the observed table counted among its own draws, the p-value is valid
however well the wider distribution was chosen (Harrison 2012). The tables are independent, so their
distributions are convolved, which tries every combination of their draws.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import log

import numpy as np
from numpy.random import Generator
from scipy.special import betaln, chdtri, gammaln

from indep.data.columns import Array
from indep.data.contingency.strata import Cells

_BATCH_CELLS = 2**20
_FEWEST_DRAWS, _MOST_DRAWS, _MOST_SHUFFLES = 64, 5000, 1_250_000
_EXCEEDANCES = 20  # enough to place a p-value within about a fifth of itself


def tail_probability(
    tables: Sequence[Cells],
    rest: float,
    rest_tail: Callable[[Array], Array],
    depth: float,
    effort: int,
    rng: Generator,
) -> float:
    """P(the tables' X² and an independent part add up to at least what was observed).

    That part was observed as `rest` and has the tail function `rest_tail`. P-values are resolved
    down to `depth`, by drawing about `effort` cells.
    """
    dense = sorted((_arranged(t) for t in tables if not _is_sparse(t)), key=_sorting)
    sparse = [table for table in tables if _is_sparse(table)]
    cells = sum(table.size for table in dense) + _FEWEST_DRAWS // 4
    size = min(max(effort // cells, _FEWEST_DRAWS), _MOST_DRAWS)
    drawn = [
        pair for stack in _stacks(dense, size) for pair in _cell_by_cell(stack, size, depth, rng)
    ]
    size = _FEWEST_DRAWS * 8
    while True:
        shuffled = [(_by_shuffling(table, size, rng), np.ones(size + 1)) for table in sparse]
        p = _convolved(drawn + shuffled, rest, rest_tail)
        # Shuffles have no wider distribution, so a small p-value needs many of them.
        if not sparse or p <= depth or p * size >= _EXCEEDANCES or size == _MOST_SHUFFLES:
            return p
        if size * depth >= 1 or (depth * _MOST_SHUFFLES < 1 and size > _MOST_DRAWS):
            return p
        size = min(size * 8, _MOST_SHUFFLES, round(1 / depth) + 1)


def _convolved(
    drawn: Sequence[tuple[Array, Array]], rest: float, rest_tail: Callable[[Array], Array]
) -> float:
    """Each table has its values of X², the observed one first, and their weights."""
    observed = sum(values[0] for values, _ in drawn) + rest
    step = observed / min(max(8 * len(drawn), 512), 8192)
    # Tables with the same X² but for rounding must fall on the same step.
    steps = [np.floor(np.minimum(v, 2 * observed) / step + 0.499).astype(int) for v, _ in drawn]
    target = sum(int(each[0]) for each in steps) + rest / step
    short = int(np.ceil(target))
    below, beyond = np.ones(1), 0.0
    for each, (_, weights) in zip(steps, drawn, strict=True):
        below = np.convolve(below, np.bincount(np.minimum(each, short), weights / weights.sum()))
        below, beyond = below[:short], beyond + below[short:].sum()
    return min(float(beyond + below @ rest_tail((target - np.arange(len(below))) * step)), 1.0)


def _is_sparse(table: Cells) -> bool:
    cells = table.height * table.width
    return bool(cells > 100 and table.counts.sum() < 2 * cells)


def _arranged(cells: Cells) -> Array:
    """The table in one layout, however the data's labels and sides were arranged."""
    table: Array = np.zeros((cells.height, cells.width), np.int64)
    table.flat[cells.keys] = cells.counts
    for _ in range(2):
        table = table[np.lexsort([*-np.sort(table, axis=1).T, -table.sum(axis=1)])].T
    return min(table, table.T, key=lambda each: (each.shape, each.tolist()))


def _sorting(table: Array) -> tuple[object, ...]:
    return _size_class(table), table.shape, table.tolist()


def _size_class(table: Array) -> int:
    return (int(table.shape[1]) - 1).bit_length() // 3


def _stacks(tables: Sequence[Array], draws: int) -> Iterator[Array]:
    """Tables of similar size, padded with zeros, by row, column, table and (of length one) draw."""
    for _, group in groupby(tables, _size_class):
        similar = list(group)
        height, width = np.max([table.shape for table in similar], axis=0)
        stack = np.zeros((height, width, len(similar), 1), np.int64)
        for k, table in enumerate(similar):
            stack[: len(table), : table.shape[1], k, 0] = table
        batch = max(_BATCH_CELLS // (width * draws), 1)
        yield from (stack[:, :, start : start + batch] for start in range(0, len(similar), batch))


def _cell_by_cell(
    observed: Array, size: int, depth: float, rng: Generator
) -> Iterator[tuple[Array, Array]]:
    """For each table, X² and the importance weight of the observed one and of `size` draws.

    Given those before it, a cell is hypergeometric. The first row and column take the rest.
    """
    rows, columns = observed.sum(axis=1), observed.sum(axis=0)
    n = rows.sum(axis=0)
    dof = ((rows > 0).sum(axis=0) - 1) * ((columns > 0).sum(axis=0) - 1)
    widening = chdtri(dof, depth) / dof
    row_weights, column_weights = n / np.maximum(rows, 1), 1 / np.maximum(columns, 1)
    left = np.repeat(columns, size + 1, axis=2)
    cells = np.empty_like(left)
    pearson, log_wide = np.zeros((2, *left.shape[1:]))
    log_null = pearson + gammaln(rows + 1).sum(0) + gammaln(columns + 1).sum(0) - gammaln(n + 1)
    for i in reversed(range(len(rows))):
        if i:
            need, pool = rows[i], rows[: i + 1].sum(axis=0)
            for j in reversed(range(1, len(columns))):
                cells[j], log_chance = _cell(
                    observed[i, j], left[j], need, pool, widening, dof, rng
                )
                log_wide += log_chance
                pool, need = pool - left[j], need - cells[j]
            cells[0] = need
            left -= cells
        row = cells if i else left
        pearson += row_weights[i] * (column_weights * np.square(row, dtype=float)).sum(axis=0)
        log_null -= gammaln(row + 1).sum(axis=0)
    weights = np.exp(log(2) - np.logaddexp(0, log_wide - log_null))
    return zip(np.maximum(pearson - n, 0), weights, strict=True)


def _cell(
    observed: Array,
    column: Array,
    row: Array,
    pool: Array,
    widening: Array,
    dof: Array,
    rng: Generator,
) -> tuple[Array, Array]:
    """One cell of each table: as observed, then null draws, then wide (beta-binomial) ones.

    Each comes with the log of its chance under the wide distribution.
    """
    # Rows and columns play the same part, and a small sample is quick to draw.
    few, many = np.minimum(column, row), np.maximum(column, row)
    pool = np.broadcast_to(pool, few.shape)
    least = np.maximum(few + many - pool, 0)
    trials = few - least
    share = few / np.maximum(pool, 1)
    # A cell that is almost never filled adds most to X² when it is, so it gets a fair chance.
    floor = np.minimum(1 / dof, 0.5) / np.maximum(trials, 1)
    chance = np.clip((many * share - least) / np.maximum(trials, 1), floor, 1 - floor)
    overdispersion = np.maximum(widening * (1 - share) - 1, 0.01)
    concentration = np.maximum((trials - 1) / overdispersion - 1, 2)
    a, b = chance * concentration, (1 - chance) * concentration

    middle = few.shape[1] // 2 + 1
    null, wide = np.s_[:, 1:middle], np.s_[:, middle:]
    above = np.hstack(
        [
            observed - least[:, :1],
            _hypergeometric(many[null], pool[null] - many[null], few[null], rng) - least[null],
            rng.binomial(trials[wide], rng.beta(a[wide], b[wide])),
        ]
    )
    ways = gammaln(trials + 1) - gammaln(above + 1) - gammaln(trials - above + 1)
    return above + least, ways + betaln(above + a, trials - above + b) - betaln(a, b)


def _hypergeometric(good: Array, bad: Array, few: Array, rng: Generator) -> Array:
    """Past numpy's limit of 10⁹: the binomial limit, narrowed to the right variance."""
    total = np.maximum(good + bad, 1)
    if total.max() < 10**9:
        return rng.hypergeometric(good, bad, few)
    share = good / total
    deviation = (rng.binomial(few, share) - few * share) * np.sqrt(1 - few / total)
    drawn = np.rint(few * share + deviation).astype(np.int64)
    return np.asarray(np.clip(drawn, np.maximum(few - bad, 0), few))


def _by_shuffling(table: Cells, size: int, rng: Generator) -> Array:
    """X² as observed and after `size` shuffles, for a table with more cells than observations."""
    x, y = np.divmod(np.repeat(table.keys, table.counts), table.width)
    rows, columns = np.bincount(x), np.bincount(y)

    def pearson(orders: Array) -> Array:
        keys = (np.arange(len(orders))[:, None] * len(rows) + x) * len(columns) + orders
        cells, counts = np.unique(keys, return_counts=True)
        draw, i, j = np.unravel_index(cells, (len(orders), len(rows), len(columns)))
        return len(x) * (np.bincount(draw, counts**2 / (rows[i] * columns[j])) - 1)

    batch = max(_BATCH_CELLS // len(x), 1)
    sizes = np.diff([*range(0, size, batch), size])
    shuffled = (pearson(rng.permuted(np.tile(y, (each, 1)), axis=1)) for each in sizes)
    return np.maximum(np.concatenate([pearson(y[None]), *shuffled]), 0)  # type: ignore[no-any-return]
