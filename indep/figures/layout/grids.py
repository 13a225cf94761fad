"""Recognise a grid, so that it can look like one."""

from collections import deque
from collections.abc import Mapping

from indep.core.graph import Graph, Node
from indep.figures.geometry import Point

Neighbours = Mapping[Node, list[Node]]


def distances(around: Neighbours, start: Node) -> dict[Node, int]:
    found, queue = {start: 0}, deque([start])
    while queue:
        node = queue.popleft()
        for other in around[node]:
            if other not in found:
                found[other] = found[node] + 1
                queue.append(other)
    return found


def grid_positions(graph: Graph) -> dict[Node, Point] | None:
    """Column and row of each node, if the graph is a grid with at most one leaf on each node."""
    around = {node: graph.ordered(graph.neighbors([node])) for node in graph.nodes}
    directed = graph.kind != "undirected"
    if not directed and (path := _lattice(around)):
        return path
    leaves = {node: near[0] for node, near in around.items() if len(near) == 1}
    inner = {
        node: [other for other in near if other not in leaves]
        for node, near in around.items()
        if node not in leaves
    }
    if len(inner) < (6 if directed else 4) or len(set(leaves.values()) & set(inner)) < len(leaves):
        return None
    found = _lattice(inner)
    if not found or not any(point.imag for point in found.values()):
        return None
    arrows = [(u, v) for u, mark, v in graph.edges if mark == "->" and u in found and v in found]
    if any(found[v].imag < found[u].imag for u, v in arrows):
        return None
    if not leaves:
        return found
    lean = 0.42 + 0.45j if directed else 0.42 - 0.45j
    found |= {leaf: found[node] + lean for leaf, node in leaves.items()}
    return {node: found[node] * 1.3 for node in graph.nodes}


def _lattice(around: Neighbours) -> dict[Node, Point] | None:
    """The distances from two corners of one side give each node's column and row."""
    least = min(map(len, around.values()), default=0)
    corners = [node for node, near in around.items() if len(near) == least]
    if (least, len(corners)) not in ((1, 2), (2, 4)):
        return None
    first = distances(around, corners[0])
    if len(first) < len(around):
        return None
    for corner in corners[1:]:
        second, width = distances(around, corner), first[corner]
        found = {
            node: complex(first[node] - second[node] + width, first[node] + second[node] - width)
            / 2
            for node in around
        }
        height = int(max(point.imag for point in found.values()))
        cells = {complex(x, y) for x in range(width + 1) for y in range(height + 1)}
        edges = [abs(found[u] - found[v]) for u, near in around.items() for v in near]
        whole = len(edges) == 2 * (width * (height + 1) + height * (width + 1))
        if whole and set(edges) == {1} and len(cells) == len(found) and cells == {*found.values()}:
            return found
    return None
