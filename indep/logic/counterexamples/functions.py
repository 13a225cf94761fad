"""Counterexamples in which every variable is a function of a few equally likely outcomes.

Such a variable is a partition of the outcomes. A family of partitions, with a table of their joins
and entropies, makes trying one a matter of four look-ups.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import product
from math import log
from typing import NamedTuple, TypeAlias

from indep.logic.counterexamples.tables import MAX_CELLS, Table, nearest_first
from indep.logic.triples import Triple, members, restricted, swapped

MAX_TRIES = 500_000  # for each family

Column: TypeAlias = tuple[int, ...]  # the state at each outcome, numbered as they first appear


def _column(values: Iterable[object]) -> Column:
    states: dict[object, int] = {}
    return tuple(states.setdefault(value, len(states)) for value in values)


class _Test(NamedTuple):
    """A statement about variables that are chosen and a new one, which is `given` or else in x."""

    sets: list[list[int]]
    given: bool
    must_hold: bool

    @classmethod
    def of(cls, triple: Triple, new: int, must_hold: bool) -> "_Test":
        parts = swapped(triple) if triple[1] & new else triple
        return cls([list(members(part & ~new)) for part in parts], bool(parts[2] & new), must_hold)


class Partitions:
    """The given functions and all their joins, those with the fewest states first."""

    def __init__(self, functions: Iterable[Iterable[int]], recipe: str):
        self.recipe = recipe
        basic = list(dict.fromkeys(map(_column, functions)))
        found = set(basic)
        for column in (queue := basic.copy()):
            new = {_column(zip(column, other, strict=True)) for other in basic} - found
            found |= new
            queue += new
        self.columns = sorted(found, key=lambda column: (max(column), column))
        number = {column: k for k, column in enumerate(self.columns)}
        self.join = [
            [number[_column(zip(a, b, strict=True))] for b in self.columns] for a in self.columns
        ]
        # The entropy, but for a constant and a factor, which cancel in a test of independence.
        self.entropy = [sum(n * log(n) for n in Counter(c).values()) for c in self.columns]

    def search(self, premises: list[Triple], goal: Triple, size: int) -> Table | None:
        """Give the variables functions one by one, and go back when a statement goes wrong."""
        order = nearest_first(goal, size)
        tests = list(_tests(premises, goal, order))
        chosen: dict[int, int] = {}
        tries = 0

        def extend(depth: int, cells: int) -> bool:
            nonlocal tries
            if cells > MAX_CELLS:
                return False
            if depth == len(order):
                return True
            options = list(range(len(self.columns)))
            for test in tests[depth]:
                tries += 5 + len(options)
                if not (options := self._passing(options, test, chosen)):
                    break
            for option in options:
                chosen[order[depth]] = option
                if tries < MAX_TRIES and extend(depth + 1, cells * (max(self.columns[option]) + 1)):
                    return True
            return False

        if not extend(0, 1):
            return None
        return Table.of_rows({k: self.columns[c] for k, c in chosen.items()}, self.recipe)

    def _passing(self, options: list[int], test: _Test, chosen: dict[int, int]) -> list[int]:
        join, entropy = self.join, self.entropy
        x, y, z = (reduce(lambda joined, k: join[joined][chosen[k]], part, 0) for part in test.sets)
        xz, yz = join[x][z], join[y][z]
        with_xz, with_yz, with_xyz, with_z = join[xz], join[yz], join[join[xz][y]], join[z]

        def information(new: int) -> float:
            gain = entropy[with_xz[new]] - entropy[with_xyz[new]]
            if test.given:
                return gain + entropy[with_yz[new]] - entropy[with_z[new]]
            return gain + entropy[yz] - entropy[z]

        return [new for new in options if (abs(information(new)) < 1e-9) == test.must_hold]


def _tests(premises: list[Triple], goal: Triple, order: list[int]) -> Iterator[list[_Test]]:
    """The tests of each variable in turn. A premise starts to count once its given set is there."""
    varied = sum(2**k for k in order)
    premises, (goal,) = restricted(premises, varied), restricted([goal], varied)
    done = 0
    for k in order:
        done |= (new := 2**k)
        ready = restricted([t for t in premises if sum(t) & new and not t[2] & ~done], done)
        tests = [_Test.of(goal, new, False)] if done == sum(goal) else []
        yield tests + [_Test.of(premise, new, True) for premise in ready]


@cache
def linear(modulus: int, dimension: int) -> Partitions:
    """Sums of independent fair digits."""
    points = list(product(range(modulus), repeat=dimension))
    sums = ([sum(map(int.__mul__, f, p)) % modulus for p in points] for f in points)
    recipe = f"These are made of sums, modulo {modulus}, of {dimension} fair digits."
    if modulus == 2:
        recipe = f"These are made of copies and parities of {dimension} fair bits."
    return Partitions(sums, recipe if dimension > 1 else "These are copies of one fair bit.")


@cache
def arbitrary(outcomes: int) -> Partitions:
    """All functions of a fair die."""
    recipe = f"These are functions of {outcomes} equally likely outcomes."
    return Partitions(product((0, 1), repeat=outcomes), recipe)
