"""Latent projection (Verma and Pearl): a graph on the observed nodes with the same separations."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from indep.core.graph import Edge, Graph, GraphLike, Node, Nodes, as_graph
from indep.errors import TooLargeError

MAX_NEW_EDGES = 2_000_000


def latent_projection(g: GraphLike, latent: Nodes = ()) -> Graph:
    """Remove the latent nodes, and those of `latent`, keeping what they did to the others.

    A directed path through them becomes `->`, and a common cause among them `<->`. In an
    undirected graph a path through them becomes an edge.

    >>> print(latent_projection("A <- U -> B; B -> V -> C; U [latent]; V [latent]"))
    B -> C; A <-> B
    """
    graph = Graph(as_graph(g)._member, latent=latent)
    if graph.kind == "undirected":
        return blanket_graph(graph)
    return _on_observed(graph, _projected_edges(graph))


def _projected_edges(graph: Graph) -> Iterator[Edge]:
    # The observed nodes that each node is, or leads to through latent ones.
    exits: dict[Node, list[Node]] = {node: [node] for node in graph.observed}
    for node in reversed(graph.topological_order()):
        if node in graph.latent:
            below = graph.children([node])
            exits[node] = graph.ordered({end for child in below for end in exits[child]})
            _within_limit(len(exits[node]) * (len(exits[node]) - 1) // 2)
    for u, mark, v in graph.edges:
        if mark == "<->" or u not in graph.latent:
            yield from ((a, mark, b) for a, b in product(exits[u], exits[v]) if a != b)
    for node in graph.ordered(graph.latent):
        if graph.latent.isdisjoint(graph.parents([node])):  # else its parent has said it all
            yield from ((a, "<->", b) for a, b in combinations(exits[node], 2))


def blanket_graph(graph: Graph) -> Graph:
    """The undirected graph that joins each observed node to its blanket."""
    blankets = ((u, graph._kernel.blanket([u], graph.latent)) for u in graph.observed)
    return _on_observed(
        graph, ((u, "--", v) for u, nodes in blankets for v in graph.ordered(nodes))
    )


def _on_observed(graph: Graph, edges: Iterator[Edge]) -> Graph:
    room = MAX_NEW_EDGES + 2 * len(graph.edges)
    found = list(islice(edges, room + 1))
    _within_limit(len(found) - 2 * len(graph.edges))
    return graph.with_edges(found, graph.observed)


def _within_limit(new_edges: int) -> None:
    if new_edges > MAX_NEW_EDGES:
        raise TooLargeError(
            f"removing the latent nodes adds over the limit of {MAX_NEW_EDGES:,} edges"
        )
