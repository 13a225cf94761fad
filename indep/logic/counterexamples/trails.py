"""Counterexamples from graphs.

Taking edges away breaks no separation. So if any graph has the premises and lacks the goal, then
one does that is a single active trail, with a path from each collider down to a given node. Chains
and forks separate alike, so only one way of directing the stretch between two colliders is tried,
and that covers undirected graphs too.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from indep.core.graph import Graph
from indep.logic.counterexamples.tables import FAIR, MAX_CELLS, RARE, Edge, Odds, Table
from indep.logic.triples import Triple, members, restricted

MAX_EFFORT = 2_000_000  # a unit for each premise looked at, and for other steps by their cost


class _Partial(NamedTuple):
    """A trail from x as far as `end`. `hanging` ends a collider's path, which is still to be led
    to a given node."""

    edges: tuple[Edge, ...]
    used: int
    end: int
    arrived_by: str = "<-"
    hanging: int | None = None


def active_trail(premises: list[Triple], goal: Triple, size: int, positive: bool) -> Table | None:
    """Bits passed along a short trail that is active for the goal and for no premise."""
    joinable = [2**size - 1 - 2**k for k in range(size)]
    for x, y, _ in premises:
        for side, other in ((x, y), (y, x)):
            for k in members(side):
                joinable[k] &= ~other
    distance = _distances(joinable, goal[1])
    starts = [k for k in members(goal[0]) if k in distance]
    queue = sorted((distance[k], 0, k, _Partial((), 2**k, k)) for k in starts)
    order = size
    effort = 0
    while queue and effort < MAX_EFFORT:
        trail = heappop(queue)[3]
        touched = restricted(premises, trail.used)
        effort += 300 + len(premises) + 10 * len(touched)
        if not separates(trail.edges, touched):
            continue
        if not distance[trail.end] and trail.hanging is None:
            return _bits_along(trail.edges, positive)
        for longer in _extensions(trail, goal, joinable):
            if 2 ** (longer.used.bit_count() + distance[longer.end]) <= MAX_CELLS:
                # A hidden cause counts for several edges, so that a DAG is found first.
                length = sum(5 if mark == "<->" else 1 for _, mark, _ in longer.edges)
                order, effort = order + 1, effort + 30
                heappush(queue, (length + distance[longer.end], -length, order, longer))
    return None


def separates(edges: tuple[Edge, ...], triples: list[Triple]) -> bool:
    """Does the graph of these edges, which has all their variables, separate each statement?"""
    separated = Graph(edges)._kernel.separated
    return all(separated(*(list(members(part)) for part in triple)) for triple in triples)


def _distances(joinable: list[int], ends: int) -> dict[int, int]:
    distance = dict.fromkeys(members(ends), 0)
    for node in (queue := list(distance)):
        for other in members(joinable[node] & ~ends):
            distance[other] = distance[node] + 1
            queue.append(other)
        ends |= joinable[node]
    return distance


def _extensions(trail: _Partial, goal: Triple, joinable: list[int]) -> Iterator[_Partial]:
    x, y, z = goal
    edges, used, end, arrived_by, hanging = trail
    if hanging is not None:
        for new in members(joinable[hanging] & ~(used | x | y)):
            still = None if z >> new & 1 else new
            yield _Partial((*edges, (hanging, "->", new)), used | 2**new, end, arrived_by, still)
        return
    observed = z >> end & 1
    marks = ["->"] if not observed and arrived_by != "<->" else []
    if arrived_by != "<-":
        marks += ["<-", "<->"]
    for mark in marks:
        collider = end if mark != "->" and not observed else None
        for new in members(joinable[end] & ~(used | x)):
            yield _Partial((*edges, (end, mark, new)), used | 2**new, new, mark, collider)


def _bits_along(trail: tuple[Edge, ...], positive: bool) -> Table:
    edges = tuple((v, "->", u) if mark == "<-" else (u, mark, v) for u, mark, v in trail)
    children: dict[int, list[int]] = {node: [] for u, _, v in edges for node in (u, v)}
    for u, mark, v in edges:
        if mark == "->":
            children[u].append(v)

    def below(node: int) -> int:
        return int(2**node + sum(map(below, children[node])))

    hidden = [(u, v) for u, mark, v in edges if mark == "<->"]
    caused = [v for _, _, v in edges] + [u for u, _ in hidden]
    flips: list[tuple[int, Odds]] = [(below(u) | below(v), FAIR) for u, v in hidden]
    flips += [(below(node), FAIR) for node in children if node not in caused]
    flips += [(below(node), RARE) for node in set(caused) if positive]
    rule = "is the xor of its parents" if len(caused) > len(set(caused)) else "copies its parent"
    recipe = f"A variable with no parent is a fair bit. Any other {rule}"
    if hidden:
        recipe = f"Each <-> is a hidden fair bit, and a parent of both its ends. {recipe}"
    if positive:
        recipe += ", but is flipped one time in ten"
    return Table.of_flips(flips, recipe + ".", edges)
