"""On a large graph, the part that matters to a question."""

from collections.abc import Sequence
from itertools import chain, islice

from indep.core import words
from indep.core.graph import Graph, Node
from indep.errors import TooLargeError
from indep.figures.scene import attributes

WHOLE_UP_TO = 16  # nodes; twice as many if they have positions, which someone has thought about
MOST_SHOWN = 40
CONTEXT = 4
MAX_NODES = 2_000
MAX_EDGES = 4_000


def refuse_if_huge(nodes: int, edges: int) -> None:
    if nodes > MAX_NODES or edges > MAX_EDGES:
        raise TooLargeError(
            f"a figure of {words.count(nodes, 'node')} and {words.count(edges, 'edge')} is past "
            f"the limit of {MAX_NODES:,} nodes and {MAX_EDGES:,} edges; draw a question about the "
            "graph, which shows just the part that matters, or a subgraph"
        )


def is_small(graph: Graph) -> bool:
    placed = all("pos" in attributes(graph, node) for node in graph.nodes)
    return len(graph.nodes) <= WHOLE_UP_TO * (1 + placed)


def focus(graph: Graph, matter: Sequence[Node]) -> Graph:
    """The nodes that matter and a few of their neighbours, or all of a small graph."""
    if is_small(graph):
        return graph
    kept = list(dict.fromkeys(node for node in matter if node in graph))[:MOST_SHOWN]
    room = min(len(kept) + CONTEXT, WHOLE_UP_TO - 4)
    around = dict.fromkeys(chain.from_iterable(graph.ordered(graph.neighbors([n])) for n in kept))
    for node in islice(around, 200):
        # A neighbour with a single link to the figure adds no crossing.
        if len(kept) < room and node not in kept and len(graph.neighbors([node]) & {*kept}) == 1:
            kept.append(node)
    return graph.subgraph(kept)


def left_out(graph: Graph, shown: Graph, matter: Sequence[Node]) -> str:
    """A line that owns up to the cut."""
    if shown is graph:
        return ""
    total, missing = len(graph.nodes), len({node for node in matter if node not in shown})
    among = f", {missing:,} of them involved" if missing else ""
    return f"{total - len(shown.nodes):,} of the {total:,} nodes are left out{among}"
