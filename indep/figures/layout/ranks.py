"""Layers, from Graphviz's `dot`.

It sees only boxes of fixed size, so the result does not depend on the installed fonts.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

import graphviz

from indep import limits
from indep.core.graph import Edge, Graph, Node
from indep.figures.diagram import Diagram
from indep.figures.geometry import Box, Curve, Outline, Point, from_graphviz, number
from indep.figures.layout import fans, lattice, plates
from indep.figures.layout.nodes import RADIUS
from indep.io.graphviz import lay_out

HALF_STEP = 54
RANK_GAP = 42
QUICK_ABOVE = 150  # edges; past this, dot's best effort takes minutes on dense graphs

Splines = dict[tuple[Node, Node], Curve]


def _inches(points: float) -> str:
    return number(points / 72, 3)


def _turned(point: Point) -> Point:
    return complex(point.imag, point.real)


def layered(
    diagram: Diagram,
    outlines: Mapping[Node, Outline],
    extra_edges: Sequence[Edge],
    right: bool,
    spread: float,
    compact: bool,
    per_layer: int | None,
) -> tuple[dict[Node, Point], Splines]:
    """Parents above their children or, if `right`, to their left; about `per_layer` abreast."""
    turn = _turned if right else complex
    nodes, ids = diagram.nodes, {node: str(k) for k, node in enumerate(diagram.nodes)}
    sizes = [turn(complex(o.box.width, o.box.height)) for o in outlines.values()]
    edges = _downward(diagram, extra_edges)
    small = len(nodes) <= lattice.MAX_NODES and not per_layer
    gap = 36 * spread if small else 10 if compact else 28 * spread
    breadth = sum(size.real for size in sizes) / len(sizes)
    rank_gap = (RANK_GAP + min(18, max(0, breadth - 2 * RADIUS) / 4) + (8 if right else 0)) * spread
    source = graphviz.Digraph(
        graph_attr={"nodesep": _inches(gap), "ranksep": _inches(rank_gap)},
        node_attr={"label": "", "shape": "box", "fixedsize": "true"},
        edge_attr={"dir": "none", "headclip": "false", "tailclip": "false"},
    )
    if len(edges) > QUICK_ABOVE:
        source.attr(nslimit="2", nslimit1="2", mclimit="0.2")
    if compact and not small:  # as narrow as it can be, at the price of slanted edges
        source.attr(ratio="compress", size="1,1000")
    for k, size in enumerate(sizes):
        source.node(str(k), width=_inches(max(size.real, 30)), height=_inches(max(size.imag, 26)))
    _add_clusters(source, diagram.plates, ids)
    rows = _rows(diagram)
    _add_rows(source, rows, edges, ids, stacked=False)
    flanked: set[Node] = set()
    for u, mark, v in edges:
        level = mark == "<->"
        if _is_shut_out(diagram.graph, u, v):  # the first goes beside the child, any others below
            level = v not in flanked
            flanked.add(v)
            u, v = v, u
        source.edge(
            ids[u], ids[v], minlen="0" if level else "1", weight="2" if mark == "<->" else "1"
        )
    result = lay_out(source.source, "dot")
    centres = [from_graphviz(result.nodes[ids[node]]["pos"]) for node in nodes]
    pairs = list(dict.fromkeys((int(ids[u]), int(ids[v])) for u, _, v in edges))
    fanned = not per_layer and not rows and fans.is_fan(centres, pairs)
    if fanned:
        source.graph_attr["nodesep"] = _inches(fans.GAP * spread)
    if per_layer:
        widths = {node: size.real for node, size in zip(nodes, sizes, strict=True)}
        layers = _staggered(dict(zip(nodes, centres, strict=True)), widths, per_layer * breadth)
        _add_rows(source, layers, edges, ids, stacked=True)
    if fanned or per_layer:
        result = lay_out(source.source, "dot")
        centres = [from_graphviz(result.nodes[ids[node]]["pos"]) for node in nodes]
    places = _twins_in_order(diagram, edges, sizes, centres)
    centres = [centres[k] for k in places]
    upright = [
        Outline(Box.at(0, size.real, size.imag), outline.radius)
        for size, outline in zip(sizes, outlines.values(), strict=True)
    ]
    splines: Splines = {}
    tidied = None
    stretched = fans.opening(centres, upright, pairs) if fanned else complex
    if small and not fanned and len(pairs) <= lattice.MAX_EDGES and not diagram.plates:
        least = HALF_STEP * (0.75 if right else 1) * spread
        step = max(least, (breadth + gap) / 2 + (2 if breadth > 2 * RADIUS else 0))
        in_order = [(int(ids[u]), int(ids[v])) for row in rows for u, v in pairwise(row)]
        tidied = lattice.Lattice(
            centres, upright, pairs, in_order, round(step), gap * 0.75
        ).tidied()
    if tidied is None:
        holder = {str(place): node for node, place in zip(nodes, places, strict=True)}
        for tail, head, said in result.edges:
            if "pos" in said and said.get("style") != "invis":
                curve = map(stretched, map(from_graphviz, said["pos"].split()))
                splines[holder[tail], holder[head]] = tuple(map(turn, curve))
    return dict(zip(nodes, map(turn, tidied or map(stretched, centres)), strict=True)), splines


def _twins_in_order(
    diagram: Diagram, edges: Sequence[Edge], sizes: Sequence[Point], centres: Sequence[Point]
) -> list[int]:
    """Whose place each node takes. Those that `dot` can't tell apart go in the order written."""
    links: dict[Node, set[object]] = {node: set() for node in diagram.nodes}
    for u, mark, v in edges:
        links[u].add((mark, v))
        links[v].add((u, mark))
    for plate, members in diagram.plates.items():
        for node in members:
            links[node].add(plate)
    for row in diagram.rows:  # which has an order of its own
        for node in row:
            links[node].add(object())
    twins = defaultdict(list)
    for k, node in enumerate(diagram.nodes):
        twins[sizes[k], centres[k].imag, frozenset(links[node])].append(k)
    places: dict[int, int] = {}
    for group in twins.values():
        places.update(zip(group, sorted(group, key=lambda k: centres[k].real), strict=True))
    return [places[k] for k in range(len(centres))]


