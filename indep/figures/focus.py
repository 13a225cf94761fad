"""On a large graph, the part that a question is about."""

from collections.abc import Sequence
from itertools import chain, islice

from indep import limits
from indep.core.graph import Graph, Node
from indep.core.phrases import Text, names
from indep.figures.diagram import attributes, label_of
from indep.figures.scene import labelled

WHOLE_UP_TO = 16  # nodes
MOST_EDGES = 36  # unless the graph is as sparse as a grid
MOST_SHOWN = 40
ROOM = 12  # nodes that are not needed are added only up to this many
CONTEXT = 4


def refuse_if_huge(nodes: int, edges: int) -> None:
    limits.FIGURE_NODES.check(nodes)
    limits.FIGURE_EDGES.check(edges)


def is_small(graph: Graph) -> bool:
    """Twice as many nodes fit if their names are short and they need not stand in layers."""
    nodes = graph.nodes
    if graph._wiring.edge_count > max(MOST_EDGES, 2 * len(nodes)):
        return False
    if not WHOLE_UP_TO < len(nodes) <= 2 * WHOLE_UP_TO + 4:
        return len(nodes) <= WHOLE_UP_TO
    short = all(len(label_of(graph, node).text) <= 6 for node in nodes)
    placed = all("pos" in attributes(graph, node) for node in nodes)
    return short and (placed or graph.kind == "undirected")


def cropped(
    graph: Graph, important: Sequence[Node], given: Sequence[Node], at_most: int | None
) -> Graph:
    """The important nodes, the given ones near them and a few neighbours; or all, if few.

    A given node that is far off stays out, because alone it would seem to have no edges.
    With `at_most`, there are no neighbours, and even a small graph is cropped.
    """
    if is_small(graph) and not at_most:
        return graph
    kept = dict.fromkeys(node for node in important if node in graph)
    if len(kept) > MOST_SHOWN:  # if it can't all be shown, a short sample is easier to read
        kept = dict.fromkeys(islice(kept, ROOM))
    kept = dict.fromkeys(islice(kept, at_most))

    def links(node: Node) -> int:
        return sum(other in kept for other in graph.neighbors([node]))

    most = at_most or max(WHOLE_UP_TO, len(kept) + CONTEXT)
    for node in given[:200]:
        if node in graph and node not in kept and len(kept) < most:
            steps = (n for n in graph.ordered(graph.neighbors([node]))[:50] if links(n))
            if links(node):
                kept[node] = None
            elif len(kept) < min(ROOM, most - 1) and (step := next(steps, None)) is not None:
                kept |= {step: None, node: None}
    room = 0 if at_most else min(len(kept) + CONTEXT, ROOM)
    around = dict.fromkeys(chain.from_iterable(graph.ordered(graph.neighbors([n])) for n in kept))
    for node in islice(around, 200):
        # A neighbour with a single link to the figure adds no crossing.
        if len(kept) < room and node not in kept and links(node) == 1:
            kept[node] = None
    return graph.subgraph(list(kept))


def left_out(graph: Graph, shown: Graph, involved: Sequence[Node]) -> Text:
    """A line that owns up to the cut, and names what it took from the question or the answer."""
    total = len(graph.nodes)
    if not (cut := total - len(shown.nodes)):
        return ""
    said = f"{cut:,} of the {total:,} nodes {'is' if cut == 1 else 'are'} left out"
    missing = [node for node in dict.fromkeys(involved) if node not in shown]
    return labelled(graph, f"{said}, among them " + names(missing, 3)) if missing else said
