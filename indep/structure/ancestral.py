"""The MAG of a graph with latent and selected nodes, and the PAG of its class."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from indep import limits
from indep.core import kinds
from indep.core.ancestral import edges_of, marks_of
from indep.core.edge_marks import Marks
from indep.core.graph import Edge, Graph, GraphLike, Node, as_graph
from indep.core.progress import track
from indep.kernel import HEAD, TAIL


def mag(g: GraphLike) -> Graph:
    """The maximal ancestral graph: the separations of `g` among its observed nodes.

    Two nodes are adjacent if nothing separates them. The mark at u is a tail if u is an ancestor
    of the other end or of a selected node. For a class of graphs, it is the MAG of one member.

    >>> print(mag("A -> B <- U -> C; C -> D; U [latent]"))
    mag { A -> B; C -> D; B <-> C }
    >>> print(mag("A -> S <- B -> C; S [selected]"))
    mag { B -> C; A -- B }
    """
    graph = kinds.require(as_graph(g), "mag")
    edges = edges_of(graph.observed, mag_marks(graph))
    return graph.with_edges(edges, graph.observed, kind="mag")


def pag(g: GraphLike) -> Graph:
    """The partial ancestral graph: the marks that all MAGs equivalent to `g` share.

    The other marks are circles. This is what FCI finds when its tests make no error.

    >>> print(pag("A -> B <- U -> C; B -> D; U [latent]"))
    A o-> B; B -> D; C o-> B
    """
    graph = kinds.require(as_graph(g), "pag")
    edges = edges_of(graph.observed, mag_marks(graph).marks_of_class())
    return graph.with_edges(edges, graph.observed, kind="pag")


def mag_marks(graph: Graph, nodes: tuple[Node, ...] | None = None) -> Marks:
    """A MAG with the graph's separations, numbered as `nodes`: its observed ones, in any order."""
    member = _acyclic(graph) if graph.kind == "cyclic" else graph._member
    complete = len(member.observed) == len(member.nodes) and member.kind != "admg"
    edges = member.edges if complete else _inducing_edges(member)
    return marks_of(nodes or graph.observed, edges)


def has_mag(graph: Graph) -> bool:
    """Whether a MAG is sure to have the same separations."""
    return not graph.deterministic and graph.kind != "linear-cyclic"


@dataclass(frozen=True)
class _Loop:
    number: int


def _acyclic(graph: Graph) -> Graph:
    """The same σ-separations with no cycle: a latent parent of each loop takes its arrowheads."""
    parent = {node: _Loop(number) for node, number in graph._loops.items()}
    edges: list[Edge] = [(loop, "->", node) for node, loop in parent.items()]
    for u, mark, v in graph.edges:
        if parent.get(u, u) != parent.get(v, v):
            edges.append((parent.get(u, u) if mark == "<->" else u, mark, parent.get(v, v)))
    hidden = [*graph.latent, *parent.values()]
    return Graph(
        edges, nodes=graph.nodes, latent=hidden, fixed=graph.fixed, selected=graph.selected
    )


def _inducing_edges(graph: Graph) -> list[Edge]:
    """The edges of the MAG. Those on a pair that the graph joins come first, in its order."""
    paths, names = _InducingPaths(graph), graph.nodes
    found: dict[frozenset[Node], Edge] = {}
    for v in track(paths.observed[::-1], "nodes", len(paths.observed)):
        for u in paths.earlier_ends(v):
            tail_u, tail_v = u in paths.selecting or paths.is_ancestor(u, v), v in paths.selecting
            a, b = names[u], names[v]
            if tail_u == tail_v:
                edge = (names[min(u, v)], "--" if tail_u else "<->", names[max(u, v)])
            else:
                edge = (a, "->", b) if tail_u else (b, "->", a)
            found[frozenset((a, b))] = edge
        limits.PROJECTED_EDGES.check(len(found) - len(graph.edges))
    kept = [found.pop(pair) for e in graph.edges if (pair := frozenset(e[::2])) in found]
    number = graph._wiring.number
    return kept + sorted(found.values(), key=lambda edge: (number[edge[0]], number[edge[2]]))


class _InducingPaths:
    """Nothing separates u from v just when an inducing path joins them (Richardson and Spirtes).

    On it each collider is an ancestor of u, of v or of a selected node, and each other node is
    latent. One search from v serves all u: it carries, as bits, those for which its path is one.
    """

    def __init__(self, graph: Graph):
        limits.MAG_NODES.check(len(graph.observed))
        wiring, size = graph._wiring, len(graph.nodes)
        self.edges = [
            [
                (here, w, there)
                for here in (TAIL, HEAD)
                for there in (TAIL, HEAD)
                for w in wiring.linked(u, here, there)
            ]
            for u in range(size)
        ]
        given = graph.selected | graph.fixed
        self.latent = set(wiring.numbers(graph.latent - given))
        # An undirected edge stands for a selected child of its two ends.
        self.selecting = set(wiring.numbers(list(wiring.lineage(given, HEAD))))
        self.selecting.update(u for u in range(size) if wiring.linked(u, TAIL, TAIL))
        upward = wiring.topological()[::-1]
        observed = set(wiring.numbers(list(graph.observed)))
        self.observed = [u for u in upward if u in observed]
        self.place = {u: k for k, u in enumerate(self.observed)}
        self.below = [0] * size  # each node's observed descendants
        for u in upward:
            for child in wiring.linked(u, TAIL, HEAD):
                self.below[u] |= self.below[child] | (
                    1 << self.place[child] if child in observed else 0
                )

    def is_ancestor(self, u: int, v: int) -> bool:
        return self.below[u] >> self.place[v] & 1 == 1

    def earlier_ends(self, v: int) -> Iterator[int]:
        """The nodes before v, parents first, that an inducing path joins to it."""
        earlier = -2 << self.place[v]
        queue = deque((w, there, earlier) for _, w, there in self.edges[v])
        reached: dict[tuple[int, int], int] = {(v, TAIL): -1, (v, HEAD): -1}
        while queue:
            node, arrival, ends = queue.popleft()
            before = reached.get((node, arrival), 0)
            if not (ends := ends & ~before):
                continue
            reached[node, arrival] = before | ends
            if node in self.place and ends >> self.place[node] & 1:
                yield node
            as_collider = ends if arrival == HEAD else 0
            if as_collider and node not in self.selecting and not self.is_ancestor(node, v):
                as_collider &= self.below[node]
            otherwise = ends if node in self.latent else 0
            if as_collider or otherwise:
                for here, w, there in self.edges[node]:
                    if onward := as_collider if arrival == here == HEAD else otherwise:
                        queue.append((w, there, onward))
