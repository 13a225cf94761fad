"""A graph's marks spelled out as nodes, so that every edge is one that numbers can go on."""

from indep.core.graph import Graph, Node


def canonical_graph(graph: Graph) -> Graph:
    """A member of the class, with a latent parent for each `<->` and, in a MAG, a selected child
    for each `--` (Richardson and Spirtes 2002)."""
    graph = graph._member
    if graph.kind in ("dag", "undirected"):
        return graph
    edges: list[tuple[Node, str, Node]] = []
    added: dict[str, list[Node]] = {"<->": [], "--": []}
    taken = set(map(str, graph.nodes))
    for u, mark, v in graph.edges:
        if mark == "->":
            edges.append((u, mark, v))
            continue
        name = f"{'U' if mark == '<->' else 'S'}_{u}_{v}"
        while name in taken:
            name += "'"
        taken.add(name)
        added[mark].append(name)
        edges += [(name, "->" if mark == "<->" else "<-", end) for end in (u, v)]
    kind = graph.kind if graph.kind == "linear-cyclic" else ""
    spelled = graph.with_edges(edges, [*graph.nodes, *added["<->"], *added["--"]], kind=kind)
    return Graph(spelled, latent=added["<->"], selected=added["--"])
