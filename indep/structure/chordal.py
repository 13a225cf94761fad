"""An undirected graph as a DAG: perfect if it is chordal, otherwise after triangulation."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

from indep.core import arrows, words
from indep.core.claim import Claim
from indep.core.graph import KIND_NAMES, Edge, Graph, GraphLike, Node, as_graph
from indep.core.results import Verdict
from indep.errors import IndepError
from indep.structure.question import Question
from indep.structure.trails import shortest_active_trail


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

    def __str__(self) -> str:
        if self.claim is None:
            return f"This DAG has the same independences:\n  {self.dag}"
        cycle = " — ".join(map(words.name, (*self.cycle, self.cycle[0])))
        return (
            f"No DAG has the same independences, because this cycle has no chord:\n  {cycle}\n"
            f"Adding {words.count(len(self.added), 'edge')} triangulates the graph:\n"
            f"  {'; '.join(arrows.edge_statements(self.added))}\n"
            f"This DAG of the result is an I-map, which loses {self.claim.text(12)}:\n  {self.dag}"
        )

    def evidence(self) -> dict[str, Any]:
        added = [list(edge) for edge in self.added]
        return {"dag": self.dag.to_dict(), "cycle": list(self.cycle), "added": added}


def perfect_dag(g: GraphLike) -> PerfectDag:
    """Look for a DAG with the independences of an undirected or partly directed graph.

    >>> result = perfect_dag("A -- B -- C -- D -- A")
    >>> result.holds, result.cycle, result.added
    (False, ('A', 'B', 'C', 'D'), (('A', '--', 'C'),))
    """
    graph = as_graph(g)
    if graph.kind == "admg":
        raise IndepError(f"a DAG of the same nodes is not defined for {KIND_NAMES['admg']}")
    if graph.kind != "undirected":
        return PerfectDag(True, None, graph, graph._member)
    pattern = graph._pattern()
    pattern.extend(fill=True)
    dag, names = graph._from_pattern(pattern), graph.nodes
    added = tuple((names[u], "--", names[v]) for u, v in pattern.pairs[len(graph.edges) :])
    if not added:
        return PerfectDag(True, None, graph, dag)
    if graph.latent:
        raise IndepError("with latent nodes, ask this of the graph's latent_projection")
    u, _, v = added[0]
    lost = Claim([u], [v], graph._kernel.separator([u], [v], (), ()))
    return PerfectDag(False, lost, graph, dag, _chordless_cycle(graph, added), added)


def _chordless_cycle(graph: Graph, added: tuple[Edge, ...]) -> tuple[Node, ...]:
    """Close a shortest path between two neighbours of a node, kept off its other neighbours.

    Every chordless cycle gained a chord, so the ends of the added edges are the nodes to try.
    """
    for node in graph.ordered([end for edge in added for end in edge[::2]]):
        around = graph.ordered(graph.neighbors([node]))
        for u, v in combinations(around, 2):
            detour = Question.of(graph, [u], [v], {node, *around} - {u, v})
            if (trail := shortest_active_trail(detour)) and trail.junctions:
                return node, *trail.nodes
    return ()
