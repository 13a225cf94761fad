"""Gibbs sampling: redraw each variable given its Markov blanket, over and over.

Variables that share no table are independent given the rest, so the graph is coloured, and all
the variables of a colour are redrawn at once.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from math import prod

import numpy as np

from indep.core.progress import track
from indep.errors import IndepError
from indep.models.elimination import Table
from indep.models.forward import Codes, draw
from indep.models.planning import Interactions
from indep.models.variables import Array

Term = tuple[int, int, list[tuple[int, int]]]  # a table's start, own stride, (other, stride)s


class Block:
    """Variables of one colour and one number of states, and where to look their tables up."""

    def __init__(self, terms: dict[int, list[Term]], size: int):
        flat = [term for own in terms.values() for term in own]
        counts = np.array([len(own) for own in terms.values()])
        width = max(len(others) for _, _, others in flat)
        padded = [others + [(0, 0)] * (width - len(others)) for _, _, others in flat]
        starts, strides = np.array([term[:2] for term in flat]).T
        self.variables = np.array(list(terms))
        self.first_terms = counts.cumsum() - counts
        self.cells = starts + strides * np.arange(size)[:, None]
        self.others, self.strides = np.array(padded, np.intp).reshape(len(flat), width, 2).T.copy()

    def redraw(self, state: Codes, logs: Array, random: np.random.Generator) -> None:
        cells = self.cells + (state[self.others] * self.strides).sum(axis=0)
        scores = np.add.reduceat(logs[cells], self.first_terms, axis=1)
        state[self.variables] = draw(np.exp(scores - scores.max(axis=0)).T, random)


def gibbs(
    tables: list[Table],
    sizes: Sequence[int],
    n: int,
    burn_in: int,
    thin: int,
    random: np.random.Generator,
) -> dict[int, Codes]:
    """For each variable of the tables, its state after every `thin` sweeps of one chain."""
    cells = np.concatenate([np.ones(0), *(values for _, values in tables)], axis=None)
    if not cells.all():
        raise IndepError(
            "Gibbs sampling needs tables without zeros, or its chain may never reach some states"
        )
    logs, blocks = np.log(cells), _blocks(tables, sizes)
    state = random.integers(np.array(sizes, np.intp))
    rows = np.empty((n, len(sizes)), np.min_scalar_type(-max(sizes, default=0) - 1))
    for sweep in track(range(1 - burn_in, n * thin + 1), "sweeps", burn_in + n * thin):
        for block in blocks:
            block.redraw(state, logs, random)
        if sweep > 0 and sweep % thin == 0:
            rows[sweep // thin - 1] = state
    return {v: rows[:, v] for block in blocks for v in block.variables.tolist()}


def _blocks(tables: list[Table], sizes: Sequence[int]) -> list[Block]:
    colour: dict[int, int] = {}
    for variable, near in sorted(
        Interactions([scope for scope, _ in tables], sizes).around.items()
    ):
        taken = {colour.get(other) for other in near}
        colour[variable] = next(free for free in count() if free not in taken)
    terms: dict[tuple[int, int], dict[int, list[Term]]] = defaultdict(lambda: defaultdict(list))
    start = 0
    for scope, values in tables:
        steps = [(variable, prod(values.shape[k:])) for k, variable in enumerate(scope, 1)]
        for k, (variable, stride) in enumerate(steps):
            term = start, stride, steps[:k] + steps[k + 1 :]
            terms[colour[variable], sizes[variable]][variable].append(term)
        start += values.size
    return [Block(own, size) for (_, size), own in terms.items()]
