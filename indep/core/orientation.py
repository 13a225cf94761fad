"""Giving directions to undirected edges: Meek's rules, and a consistent extension."""

import heapq
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from indep.kernel import HEAD, TAIL


class Rule(NamedTuple):
    """One of Meek's four rules, and the nodes besides the edge's own that make it apply."""

    number: int
    nodes: tuple[int, ...]


class Pattern:
    """A partly directed graph on the nodes 0..n-1, changed in place."""

    def __init__(self, size: int, ends: list[int]):
        self.parents: list[set[int]] = [set() for _ in range(size)]
        self.children: list[set[int]] = [set() for _ in range(size)]
        self.undirected: list[set[int]] = [set() for _ in range(size)]
        self.adjacent: list[set[int]] = [set() for _ in range(size)]
        self.oriented: list[tuple[int, int, Rule | None]] = []
        self.pairs = [(ends[k] >> 1, ends[k + 1] >> 1) for k in range(0, len(ends), 2)]
        for (u, v), port in zip(self.pairs, ends[1::2], strict=True):
            self.adjacent[u].add(v)
            self.adjacent[v].add(u)
            if port & 1 == HEAD:
                self.children[u].add(v)
                self.parents[v].add(u)
            else:
                self.undirected[u].add(v)
                self.undirected[v].add(u)

    def ends(self) -> list[int]:
        """The edges as pairs of ports, in their first order."""
        ends: list[int] = []
        for u, v in self.pairs:
            if v in self.parents[u]:
                ends += (2 * v + TAIL, 2 * u + HEAD)
            else:
                ends += (2 * u + TAIL, 2 * v + (HEAD if u in self.parents[v] else TAIL))
        return ends

    def orient(self, u: int, v: int, rule: Rule | None = None) -> None:
        self.undirected[u].remove(v)
        self.undirected[v].remove(u)
        self.children[u].add(v)
        self.parents[v].add(u)
        self.oriented.append((u, v, rule))

    def loosen(self, u: int, v: int) -> None:
        self.children[u].remove(v)
        self.parents[v].remove(u)
        self.undirected[u].add(v)
        self.undirected[v].add(u)

    def decide(self, u: int, v: int) -> None:
        """Orient u -> v, and whatever that compels."""
        self.orient(u, v)
        self.close({v, *self.children[v]})

    def undo(self, kept: int) -> None:
        """Take back all but the first `kept` orientations."""
        while len(self.oriented) > kept:
            self.loosen(*self.oriented.pop()[:2])

    def complete(self) -> None:
        """Turn a DAG into its CPDAG, parents first (Chickering 1995).

        A node's arrows are all compelled, unless its other parents are parents of the last one,
        and include that one's compelled parents. Then just those are compelled here too.
        """
        waiting = [len(parents) for parents in self.parents]
        order = [node for node, count in enumerate(waiting) if not count]
        compelled: list[set[int]] = [set()] * len(waiting)
        for last in order:
            for node in self.children[last]:
                waiting[node] -= 1
                if not waiting[node]:
                    order.append(node)
                    parents = self.parents[node]
                    shielded = len(parents - self.parents[last]) == 1
                    inherits = shielded and compelled[last] <= parents
                    compelled[node] = compelled[last] if inherits else parents
        for node, kept in enumerate(compelled):
            for parent in self.parents[node] - kept:
                self.loosen(parent, node)

    def close(self, changed: Iterable[int]) -> None:
        """Apply Meek's rules until none applies, starting at the edges of `changed`."""
        queue = deque(changed)
        waiting = set(queue)
        while queue:
            node = queue.popleft()
            waiting.remove(node)
            for other in sorted(self.undirected[node]):
                for u, v in ((node, other), (other, node)):
                    if rule := self._rule(u, v):
                        self.orient(u, v, rule)
                        # An edge that the new arrow compels ends at v or at a child of v.
                        fresh = {v, *self.children[v]} - waiting
                        waiting |= fresh
                        queue += sorted(fresh)
                        break

    def _rule(self, u: int, v: int) -> Rule | None:
        """The rule by which v -> u would lead to a cycle or a new v-structure (Meek 1995)."""
        if not self.parents[u] <= self.adjacent[v]:
            return Rule(1, (min(self.parents[u] - self.adjacent[v]),))
        if not self.parents[v]:
            return None
        if middle := self.children[u] & self.parents[v]:
            return Rule(2, (min(middle),))
        between = self.undirected[u] & self.parents[v]
        for w in between:
            if apart := between - self.adjacent[w] - {w}:
                return Rule(3, (w, min(apart)))
            if apart := (self.parents[w] & self.undirected[u]) - self.adjacent[v]:
                return Rule(4, (min(apart), w))
        return None

    def extend(self, *, fill: bool = False) -> bool:
        """Direct every edge with no cycle and no new v-structure, if that can be done.

        Dor and Tarsi (1992): keep removing a node that can be a sink. With `fill`, an undirected
        graph that has none gains the edges that make one, which triangulates it.
        """
        around = [set(nodes) for nodes in self.adjacent]
        left = set(range(len(around)))
        candidates = sorted(-node for node in left)  # last first, so that arrows point forward
        queued = set(left)
        by_degree = sorted((len(nodes), -node) for node, nodes in enumerate(around) if fill)
        clique: set[int] = set()  # the last sink's neighbours, which need not be compared again
        while left:
            if candidates:
                node = -heapq.heappop(candidates)
                queued.remove(node)
                if node not in left or not self._can_be_sink(node, around, clique):
                    continue
            elif fill:
                degree, node = heapq.heappop(by_degree)
                node = -node
                if node not in left or degree != len(around[node]):
                    continue
                self._join_all(around[node], around)
            else:
                return False
            left.remove(node)
            clique = set(self.undirected[node])
            for other in around[node]:
                around[other].remove(node)
                if other in self.undirected[node]:
                    self.orient(other, node)
                if other not in queued:
                    queued.add(other)
                    heapq.heappush(candidates, -other)
                if fill:
                    heapq.heappush(by_degree, (len(around[other]), -other))
        return True

    def _can_be_sink(self, node: int, around: list[set[int]], clique: set[int]) -> bool:
        rest = around[node]
        if not self.children[node].isdisjoint(rest):
            return False
        if any(len(around[other]) < len(rest) for other in self.undirected[node]):
            return False  # quick for a hub, which comes up once for each of its neighbours
        outside = rest - clique if self.undirected[node] else rest
        return all(
            outside <= around[other] if other in clique else len(rest - around[other]) == 1
            for other in self.undirected[node]
        )

    def _join_all(self, nodes: set[int], around: list[set[int]]) -> None:
        for u in sorted(nodes):
            for v in sorted(nodes - around[u] - {u}):
                self.pairs.append((u, v))
                for links in (around, self.adjacent, self.undirected):
                    links[u].add(v)
                    links[v].add(u)
