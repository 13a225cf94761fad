"""A frozen layout, which all the frames of a sequence share."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations

from indep.core.graph import Edge, Graph, Node
from indep.figures.geometry import Box, Curve, Outline, Point, bent, between, cross
from indep.figures.layout import positions, ranks, springs
from indep.figures.layout.grids import grid_positions
from indep.figures.layout.nodes import forms, plates_of
from indep.figures.space import Space

MARGIN = 8  # between an edge and a node that it passes, which leaves room for a band
# Edges past this many, or longer than two slides, keep the way that Graphviz gave them.
MAX_ROUTED = 200
MAX_LENGTH = 1600


class Layout:
    """The place of each node of `graph`, and the way of any edge between two of them.

    It makes room for `extra_edges` too. The nodes in `never_dots` are circles even if `fixed`.
    `pinned` positions replace those that the graph has.
    """

    def __init__(
        self,
        graph: Graph,
        extra_edges: Sequence[Edge] = (),
        *,
        right: bool = False,
        spread: float = 1,
        never_dots: Collection[Node] = (),
        pinned: Mapping[Node, Point] | None = None,
    ):
        self.graph = graph
        chosen = {node: at for node, at in (pinned or {}).items() if node in graph}
        self._pinned = chosen or positions.given_positions(graph)
        self.forms = forms(graph, never_dots)
        self._splines: ranks.Splines = {}
        centres = self._centres(extra_edges, right, spread) if graph.nodes else {}
        self.outlines = {n: form.outline.moved(centres[n]) for n, form in self.forms.items()}
        self.centre = Box.around(centres.values()).centre
        self._space = Space(self.outlines.values())
        self._curves: dict[tuple[Node, Node, bool], Curve] = {}
        # Short edges go first, as they have the least choice.
        for edge in sorted(
            graph.edges, key=lambda e: (e[1] == "<->", round(abs(centres[e[0]] - centres[e[2]])))
        ):
            self.curve(edge)

    def _centres(
        self, extra_edges: Sequence[Edge], right: bool, spread: float
    ) -> dict[Node, Point]:
        graph = self.graph
        outlines = {node: form.outline for node, form in self.forms.items()}
        at = positions.normalized(self._pinned)
        has_plates = any(plates_of(graph, node) for node in graph.nodes)
        if at and len(at) < len(graph.nodes):
            at = springs.around_pins(graph, at)
        elif not at and not has_plates:
            at = grid_positions(graph) or {}
            if right and graph.kind != "undirected":
                at = {node: complex(point.imag, point.real) for node, point in at.items()}
            if not at and graph.kind == "undirected":
                at = springs.unpinned(graph, extra_edges)
        if at:
            pairs = [(u, v) for u, _, v in graph.edges]
            return positions.scaled(at, outlines, pairs, spread * (1.15 if has_plates else 1))
        centres, self._splines = ranks.layered(graph, outlines, extra_edges, right, spread)
        return centres

    def curve(self, edge: Edge) -> Curve:
        """From centre to centre. A pair has one way for `<->` and one for any other mark."""
        u, mark, v = edge
        arched = mark == "<->"
        if (v, u, arched) in self._curves:
            return self._curves[v, u, arched][::-1]
        if (u, v, arched) not in self._curves:
            self._curves[u, v, arched] = curve = self._route(u, v, arched)
            if len(self._curves) <= MAX_ROUTED:
                self._space.add_line(between(curve, self.outlines[u], self.outlines[v]), 0)
        return self._curves[u, v, arched]

    def _route(self, u: Node, v: Node, arched: bool) -> Curve:
        ends = self.outlines[u], self.outlines[v]
        a, b = (end.box.centre for end in ends)
        if len(self._curves) > MAX_ROUTED or abs(b - a) > MAX_LENGTH:
            return bent(a, b, 20) if arched else self._spline(u, v) or (a, b)
        if not arched and not any(self._space.hits((a, b), MARGIN, ends)):
            return a, b
        twin = (
            self._curves.get((u, v, not arched)) or self._curves.get((v, u, not arched), ())[::-1]
        )
        best: Curve = (a, b)
        least = float("inf")
        for cost, curve in self._ways(u, v, arched):
            if cost >= least or (len(twin) == 4 and abs(twin[1] - curve[1]) < 24):
                continue
            for margin, penalty in ((MARGIN, 150), (2, 600)):
                if cost < least:
                    cost += penalty * len(set(self._space.hits(curve, margin, ends)))
            if cost < least:
                cost += 14 * self._space.crossings(between(curve, *ends))
            if cost < least:
                best, least = curve, cost
        return best

    def _spline(self, u: Node, v: Node) -> Curve:
        return self._splines.get((u, v)) or self._splines.get((v, u), ())[::-1]

    def _ways(self, u: Node, v: Node, arched: bool) -> Iterator[tuple[float, Curve]]:
        """The curves to choose from, each with the cost of its detour."""
        a, b = self.outlines[u].box.centre, self.outlines[v].box.centre
        outward = 1 if cross(b - a, (a + b) / 2 - self.centre) > 1e-6 else -1
        if not arched:
            yield 0, (a, b)
            if spline := self._spline(u, v):
                yield 45, spline
        depths = [12, 22, 32, 42, 54, 68, 84, 104, 130, 165]
        for depth in depths[arched:]:
            for shoulder in (0.28, 0.08) if depth > 30 else (0.28,):
                for side in (outward, -outward):
                    cost = depth + 3 * (side != outward) + 20 * (shoulder < 0.2)
                    yield cost, bent(a, b, depth * side, shoulder)
        # As a last resort, curves that lean or change sides.
        for first, second in permutations((-160, -90, -40, 0, 40, 90, 160), 2):
            curve = *bent(a, b, first)[:2], *bent(a, b, second)[2:]
            yield 160 + (abs(first) + abs(second)) / 4, curve

    def plates(self, beside: dict[Node, Box]) -> dict[tuple[str, ...], Outline]:
        """The frame of each plate, innermost first. `beside` has the labels of dots."""
        members: dict[tuple[str, ...], list[Box]] = {}
        for node, outline in self.outlines.items():
            for plate in plates_of(self.graph, node):
                boxes = members.setdefault(plate, [])
                boxes += [outline.box, beside.get(node, outline.box)]
        frames = {}
        for plate in sorted(members, key=len, reverse=True):
            box = Box.union(members[plate]).grown(11)
            frames[plate] = Outline(Box(box.left, box.top, box.right + 4, box.bottom + 13), 8)
            members.get(plate[:-1], []).append(frames[plate].box)
        return frames
