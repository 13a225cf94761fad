"""Strictly positive counterexamples that no graph gives: parities, and effects that cancel."""

from functools import reduce
from itertools import chain, combinations, islice
from math import gcd, prod
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indep.logic.counterexamples.tables import FAIR, MAX_BITS, RARE, Table, nearest_first
from indep.logic.triples import Triple, restricted, singletons, swapped

MAX_TESTS = 500_000  # of a parity against a premise
MAX_WALKED = 40_000  # cells, over all the steps of all the walks
MAX_WALK_CELLS = 72
MAX_WEIGHT = 10_000  # beyond which nobody would check the table by hand

# For a variable of 1, 2 or 3 states: the constant, then the ways to move weight between states.
_CONTRASTS = {1: [[1]], 2: [[1, 1], [1, -1]], 3: [[1, 1, 1], [1, -1, 0], [1, 0, -1]]}


def noisy_parity(premises: list[Triple], goal: Triple) -> Table | None:
    """Fair bits with a biased sum. A statement fails if it has them all, and some on each side."""

    def breaks(bits: int, triple: Triple) -> bool:
        return bool(bits & triple[0] and bits & triple[1] and not bits & ~sum(triple))

    variables = list(singletons(sum(goal)))
    premises = restricted(premises, sum(goal))
    subsets = chain.from_iterable(combinations(variables, k) for k in range(2, MAX_BITS + 1))
    for first, *others in islice(subsets, MAX_TESTS // (len(premises) + 5)):
        bits = first + sum(others)
        if breaks(bits, goal) and not any(breaks(bits, premise) for premise in premises):
            flips = [(first, RARE), *((first | other, FAIR) for other in others)]
            return Table.of_flips(flips, "These are fair bits whose sum is odd one time in ten.")
    return None


def walk(premises: list[Triple], goal: Triple, size: int) -> Table | None:
    """Take a few random steps from the uniform table, each of which keeps the premises."""
    random = Random(0)
    candidates = nearest_first(goal, size)
    walked = 0
    while walked < MAX_WALKED:
        three = [3] if walked > MAX_WALKED // 3 else []  # bits first, for a shorter table
        states: dict[int, int] = {}
        for k in candidates[:2] + random.sample(candidates[2:], len(candidates) - 2):
            wanted = random.choice([2] * 6 + three + ([1] if len(states) > 1 else []))
            if 1 < wanted <= MAX_WALK_CELLS / prod(states.values()):
                states[k] = wanted
        variables = tuple(sorted(states))
        table = Table(variables, np.ones([states[k] for k in variables], dtype=object))
        kept = restricted(premises, table.mask)
        for _ in range(4):
            walked += table.weights.size * (1 + len(kept) // 20)
            table = _step(table, kept, random)
            if table.weights.max() > MAX_WEIGHT:
                break
            if not table.satisfies([goal]):
                return table
    return None


def _step(table: Table, premises: list[Triple], random: Random) -> Table:
    """With P(Y | Z) held as it is, X ⊥ Y | Z is linear in the table. Move within those planes."""
    weights = table.weights
    moves = reduce(np.kron, (np.array(_CONTRASTS[n], dtype=object) for n in weights.shape))[1:]
    for premise in premises:
        premise = random.choice([premise, swapped(premise)])
        _, z, _, yz = table.margins(premise)
        stacked = Table(table.variables, moves.reshape(len(moves), *weights.shape))
        moved_xyz, _, moved_xz, _ = stacked.margins(premise)
        errors = moved_xyz * z - moved_xz * yz
        moves = _cancelling(moves, errors.reshape(len(moves), prod(errors.shape[1:])))
    shares = np.array([random.choice([-1, 0, 1]) for _ in moves], dtype=object)
    move = (shares @ moves).reshape(weights.shape)
    weights = weights * (1 + (-move // weights).max()) + move  # just enough to stay above zero
    return Table(table.variables, weights // gcd(*weights.flat))


def _cancelling(moves: NDArray[Any], errors: NDArray[Any]) -> NDArray[Any]:
    """A basis of the sums of moves whose errors cancel, by elimination in whole numbers."""
    rows = np.hstack([errors, moves])
    for column in range(errors.shape[1]):
        if touched := sorted(np.flatnonzero(rows[:, column]), key=lambda k: abs(rows[k, column])):
            pivot = rows[touched[0]]
            for k in touched[1:]:
                row = rows[k] * pivot[column] - pivot * rows[k, column]
                rows[k] = row // gcd(*row)
            rows = np.delete(rows, touched[0], axis=0)
    return rows[:, errors.shape[1] :]
