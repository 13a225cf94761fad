"""Positions from Graphviz's `neato`, in which an edge has about unit length."""

import cmath
import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean

import graphviz

from indep.core.graph import Edge, Graph, Node
from indep.figures.diagram import Diagram
from indep.figures.geometry import Box, Point, from_graphviz, lines_cross
from indep.figures.layout.grids import distances, grid_positions
from indep.io.graphviz import lay_out

STARTS = 6  # to find a drawing with few crossings
FEW_EDGES = 60

Positions = dict[Node, Point]


def _skeleton(nodes: Sequence[Node], edges: Sequence[Edge]) -> Graph:
    return Graph([(u, "--", v) for u, _, v in edges], nodes=list(nodes))


def unpinned(nodes: Sequence[Node], edges: Sequence[Edge]) -> Positions:
    """Each connected part by itself, and the parts in rows."""
    whole = _skeleton(nodes, edges)
    around = {node: whole.ordered(whole.neighbors([node])) for node in whole.nodes}
    found: Positions = {}
    corner, bottom, width = 0j, 0.0, max(5, 1.5 * math.sqrt(len(around)))
    for node in around:
        if node in found:
            continue
        members = whole.ordered(list(distances(around, node)))
        part = whole.with_edges([(u, "--", v) for u in members for v in around[u]], members)
        at = {node: 0j} if len(members) == 1 else grid_positions(part) or _untangled(part)
        box = Box.around(at.values())
        if corner.real and corner.real + box.width > width:
            corner = 1j * (bottom + 1)
        found |= {member: point - box.corners[0] + corner for member, point in at.items()}
        bottom = max(bottom, corner.imag + box.height)
        corner += box.width + 1
    return found


def around_pins(diagram: Diagram, pinned: Mapping[Node, Point]) -> Positions:
    """The other nodes start below their parents, or above their children, and settle."""
    if len(pinned) == len(diagram.nodes):
        return dict(pinned)
    graph = diagram.graph
    starts, order = dict(pinned), graph._acyclic_order()
    for nodes, relatives, step in ((order, graph.parents, 1j), (order[::-1], graph.children, -1j)):
        for k, node in enumerate(nodes):
            near = [starts[other] for other in graph.ordered(relatives([node])) if other in starts]
            if near and node not in starts:
                starts[node] = sum(near) / len(near) + step + 0.01 * k
    found = _neato(_skeleton(diagram.nodes, diagram.edges), 1, starts, pinned)
    anchor = next(iter(pinned))
    return {n: pinned.get(n, at + pinned[anchor] - found[anchor]) for n, at in found.items()}


def _untangled(graph: Graph) -> Positions:
    pairs = [(u, v) for u, _, v in graph.edges]
    best, fewest = {}, math.inf
    for seed in range(1, 1 + (STARTS if len(pairs) <= FEW_EDGES else 1)):
        found = _neato(graph, seed, {}, {})
        lines = [(found[u], found[v]) for u, v in pairs[:FEW_EDGES]]
        if (crossings := sum(lines_cross(*e, *f) for e, f in combinations(lines, 2))) < fewest:
            best, fewest = found, crossings
        if not fewest:
            break
    # Rows and columns suit a small drawing without crossings; elsewhere they make new ones.
    level = _levelled(best, pairs)
    return level if fewest or len(pairs) > FEW_EDGES else _aligned(level)


def _neato(
    graph: Graph, seed: int, starts: Mapping[Node, Point], pinned: Mapping[Node, Point]
) -> Positions:
    index = graph._wiring.number
    source = graphviz.Graph(node_attr={"label": "", "shape": "point"})
    source.attr(splines="false", start=str(seed), notranslate="true", epsilon="0.00001")
    if len(index) > 200:
        source.attr(mode="sgd", epsilon="0.01")
    for node, k in index.items():
        at, pin = starts.get(node), "!" if node in pinned else ""
        source.node(str(k), pos=None if at is None else f"{at.real:f},{-at.imag:f}{pin}")
    source.edges((str(index[u]), str(index[v])) for u, _, v in graph.edges)
    result = lay_out(source.source, "neato")
    return {n: from_graphviz(result.nodes[str(k)]["pos"]) / 72 for n, k in index.items()}


def _aligned(at: Positions) -> Positions:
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


def _levelled(at: Positions, pairs: Sequence[tuple[Node, Node]]) -> Positions:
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
