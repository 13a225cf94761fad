"""A long trail, folded into rows that run to the right and to the left in turn."""

from collections.abc import Sequence
from itertools import pairwise

from indep.core.graph import Node
from indep.figures.diagram import Diagram
from indep.figures.geometry import Point


def folded(diagram: Diagram, trail: Sequence[Node], per_row: int) -> dict[Node, Point]:
    """Other nodes go between the rows, as near to a neighbour as there is room."""
    at: dict[Node, Point] = {}
    for k, node in enumerate(trail):
        row, column = divmod(k, per_row)
        at[node] = complex(per_row - 1 - column if row % 2 else column, 2 * row)
    turns = {(at[u] + at[v]) / 2 for u, v in pairwise(trail)}
    rows = range(-1, 2 * len(diagram.nodes))
    free = [complex(x, y) for y in rows for x in range(per_row)]
    free = [spot for spot in free if spot not in turns and spot not in at.values()]
    pairs = [pair for u, _, v in diagram.edges for pair in ((u, v), (v, u))]
    while len(at) < len(diagram.nodes):
        alone = next(node for node in diagram.nodes if node not in at), trail[-1]
        node, near = next(((u, v) for u, v in pairs if u not in at and v in at), alone)
        at[node] = min(free, key=lambda spot: (abs(spot - at[near]), -spot.imag))
        free.remove(at[node])
    used = {y: k for k, y in enumerate(sorted({point.imag for point in at.values()}))}
    return {node: complex(point.real, used[point.imag]) for node, point in at.items()}
