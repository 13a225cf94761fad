"""The marks of a partial ancestral graph, and the rules that turn its circles into others.

The rules are numbered as in Zhang (2008). Each takes for granted that a triple whose ends are
not adjacent is a collider only if it is drawn as one.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import TypeAlias

from indep.kernel import HEAD, TAIL

CIRCLE = 2
ENDS = {
    "->": (TAIL, HEAD),
    "--": (TAIL, TAIL),
    "<->": (HEAD, HEAD),
    "o->": (CIRCLE, HEAD),
    "o-o": (CIRCLE, CIRCLE),
    "o--": (CIRCLE, TAIL),
}

End: TypeAlias = tuple[int, int]  # (u, v) is the end at u of the edge between u and v


class Marks:
    """A graph on the nodes 0..n-1 with one edge a pair. `at[u][v]` is the mark at u, toward v."""

    def __init__(self, size: int, edges: Iterable[tuple[int, int, int, int]]):
        """Each edge is (u, the mark at u, the mark at v, v)."""
        self.at: list[dict[int, int]] = [{} for _ in range(size)]
        self.heads: list[set[int]] = [set() for _ in range(size)]  # the nodes that point at each
        self.circled: list[set[int]] = [set() for _ in range(size)]  # a circle at either end
        self.pairs: list[End] = []
        for u, here, there, v in edges:
            self.pairs.append((u, v))
            self.at[u][v], self.at[v][u] = here, there
            if here == HEAD:
                self.heads[u].add(v)
            if there == HEAD:
                self.heads[v].add(u)
            if here == CIRCLE or there == CIRCLE:
                self.circled[u].add(v)
                self.circled[v].add(u)
        self.adjacent = [set(marks) for marks in self.at]
        self.causes: dict[End, tuple[End, ...]] = {}  # the edges from which a mark followed
        self.discriminating: list[list[int]] = []  # the paths that rule 4 has used, in order
        self._changed: set[int] = set()

    def edges(self) -> Iterator[tuple[int, int, int, int]]:
        return ((u, self.at[u][v], self.at[v][u], v) for u, v in self.pairs)

    def linked(self, node: int, here: int, there: int) -> list[int]:
        """The nodes joined to `node` by an edge with these marks at its two ends."""
        at = self.at
        return [v for v, mark in at[node].items() if mark == here and at[v][node] == there]

    def put(self, u: int, v: int, mark: int, *causes: End) -> None:
        """Replace the circle at u, toward v. Any other mark stays."""
        if self.at[u][v] != CIRCLE:
            return
        self.at[u][v] = mark
        self.causes[u, v] = causes
        self._changed.update((u, v))
        if mark == HEAD:
            self.heads[u].add(v)
        if self.at[v][u] != CIRCLE:
            self.circled[u].remove(v)
            self.circled[v].remove(u)

    def unshielded(self, u: int, v: int) -> bool:
        """Whether the arrowhead at u, from v, is part of a collider whose ends are not adjacent."""
        return len(self.heads[u] & self.adjacent[v]) < len(self.heads[u]) - 1

    def arrowheads_of_class(self) -> "Marks":
        """For a MAG, the arrowheads that all equivalent MAGs share: rules 0 to 4."""
        shared = Marks(len(self.at), ((u, CIRCLE, CIRCLE, v) for u, v in self.pairs))
        for u, heads in enumerate(self.heads):
            for v in heads:
                if self.unshielded(u, v):
                    shared.put(u, v, HEAD)
        shared.spread_arrowheads(self)
        return shared

    def marks_of_class(self) -> "Marks":
        """For a MAG, its PAG."""
        shared = self.arrowheads_of_class()
        if any(here == there == TAIL for _, here, there, _ in self.edges()):
            shared.spread_selection()
        shared._spread_tails(self)
        return shared

    def spread_arrowheads(self, mag: "Marks | None" = None) -> None:
        """Rules 1 to 3, and 4 if there is a `mag` to say which nodes are colliders."""
        self._changed = set(range(len(self.at)))
        while changed := self._changed:
            self._changed = set()
            if mag:  # a discriminating path runs through the parents of its last node
                changed |= {v for u in changed for v in self.linked(u, TAIL, HEAD)}
            for node in sorted(changed):
                for other in sorted(self.circled[node]):
                    for u, v in ((node, other), (other, node)):
                        if self.at[u][v] == CIRCLE:
                            self._local_rules(u, v)
                        if mag and self.at[u][v] == CIRCLE:
                            self._discriminate(u, v, mag)

    def _local_rules(self, u: int, v: int) -> None:
        """Rules 1 to 3, for the circle at u."""
        at, heads = self.at, self.heads[u]
        if not heads <= self.adjacent[v]:  # 1: w *-> u o-* v is no collider
            w = next(w for w in heads if w not in at[v])
            self.put(u, v, TAIL, (w, u))
            self.put(v, u, HEAD, (w, u))
            return
        for w in heads:  # 2: u can't be an ancestor of v
            if at[w][v] == HEAD and TAIL in (at[v][w], at[w][u]):
                self.put(u, v, HEAD, (v, w), (w, u))
                return
        between = {w for w in heads if at[v][w] == CIRCLE}
        for w in between:  # 3: v is an ancestor of one of two nodes that point at u
            if apart := between - self.adjacent[w] - {w}:
                x = min(apart)
                self.put(u, v, HEAD, (w, u), (x, u), (w, v), (x, v))
                return

    def _discriminate(self, u: int, v: int, mag: "Marks") -> None:
        """Rule 4: find far *-> w <-> … <-* u, with each w a parent of v, and far apart from v."""
        at = self.at
        toward = {
            w: u for w in self.heads[v] & self.adjacent[u] if (at[w][v], at[w][u]) == (TAIL, HEAD)
        }
        queue = deque(toward)
        while queue:
            w = queue.popleft()
            for far in self.heads[w]:
                if far not in at[v]:
                    path = [far, w]
                    while path[-1] != u:
                        path.append(toward[path[-1]])
                    self.discriminating.append([*path, v])
                    causes = tuple(pairwise(path))
                    self.put(u, v, mag.at[u][v], *causes)
                    self.put(v, u, HEAD, *causes)
                    if mag.at[u][v] == HEAD:
                        self.put(u, path[-2], HEAD, *causes)
                    return
                parent = (at[far][v], at[v][far]) == (TAIL, HEAD)
                if parent and at[far][w] == HEAD and far not in toward:
                    toward[far] = w
                    queue.append(far)

    def spread_selection(self) -> None:
        """Rules 5 to 7: the tails of `--` edges, and those that they force."""
        self._endless_circle_paths()
        self._changed = set(range(len(self.at)))
        while changed := self._changed:
            self._changed = set()
            for u in sorted(changed):
                undirected, before = self.linked(u, TAIL, TAIL), self.linked(u, CIRCLE, TAIL)
                for v in sorted(self.circled[u]):
                    apart = (w for w in before if w != v and w not in self.at[v])
                    if (w := undirected[0] if undirected else next(apart, None)) is not None:
                        self.put(u, v, TAIL, (w, u))

    def _endless_circle_paths(self) -> None:
        """Rule 5. An arrowhead is impossible if rule 1 would carry it on for ever, round a cycle.

        So strike out the arrows that force only arrows already struck out, and see what is left.
        """
        onward = [set(self.linked(u, CIRCLE, CIRCLE)) for u in range(len(self.at))]
        inward = [set(nodes) for nodes in onward]

        def forced(u: int, v: int) -> Iterator[int]:
            return (w for w in onward[v] if w != u and w not in self.at[u])

        changed = set(range(len(self.at)))
        while changed:
            harmless = [(u, v) for v in changed for u in inward[v] if next(forced(u, v), -1) < 0]
            for u, v in harmless:
                onward[u].remove(v)
                inward[v].remove(u)
            changed = {u for u, _ in harmless}
        for v, nodes in enumerate(inward):
            for u in nodes:
                self.put(v, u, TAIL, (v, next(forced(u, v))))

    def _spread_tails(self, mag: "Marks") -> None:
        """Rules 8 to 10: u o-> v becomes u -> v if an arrowhead at u made it an ancestor of v."""
        at = self.at
        possible_parents = [
            {u for u, mark in marks.items() if mark != TAIL and at[u][v] != HEAD}
            for v, marks in enumerate(at)
        ]
        height = self._heights(possible_parents)
        for v in range(len(at)):
            if doubtful := {u for u in self.linked(v, HEAD, CIRCLE) if mag.at[u][v] == TAIL}:
                for u in self._ancestors_if_entered(v, doubtful, possible_parents, height):
                    self.put(u, v, TAIL)

    def _heights(self, possible_parents: list[set[int]]) -> list[int]:
        """Levels that a possibly directed path never climbs. Nodes joined by o-o share one."""
        part: dict[int, int] = {}
        for first in range(len(self.at)):
            stack = [first]
            while stack:
                if (u := stack.pop()) not in part:
                    part[u] = first
                    stack += self.linked(u, CIRCLE, CIRCLE)
        below: dict[int, set[int]] = {first: set() for first in part.values()}
        for v, nodes in enumerate(possible_parents):
            for u in nodes:
                if part[u] != part[v]:
                    below[part[u]].add(part[v])
        height: dict[int, int] = {}
        for first in TopologicalSorter(below).static_order():
            height[first] = max((height[other] + 1 for other in below[first]), default=0)
        return [height[part[u]] for u in range(len(self.at))]

    def _ancestors_if_entered(
        self, end: int, wanted: set[int], possible_parents: list[set[int]], height: list[int]
    ) -> set[int]:
        """Those of `wanted` that an arrowhead at them would make ancestors of `end`.

        The search goes back over the edges u *-* v that would lead on to `end` if they were u -> v.
        Any arrowhead at u forces one of them if one has a tail at u, or two are unshielded.
        """
        leading: dict[int, set[int]] = {}
        untried: dict[int, set[int]] = {}
        sure, left, top = {end}, set(wanted), max(height[u] for u in wanted)
        queue = deque((u, end) for u in possible_parents[end])
        while queue and left:
            u, v = queue.popleft()
            if u in sure or height[u] > top:
                continue
            onward, rest = leading.setdefault(u, set()), untried.get(u, possible_parents[u])
            if self.at[u][v] == TAIL or not onward <= self.adjacent[v]:
                sure.add(u)
                left.discard(u)
            else:
                onward.add(v)
                untried[u] = rest & self.adjacent[v] | rest & {v}
                rest = rest - untried[u]
            queue += ((w, u) for w in rest)
        return wanted - left
