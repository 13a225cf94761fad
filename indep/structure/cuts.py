"""A smallest separator, as a minimum cut of the moral ancestral graph."""

from indep.core.graph import Node
from indep.kernel import HEAD, TAIL
from indep.structure.question import Question


def smallest_cut(question: Question, barred: frozenset[Node]) -> list[Node]:
    """The fewest nodes outside `barred` that, with `question.given`, separate x from y."""
    import networkx as nx

    graph, wiring = question.graph, question.graph.kernel
    x, y, include = map(wiring.numbers, question.sets)
    near = range(wiring.size)
    inside = set(
        wiring.numbers(list(wiring.lineage([*question.x, *question.y, *question.given], HEAD)))
        if wiring.directed
        else near
    )
    free, gone = {*x, *y, *wiring.numbers(barred)}, set(include)
    # Each node is an entrance and an exit, joined by the only kind of edge that can be cut. One
    # hub stands for the clique of a node's family, so that many parents don't make many edges.
    flow: nx.DiGraph[tuple[str, int]] = nx.DiGraph()
    source, sink = ("source", 0), ("sink", 0)
    flow.add_edges_from(
        [(source, ("in", node)) for node in x] + [(("out", node), sink) for node in y]
    )
    for node in sorted(inside):
        if node not in gone:
            flow.add_edge(("in", node), ("out", node), **({} if node in free else {"capacity": 1}))
        if not wiring.directed:
            flow.add_edges_from((("out", node), ("in", n)) for n in wiring.linked(node, TAIL, TAIL))
            continue
        hub = ("hub", node)
        for member in (node, *wiring.linked(node, HEAD, TAIL)):
            flow.add_edges_from([(("out", member), hub), (hub, ("in", member))])
        flow.add_edges_from(
            (hub, ("hub", n)) for n in wiring.linked(node, HEAD, HEAD) if n in inside
        )
    _, (reached, _) = nx.minimum_cut(flow, source, sink, flow_func=nx.flow.edmonds_karp)
    cut = [
        node for node in inside - gone if ("in", node) in reached and ("out", node) not in reached
    ]
    return [graph.nodes[node] for node in sorted(cut + include)]
