"""Markov equivalence classes: DAGs with one skeleton and the same v-structures."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.results import Listing
from indep.errors import IndepError, TooLargeError

MAX_V_STRUCTURES = 10_000_000


def _without_bidirected(g: GraphLike, notion: str) -> Graph:
    graph = as_graph(g)
    if graph.kind == "admg":
        raise IndepError(f"{notion} is not defined for a graph with <-> edges")
    return graph


def v_structures(g: GraphLike) -> list[tuple[Node, Node, Node]]:
    """Each `a -> c <- b` whose a and b are not adjacent, as `(a, c, b)`.

    >>> v_structures("D -> G <- I -> S; G -> L")
    [('D', 'G', 'I')]
    """
    graph = _without_bidirected(g, "a v-structure")
    pattern, names = graph._pattern(), graph.nodes
    ends = sum(
        len(parents) - 1 - len(parents & pattern.adjacent[parent])
        for parents in pattern.parents
        for parent in parents
    )
    if ends > 2 * MAX_V_STRUCTURES:
        raise TooLargeError(f"the graph has over the limit of {MAX_V_STRUCTURES:,} v-structures")
    return [
        (names[a], names[child], names[b])
        for child, parents in enumerate(pattern.parents)
        for a, b in combinations(sorted(parents), 2)
        if b not in pattern.adjacent[a]
    ]


def to_dag(g: GraphLike) -> Graph:
    """A DAG with the same independences: directions for the `--` edges, with no new v-structure.

    An undirected graph has one only if it is chordal; see `perfect_dag` for the others.

    >>> print(to_dag("A -> B <- C; B -- D"))
    A -> B; C -> B; B -> D
    """
    graph = _without_bidirected(g, "a DAG of the same nodes")
    if graph.kind != "undirected":
        return graph._member
    pattern = graph._pattern()
    if not pattern.extend():
        raise IndepError(
            "this undirected graph is not chordal, so no DAG has its independences; "
            "perfect_dag gives the cycle that prevents it, and a triangulation"
        )
    return graph._from_pattern(pattern)


def cpdag(g: GraphLike) -> Graph:
    """The class of `g` as one graph: an edge keeps its arrow if all the members agree on it.

    >>> print(cpdag("A -> B -> C <- D"))
    A -- B; B -> C; D -> C
    """
    dag = to_dag(_without_bidirected(g, "a CPDAG"))
    pattern = dag._pattern()
    pattern.complete()
    return dag._from_pattern(pattern)


@dataclass(frozen=True, repr=False)
class EquivalentDags(Listing[Graph]):
    """The DAGs that give directions to the `--` edges of `graph`."""

    graph: Graph

    key = "dags"

    def generate(self) -> Iterator[Graph]:
        # Once Meek's rules are spent, either direction of any edge left leads to a member.
        pattern = self.graph._pattern()
        pattern.close(range(len(self.graph.nodes)))
        untried: list[tuple[int, int, int]] = []
        while True:
            for u, v in pattern.pairs:
                if v in pattern.undirected[u]:
                    untried.append((len(pattern.oriented), v, u))
                    pattern.decide(u, v)
            yield self.graph._from_pattern(pattern)
            if not untried:
                return
            kept, u, v = untried.pop()
            pattern.undo(kept)
            pattern.decide(u, v)

    def title(self) -> str:
        return "Markov equivalent DAGs"

    def item_data(self, item: Graph) -> Any:
        return [list(edge) for edge in item.edges]


def equivalent_dags(g: GraphLike) -> EquivalentDags:
    """The DAGs of the class of `g`, lazily and with polynomial delay.

    For a partly directed graph, those that keep its arrows.

    >>> for dag in equivalent_dags("A -> B -> C"):
    ...     print(dag)
    A -> B; B -> C
    B -> A; B -> C
    B -> A; C -> B
    """
    graph = _without_bidirected(g, "an equivalence class of DAGs")
    whole_class = cpdag(graph)
    return EquivalentDags(graph if graph.partly_directed else whole_class)
