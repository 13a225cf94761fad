"""Counting and sampling the DAGs of a class by Clique-Picking (Wienöbst and others, 2021).

The parts that `--` edges connect are chordal, and are oriented independently. In each, a DAG has
an order that starts with a maximal clique. What is left falls into smaller parts, one for each
*flower* of the clique tree: the cliques beyond an edge that are joined by larger separators.
Known arrows only rule out orders within a clique, or whole flowers (Sharma 2023).
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from math import comb, factorial, prod
from random import Random
from typing import NamedTuple, TypeAlias

from indep import limits
from indep.core.orientation import Pattern

Nodes: TypeAlias = frozenset[int]
Link: TypeAlias = tuple[int, int]  # an edge of the clique tree, from one clique to another

_factorial = lru_cache(1024)(factorial)


class Orders:
    """The orders of a clique that keep the known arrows. Counting them is #P-hard in general."""

    def __init__(self, nodes: Nodes, pattern: Pattern):
        self.parents, self.children = pattern.parents, pattern.children
        self.bound = frozenset(
            node for node in nodes if not nodes.isdisjoint(self.parents[node] | self.children[node])
        )
        self.counted: dict[Nodes, int] = {}

    def _parts(self, nodes: Nodes) -> Iterator[Nodes]:
        """The groups of two or more nodes that known arrows connect."""
        left = set(self.bound & nodes)
        while left:
            part = [left.pop()]
            for node in part:
                joined = left & self.parents[node] | left & self.children[node]
                left -= joined
                part += joined
            if len(part) > 1:
                yield frozenset(part)

    def _first(self, nodes: Nodes) -> list[int]:
        return sorted(node for node in nodes if nodes.isdisjoint(self.parents[node]))

    def count(self, nodes: Nodes) -> int:
        total, free = 1, len(nodes)
        for part in self._parts(nodes):
            total *= comb(free, len(part)) * self._count_connected(part)
            free -= len(part)
        return total * _factorial(free)

    def _count_connected(self, nodes: Nodes) -> int:
        if nodes not in self.counted:
            limits.ORDER_STATES.check(len(self.counted))
            limits.ORDERED_CLIQUE.check(len(nodes))
            first = self._first(nodes)
            rest = nodes.difference(first)
            if all(rest <= self.children[node] for node in first):  # a tier, in any order
                self.counted[nodes] = factorial(len(first)) * self.count(rest)
            else:
                self.counted[nodes] = sum(self.count(nodes - {node}) for node in first)
        return self.counted[nodes]

    def can_start(self, nodes: Nodes, start: Nodes) -> bool:
        rest = (self.bound & nodes) - start
        return not rest or all(rest.isdisjoint(self.parents[node]) for node in start)

    def count_after(self, nodes: Nodes, start: Nodes) -> int:
        """The ways to go on from an order of `start`."""
        if not self.bound:
            return _factorial(len(nodes) - len(start))
        return self.count(nodes - start) if self.can_start(nodes, start) else 0

    def sample(self, nodes: Nodes, random: Random) -> list[int]:
        order = sorted(nodes)
        random.shuffle(order)
        for part in sorted(self._parts(nodes), key=min):  # each keeps its places, in a valid order
            for place in [k for k, node in enumerate(order) if node in part]:
                first = self._first(part)
                weights = list(accumulate(self.count(part - {node}) for node in first))
                order[place] = first[_pick(weights, random)]
                part -= {order[place]}
        return order


def _pick(cumulative: list[int], random: Random) -> int:
    """`Random.choices` would round the weights to floats."""
    return bisect_right(cumulative, random.randrange(cumulative[-1]))


class Flower(NamedTuple):
    """Cliques that all hold `separator`, whose nodes come before the others.

    For each clique, `barred` has the sets that its order may not start with, because another
    clique counts those DAGs; `cumulative` adds up the DAGs that are counted for the cliques.
    """

    separator: Nodes
    cliques: dict[int, int]  # each with the one before it, going out from the first
    barred: list[list[Nodes]]
    cumulative: list[int]


