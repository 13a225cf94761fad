"""The axioms on elementary statements, which are about two single variables i and j.

A set of statements closed under the axioms is fixed by its elementary ones, and on those the
axioms come down to

    i ⊥ j | K  and  i ⊥ k | K, j     give  i ⊥ k | K  and  i ⊥ j | K, k     (contraction)
    i ⊥ j | K, k  and  i ⊥ k | K, j  give  i ⊥ j | K  and  i ⊥ k | K        (intersection)

Each pair has one integer with a bit for every K, so a shift applies a rule to all K at once.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import combinations, permutations
from typing import TypeAlias

from indep import limits
from indep.core.progress import track
from indep.logic.triples import Triple, elementary_parts, members, singletons

Table: TypeAlias = list[list[int]]  # bit K of [i][j] says whether i ⊥ j | K


class Elementary:
    """The statements known about `size` variables, with a table for each round of the rules."""

    def __init__(self, size: int, positive: bool):
        limits.AXIOM_VARIABLES.check(size, f"there are {size:,}")
        self.size, self.positive = size, positive
        self.rounds: list[Table] = [[[0] * size for _ in range(size)]]
        self._without = [_subsets(2**size - 1 - 2**k) for k in range(size)]
        self._closed = True

    def add(self, triples: Iterable[Triple]) -> None:
        """Take these as known, with their symmetries, decompositions and weak unions."""
        table = [row.copy() for row in self.rounds[-1]]
        for x, y, z in triples:
            givens = _subsets(x | y) << z
            for i in members(x):
                for j in members(y):
                    table[i][j] |= givens & self._without[i] & self._without[j]
        self._record(table)

    def close(self, goal: Triple | None = None) -> None:
        """Apply the rules until nothing is new, or until the goal is known."""
        for _ in track(iter(lambda: self._closed or bool(goal and goal in self), True), "rounds"):
            self._record(self._next_round())

    def _record(self, table: Table) -> None:
        for i, j in combinations(range(self.size), 2):
            table[i][j] = table[j][i] = table[i][j] | table[j][i]
        self._closed = table == self.rounds[-1]
        if not self._closed:
            self.rounds.append(table)

    def _next_round(self) -> Table:
        table = [row.copy() for row in self.rounds[-1]]
        for new, row, before in zip(table, self.rounds[-1], self.rounds[-2], strict=True):
            fresh = [now != then for now, then in zip(row, before, strict=True)]
            for j, k in permutations([j for j, givens in enumerate(row) if givens], 2):
                if not (fresh[j] or fresh[k]):
                    continue
                k_given_j = (row[k] >> 2**j) & self._without[j]
                if both := row[j] & k_given_j:
                    new[k] |= both
                    new[j] |= both << 2**k
                if self.positive:
                    new[k] |= k_given_j & (row[j] >> 2**k)
        return table

    def __contains__(self, triple: Triple) -> bool:
        return all(_has(self.rounds[-1], part) for part in elementary_parts(triple))

    def rank(self, elementary: Triple) -> int:
        """The round that found a statement. For one not found, the number of rounds."""
        return bisect_left(self.rounds, True, key=lambda table: _has(table, elementary))

    def __len__(self) -> int:
        return sum(givens.bit_count() for row in self.rounds[-1] for givens in row) // 2

    def __iter__(self) -> Iterator[Triple]:
        """Pair by pair, with the smaller given sets first."""
        for i, j in combinations(range(self.size), 2):
            digits = reversed(f"{self.rounds[-1][i][j]:b}")
            givens = [z for z, digit in enumerate(digits) if digit == "1"]
            yield from ((2**i, 2**j, z) for z in sorted(givens, key=int.bit_count))


def _has(table: Table, elementary: Triple) -> bool:
    u, v, z = elementary
    return bool(table[u.bit_length() - 1][v.bit_length() - 1] >> z & 1)


def _subsets(mask: int) -> int:
    """The integer with bit K set for each subset K of `mask`."""
    found = 1
    for bit in singletons(mask):
        found |= found << bit
    return found
