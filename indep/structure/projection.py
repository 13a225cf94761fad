"""Latent projection (Verma and Pearl): the same separations, without the latent nodes."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from indep import limits
from indep.core import kinds, words
from indep.core.graph import Edge, Graph, GraphLike, Node, Nodes, as_graph
from indep.errors import IndepError
from indep.structure.ancestral import mag, pag


def latent_projection(g: GraphLike, latent: Nodes = ()) -> Graph:
    """Remove the latent nodes, and those of `latent`, keeping what they did to the others.

    A directed path through them becomes `->`, and a common cause among them `<->`. In an
    undirected graph a path through them becomes an edge. A MAG or PAG gives one of its own kind.

    >>> print(latent_projection("A <- U -> B; B -> V -> C; U [latent]; V [latent]"))
    B -> C; A <-> B
    """
    graph = kinds.require(as_graph(g), "latent_projection")
    graph = Graph(graph._member if graph.partly_directed else graph, latent=latent)
    if graph.kind in ("mag", "pag"):
        return mag(graph) if graph.kind == "mag" else pag(graph)
    hidden = _hidden(graph)
    for node in graph.ordered(graph.deterministic):
        if not hidden.isdisjoint({node, *graph.parents([node]), *graph.spouses([node])}):
            raise IndepError(
                f"no projection keeps what the deterministic node {words.name(node)} says, "
                "because it, one of its parents or one of its spouses is latent"
            )
    kept = [node for node in graph.nodes if node not in hidden]
    if graph.kind == "undirected":
        return blanket_graph(graph, kept)
    return _on_nodes(graph, _projected_edges(graph, kept), kept, graph._declared)


def _hidden(graph: Graph) -> frozenset[Node]:
    """A selected node need not be measured, but is conditioned on all the same."""
    return graph.latent - graph.selected - graph.fixed


def _projected_edges(graph: Graph, kept: list[Node]) -> Iterator[Edge]:
    hidden = _hidden(graph)
    # The kept nodes that each node is, or leads to through latent ones.
    exits: dict[Node, list[Node]] = {node: [] for node in graph.nodes}
    above = {node: graph.parents([node]) & hidden for node in graph.nodes}
    for end in kept:
        stack = [end]
        while stack:
            if exits[node := stack.pop()][-1:] != [end]:
                exits[node].append(end)
                limits.PROJECTED_EDGES.check(len(exits[node]) * (len(exits[node]) - 1) // 2)
                stack += above[node]
    for u, mark, v in graph.edges:
        if mark == "<->" or u not in hidden:
            yield from ((a, mark, b) for a, b in product(exits[u], exits[v]) if a != b)
    confounded = (
        tuple(exits[node])
        for node in graph.ordered(hidden)
        if all(len(exits[parent]) == len(exits[node]) for parent in above[node])
    )
    for nodes in dict.fromkeys(confounded):
        yield from ((a, "<->", b) for a, b in combinations(nodes, 2))


def blanket_graph(graph: Graph, nodes: list[Node]) -> Graph:
    """The undirected graph that joins each of `nodes` to those of them in its blanket."""
    kept, hidden = set(nodes), _hidden(graph._member)
    blankets = ((u, graph._kernel.blanket([u], hidden) & kept) for u in nodes)
    edges = ((u, "--", v) for u, blanket in blankets for v in graph.ordered(blanket))
    return _on_nodes(graph, edges, nodes)


def _on_nodes(graph: Graph, edges: Iterator[Edge], nodes: list[Node], kind: str = "") -> Graph:
    old = 2 * len(graph.edges)  # an undirected edge comes up from both ends
    found = list(islice(edges, limits.PROJECTED_EDGES.most + old + 1))
    limits.PROJECTED_EDGES.check(len(found) - old)
    return graph.with_edges(found, nodes, kind=kind)