def _downward(diagram: Diagram, extra_edges: Sequence[Edge]) -> list[Edge]:
    """The edges, each from the end that should be higher. A class has those of one of its DAGs."""
    graph = diagram.graph
    if graph.partly_directed and (pattern := graph._pattern()).extend():
        graph = graph._from_pattern(pattern)
    order = {n: k for k, n in enumerate(dict.fromkeys([*graph._acyclic_order(), *diagram.nodes]))}
    edges = [
        (v, mark, u) if mark not in ("->", "o->") and order[u] > order[v] else (u, mark, v)
        for u, mark, v in (*graph.edges, *extra_edges)
    ]
    joined = {frozenset(edge[::2]) for edge in edges}
    for u, mark, v in diagram.decorations:
        if frozenset((u, v)) not in joined:  # one that points up must not turn the model over
            of_model = u in graph and v in graph and u in graph.descendants([v])
            edges.append((v, mark, u) if of_model else (u, mark, v))
    depth = dict.fromkeys(order, 0)
    for u, mark, v in sorted(edges, key=lambda edge: order[edge[0]]):
        if mark != "<->" and order[u] < order[v]:
            depth[v] = max(depth[v], depth[u] + 1)
    limits.FIGURE_LAYERS.check(sum(abs(depth[u] - depth[v]) for u, _, v in edges))
    return edges


def _rows(diagram: Diagram) -> list[list[Node]]:
    """The user's rows. An ellipsis that is in none joins the row of its neighbour."""
    rows = [list(row) for row in diagram.rows]
    for u, _, v in diagram.decorations:
        for dots, other, after in ((v, u, 1), (u, v, 0)):
            if dots in diagram.ellipses and not any(dots in row for row in rows):
                for row in [row for row in rows if other in row][:1]:
                    row.insert(row.index(other) + after, dots)
    return rows


def _add_rows(
    source: graphviz.Digraph,
    rows: Sequence[Sequence[Node]],
    edges: Sequence[Edge],
    ids: Mapping[Node, str],
    stacked: bool,
) -> None:
    """Hidden edges keep each row in the order written or, if `stacked`, the rows in theirs."""
    if rows:
        source.attr(newrank="true")  # which lets a row pass through clusters
    for row in rows:
        with source.subgraph() as subgraph:
            subgraph.attr(rank="same")
            for node in row:
                subgraph.node(ids[node])
    joined = {frozenset(edge[::2]) for edge in edges}
    for chain in [[row[0] for row in rows]] if stacked else rows:
        for u, v in pairwise(chain):
            if stacked or frozenset((u, v)) not in joined:
                source.edge(ids[u], ids[v], style="invis", weight="0" if stacked else "1")


def _staggered(
    at: Mapping[Node, Point], widths: Mapping[Node, float], most: float
) -> list[list[Node]]:
    """The layers of a drawing, with each that is wider than `most` dealt out into several."""
    layers = []
    in_order = sorted(at, key=lambda node: (at[node].imag, at[node].real))
    for _, level in groupby(in_order, key=lambda node: at[node].imag):
        row = list(level)
        for parts in range(1, len(row) + 1):
            dealt = [row[k::parts] for k in range(parts)]
            if all(sum(widths[node] for node in part) <= most for part in dealt):
                break
        layers += dealt
    return layers


def _is_shut_out(graph: Graph, dot: Node, child: Node) -> bool:
    """Whether a plate fills the place above a parameter's child."""
    if dot not in graph.fixed or child not in graph or len(graph.neighbors([dot])) > 1:
        return False
    walls = set(graph.plates.get(child, ())).difference(graph.plates.get(dot, ()))
    return any(walls.intersection(graph.plates.get(p, ())) for p in graph.parents([child]))


def _add_clusters(source: graphviz.Digraph, among: plates.Plates, ids: Mapping[Node, str]) -> None:
    """A cluster for each plate that crosses no other."""
    sets = {plate: set(members) for plate, members in among.items()}
    rest = [
        plate
        for plate in plates.innermost_first(among)
        if all(sets[plate] <= s or s <= sets[plate] or not s & sets[plate] for s in sets.values())
    ]
    while rest:
        outer = rest.pop()
        inner = {plate: among[plate] for plate in reversed(rest) if sets[plate] <= sets[outer]}
        rest = [plate for plate in rest if plate not in inner]
        with source.subgraph(name=f"cluster_{ids[among[outer][0]]}_{len(inner)}") as cluster:
            cluster.attr(margin="22")
            for node in among[outer]:
                cluster.node(ids[node])
            _add_clusters(cluster, inner, ids)
