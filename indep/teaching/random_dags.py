"""Random DAGs that are easy to read.

Nodes stand on a triangular lattice and only neighbours are joined, so all edges are straight and
equally long, none cross, and no arrow points up. The letters run in reading order.
"""

from itertools import combinations
from random import Random
from string import ascii_uppercase

from indep.core.graph import Graph, Node
from indep.structure.separation import reachable

ROW_HEIGHT = 1.732  # for columns one unit apart, of which a row uses every other
SHAPES = ((3, 7), (4, 6))  # rows and columns
Cell = tuple[int, int]


def _touch(a: Cell, b: Cell) -> bool:
    return (abs(a[0] - b[0]), abs(a[1] - b[1])) in ((0, 2), (1, 1))


def random_dag(nodes: int, edges: int, random: Random) -> Graph:
    """A connected DAG with positions. There is room for 11 nodes.

    >>> graph = random_dag(5, 5, Random(0))
    >>> graph.kind, graph.nodes, len(graph.edges)
    ('dag', ('A', 'B', 'C', 'D', 'E'), 5)
    """
    rows, columns = random.choice(SHAPES)
    lattice = [(row, column) for row in range(rows) for column in range(row % 2, columns, 2)]
    while True:
        cells = dict(zip(ascii_uppercase, sorted(random.sample(lattice, nodes)), strict=False))
        pairs = [(u, v) for u, v in combinations(cells, 2) if _touch(cells[u], cells[v])]
        if len(pairs) < edges:
            continue
        chosen = sorted(random.sample(pairs, edges))
        skeleton = Graph([(u, "--", v) for u, v in chosen], nodes=cells)
        if len(reachable(skeleton, "A")) == nodes - 1:
            break
    # A row is a path, so its arrows can point either way without making a cycle.
    arrows = [
        (v, u) if cells[u][0] == cells[v][0] and random.random() < 0.5 else (u, v)
        for u, v in chosen
    ]
    places: dict[Node, dict[str, str]] = {
        node: {"pos": f"{x},{y * ROW_HEIGHT:.3f}"} for node, (y, x) in cells.items()
    }
    return Graph(arrows, nodes=cells, attributes=places)
