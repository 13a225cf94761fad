"""Positions from Graphviz: `dot` for layers and `neato` for undirected graphs.

It sees only boxes of fixed size, so the result does not depend on the installed fonts.
"""

import cmath
import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean

import graphviz

from indep.core.graph import Edge, Graph, Node
from indep.figures import embedded
from indep.figures.geometry import Box, Curve, Outline, Point, lines_cross, number
from indep.figures.layout import lattice
from indep.figures.layout.nodes import RADIUS, plates_of

HALF_STEP = 54
RANK_GAP = 42
STARTS = 6  # of neato, to find a drawing with few crossings
QUICK_ABOVE = 150  # edges; past this, dot's best effort takes minutes on dense graphs

Splines = dict[tuple[Node, Node], Curve]


def _point(text: str) -> Point:
    x, y = text.split(",")[-2:]
    return complex(float(x), -float(y))


def _inches(points: float) -> str:
    return number(points / 72, 3)


def _turned(point: Point) -> Point:
    return complex(point.imag, point.real)


def layered(
    graph: Graph,
    outlines: Mapping[Node, Outline],
    pulls: Sequence[Edge],
    right: bool,
    spread: float,
) -> tuple[dict[Node, Point], Splines]:
    """Parents above their children or, if `right`, to their left."""
    turn = _turned if right else complex
    sizes = [turn(complex(o.box.width, o.box.height)) for o in outlines.values()]
    upright = [
        Outline(Box.at(0, size.real, size.imag), outline.radius)
        for size, outline in zip(sizes, outlines.values(), strict=True)
    ]
    index = graph.wiring.number
    member = _directed(graph)
    order = {node: k for k, node in enumerate(member.topological_order())}
    edges = [
        (u, mark, v) if order[u] < order[v] else (v, mark, u)
        for u, mark, v in (*member.edges, *pulls)
    ]
    has_plates = any(plates_of(graph, node) for node in graph.nodes)
    gap = (28 if len(graph.nodes) > lattice.MAX_NODES else 36) * spread
    breadth = sum(size.real for size in sizes) / len(sizes)
    rank_gap = (RANK_GAP + min(18, max(0, breadth - 2 * RADIUS) / 4) + 8 * right) * spread
    source = graphviz.Digraph(
        graph_attr={"nodesep": _inches(gap), "ranksep": _inches(rank_gap)},
        node_attr={"label": "", "shape": "box", "fixedsize": "true"},
        edge_attr={"dir": "none", "headclip": "false", "tailclip": "false"},
    )
    if quick := len(edges) > QUICK_ABOVE:
        source.attr(nslimit="2", nslimit1="2", mclimit="0.2", splines="false")
    for k, size in enumerate(sizes):
        source.node(str(k), width=_inches(max(size.real, 30)), height=_inches(max(size.imag, 30)))
    _add_plates(source, graph, graph.nodes, 0)
    for u, mark, v in edges:
        source.edge(str(index[u]), str(index[v]), minlen="0" if mark == "<->" else "1")
    result = embedded.lay_out(source.source, "dot")
    centres = [_point(result.get_node(k).attr["pos"]) for k in range(len(sizes))]
    pairs = list(dict.fromkeys((index[u], index[v]) for u, _, v in edges))
    splines: Splines = {}
    if len(sizes) <= lattice.MAX_NODES and len(pairs) <= lattice.MAX_EDGES and not has_plates:
        least = HALF_STEP * (0.75 if right else 1) * spread
        step = max(least, (breadth + gap) / 2 + 2 * (breadth > 2 * RADIUS))
        centres = lattice.Lattice(centres, upright, pairs, round(step), gap * 0.75).tidied()
    elif not quick:
        for edge in result.edges():
            if edge.attr["pos"]:
                curve = tuple(turn(_point(text)) for text in edge.attr["pos"].split())
                splines[graph.nodes[int(edge[0])], graph.nodes[int(edge[1])]] = curve
    return dict(zip(graph.nodes, map(turn, centres), strict=True)), splines


def _directed(graph: Graph) -> Graph:
    """The graph with arrows for its `--` edges, which keep to one DAG of its class if it has any."""
    if all(mark != "--" for _, mark, _ in graph.edges):
        return graph
    pattern = graph.pattern()
    if graph.partly_directed and pattern.extend():
        return graph.from_pattern(pattern)
    arrows = graph.with_edges(edge for edge in graph.edges if edge[1] == "->")
    order = {node: k for k, node in enumerate(arrows.topological_order())}
    return graph.with_edges(
        (u, "->" if order[u] < order[v] else "<-", v) for u, _, v in graph.edges
    )


