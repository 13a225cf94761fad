"""The places of a graph's nodes and the ways of its edges, which all frames of a figure share."""

import math
from collections.abc import Collection, Mapping, Sequence

from indep.core.graph import Edge, Graph, Node
from indep.figures.diagram import Diagram, edge_attributes, edge_label
from indep.figures.geometry import Box, Outline, Point
from indep.figures.layout import plates, positions, ranks, springs, times
from indep.figures.layout.folding import folded
from indep.figures.layout.grids import grid_positions
from indep.figures.layout.nodes import forms
from indep.figures.layout.routes import Routes

COMPACT = 0.7  # of the usual gaps
LABELLED = 1.3  # of the usual gaps, where edges have labels


class Layout:
    """`outlines` has each node in its place, and `curve` gives the way of any edge.

    It makes room for `extra_edges` too. The nodes in `never_dots` are circles in any case.
    `pinned` positions replace those that the graph has. By default arrows go `down`, and
    time goes `right`; `turned` is the other way.
    `per_row` folds the `trail`, or else limits the nodes in a layer.
    Notes try to stay within the `width`.
    """

    def __init__(
        self,
        graph: Graph,
        extra_edges: Sequence[Edge] = (),
        *,
        direction: str | None = None,
        spread: float = 1,
        compact: bool = False,
        never_dots: Collection[Node] = (),
        pinned: Mapping[Node, Point] | None = None,
        trail: Sequence[Node] = (),
        per_row: int | None = None,
        width: float = math.inf,
    ):
        self.graph, self.diagram = graph, Diagram(graph)
        diagram = self.diagram
        chosen = {node: at for node, at in (pinned or {}).items() if node in graph}
        at = positions.normalized(chosen or positions.given_positions(diagram))
        cells = {} if at or diagram.rows or (trail and per_row) else times.cells(diagram)
        turned = direction == "turned"
        direction = ("down" if cells else "right") if turned else direction
        if cells and graph.temporal and not diagram.ellipses:
            times.add_open_ends(diagram, cells)
        self.forms = forms(diagram, never_dots, compact)
        outlines = {node: form.outline for node, form in self.forms.items()}
        spread *= COMPACT if compact else 1
        if any(edge_label(edge_attributes(graph, edge)) for edge in diagram.edges):
            spread *= LABELLED
        self.is_pinned, self.is_layered = bool(at), False
        self.across = (1j if direction == "down" else 1) if cells else 0j  # the way of time
        splines: ranks.Splines = {}
        if at:
            centres = self._scaled(springs.around_pins(diagram, at), outlines, spread)
        elif cells or (trail and per_row):
            at = times.positions(diagram, cells) if cells else folded(diagram, trail, per_row or 1)
            at = _transposed(at) if cells and direction == "down" else at
            centres = positions.tabulated(at, outlines, spread * (1.3 if diagram.plates else 1))
        elif at := self._unlayered(extra_edges):
            # An undirected graph has no direction to follow, so it turns only to fit.
            turn = turned if graph.kind == "undirected" else direction == "right"
            centres = self._scaled(_transposed(at) if turn else at, outlines, spread)
        elif diagram.nodes:
            self.is_layered = True
            centres, splines = ranks.layered(
                diagram, outlines, extra_edges, direction == "right", spread, compact, per_row
            )
        else:
            centres = {}
        if diagram.plates and not self.is_pinned:
            boxes = {node: outline.box.moved(centres[node]) for node, outline in outlines.items()}
            before, centres = centres, plates.cleared(diagram.plates, boxes)
            still = {node for node in centres if abs(centres[node] - before[node]) < 1}
            splines = {ends: curve for ends, curve in splines.items() if still.issuperset(ends)}
        self.outlines = {node: outline.moved(centres[node]) for node, outline in outlines.items()}
        self.centre = Box.around(centres.values()).centre
        self.box = Box.union(outline.box for outline in self.outlines.values())
        self.width = max(width, self.box.width)
        crowded = compact or len(diagram.edges) > ranks.QUICK_ABOVE
        self.curve = Routes(diagram, self.outlines, splines, crowded).curve

    def _unlayered(self, extra_edges: Sequence[Edge]) -> dict[Node, Point]:
        """Positions in any unit, for a grid or an undirected graph."""
        graph, diagram = self.graph, self.diagram
        if diagram.plates or diagram.rows or not graph.nodes:
            return {}
        undirected = graph.kind == "undirected"
        if not graph.drawing.nodes and (at := grid_positions(graph)):
            return at
        return springs.unpinned(diagram.nodes, [*diagram.edges, *extra_edges]) if undirected else {}

    def _scaled(
        self, at: Mapping[Node, Point], outlines: Mapping[Node, Outline], spread: float
    ) -> dict[Node, Point]:
        pairs = [(u, v) for u, _, v in self.diagram.edges]
        return positions.scaled(at, outlines, pairs, spread * (1.15 if self.diagram.plates else 1))


def _transposed(at: Mapping[Node, Point]) -> dict[Node, Point]:
    return {node: complex(point.imag, point.real) for node, point in at.items()}
