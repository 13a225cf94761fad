"""Latent projection (Verma and Pearl): a graph on the observed nodes with the same separations."""

from itertools import combinations, product

from indep.core.graph import Edge, Graph, GraphLike, Node, Nodes, as_graph


def latent_projection(g: GraphLike, latent: Nodes = ()) -> Graph:
    """Remove the latent nodes, and those of `latent`, keeping what they did to the others.

    A directed path through them becomes `->`, and a common cause among them `<->`. In an
    undirected graph a path through them becomes an edge.

    >>> print(latent_projection("A <- U -> B; B -> V -> C; U [latent]; V [latent]"))
    B -> C; A <-> B
    """
    graph = Graph(as_graph(g).member, latent=latent)
    if graph.kind == "undirected":
        return blanket_graph(graph)
    # The observed nodes that each node is, or leads to through latent ones.
    exits: dict[Node, list[Node]] = {node: [node] for node in graph.observed}
    for node in reversed(graph.topological_order()):
        if node in graph.latent:
            exits[node] = graph.ordered(
                {e for child in graph.children([node]) for e in exits[child]}
            )
    edges: list[Edge] = [
        (a, mark, b)
        for u, mark, v in graph.edges
        if mark == "<->" or u not in graph.latent
        for a, b in product(exits[u], exits[v])
        if a != b
    ]
    for node in graph.ordered(graph.latent):
        edges += ((a, "<->", b) for a, b in combinations(exits[node], 2))
    return graph.with_edges(edges, graph.observed)


def blanket_graph(graph: Graph) -> Graph:
    """The undirected graph that joins each observed node to its blanket."""
    blankets = ((u, graph.kernel.blanket([u], graph.latent)) for u in graph.observed)
    edges = [(u, "--", v) for u, blanket in blankets for v in graph.ordered(blanket)]
    return graph.with_edges(edges, graph.observed)
