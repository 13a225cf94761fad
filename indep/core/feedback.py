"""σ-separation (Forré and Mooij, 2017) as d-separation in a stand-in.

A given node in a loop blocks a trail only where the trail leaves the loop by an arrow from it. So
each such node is split in two: a latent inner one that takes its place in the loop, and below that
the node itself, with the arrows that leave.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from indep.core.edges import Edge, Node


@dataclass(frozen=True)
class Inner:
    node: Node


def loops(edges: Iterable[Edge]) -> dict[Node, int]:
    """For each node on a directed cycle, the number of its strongly connected component."""
    import networkx as nx

    arrows: nx.DiGraph[Node] = nx.DiGraph((u, v) for u, mark, v in edges if mark == "->")
    components = enumerate(nx.strongly_connected_components(arrows))
    return {node: k for k, nodes in components if len(nodes) > 1 for node in nodes}


def split_edges(edges: Iterable[Edge], loop: Mapping[Node, int]) -> Iterator[Edge]:
    for u, mark, v in edges:
        stays = u in loop and (mark == "<->" or loop[u] == loop.get(v))
        yield Inner(u) if stays else u, mark, Inner(v) if v in loop else v
    yield from ((Inner(node), "->", node) for node in loop)
