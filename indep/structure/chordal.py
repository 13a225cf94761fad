"""A graph as a DAG. An undirected one must be chordal, or else be triangulated first."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from indep.core import kinds, words
from indep.core.blocks import Block, Indent, Sentence, TrailLine
from indep.core.claim import Claim
from indep.core.graph import Edge, Graph, GraphLike, Node, as_graph
from indep.core.phrases import join, name
from indep.core.results import Verdict
from indep.errors import IndepError


def to_dag(g: GraphLike) -> Graph:
    """A DAG with the same independences: directions for the `--` edges, with no new v-structure.

    An undirected graph has one only if it is chordal; see `perfect_dag` for the others.

    >>> print(to_dag("A -> B <- C; B -- D"))
    A -> B; C -> B; B -> D
    """
    graph = kinds.require(as_graph(g), "to_dag")
    if graph.kind != "undirected":
        return graph._member
    pattern = graph._pattern()
    if not pattern.extend():
        left = graph.subgraph(
            [n for n, rest in zip(graph.nodes, pattern.undirected, strict=True) if rest]
        )
        raise IndepError(
            "this undirected graph is not chordal, so no DAG on its edges has its independences: "
            f"the cycle {_ring(_chordless_cycle(left)).phrase} has no chord; "
            "perfect_dag, or indep perfect-dag, gives a DAG of a triangulation"
        )
    return graph._from_pattern(pattern)


def _ring(cycle: tuple[Node, ...]) -> TrailLine:
    return TrailLine((*cycle, cycle[0]), ["—"] * len(cycle))


@dataclass(frozen=True, repr=False)
class PerfectDag(Verdict):
    """Whether some DAG says just what `graph` says. `dag` is one, or else an I-map of it.

    In that case `cycle` has no chord, `added` are the edges that triangulate the graph, and
    `claim` is an independence that they cost.
    """

    holds: bool
    graph: Graph
    dag: Graph
    cycle: tuple[Node, ...] = ()
    added: tuple[Edge, ...] = ()

    @property
    def triangulation(self) -> Graph:
        return self.graph.with_edges(self.graph.edges + self.added)

    def blocks(self) -> Iterator[Block]:
        if self.claim is None:
            yield Sentence("This DAG has the same independences:")
        else:
            yield Sentence("No DAG has the same independences, because this cycle has no chord:")
            yield Indent([_ring(self.cycle)])
            yield Sentence(f"Adding {words.count(len(self.added), 'edge')} triangulates the graph:")
            edges = (name(u) + " -- " + name(v) for u, _, v in self.added)
            yield Indent([Sentence(join("; ", edges))])
            lost = self.claim.phrase(12)
            yield Sentence("This DAG of the result is an I-map, which loses " + lost + ":")
        yield Indent([Sentence(str(self.dag))])

    def evidence(self) -> dict[str, Any]:
        added = [list(edge) for edge in self.added]
        return {"dag": self.dag.to_dict(), "cycle": list(self.cycle), "added": added}


def perfect_dag(g: GraphLike) -> PerfectDag:
    """Look for a DAG with the independences of an undirected or partly directed graph.

    >>> result = perfect_dag("A -- B -- C -- D -- A")
    >>> result.holds, result.cycle, result.added
    (False, ('A', 'B', 'C', 'D'), (('A', '--', 'C'),))
    """
    graph = kinds.require(as_graph(g), "to_dag", "perfect_dag")
    if graph.kind != "undirected":
        return PerfectDag(True, None, graph, graph._member)
    pattern = graph._pattern()
    pattern.extend(fill=True)
    dag, names = graph._from_pattern(pattern), graph.nodes
    added = tuple((names[u], "--", names[v]) for u, v in pattern.pairs[len(graph.edges) :])
    if not added:
        return PerfectDag(True, None, graph, dag)
    if len(graph.observed) < len(names):
        raise IndepError(
            "with latent, fixed or selected nodes, ask this of the graph on the observed nodes, "
            "which perfect_undirected, or indep to-undirected, gives"
        )
    u, _, v = added[0]
    lost = Claim([u], [v], graph._kernel.separator([u], [v], (), ()))
    ends = graph.ordered([end for edge in added for end in edge[::2]])
    return PerfectDag(False, lost, graph, dag, _chordless_cycle(graph, ends), added)


def _chordless_cycle(graph: Graph, starts: list[Node] | None = None) -> tuple[Node, ...]:
    """Close a shortest path between two neighbours of a node, kept off its other neighbours."""
    for node in starts or graph.nodes:
        around = graph.ordered(graph.neighbors([node]))
        for u, v in combinations(around, 2):
            walls = list({node, *around} - {u, v})
            ports = graph._kernel.routes([u], [v], walls).shortest()
            if ports and len(ports) > 2:
                return node, u, *(graph.nodes[port >> 1] for port in ports[1::2])
    return ()
