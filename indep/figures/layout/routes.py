"""The way of each edge between nodes that have their places: straight, or else the least detour."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import permutations

from indep.core.edges import REVERSED
from indep.core.graph import Edge, Node
from indep.figures.diagram import Diagram
from indep.figures.geometry import Box, Curve, Outline, along, bent, between, cross
from indep.figures.layout.ranks import Splines
from indep.figures.space import Space

MARGIN = 8  # between an edge and a node that it passes, which leaves room for a band
APART = 18  # between the middles of two edges on one pair
# Edges past this many, or longer than two slides, keep the way that Graphviz gave them.
MOST_ROUTED = 200
LONGEST_ROUTED = 1600
DEPTHS = (12, 22, 32, 42, 54, 68, 84, 104, 130, 165)
# What a way costs, in points of detour.
CROSSING, NEAR_NODE, THROUGH_NODE, SPLINE = 14, 150, 600, 45


class Routes:
    """Edges are routed when the first is asked for, so that trying a layout is cheap."""

    def __init__(
        self, diagram: Diagram, outlines: Mapping[Node, Outline], splines: Splines, crowded: bool
    ):
        self.crowded = crowded
        self.diagram, self.outlines, self.splines = diagram, outlines, splines
        self.centre = Box.around(outline.box.centre for outline in outlines.values()).centre
        self.space = Space(outlines.values())
        # A MAG or PAG has one edge to a pair, so its `<->` need not make way for another.
        self.arched = () if diagram.graph.kind in ("mag", "pag") else ("<->",)

    @cached_property
    def _curves(self) -> dict[tuple[Node, Node], dict[str, Curve]]:
        """For each pair, in both orders, the curve of each mark. Short edges have least choice."""
        self._curves = {}
        graph, decorations = self.diagram.graph, set(self.diagram.decorations)
        arrows = {(u, v) for u, mark, v in graph.edges if mark == "->"}

        def turn(edge: Edge) -> tuple[bool, bool, int]:
            a, b = (self.outlines[end].box.centre for end in edge[::2])
            return edge in decorations, edge[1] in self.arched, round(abs(a - b))

        for u, mark, v in sorted(self.diagram.edges, key=turn):
            feedback = mark == "->" and (u, v) in arrows and (v, u) in arrows
            self._add(u, mark, v, curved=feedback or mark in self.arched)
        return self._curves

    def curve(self, edge: Edge, own: bool = False) -> Curve:
        """From centre to centre. An edge that is not the graph's takes the way of one that is.

        It gets a way of its own if it asks for that, or if just one of the two is arched.
        """
        u, mark, v = edge
        known = self._curves.get((u, v), {})
        alike = (m for m in known if not own and (m in self.arched) == (mark in self.arched))
        if (found := mark if mark in known else next(alike, None)) is not None:
            return known[found]
        return self._add(u, mark, v, curved=mark in self.arched)

    def _add(self, u: Node, mark: str, v: Node, curved: bool) -> Curve:
        curve = self._route(u, v, curved)
        self._curves.setdefault((u, v), {})[mark] = curve
        self._curves.setdefault((v, u), {})[REVERSED[mark]] = curve[::-1]
        if len(self._curves) <= 2 * MOST_ROUTED:
            self.space.add_line(between(curve, self.outlines[u], self.outlines[v]), 0)
        return curve

    def _route(self, u: Node, v: Node, curved: bool) -> Curve:
        ends = self.outlines[u], self.outlines[v]
        a, b = (end.box.centre for end in ends)
        twins = [along(twin, 0.5)[0] for twin in self._curves.get((u, v), {}).values()]
        if len(self._curves) > 2 * MOST_ROUTED or abs(b - a) > LONGEST_ROUTED:
            straight = self._spline(u, v) or (a, b)
            return bent(a, b, 20 * (1 + len(twins))) if curved or twins else straight
        if not curved and not twins and not any(self.space.hits((a, b), MARGIN, ends)):
            return a, b
        if self.crowded and not curved and not twins and (spline := self._spline(u, v)):
            return spline  # Graphviz kept a lane for it, and an arc would seldom find a better one
        best: Curve = (a, b)
        least = float("inf")
        for cost, curve in self._ways(u, v, curved):
            if cost >= least or any(abs(along(curve, 0.5)[0] - twin) < APART for twin in twins):
                continue
            for margin, penalty in ((MARGIN, NEAR_NODE), (2, THROUGH_NODE)):
                if cost < least:
                    cost += penalty * len(set(self.space.hits(curve, margin, ends)))
            if cost < least:
                cost += CROSSING * self.space.crossings(between(curve, *ends))
            if cost < least:
                best, least = curve, cost
        return best

    def _spline(self, u: Node, v: Node) -> Curve:
        return self.splines.get((u, v)) or self.splines.get((v, u), ())[::-1]

    def _ways(self, u: Node, v: Node, curved: bool) -> Iterator[tuple[float, Curve]]:
        """The curves to choose from, each with the cost of its detour."""
        a, b = self.outlines[u].box.centre, self.outlines[v].box.centre
        outward = 1 if cross(b - a, (a + b) / 2 - self.centre) > 1e-6 else -1
        if not curved:
            yield 0, (a, b)
            if spline := self._spline(u, v):
                yield SPLINE, spline
        for depth in DEPTHS[1:] if curved else DEPTHS:
            for side, inward in ((outward, 0), (-outward, 3)):
                yield depth + inward, bent(a, b, depth * side)
                if depth > 30:  # with square shoulders, to pass a row of nodes
                    yield depth + inward + 20, bent(a, b, depth * side, 0.08)
        # As a last resort, curves that lean or change sides.
        for first, second in permutations((-160, -90, -40, 0, 40, 90, 160), 2):
            curve = *bent(a, b, first)[:2], *bent(a, b, second)[2:]
            yield 160 + (abs(first) + abs(second)) / 4, curve