class Part:
    """The orientations of one chordal part."""

    def __init__(self, nodes: list[int], pattern: Pattern):
        self.orders = Orders(frozenset(nodes), pattern)
        self.cliques: list[Nodes] = []
        self.tree: list[dict[int, Nodes]] = []  # each clique's neighbours, with their separators
        self._build_tree(nodes, pattern)
        self.flowers: dict[Link, Flower] = {}
        self.beyond: dict[Link, list[Link]] = {}  # the edges that leave each flower
        links = [(a, b) for a, others in enumerate(self.tree) for b in others]
        for a, b in sorted(links, key=lambda link: -len(self.tree[link[0]][link[1]])):
            self.flowers[a, b], self.beyond[a, b] = self._flower(a, b, self.tree[a][b])
        self.whole, _ = self._flower(-1, 0, frozenset())

    def _build_tree(self, nodes: list[int], pattern: Pattern) -> None:
        """Maximum cardinality search meets the maximal cliques one after another."""
        earlier: dict[int, list[int]] = {node: [] for node in nodes}
        by_count = [nodes[::-1]]
        home: dict[int, int] = {}
        cliques: list[list[int]] = []
        latest: dict[Nodes, int] = {}
        while by_count:
            if not by_count[-1]:
                by_count.pop()
                continue
            if (node := by_count[-1].pop()) in home:
                continue
            if not cliques or len(earlier[node]) < len(cliques[-1]):
                new, separator = len(cliques), frozenset(earlier[node])
                cliques.append(list(separator))
                self.tree.append({})
                if separator:  # a row of cliques with one separator costs less than a star
                    old = latest.get(separator, home[earlier[node][-1]])
                    self.tree[old][new] = self.tree[new][old] = separator
                    latest[separator] = new
            cliques[-1].append(node)
            home[node] = len(cliques) - 1
            by_count.append([])
            for other in sorted(pattern.adjacent[node]):
                if other in earlier and other not in home:
                    earlier[other].append(node)
                    by_count[len(earlier[other])].append(other)
        self.cliques = list(map(frozenset, cliques))

    def _flower(self, behind: int, first: int, separator: Nodes) -> tuple[Flower, list[Link]]:
        """The flower that starts at a clique, counted from its smaller flowers."""
        before, members, leaving = {first: behind}, [first], []
        for a in members:
            for b, between in self.tree[a].items():
                if b == before[a]:
                    continue
                if separator < between:
                    before[b] = a
                    members.append(b)
                else:
                    leaving.append((a, b))
        ways: dict[Link, int] = {}  # to orient all that lies beyond an edge, within this flower
        outward = [(before[b], b) for b in members[1:]]
        for link in outward[::-1] + [(b, a) for a, b in outward]:
            further = (ways[a, b] for a, b in self.beyond[link] if b in before)
            ways[link] = self.flowers[link].cumulative[-1] * prod(further)
        starts: dict[int, list[tuple[Nodes, int]]] = {first: []}
        for a, b in outward:
            shared = self.tree[a][b] - separator
            starts[b] = starts[a].copy()  # nested, so those that are not in `shared` come last
            while starts[b] and not starts[b][-1][0] < shared:
                starts[b].pop()
            starts[b].append((shared, self._count_orders(shared, starts[b])))
        weights = [
            self._count_orders(self.cliques[a] - separator, starts[a])
            * prod(ways[a, b] for b in self.tree[a] if b in before)
            for a in members
        ]
        if not all(self.orders.can_start(self.cliques[a], separator) for a in members):
            weights = [0]
        barred = [[start for start, _ in starts[a]] for a in members]
        return Flower(separator, before, barred, list(accumulate(weights))), leaving

    def _count_orders(self, nodes: Nodes, barred: list[tuple[Nodes, int]]) -> int:
        """The orders that start with none of some nested sets, each given with this count."""
        after = self.orders.count_after
        return self.orders.count(nodes) - sum(
            count * after(nodes, start) for start, count in barred
        )

    def sample(self, random: Random) -> Iterator[int]:
        """The nodes in an order of a uniformly drawn orientation."""
        stack = [self.whole]
        while stack:
            flower = stack.pop()
            place = _pick(flower.cumulative, random)
            first = list(flower.cliques)[place]
            nodes, barred = self.cliques[first] - flower.separator, flower.barred[place]
            order = self.orders.sample(nodes, random)
            while any(start.issuperset(order[: len(start)]) for start in barred):
                order = self.orders.sample(nodes, random)
            yield from order
            links = [(first, b) for b in self.tree[first] if b in flower.cliques]
            for link in links:
                links += ((a, b) for a, b in self.beyond[link] if b in flower.cliques)
            stack += (self.flowers[link] for link in reversed(links))


class CliquePicking:
    """The DAGs of a partly directed graph that has any, and on which Meek's rules are spent."""

    def __init__(self, pattern: Pattern):
        self.pattern = pattern
        seen: set[int] = set()
        self.parts = []
        for start, others in enumerate(pattern.undirected):
            if others and start not in seen:
                seen.add(start)
                nodes = [start]
                for node in nodes:
                    nodes += sorted(pattern.undirected[node] - seen)
                    seen |= pattern.undirected[node]
                self.parts.append(Part(nodes, pattern))

    def count(self) -> int:
        return prod(part.whole.cumulative[-1] for part in self.parts)

    def sample(self, random: Random) -> list[tuple[int, int]]:
        """A direction for each `--` edge."""
        arrows = []
        for part in self.parts:
            earlier: set[int] = set()
            for node in part.sample(random):
                arrows += [(parent, node) for parent in earlier & self.pattern.undirected[node]]
                earlier.add(node)
        return arrows
