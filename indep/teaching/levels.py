"""What makes a sheet easy or hard."""

from typing import Literal, NamedTuple

Trap = Literal["descendant", "second trail", "opening evidence", "blocked elsewhere"]


class Level(NamedTuple):
    """`nodes` and `edges` size a random graph. The rest are aims, which a graph may not allow."""

    nodes: int
    edges: int
    given: range  # observed nodes in a question
    length: range  # edges on the trail that decides it
    trails: range  # to be listed
    reversals: range  # between two graphs to compare
    states: tuple[int, ...]
    traps: tuple[Trap, ...]


_ALL: tuple[Trap, ...] = ("descendant", "second trail", "opening evidence", "blocked elsewhere")

LEVELS = {
    "easy": Level(5, 5, range(2), range(2, 4), range(1, 3), range(1, 2), (2,), _ALL[2:3]),
    "medium": Level(7, 8, range(1, 3), range(2, 5), range(2, 4), range(1, 3), (2, 2, 3), _ALL),
    "hard": Level(9, 11, range(2, 4), range(4, 8), range(3, 5), range(2, 5), (2, 3, 4), _ALL),
}
