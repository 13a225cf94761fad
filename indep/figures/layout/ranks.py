"""Layers, from Graphviz's `dot`.

It sees only boxes of fixed size, so the result does not depend on the installed fonts.
"""

from collections.abc import Iterable, Mapping, Sequence

import graphviz

from indep.core.graph import Edge, Graph, Node
from indep.errors import TooLargeError
from indep.figures import embedded
from indep.figures.geometry import Box, Curve, Outline, Point, number
from indep.figures.layout import lattice
from indep.figures.layout.nodes import RADIUS, has_flag, plates_of

HALF_STEP = 54
RANK_GAP = 42
MAX_SPAN = 12_000  # layers crossed, summed over the edges; dot makes a hidden node for each
QUICK_ABOVE = 150  # edges; past this, dot's best effort takes minutes on dense graphs

Splines = dict[tuple[Node, Node], Curve]


def _inches(points: float) -> str:
    return number(points / 72, 3)


def _turned(point: Point) -> Point:
    return complex(point.imag, point.real)


def layered(
    graph: Graph,
    outlines: Mapping[Node, Outline],
    extra_edges: Sequence[Edge],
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
    index = graph._wiring.number
    member = _directed(graph)
    order = {node: k for k, node in enumerate(member.topological_order())}
    edges = [
        (v, mark, u) if mark == "<->" and order[u] > order[v] else (u, mark, v)
        for u, mark, v in (*member.edges, *extra_edges)
    ]
    _refuse_if_tangled(member, order)
    has_plates = any(plates_of(graph, node) for node in graph.nodes)
    gap = (28 if len(graph.nodes) > lattice.MAX_NODES else 36) * spread
    breadth = sum(size.real for size in sizes) / len(sizes)
    rank_gap = (RANK_GAP + min(18, max(0, breadth - 2 * RADIUS) / 4) + 8 * right) * spread
    source = graphviz.Digraph(
        graph_attr={"nodesep": _inches(gap), "ranksep": _inches(rank_gap)},
        node_attr={"label": "", "shape": "box", "fixedsize": "true"},
        edge_attr={"dir": "none", "headclip": "false", "tailclip": "false"},
    )
    if len(edges) > QUICK_ABOVE:
        source.attr(nslimit="2", nslimit1="2", mclimit="0.2")
    for k, size in enumerate(sizes):
        source.node(str(k), width=_inches(max(size.real, 30)), height=_inches(max(size.imag, 30)))
    _add_plates(source, graph, graph.nodes, 0)
    flanked: set[Node] = set()
    for u, mark, v in edges:
        level = mark == "<->"
        if _is_shut_out(graph, u, v):  # the first goes beside the child, and any others below
            level = v not in flanked
            flanked.add(v)
            u, v = v, u
        source.edge(str(index[u]), str(index[v]), minlen="0" if level else "1")
    result = embedded.lay_out(source.source, "dot")
    centres = [embedded.point(result.get_node(k).attr["pos"]) for k in range(len(sizes))]
    pairs = list(dict.fromkeys((index[u], index[v]) for u, _, v in edges))
    splines: Splines = {}
    if len(sizes) <= lattice.MAX_NODES and len(pairs) <= lattice.MAX_EDGES and not has_plates:
        least = HALF_STEP * (0.75 if right else 1) * spread
        step = max(least, (breadth + gap) / 2 + 2 * (breadth > 2 * RADIUS))
        centres = lattice.Lattice(centres, upright, pairs, round(step), gap * 0.75).tidied()
    else:
        for edge in result.edges():
            if edge.attr["pos"]:
                curve = tuple(turn(embedded.point(text)) for text in edge.attr["pos"].split())
                splines[graph.nodes[int(edge[0])], graph.nodes[int(edge[1])]] = curve
    return dict(zip(graph.nodes, map(turn, centres), strict=True)), splines


def _is_shut_out(graph: Graph, dot: Node, child: Node) -> bool:
    """Whether a plate fills the place above a parameter's child."""
    if not has_flag(graph, dot, "fixed") or len(graph.neighbors([dot])) > 1:
        return False
    walls = set(plates_of(graph, child)).difference(plates_of(graph, dot))
    return any(walls.intersection(plates_of(graph, other)) for other in graph.parents([child]))


def _refuse_if_tangled(graph: Graph, order: Iterable[Node]) -> None:
    depth: dict[Node, int] = {}
    for node in order:
        depth[node] = 1 + max((depth[parent] for parent in graph.parents([node])), default=0)
    if (span := sum(abs(depth[u] - depth[v]) for u, _, v in graph.edges)) > MAX_SPAN:
        raise TooLargeError(
            f"this graph is too tangled to draw: its edges cross {span:,} layers in all, and the "
            f"limit is {MAX_SPAN:,}; draw a question about it, or a subgraph"
        )


def _directed(graph: Graph) -> Graph:
    """The graph with arrows for its `--` edges: one DAG of its class, if it has any."""
    if all(mark != "--" for _, mark, _ in graph.edges):
        return graph
    pattern = graph._pattern()
    if graph.partly_directed and pattern.extend():
        return graph._from_pattern(pattern)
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
        ids = [str(graph._wiring.number[node]) for node in members]
        with source.subgraph(name=f"cluster_{depth}_{ids[0]}") as cluster:
            cluster.attr(margin="22")
            for each in ids:
                cluster.node(each)
            _add_plates(cluster, graph, members, depth + 1)