def _add_plates(source: graphviz.Digraph, graph: Graph, nodes: Sequence[Node], depth: int) -> None:
    groups: dict[tuple[str, ...], list[Node]] = {}
    for node in nodes:
        for plate in plates_of(graph, node)[depth : depth + 1]:
            groups.setdefault(plate, []).append(node)
    for members in groups.values():
        ids = [str(graph.wiring.number[node]) for node in members]
        with source.subgraph(name=f"cluster_{depth}_{ids[0]}") as cluster:
            cluster.attr(margin="22")
            for each in ids:
                cluster.node(each)
            _add_plates(cluster, graph, members, depth + 1)


def sprung(graph: Graph, pulls: Sequence[Edge], pinned: Mapping[Node, Point]) -> dict[Node, Point]:
    """Positions in which an edge has about unit length, around those that are `pinned`."""
    pairs = [(u, v) for u, _, v in (*graph.edges, *pulls)]
    best, fewest = {}, math.inf
    for seed in range(1, 1 + (STARTS if len(pairs) <= 60 else 1)):
        found = _neato(graph, pairs, pinned, seed)
        lines = [(found[u], found[v]) for u, v in pairs[:60]]
        if (crossings := sum(lines_cross(*e, *f) for e, f in combinations(lines, 2))) < fewest:
            best, fewest = found, crossings
        if not fewest:
            break
    if not pinned:
        return _aligned(_levelled(best, pairs))
    anchor = next(iter(pinned))
    return {node: pinned.get(node, at + pinned[anchor] - best[anchor]) for node, at in best.items()}


def _neato(
    graph: Graph, pairs: Sequence[tuple[Node, Node]], pinned: Mapping[Node, Point], seed: int
) -> dict[Node, Point]:
    index = graph.wiring.number
    source = graphviz.Graph(node_attr={"label": "", "shape": "point"})
    source.attr(splines="false", start=str(seed), notranslate="true", epsilon="0.00001")
    if len(index) > 200:
        source.attr(mode="sgd", epsilon="0.01")
    if not pinned:
        source.attr(pack="30")
    for node, k in index.items():
        at = pinned.get(node)
        source.node(str(k), pos=None if at is None else f"{at.real:f},{-at.imag:f}!")
    source.edges((str(index[u]), str(index[v])) for u, v in pairs)
    result = embedded.lay_out(source.source, "neato")
    return {node: _point(result.get_node(k).attr["pos"]) / 72 for node, k in index.items()}


def _aligned(at: dict[Node, Point]) -> dict[Node, Point]:
    """Nodes that are nearly in a row or a column, exactly so."""

    def snapped(values: list[float]) -> list[float]:
        groups: list[list[float]] = []
        for value in sorted(values):
            if not groups or value - groups[-1][0] > 0.24:
                groups.append([])
            groups[-1].append(value)
        means = {value: round(fmean(group), 2) for group in groups for value in group}
        return [means[value] for value in values]

    xs, ys = snapped([p.real for p in at.values()]), snapped([p.imag for p in at.values()])
    return dict(zip(at, map(complex, xs, ys), strict=True))


def _levelled(at: dict[Node, Point], pairs: Sequence[tuple[Node, Node]]) -> dict[Node, Point]:
    """Turn a drawing to lie wide, with an edge level or upright and its first node top left."""
    points = list(at.values())
    steps = [at[v] - at[u] for u, v in pairs if at[u] != at[v]]
    turns = [cmath.rect(1, -cmath.phase(step)) * side for step in steps[:40] for side in (1, 1j)]

    def merit(turn: Point) -> float:
        box = Box.around(point * turn for point in points)
        level = sum(min(abs((s * turn).real), abs((s * turn).imag)) < 0.06 for s in steps)
        return round(level / len(steps) - box.height / max(box.width, 0.1), 2)

    turn = max(turns, key=merit, default=1)
    centre = Box.around(point * turn for point in points).centre
    first = points[0] * turn - centre
    across, down = (-1 if part > 0.05 else 1 for part in (first.real, first.imag))
    turned = {node: point * turn - centre for node, point in at.items()}
    return {
        n: complex(round(p.real * across, 2), round(p.imag * down, 2)) for n, p in turned.items()
    }
