"""The marks of edges, and edges as the kernel's ports."""

from collections.abc import Hashable, Iterable
from itertools import chain
from numbers import Number
from typing import NamedTuple, TypeAlias

from indep.core import words
from indep.errors import IndepError
from indep.kernel import HEAD, TAIL

Node: TypeAlias = Hashable
Edge: TypeAlias = tuple[Node, str, Node]

MARKS = {(TAIL, HEAD): "->", (HEAD, TAIL): "<-", (TAIL, TAIL): "--", (HEAD, HEAD): "<->"}
ENDS = {mark: ends for ends, mark in MARKS.items()}
# A circle is an end that is not known. Among the ports it stands as a tail.
CIRCLES = {"o->": "->", "<-o": "<-", "o-o": "--", "o--": "--", "--o": "--"}
REVERSED = {"->": "<-", "o->": "<-o", "o--": "--o", "--": "--", "<->": "<->", "o-o": "o-o"}
REVERSED |= {backward: mark for mark, backward in REVERSED.items()}

_ALL_ENDS = ENDS | {mark: ENDS[plain] for mark, plain in CIRCLES.items()}


def forward(u: Node, mark: str, v: Node) -> Edge:
    """The edge with its arrowhead at the right, or its circle at the left."""
    return (v, REVERSED[mark], u) if mark in ("<-", "<-o", "--o") else (u, mark, v)


def identity(edge: Edge) -> Hashable:
    """The same for each way to write an edge."""
    u, mark, v = forward(*edge)
    return (frozenset((u, v)), mark) if REVERSED[mark] == mark else (u, mark, v)


class Numbered(NamedTuple):
    number: dict[Node, int]
    ends: list[int]  # two ports for each distinct edge
    marks: frozenset[str]


def numbered(nodes: Iterable[Node], edges: Iterable[Edge]) -> Numbered:
    """Number the nodes as they come, and turn each distinct edge into its two ports."""
    number: dict[Node, int] = {}
    distinct: dict[tuple[int, int], tuple[int, int]] = {}
    marks = set()
    try:
        for node in nodes:
            number.setdefault(node, len(number))
        for u, mark, v in edges:
            if not isinstance(mark, str) or mark not in _ALL_ENDS:
                raise IndepError(
                    f"the mark in {(u, mark, v)!r} is not one of ->, <-, --, <->, o->, o-o and o--"
                )
            here, there = _ALL_ENDS[mark]
            a = 2 * number.setdefault(u, len(number)) + here
            b = 2 * number.setdefault(v, len(number)) + there
            if a >> 1 == b >> 1:
                raise IndepError(f"{words.name(u)} has an edge to itself (a self-loop)")
            distinct.setdefault((a, b) if a < b else (b, a), (b, a) if here > there else (a, b))
            marks.add(mark)
    except TypeError as error:
        raise IndepError(f"a node must be hashable: {error}") from None
    _check_names(number)
    ends = list(chain.from_iterable(distinct.values()))
    return Numbered(number, ends, frozenset(forward(0, mark, 0)[1] for mark in marks))


def _check_names(nodes: dict[Node, int]) -> None:
    for node in nodes if set(map(type, nodes)) - {str, int, tuple} else ():
        missing = type(node).__name__ in ("NoneType", "NAType", "NaTType")  # the last are pandas'
        if missing or (isinstance(node, Number) and node != node):
            raise IndepError(f"{node} can't be a node: it stands for a missing value")
    accented = [node for node in nodes if isinstance(node, str) and not node.isascii()]
    spelling: dict[str, str] = {}
    for node in accented:
        if (other := spelling.setdefault(words.composed(node), node)) != node:
            raise IndepError(
                f"{words.name(node)} is spelled in two ways that look alike: {other!a} and {node!a}"
            )
